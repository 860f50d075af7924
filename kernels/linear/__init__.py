"""Sparse rows, linear systems and fixed points."""
