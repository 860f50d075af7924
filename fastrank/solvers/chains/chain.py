"""The chain in which each game splits a vote between its two teams."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastrank.base import checks
from fastrank.games import Games
from fastrank.solvers.pairs import group_sums

CLOCKS = ("rate", "step")


@dataclass(frozen=True, eq=False)
class Chain:
    """A voter picks one of its team's games by weight, then goes with one of the two sides.

    `to_home` and `to_away` are each game's weight times the chance of going with that side. Both
    are kept, and both are positive, since one minus the other would lose a tiny chance.
    """

    games: Games
    to_home: np.ndarray
    to_away: np.ndarray
    clock: str = "rate"

    def __post_init__(self) -> None:
        checks.choice("clock", self.clock, CLOCKS)

    @cached_property
    def activity(self) -> np.ndarray:
        """Each team's total weight of games: the steps that it takes in a unit of time."""
        weight = self.to_home + self.to_away
        return self.games.totals(weight, weight)

    def on_clock(self, rate_shares: np.ndarray) -> np.ndarray:
        """Rate-clock shares (teams on the last axis) as this chain's clock counts them."""
        if self.clock == "rate":
            return rate_shares
        return normalised(rate_shares * self.activity, self.games.groups)


def normalised(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Values (teams on the last axis) scaled to sum to 1 in each group."""
    return values / group_sums(values, groups)
