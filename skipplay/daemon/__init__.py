"""The player: its state and mpv, with the socket and MPRIS as thin adapters."""
