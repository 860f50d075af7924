"""Backtests: methods and their options, scored on games that they have not seen."""
