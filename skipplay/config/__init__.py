"""The listener's settings: their defaults, their valid values, and the file that changes them."""
