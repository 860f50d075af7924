"""From ratings to an order and ranks."""

from dataclasses import dataclass

import numpy as np

from fastrank.games import Games
from fastrank.kernels.core.ranks import shared_ranks

_STATUSES = (None, "provisional", "no games", "pooled")
_PROVISIONAL, _IDLE, _POOLED = 1, 2, 3


@dataclass(frozen=True, eq=False)
class Standings:
    order: np.ndarray  # indices into `games.teams + games.field.idle`, best first
    ranks: np.ndarray  # in that order; 0 for no rank
    status: np.ndarray  # in that order; 0 for a ranked team
    equal_to: np.ndarray  # for each of `games.teams`, the team that heads its tie

    def statuses(self) -> list[str | None]:
        return [_STATUSES[status] for status in self.status.tolist()]


def unranked_status(games: Games) -> np.ndarray:
    """For each of `games.teams`, 0 if it gets a rank."""
    status = games.field.provisional * _PROVISIONAL
    if games.field.pooled:
        status[-1] = _POOLED
    return status


def standings(
    games: Games, values: np.ndarray, slack: np.ndarray, *, by_group: bool, noisy: bool = False
) -> Standings:
    """Highest value first. Two values tie if they differ by no more than their two slacks.

    Tied teams are listed by name, so that rounding never decides an order, unless the values are
    `noisy` estimates, which keep their own.
    """
    size = len(values)
    status = unranked_status(games)
    section = status * size + games.groups if by_group else status
    behind = -values
    order, ranks, equal_to = shared_ranks(behind.argsort(), behind, slack, section, noisy)
    status = status[order]
    ranks[status > 0] = 0
    if idle := len(games.field.idle):
        at = size - games.field.pooled
        order = np.insert(order, at, size + np.arange(idle))
        ranks = np.insert(ranks, at, np.zeros(idle))
        status = np.insert(status, at, np.full(idle, _IDLE))
    ranks.flags.writeable = False
    return Standings(order, ranks, status, equal_to)
