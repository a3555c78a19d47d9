"""The terminal interface: a client of the socket like any other."""
