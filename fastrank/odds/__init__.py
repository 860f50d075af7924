"""The one model of a game."""
