"""Competition ranks (1, 1, 3)."""

import numpy as np

from .jit import kernel


@kernel
def row_ranks(
    keys: np.ndarray, slack: np.ndarray, rising: np.ndarray, section: np.ndarray, sections: int
) -> np.ndarray:
    """Ranks[row, team] within each section, from the end of `rising`. Section -1 gets 0.

    A team shares the rank of the team that heads its tie if their keys differ by no more than
    their two slacks. Comparing with the head, not the neighbour, keeps a tie from creeping.
    """
    ranks = np.zeros(keys.shape, np.int32)
    head, seen = np.empty(sections, np.int64), np.empty(sections, np.int64)
    for row in range(len(keys)):
        seen[:] = 0
        for place in range(keys.shape[1] - 1, -1, -1):
            team = rising[row, place]
            own = section[team]
            if own >= 0:
                lead = head[own] if seen[own] else team
                seen[own] += 1
                gap = abs(keys[row, lead] - keys[row, team])
                if lead == team or gap > slack[row, lead] + slack[row, team]:
                    head[own], ranks[row, team] = team, seen[own]
                else:
                    ranks[row, team] = ranks[row, lead]
    return ranks
