"""Competition ranks (1, 1, 3)."""

import numpy as np

from .jit import kernel
from .ordering import sorted_by


@kernel
def shared_ranks(
    order: np.ndarray, behind: np.ndarray, slack: np.ndarray, section: np.ndarray, noisy: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From teams in rising order of `behind`: their order by section, ranks, and whom each equals.

    A team shares the rank of the team that heads its tie if their ratings differ by no more than
    their two slacks. Comparing with the head, not the neighbour, keeps a tie from creeping. Tied
    teams go by number, unless they are `noisy` estimates, which stay as they are.
    """
    order, size = sorted_by(order, section)[0], len(order)
    ranks, equal_to = np.empty(size, np.int64), np.empty(size, np.int64)
    tie, teams = np.empty(size, np.int64), np.empty(size, np.int64)
    start = head = 0
    for place in range(size):
        team, leader = order[place], order[head]
        if section[team] != section[leader]:
            start = head = place
        elif behind[team] - behind[leader] > slack[leader] + slack[team]:
            head = place
        ranks[place], teams[place] = head - start + 1, place
        tie[team] = place if noisy else head
        equal_to[team] = order[tie[team]]
    return sorted_by(teams, tie)[0], ranks, equal_to
