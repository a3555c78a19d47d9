"""Simulated listeners and scores. The genre labels stay here: no measure or chooser sees them."""
