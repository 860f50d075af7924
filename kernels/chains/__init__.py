"""Markov chains' exact shares."""
