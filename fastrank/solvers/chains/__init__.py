"""Markov chains on the schedule: one builder and one exact solver for every voting method."""
