"""Distances and verdicts to the next track. Knows nothing of mpv, SQLite or clocks."""
