"""Least squares on margins (Stern, Massey)."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.cached import cached_property
from fastrank.games import Games, Name, Rows
from fastrank.games.build import MAX_SCORE
from fastrank.odds.calibration import regression
from fastrank.odds.model import Odds, Prior
from fastrank.odds.replay import from_margins
from fastrank.results.ranking import predict
from fastrank.solvers.margins import Belief, fit_margins

from .contract import method
from .priors import PointsRanking, PriorSource, carried_over, prior_notes
from .terms import Terms

BLOWOUT = 24.0
RIDGE = 3.0  # from scripts/fit_defaults.py, on 2002-2012
# In games: the pull on the home edge toward 0, and on it and the noise toward an earlier fit's.
_HOME_PULL, _KNOWN_HOME_PULL, _KNOWN_NOISE_PULL = 25.0, 400.0, 100.0


def collapsed(margin: np.ndarray, beyond: float = BLOWOUT) -> np.ndarray:
    """Margins in which points past `beyond` count half."""
    return margin if beyond == np.inf else (margin + np.clip(margin, -beyond, beyond)) / 2


@dataclass(frozen=True, eq=False, repr=False)
class MarginRanking(PointsRanking):
    """Ratings in points. A game's margin is predicted as their difference plus the home edge."""

    home: float = field(kw_only=True)
    noise: float = field(kw_only=True)  # the deviation of one game's margin
    belief: Belief = field(kw_only=True)  # what was assumed before the games
    beyond: float = field(kw_only=True)  # the margin past which points count half

    @cached_property
    def odds(self) -> Odds:
        replay = from_margins(
            self.games, collapsed(self.games.played.margin, self.beyond), self.belief
        )
        _, (slope,), (noise,) = regression(self.games, self.values, replay)
        # Ratings that nothing shrinks are too far apart: only the share `slope` of a gap recurs.
        sigma = float(noise / min(slope, 1))
        return replace(
            replay,
            strength=self.strengths,
            home=self.home,
            noise=sigma,
            prior=self.prior,
            in_points=True,
        )

    @property
    def sigma(self) -> float:
        """The chance of a win is Phi(margin / sigma)."""
        return float(self.odds.noise)

    def margin(self, team: Name, opponent: Name, venue: str = "neutral") -> float:
        """The points by which `team` should win; `venue` is its own."""
        margins = predict(self, [team], [opponent], venue=[venue]).margins
        assert margins is not None
        return float(margins[0])

    @property
    def notes(self) -> tuple[str, ...]:
        return (*super().notes, f"Home edge {self.home:.2f}; game noise {self.noise:.2f}.")


def _terms(ranking: MarginRanking) -> Terms:
    def of_games(rows: Rows) -> tuple[Any, ...]:
        margin = collapsed(rows.margin, ranking.beyond) - ranking.belief.home * ~rows.neutral
        return 1, 1, margin, -margin

    unit = float(np.abs(ranking.games.played.margin).mean()) or 1.0
    return Terms("plain", of_games, unit, belief=ranking.belief, anchor=ranking.prior)


@method(needs_scores=True, takes_weights=True, terms=_terms)
def least_squares(
    games: Games,
    *,
    home: float | None = None,
    collapse: float | bool = False,
    half_life: float | None = None,
    prior: PriorSource | None = None,
    carry: float | None = None,
    ridge: float | None = None,
) -> MarginRanking:
    """Ratings in points whose differences best match the margins; it also predicts margins.

    Minimises the weighted sum of (home margin - r_home + r_away - H)^2, with H = 0 on neutral
    fields. Without a prior, the ratings sum to 0 in each group.

    Parameters
    ----------
    games : Games
        The results to rate.
    home : float, optional
        Fixes H, which is otherwise fitted.
    collapse : float or bool
        Points past this margin count half. True is 24.
    half_life : float, optional
        Days after which a game's weight has halved, counted back from the last game.
    prior : Ranking, mapping or path, optional
        An earlier ranking in points, a mapping of team to points, or a file with the columns
        team and rating.
    carry : float, optional
        The share of `prior` that is kept; 0.75 by default.
    ridge : float, optional
        The pull toward the prior, or toward 0, in games: 3 with a prior, and otherwise 0.

    Returns
    -------
    MarginRanking
        The ratings, with `home`, `noise`, `sigma` and `margin(team, opponent)`.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(
    ...     ["Ash", "Elm"], ["Elm", "Oak"], winner_score=[21, 17], loser_score=[7, 10]
    ... )
    >>> round(fr.least_squares(games).margin("Ash", "Oak"), 6)
    21.0
    """
    games, start = games.faded(half_life), carried_over(prior, carry, games)
    beyond = (
        BLOWOUT
        if collapse is True
        else np.inf
        if collapse is False
        else checks.number("collapse", collapse, 0)
    )
    if ridge is None:
        ridge = 0.0 if prior is None else RIDGE
    elif prior is not None or ridge != 0:
        ridge = checks.within("ridge", ridge, 1e-6, 1e9)

    belief = _belief(games, start, prior, float(ridge), home)
    fit = fit_margins(games, collapsed(games.played.margin, beyond), games.weights, belief)
    unknown = "These venues cannot show a home advantage, so it is 0; the option home sets one."
    return MarginRanking(
        games,
        fit.ratings,
        iterations=fit.passes,
        residual=fit.residual,
        accuracy=1e-9 * fit.scale,
        by_group=not ridge,
        prior=start,
        remarks=(unknown,) * fit.home_unknown + prior_notes(start, games),
        home=fit.home,
        noise=fit.noise,
        belief=belief,
        beyond=beyond,
    )


def _belief(
    games: Games, start: Prior, prior: PriorSource | None, ridge: float, home: float | None
) -> Belief:
    ratings = start.of(games.teams) if start.points else None
    edge, edge_pull = 0.0, _HOME_PULL * min(ridge**0.5, 1)
    earlier = prior if isinstance(prior, MarginRanking) else None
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
