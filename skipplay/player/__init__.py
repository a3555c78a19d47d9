"""The player's core: one state, and pure rules that take it from event to event."""
