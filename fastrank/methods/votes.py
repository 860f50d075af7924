"""How each game splits a random walker's vote between its teams."""

from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from fastrank.base import checks
from fastrank.games import Games, Rows
from fastrank.solvers.chains.chain import CLOCKS
from fastrank.solvers.pairs import won_and_lost

from .chain_ranking import Shares, Weight

Chance = float | np.ndarray
_LEAST_SHARE = 1e-12


class VoteOptions(TypedDict, total=False):
    """The options of `random_walk` other than p, for the calls that pass them on."""

    clock: str
    venue: bool
    margin: float | bool
    half_life: float | None


class WalkerOptions(VoteOptions, total=False):
    p: float


@dataclass(frozen=True, eq=False)
class Votes:
    """The walkers' rule for these games, at any p."""

    games: Games
    clock: str
    venue: bool
    margin: float | None  # the winning margin that is worth p

    @classmethod
    def of(
        cls, games: Games, *, clock: str, venue: bool, margin: float | bool, half_life: float | None
    ) -> "Votes":
        scale = None if margin is False else margin_worth_p(games, margin)
        return cls(
            games.faded(half_life),
            checks.choice("clock", clock, CLOCKS),
            checks.flag("venue", venue),
            scale,
        )

    def split(self, p: Chance, q: Chance) -> Shares:
        """A chain's `to_home` and `to_away`; q is 1 - p. Columns of p give a row for each."""
        return self.split_games(p, q, self.games.played, self.games.weights)

    def split_games(self, p: Chance, q: Chance, rows: Rows, weight: Weight) -> Shares:
        if self.margin is not None:
            with np.errstate(over="ignore"):  # an infinite margin gets the least share
                margins = np.abs(rows.margin) / self.margin
            # 1/2 at a margin of 0, min(p, q) at a margin of 1, and on toward 0 geometrically.
            upset = np.maximum(0.5 * (2 * np.minimum(p, q)) ** margins, _LEAST_SHARE)
            p, q = np.where(p >= q, 1 - upset, upset), np.where(p >= q, upset, 1 - upset)
        won, lost = won_and_lost(rows, weight)
        if not self.venue:
            return won * p + lost * q, won * q + lost * p
        # A win's p moves half-way to 1 on the road, and half-way to 1/2 at home.
        moved = np.where(rows.neutral | (rows.result == 0.5), 0, weight / 2)
        won, lost, fixed = (
            won - moved * rows.result,
            lost - moved * (1 - rows.result),
            moved * rows.result / 2,
        )
        return won * p + lost * q + fixed, won * q + lost * p + (moved - fixed)


def margin_worth_p(games: Games, margin: float | bool) -> float:
    games.require_scores("the margin variant")
    if margin is not True:
        return checks.number("margin", margin, 0)
    points = np.abs(games.played.margin)
    weights = games.played.weight * (points > 0)
    return (
        float(np.quantile(points, 0.5, weights=weights, method="inverted_cdf"))
        if points.any()
        else 1.0
    )
