"""Radio from your own music files that learns from one key. See docs/python-api.md."""
