"""Ranking methods, one family to a file. The registry imports every file here."""
