"""Ratings that are carried through the games in order."""
