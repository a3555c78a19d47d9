"""Audio file to samples to feature arrays. Knows nothing of the library."""
