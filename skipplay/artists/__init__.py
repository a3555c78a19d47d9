"""The library's artists: what is written about them, and which are alike."""
