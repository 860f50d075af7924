"""Counts of seasons as odds."""

import numpy as np

PERCENT = ".1%"


def share(count: np.ndarray, seasons: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """The share of seasons and its standard error; NaN where there are no seasons."""
    with np.errstate(invalid="ignore", divide="ignore"):
        odds = count / seasons
        return odds, np.sqrt(odds * (1 - odds) / seasons)
