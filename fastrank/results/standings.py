"""From ratings to an order and ranks."""

from dataclasses import dataclass

import numpy as np

from fastrank.games import Games
from fastrank.games.field import repeats
from fastrank.kernels.core.ranks import row_ranks

_STATUSES = (None, "provisional", "inactive", "no games", "pooled")
_PROVISIONAL, _INACTIVE, _IDLE, _POOLED = 1, 2, 3, 4


@dataclass(frozen=True, eq=False)
class Standings:
    order: np.ndarray  # indices into `games.teams + games.field.idle`, best first
    ranks: np.ndarray  # in that order; 0 for no rank
    status: np.ndarray  # in that order; 0 for a ranked team
    equal_to: np.ndarray  # for each of `games.teams`, the team that heads its tie

    def ranks_by_node(self, size: int) -> np.ndarray:
        """The ranks in the order of the `size` teams that have played."""
        ranks, played = np.zeros(size, int), self.order < size
        ranks[self.order[played]] = self.ranks[played]
        return ranks

    @property
    def passed_over(self) -> np.ndarray:
        """The places of the provisional teams, best first."""
        return np.flatnonzero(self.status == _PROVISIONAL)

    def statuses(self) -> list[str | None]:
        return [_STATUSES[status] for status in self.status.tolist()]


def unranked_status(games: Games, inactive: np.ndarray | None = None) -> np.ndarray:
    """For each of `games.teams`, 0 if it gets a rank."""
    status = np.where(games.field.inactive, _INACTIVE, games.field.provisional)
    if inactive is not None:
        status[inactive] = _INACTIVE
    if games.field.pooled:
        status[-1] = _POOLED
    return status


def standings(
    games: Games,
    values: np.ndarray,
    slack: np.ndarray,
    *,
    by_group: bool,
    noisy: bool = False,
    inactive: np.ndarray | None = None,
) -> Standings:
    """Highest value first. Two values tie if they differ by no more than their two slacks.

    Tied teams are listed by name, so that rounding never decides an order, unless the values are
    `noisy` estimates, which keep their own.
    """
    size = len(values)
    status = unranked_status(games, inactive)
    section = status * size + games.groups if by_group else status
    order, ranks, equal_to = shared_ranks(values, slack, section, noisy)
    status = status[order]
    ranks[size - np.count_nonzero(status) :] = 0
    if idle := len(games.field.idle):
        at = size - games.field.pooled
        order = np.insert(order, at, size + np.arange(idle))
        ranks = np.insert(ranks, at, np.zeros(idle))
        status = np.insert(status, at, np.full(idle, _IDLE))
    ranks.flags.writeable = False
    return Standings(order, ranks, status, equal_to)


def shared_ranks(
    values: np.ndarray, slack: np.ndarray, section: np.ndarray, noisy: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The teams' order, section by section; their ranks in that order; and whom each equals."""
    size, order = len(values), (-values).argsort()
    order = order[section[order].argsort(kind="stable")]
    sections, rising = section[order], order[None, ::-1].copy()
    ranks = row_ranks(values[None].copy(), slack[None], rising, section, sections[-1] + 1)
    ranks = ranks[0][order].astype(int)
    if noisy:
        return order, ranks, np.arange(size)
    head, equal_to = sections.searchsorted(sections) + ranks - 1, np.empty(size, int)
    equal_to[order] = order[head]
    return order[(head * size + order).argsort(kind="stable")], ranks, equal_to


def teams_around(values: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For whole numbers, how many of each team's own group have a lower one, and a higher one."""
    span = int(values.max(initial=0)) + 1
    first = groups.astype(int) * span
    keys = first + values
    ordered = np.sort(keys)
    lower = ordered.searchsorted(keys) - ordered.searchsorted(first)
    return lower, ordered.searchsorted(first + span) - ordered.searchsorted(keys, "right")


def contradicted(games: Games, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For `ranks[..., team]`: the wins of a team over one ranked above it, and all decided games.

    Games of a team whose rank is 0 count in neither.
    """
    rows = games.played
    winner, loser = np.where(rows.result == 1, (rows.home, rows.away), (rows.away, rows.home))
    winners, losers = ranks.take(winner, -1), ranks.take(loser, -1)
    count = repeats(rows) * ((winners > 0) & (losers > 0) & (rows.result != 0.5))
    return (count * (winners > losers)).sum(axis=-1).astype(int), count.sum(axis=-1).astype(int)
