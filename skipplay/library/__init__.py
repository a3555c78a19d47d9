"""Folders to tracks: scanning, tags, the index and the indexer. Knows nothing of playback."""
