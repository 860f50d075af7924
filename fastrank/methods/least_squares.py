"""Least squares on margins (Stern, Massey)."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games, Name
from fastrank.games.build import MAX_SCORE
from fastrank.odds.model import Odds
from fastrank.results.matchups import one_game
from fastrank.results.ranking import Ranking
from fastrank.solvers.margins import Belief, fit_margins

from .priors import Prior, carried_over
from .registry import method

BLOWOUT = 24.0
CARRY = 0.75
RIDGE = 3.0  # from scripts/fit_defaults.py, on 2002-2012
# In games: the pull on the home edge toward 0, and on it and the noise toward an earlier fit's.
_HOME_PULL, _KNOWN_HOME_PULL, _KNOWN_NOISE_PULL = 25.0, 400.0, 100.0


def collapsed(margin: np.ndarray, beyond: float = BLOWOUT) -> np.ndarray:
    """Margins in which points past `beyond` count half."""
    return (margin + np.clip(margin, -beyond, beyond)) / 2


@dataclass(frozen=True, eq=False, repr=False)
class MarginRanking(Ranking):
    """Ratings in points. A game's margin is predicted as their difference plus the home edge."""

    home: float = field(kw_only=True)
    sigma: float = field(kw_only=True)  # the chance of a win is Phi(margin / sigma)
    noise: float = field(kw_only=True)  # the deviation of one game's margin
    belief: Belief = field(kw_only=True)  # what was assumed before the games
    margins: np.ndarray = field(kw_only=True)  # the played games' margins, as they were fitted

    def margin(self, team: Name, opponent: Name, venue: str = "neutral") -> float:
        """The points by which `team` should win; `venue` is its own."""
        return float(one_game(self, team, opponent, venue).gaps[0])

    @property
    def notes(self) -> tuple[str, ...]:
        return (*super().notes, f"Home edge {self.home:.2f}; game noise {self.noise:.2f}.")


@method(needs_scores=True)
def least_squares(
    games: Games,
    *,
    home: float | None = None,
    collapse: float | bool = False,
    half_life: float | None = None,
    prior: Ranking | Mapping[Name, float] | str | os.PathLike[str] | None = None,
    carry: float | None = None,
    ridge: float | None = None,
) -> MarginRanking:
    """Ratings in points whose differences best match the margins; it also predicts margins.

    Minimises the weighted sum of (home margin - r_home + r_away - H)^2, with H = 0 on neutral
    fields and ratings that sum to 0 in each group. `home` fixes H, which is otherwise fitted.
    `collapse` halves the points past that margin (True: 24). `half_life` is in days.

    For prediction, `prior` is an earlier ranking in points, a mapping of team to points, or a file
    with the columns team and rating. Each team starts from `carry` (0.75) times its prior, and is
    pulled there as if by `ridge` games (3). `ridge` alone pulls toward 0.
    """
    margin = games.played.margin
    if collapse is not False:
        beyond = BLOWOUT if collapse is True else checks.number("collapse", collapse, 0)
        margin = collapsed(margin, beyond)
    if prior is None and carry is not None:
        raise InputError("carry is the share of a prior that is kept, so it needs prior")
    start = Prior() if prior is None else carried_over(prior, CARRY if carry is None else carry)
    if ridge is None:
        ridge = 0.0 if prior is None else RIDGE
    elif prior is not None or ridge != 0:
        ridge = checks.within("ridge", ridge, 1e-6, 1e9)

    belief = _belief(games, start, float(ridge), home)
    fit = fit_margins(games, margin, games.weights(half_life), belief)
    unknown = "These venues cannot tell a home edge from the ratings, so it is 0; home= sets one."
    return MarginRanking(
        games,
        fit.ratings,
        iterations=fit.passes,
        residual=fit.residual,
        accuracy=1e-9 * fit.scale,
        by_group=not ridge,
        odds=Odds(
            fit.ratings,
            fit.home,
            fit.sigma,
            "normal",
            absent=start.points,
            newcomer=start.newcomer,
            in_points=True,
        ),
        remarks=(unknown,) * fit.home_unknown + start.notes(games),
        home=fit.home,
        sigma=fit.sigma,
        noise=fit.noise,
        belief=belief,
        margins=margin,
    )


def _belief(games: Games, start: Prior, ridge: float, home: float | None) -> Belief:
    ratings = start.of(games.teams) if start.points else None
    edge, edge_pull = 0.0, _HOME_PULL if ridge else 0.0
    earlier = start.ranking if isinstance(start.ranking, MarginRanking) else None
    if home is not None:
        edge, edge_pull = checks.within("home", home, -MAX_SCORE, MAX_SCORE), np.inf
    elif earlier is not None:
        # An edge from a handful of games deserves no more trust than those games.
        at_home = np.count_nonzero(~earlier.games.played.neutral)
        edge, edge_pull = earlier.home, min(_HOME_PULL + at_home, _KNOWN_HOME_PULL)
    if earlier is None:
        # Until the games say otherwise, luck is as large as the gap between two teams.
        gap = np.sqrt(2) * np.std([*start.points.values()] or 0)
        return Belief(ratings, ridge, edge, edge_pull, least_guess=float(gap))
    noise_pull = min(len(earlier.games), _KNOWN_NOISE_PULL)
    return Belief(ratings, ridge, edge, edge_pull, earlier.noise, noise_pull)
