"""Sums for regressing games' outcomes on the difference of two ratings."""

import numpy as np

from ..core.jit import vector_kernel


@vector_kernel
def gap_moments(
    values: np.ndarray, home: np.ndarray, away: np.ndarray, count: np.ndarray, totals: np.ndarray
) -> np.ndarray:
    """For each row of ratings: the games' summed squared gaps, then its products with `totals`."""
    moments = np.empty((1 + len(totals), len(values)))
    for row in range(len(values)):
        ratings = values[row]
        total = 0.0
        for game in range(len(home)):
            gap = ratings[np.uint32(home[game])] - ratings[np.uint32(away[game])]
            total += count[game] * gap * gap
        moments[0, row] = total
        for which in range(len(totals)):
            total = 0.0
            for team in range(len(ratings)):
                total += totals[which, team] * ratings[team]
            moments[1 + which, row] = total
    return moments
