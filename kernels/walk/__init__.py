"""Random walkers."""
