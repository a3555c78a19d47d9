"""Sound. A back end is asked to play, and reports what happened."""
