"""What the listener has done, which cannot be recomputed, and where each station goes from there."""
