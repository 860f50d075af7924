"""Random walkers (Callaghan, Mucha and Porter)."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fastrank.base import checks
from fastrank.games import Games
from fastrank.kernels.chains.elimination import imbalance
from fastrank.results.ranking import Ranking
from fastrank.results.standings import Standings, standings
from fastrank.solvers.chains.chain import Chain
from fastrank.solvers.chains.exact import Solver, log_slack

from .chain_ranking import ChainRanking, rank_chain
from .registry import method

Chance = float | np.ndarray
_LEAST_SHARE = 1e-12


@method()
def random_walk(
    games: Games,
    *,
    p: float = 0.75,
    clock: str = "rate",
    venue: bool = False,
    margin: float | bool = False,
    half_life: float | None = None,
) -> ChainRanking:
    """The exact long-run share of voters who each side with a game's winner with probability p.

    With w_ij the wins of i over j, the rate from j to i is D_ij = p w_ij + (1 - p) w_ji. The shares
    solve D v = 0 and sum to 1 in each connected group, where they are unique for 0 < p < 1.

    `clock="step"` counts steps instead of time, which favours teams that played more. `venue`
    makes a road win worth (p + 1)/2 and a home win (p + 1/2)/2. `margin` is the winning margin
    that is worth p (True: the median one); wider wins approach 1. `half_life` is in days.
    """
    return rank_chain(
        walker_chain(games, p=p, clock=clock, venue=venue, margin=margin, half_life=half_life)
    )


@dataclass(frozen=True, eq=False, repr=False)
class NetRanking(Ranking):
    """First-place minus last-place votes, ranked from the logarithms of the two."""

    logs: np.ndarray = field(kw_only=True)

    @cached_property
    def standings(self) -> Standings:
        keys, slack = net_order(self.logs[0], self.logs[1], self.accuracy)
        return standings(self.games, keys, slack, by_group=True)


@method()
def rwfl(
    games: Games,
    *,
    p: float = 0.75,
    clock: str = "rate",
    venue: bool = False,
    margin: float | bool = False,
    half_life: float | None = None,
) -> Ranking:
    """Random walkers' first-place votes minus their last-place votes: v(p) - v(1 - p).

    A last-place voter sides with a game's loser as often as a first-place voter sides with its
    winner. The ratings sum to 0 in each group. The options are those of `random_walk`.
    """
    chain = walker_chain(games, p=p, clock=clock, venue=venue, margin=margin, half_life=half_life)
    both = np.stack([chain.to_home, chain.to_away])
    logs = Solver(games).log_shares(both, both[::-1].copy(), clock)
    first, last = np.exp(logs)
    rows = games.played
    rates = np.stack([first, last]) / (1 if clock == "rate" else chain.activity)
    return NetRanking(
        games,
        net_votes(*logs),
        residual=max(
            imbalance(rates[side], rows.home, rows.away, both[side], both[1 - side])
            for side in (0, 1)
        ),
        by_group=True,
        details={"first_place": first, "last_place": last},
        logs=logs,
    )


def net_votes(first_logs: np.ndarray, last_logs: np.ndarray) -> np.ndarray:
    """First-place minus last-place shares; exactly 0 where only rounding sets them apart."""
    net = np.exp(first_logs) - np.exp(last_logs)
    net[np.abs(first_logs - last_logs) < 1e-13] = 0
    return net


def net_order(
    first_logs: np.ndarray, last_logs: np.ndarray, accuracy: float
) -> tuple[np.ndarray, np.ndarray]:
    """Numbers that are ordered as the net votes are but cannot underflow, and their slack."""
    larger, lead = np.maximum(first_logs, last_logs), first_logs - last_logs
    slack = log_slack(larger, accuracy)
    kept = -np.expm1(-np.maximum(np.abs(lead), slack))  # the net votes over the larger share
    keys = np.sign(lead) * (np.abs(lead) > 2 * slack) / (1 - larger - np.log(kept))
    return keys, keys**2 * slack / kept


def walker_chain(
    games: Games,
    *,
    p: float,
    clock: str = "rate",
    venue: bool = False,
    margin: float | bool = False,
    half_life: float | None = None,
) -> Chain:
    p = checks.number("p", p, 0, 1)
    votes = Votes(games, venue=venue, margin=margin, half_life=half_life)
    return Chain(games, *votes.split(p, 1 - p), clock)


class Votes:
    """How each game splits a vote between its teams, at any p."""

    def __init__(
        self,
        games: Games,
        *,
        venue: bool = False,
        margin: float | bool = False,
        half_life: float | None = None,
        flipped: bool = False,
    ) -> None:
        """With `flipped`, each game's split is the one that the opposite result would give."""
        rows = games.played
        self._margins = None if margin is False else _scaled_margins(games, margin)
        result = 1 - rows.result if flipped else rows.result
        weight = games.weights(half_life)
        self._won = weight * result
        self._lost = weight - self._won
        self._venue = checks.flag("venue", venue)
        if self._venue:
            # A win's p moves half-way to 1 on the road, and half-way to 1/2 at home.
            moved = np.where(rows.neutral | (result == 0.5), 0, weight / 2)
            self._fixed = moved * result / 2, moved * (1 - result / 2)
            self._won, self._lost = self._won - moved * result, self._lost - moved * (1 - result)

    def split(self, p: Chance, q: Chance) -> tuple[np.ndarray, np.ndarray]:
        """A chain's `to_home` and `to_away`; q is 1 - p. Columns of p give a row for each."""
        if self._margins is not None:
            # 1/2 at a margin of 0, min(p, q) at a margin of 1, and on toward 0 geometrically.
            upset = np.maximum(0.5 * (2 * np.minimum(p, q)) ** self._margins, _LEAST_SHARE)
            p, q = np.where(p >= q, 1 - upset, upset), np.where(p >= q, upset, 1 - upset)
        to_home, to_away = self._won * p + self._lost * q, self._won * q + self._lost * p
        if self._venue:
            to_home += self._fixed[0]
            to_away += self._fixed[1]
        return to_home, to_away


def _scaled_margins(games: Games, margin: float | bool) -> np.ndarray:
    """Each game's margin over the one that is worth p."""
    games.require_scores("the margin variant")
    points = np.abs(games.played.margin)
    if margin is not True:
        scale = checks.number("margin", margin, 0)
    elif points.any():
        wins = points > 0
        weights = games.played.weight[wins]
        scale = float(np.quantile(points[wins], 0.5, weights=weights, method="inverted_cdf"))
    else:
        scale = 1.0
    with np.errstate(over="ignore"):  # an infinite margin gets the least share
        return points / scale
