"""Competition ranks (1, 1, 3) from sorted ratings."""

import numpy as np

from .jit import kernel


@kernel
def shared_ranks(ratings: np.ndarray, slack: np.ndarray, section: np.ndarray) -> np.ndarray:
    """Ranks of ratings that are sorted best first within each section; every section starts at 1.

    A team shares the rank of the team that heads its tie if their ratings differ by no more than
    their two slacks. Comparing with the head, not the neighbour, keeps a tie from creeping.
    """
    ranks = np.empty(len(ratings), np.int64)
    start = head = 0
    for place in range(len(ratings)):
        if section[place] != section[start]:
            start = head = place
        elif ratings[head] - ratings[place] > slack[head] + slack[place]:
            head = place
        ranks[place] = head - start + 1
    return ranks
