"""What a listener's words mean, and which tracks they fit."""
