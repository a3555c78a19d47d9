"""The back end that is a guest in the listener's own MPD."""
