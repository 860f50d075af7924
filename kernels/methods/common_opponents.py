"""Comparing two teams by their results against the opponents that they share."""

import numpy as np

from ..core.jit import kernel
from ..linear.pairs import SparseRows


@kernel
def common_leads(fractions: SparseRows, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each pair, the first team's win fractions less the second's, over common opponents.

    NaN where there is none. It is fastest with the busier team first, and sorted by that team.
    """
    start, opponent, fraction = fractions
    leads = np.full(len(first), np.nan)
    owner, known = np.full(len(start), -1), np.empty(len(start))
    for pair in range(len(first)):
        team, other = first[pair], second[pair]
        if pair == 0 or team != first[pair - 1]:
            for entry in range(start[team], start[team + 1]):
                owner[opponent[entry]], known[opponent[entry]] = team, fraction[entry]
        lead, shared = 0.0, False
        for entry in range(start[other], start[other + 1]):
            if owner[opponent[entry]] == team:
                lead += known[opponent[entry]] - fraction[entry]
                shared = True
        if shared:
            leads[pair] = lead
    return leads
