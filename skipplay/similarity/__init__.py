"""Feature arrays to distances. Knows nothing of files or tags."""
