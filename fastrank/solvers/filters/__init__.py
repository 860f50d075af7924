"""Ratings through time: the clock, the filters and the fitting of their constants."""
