"""The player's commands and the socket client. Uses nothing outside the standard library."""
