"""Competition ranks (1, 1, 3)."""

import numpy as np

from .jit import kernel
from .ordering import sorted_by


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


@kernel
def shared_ranks(
    order: np.ndarray, behind: np.ndarray, slack: np.ndarray, section: np.ndarray, noisy: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From teams in rising order of `behind`: their order by section, ranks, and whom each equals.

    Tied teams go by number, unless they are `noisy` estimates, which stay as they are.
    """
    order, starts = sorted_by(order, section)
    by_team = row_ranks(behind[None, :], slack[None, :], order[None, ::-1], section, len(starts))[0]
    ranks, head, equal_to = np.empty((3, len(order)), np.int64)
    for place, team in enumerate(order):
        ranks[place] = by_team[team]
        head[team] = place if noisy else starts[section[team]] + by_team[team] - 1
        equal_to[team] = order[head[team]]
    return sorted_by(np.arange(len(order)), head)[0], ranks, equal_to
