"""Generated music in a few clearly different styles, for the demo and the tests."""
