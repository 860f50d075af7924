"""Forecasting the rest of a season by playing it out many times."""
