"""Elo's ratings, and Glickman's Glicko-2."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import ConvergenceError
from fastrank.games import Games
from fastrank.kernels.filters import elo as elo_kernel
from fastrank.kernels.filters import glicko
from fastrank.kernels.filters.elo import SCALE, EloRules
from fastrank.kernels.filters.glicko import GlickoRules
from fastrank.odds.model import Odds, Prior
from fastrank.odds.replay import with_draws
from fastrank.solvers.filters.calendar import ENDLESS, Calendar
from fastrank.solvers.filters.players import Players, R

from .contract import method
from .evolving import EvolvingRanking

_LARGEST = 1e6  # of any option in rating points
_DAMPING = 3 / np.pi**2  # Glickman's g is 1 / sqrt(1 + this times a variance)


@dataclass(frozen=True, eq=False)
class LogisticOdds(Odds):
    """The expected score is the logistic function of the gap over its spread."""

    def edge(self, first: np.ndarray, second: np.ndarray, venue: np.ndarray) -> np.ndarray:
        from scipy.special import expit, ndtri

        log_odds = super().edge(first, second, venue)
        return -np.sign(log_odds) * ndtri(expit(-np.abs(log_odds)))


@dataclass(frozen=True, eq=False, repr=False)
class EloRanking(EvolvingRanking[Players[EloRules]]):
    """Elo ratings as of the last game."""

    @classmethod
    def of(cls, games: Games, calendar: Calendar, state: Players[EloRules]) -> Self:
        ratings = _elo_ratings(state, calendar.season)
        known = {"calendar": calendar, "state": state, "inactive": calendar.inactive}
        return cls(games, ratings, idle_rating=state.initial, **known)  # type: ignore[arg-type]

    def odds_at(self, week: int, season: int) -> Odds:
        ratings, prior = _elo_ratings(self.state, season), Prior(newcomer=self.state.initial)
        odds = LogisticOdds(ratings, self.state.rules.home, SCALE, prior=prior)
        return with_draws(self.games, odds, blind=False)

    def require_usable(self, games: Games) -> None:
        if self.state.rules.margin:
            games.require_scores(self.method)


@dataclass(frozen=True, eq=False, repr=False)
class GlickoRanking(EvolvingRanking[Players[GlickoRules]]):
    """Glicko-2 ratings at the end of the last rating period; `sd` is the rating deviation."""

    @classmethod
    def of(cls, games: Games, calendar: Calendar, state: Players[GlickoRules]) -> Self:
        players = _at_the_start(state, calendar.week // state.rules.period + 1)
        if not np.isfinite(players["rating"] + players["variance"]).all():
            raise ConvergenceError("glicko2's volatilities grew without bound; try a smaller tau")
        return cls(
            games,
            state.initial + SCALE * players["rating"],
            idle_rating=state.initial,
            inactive=calendar.inactive,
            details={"volatility": players["volatility"]},
            calendar=calendar,
            state=state,
            deviations=SCALE * np.sqrt(players["variance"]),
            idle_sd=SCALE * state.rules.widest**0.5,
        )

    def odds_at(self, week: int, season: int) -> Odds:
        state, rules = self.state, self.state.rules
        period = max(week // rules.period, self.calendar.week // rules.period + 1)
        variance = _DAMPING * SCALE**2 * _at_the_start(state, period)["variance"]
        prior = Prior(newcomer=state.initial, variance=_DAMPING * SCALE**2 * rules.widest)
        odds = LogisticOdds(self.values, SCALE * rules.home, SCALE, variance, prior)
        return with_draws(self.games, odds, blind=False)


@method(
    needs_scores=lambda settings: settings["margin"] is True,
    takes_weights=True,
    ordered=True,
    carries_state=True,
)
def elo(
    games: Games,
    *,
    k: float = 32.0,
    home: float = 0.0,
    margin: bool = False,
    carry: float = 1.0,
    initial: float = 1500.0,
) -> EloRanking:
    """Elo's ratings: each game moves both sides by k times its surprise.

    The expected score is E = 1 / (1 + 10^(-(r_i - r_j + home) / 400)), and r_i rises by
    k (result - E) as r_j falls. Games of one day are taken in the order of their rows.

    Parameters
    ----------
    games : Games
        In order of their dates, or else of their weeks, or else as they are listed.
    k : float
        The most that one game can move a rating.
    home : float
        The home side's edge in rating points.
    margin : bool
        Multiply k by ln(1 + points) 2200 / (2200 + the winner's lead in rating), as
        FiveThirtyEight did for the NFL.
    carry : float
        The share of its distance from `initial` that a rating keeps from a season to the next.
    initial : float
        A new team's rating.

    Returns
    -------
    EloRanking
        The ratings after the last game, with `history` and `update`.

    Examples
    --------
    >>> import fastrank as fr
    >>> fr.elo(fr.Games.from_results(["Ash"], ["Elm"])).ratings.tolist()
    [1516.0, 1484.0]
    """
    rules = EloRules(
        checks.number("k", k, 0, _LARGEST),
        checks.within("home", home, -_LARGEST, _LARGEST),
        checks.within("carry", carry, 0, 1),
        checks.flag("margin", margin),
    )
    newcomer = np.zeros(1, elo_kernel.PLAYER)
    return EloRanking.of(games, *_rated(games, rules, initial, 1.0, newcomer))


@method(takes_weights=True, ordered=True, carries_state=True)
def glicko2(
    games: Games,
    *,
    period: int = 1,
    tau: float = 0.5,
    home: float = 0.0,
    initial: float = 1500.0,
    deviation: float = 350.0,
    volatility: float = 0.06,
) -> GlickoRanking:
    """Glickman's Glicko-2: a rating, its deviation and its volatility, by rating periods.

    With mu = (r - 1500) / 173.7178, and phi its deviation likewise, a period's games give
    1 / phi'^2 = 1 / (phi^2 + sigma'^2) + sum g^2 E (1 - E) and mu' = mu + phi'^2 sum g (s - E),
    where g = 1 / sqrt(1 + 3 phi_j^2 / pi^2) and E = 1 / (1 + exp(-g (mu - mu_j))).

    Parameters
    ----------
    games : Games
        In order of their dates, or else of their weeks, or else as they are listed.
    period : int
        The weeks in a rating period. Weeks run from Tuesday to Monday.
    tau : float
        How freely volatilities change.
    home : float
        The home side's edge in rating points.
    initial, deviation, volatility : float
        A new team's three figures. Idleness never takes a deviation past `deviation`.

    Returns
    -------
    GlickoRanking
        The ratings at the end of the last period, with `sd`, `history` and `update`.

    Examples
    --------
    >>> import fastrank as fr
    >>> ranking = fr.glicko2(fr.Games.from_results(["Ash"], ["Elm"]))
    >>> ranking.ratings.round().tolist(), ranking.sd.round().tolist()
    ([1662.0, 1338.0], [290.0, 290.0])
    """
    rules = GlickoRules(
        checks.within("tau", tau, 1e-3, 10),
        checks.within("home", home, -_LARGEST, _LARGEST) / SCALE,
        checks.whole("period", period, 1, 10**6),
        (checks.number("deviation", deviation, 0, _LARGEST) / SCALE) ** 2,
    )
    newcomer = np.zeros(1, glicko.PLAYER)
    newcomer["variance"], newcomer["period"] = rules.widest, -1
    newcomer["volatility"] = checks.within("volatility", volatility, 1e-6, 10)
    return GlickoRanking.of(games, *_rated(games, rules, initial, SCALE, newcomer))


def _rated(
    games: Games, rules: R, initial: float, scale: float, newcomer: np.ndarray
) -> tuple[Calendar, Players[R]]:
    initial = checks.within("initial", initial, -_LARGEST, _LARGEST)
    calendar, timeline, _ = Calendar.start(games, ENDLESS).through(games.played)
    players = Players(rules, initial, scale, newcomer, newcomer.repeat(len(games.teams)))
    players.take(timeline)
    return calendar, players


def _elo_ratings(state: Players[EloRules], season: int) -> np.ndarray:
    kept = state.rules.carry ** (season - state.records["season"])
    return state.initial + state.records["rating"] * kept


def _at_the_start(state: Players[GlickoRules], period: int) -> np.ndarray:
    players = state.records.copy()
    glicko.open_all(state.rules, players, period)
    return players
