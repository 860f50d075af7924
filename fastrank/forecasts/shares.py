"""Counts of seasons as odds."""

import numpy as np

PERCENT = ".1%"


def share(count: np.ndarray, seasons: int) -> tuple[np.ndarray, np.ndarray]:
    """The share of all seasons, and its standard error."""
    odds = count / seasons
    return odds, np.sqrt(odds * (1 - odds) / seasons)


def share_among(count: np.ndarray, seasons: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The share of the seasons that meet a condition, and its error; NaN where none does.

    They may be few, so the error counts one more of each outcome: 2 out of 2 is not certainty.
    """
    some, tempered = np.where(seasons > 0, seasons, np.nan), (count + 1) / (seasons + 2)
    return count / some, np.sqrt(tempered * (1 - tempered) / some)
