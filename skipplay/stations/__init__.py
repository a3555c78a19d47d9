"""What the listener has done, and what a station plays next. No SQL about it leaves this package."""
