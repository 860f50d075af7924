"""A Bayesian filter in which strengths drift."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games, Name
from fastrank.games.build import MAX_SCORE
from fastrank.kernels.filters.model import GOALS, Constants
from fastrank.running.chunks import thread_count
from fastrank.solvers.filters.calendar import ENDLESS, Calendar, listed_by_team
from fastrank.solvers.filters.constants import OBSERVATIONS, checked, observation_of, shipped
from fastrank.solvers.filters.fit import Task, fitted_state
from fastrank.solvers.filters.state import MOST_COVARIED_TEAMS, State
from fastrank.solvers.filters.tiers import opening_tiers

from .contract import method
from .dynamic_odds import DynamicOdds, Outlook, outlook_of
from .evolving import EvolvingRanking

# The whole covariance is kept by default while teams^2 * games is below this: a few seconds.
_COVARIED_TEAMS, _COVARIED_WORK = 1000, 2.5e10


@dataclass(frozen=True, eq=False, repr=False)
class DynamicRanking(EvolvingRanking[State]):
    """Posterior means as of the last game: in points, log ratios of goals, or units of noise."""

    @classmethod
    def of(cls, games: Games, calendar: Calendar, state: State) -> Self:
        odds = DynamicOdds.of(state.on(calendar.week, calendar.season))
        return cls(
            games,
            odds.strength,
            idle_rating=odds.prior.newcomer,
            inactive=calendar.inactive,
            calendar=calendar,
            state=state,
            deviations=np.sqrt(odds.moment.variance),
            idle_sd=odds.prior.variance**0.5,
        )

    @property
    def observation(self) -> str:
        """What a game was taken to be: "points", "goals" or "wins"."""
        return list(OBSERVATIONS)[self.state.model.observation]

    @property
    def constants(self) -> dict[str, Any]:  # floats, but `**` must suit every option's type
        """The model's constants, fitted or given, by the names of their options."""
        return self.state.model.constants._asdict()

    @property
    def home(self) -> float:
        """The home edge as of the last game, in the units of the ratings."""
        return self.state.home

    def odds_at(self, week: int, season: int) -> DynamicOdds:
        return DynamicOdds.of(self.state.on(week, season))

    def outlook(
        self, teams: Iterable[Name], date: checks.Day | None = None, season: int | None = None
    ) -> Outlook:
        """The joint posterior of these teams on a later date or in a later season, as arrays.

        An outsider stands as the pool, and any other name without games as a newcomer.
        """
        games, names = self.games, list(teams)
        nodes = []
        for name in names:
            node, listed = games.directory.get(name), games.listing.get(name)
            nodes.append(
                node if node is not None else -1 if listed is None else games.nodes[listed]
            )
        odds = self.odds_on(date, season).among(np.array(nodes, int), names)
        assert isinstance(odds, DynamicOdds)
        return outlook_of(odds, self.observation)

    def state_before(self, games: Games) -> State:
        size, pooled = len(games.teams), games.field.pooled
        timeline = self.calendar.restarted(size).through(games.played)[1]
        tiers = opening_tiers(timeline, self.state.model.observation, size, pooled)
        return replace(self.state, tiers=tiers).restarted(size, pooled)

    def require_usable(self, games: Games) -> None:
        _require_counts(games, self.state.model.observation)

    @property
    def notes(self) -> tuple[str, ...]:
        c, rows = self.state.model.constants, self.games.played
        note = (
            f"The ratings come from {self.observation}. The standard deviation of the teams' "
            f"lasting levels is {c.level_sd:.3g}, and that of their form is {c.form_sd:.3g}, "
            f"with a half-life of {c.form_half_life:.3g} weeks."
        )
        note += f" A game's noise is {c.noise:.3g}." * (self.observation == "points")
        note += f" The home advantage is {self.home:.3g}." * (not rows.neutral.all())
        return (*super().notes, note)

    @cached_property
    def _smoothed_path(self) -> np.ndarray:
        from fastrank.solvers.filters.smoothing import smoothed_path

        state = self.state.restarted(len(self.values), self.games.field.pooled)
        return smoothed_path(state, self._replay[0])


@method(takes_weights=True, ordered=True, carries_state=True)
def dynamic(
    games: Games,
    *,
    observation: str | None = None,
    covariance: bool | None = None,
    home: float | None = None,
    home_drift: float | None = None,
    noise: float | None = None,
    level_sd: float | None = None,
    level_drift: float | None = None,
    level_carry: float | None = None,
    form_sd: float | None = None,
    form_half_life: float | None = None,
    form_carry: float | None = None,
    newcomer: float | None = None,
    newcomer_sd: float | None = None,
    matching: float | None = None,
    growth: float | None = None,
    absence: float | None = None,
    comeback: float | None = None,
    outsider_noise: float | None = None,
    rout: float | None = None,
    pace_sd: float | None = None,
    pace_half_life: float | None = None,
    draw: float | None = None,
    sharpness: float | None = None,
    home_bonus: float | None = None,
    threads: int | None = None,
) -> DynamicRanking:
    """Strengths that drift through time, from points, goals or wins; the best at prediction.

    A strength is a lasting level plus a passing form, and a game depends on the gap
    d = s_home - s_away + H. With points, the margin is normal around d. With goals, the two
    counts are Poisson with means exp(pace +- d / 2). With wins alone, the home side wins with the
    chance Phi(d / noise). A Kalman filter takes the games in order. Every constant that is not
    given is fitted to the games, and all are in the units of the ratings unless they are shares.
    If the first season has tiers that seldom meet, each team starts from its tier's strength.

    Parameters
    ----------
    games : Games
        In order of their dates, or else of their weeks, or else as they are listed.
    observation : {"points", "goals", "wins"}, optional
        By default, what the scores look like. A game with no score always counts as a win or tie.
    covariance : bool, optional
        Keep the covariances between teams. By default they are kept where that is quick.
    home, home_drift : float, optional
        `home` fixes the home edge, which is otherwise learned and drifts so much in a week.
    noise, outsider_noise : float, optional
        The deviation of one game, and what adds to it in a game against the pooled outsiders.
    level_sd, level_drift, level_carry : float, optional
        The spread of levels, their drift in a week, and the share kept into the next season.
    form_sd, form_half_life, form_carry : float, optional
        The spread of form, its half-life in weeks, and the share kept into the next season.
    newcomer, newcomer_sd, matching, growth : float, optional
        A team that joins late starts at `newcomer` plus `matching` times its first opponent's
        strength, give or take `newcomer_sd`, and gains `growth` over its first games.
    absence, comeback : float, optional
        The form that a long absence costs, and the share of its level that a team keeps, in place
        of a newcomer's, for each whole season that it misses.
    rout : float, optional
        A margin counts for no more than one that is so many deviations from what was expected.
    pace_sd, pace_half_life : float, optional
        With goals, the spread of what teams add to a game's pace, and its half-life in weeks.
    draw : float, optional
        With goals, a factor on the chance of a draw. Otherwise, a result this near 0 is a draw.
    sharpness, home_bonus : float, optional
        A factor on the gap, and more home edge, in the chances of a win, a draw and a loss alone.
    threads : int, optional
        How many the fit may use; every core by default. The result is the same on any number.

    Returns
    -------
    DynamicRanking
        The ratings as of the last game, with `sd`, `constants`, `history` and `update`.

    Examples
    --------
    >>> import fastrank as fr
    >>> ranking = fr.dynamic(fr.synthetic(20, 12))
    >>> ranking.observation, ranking.history(ranking.teams[0]).shape
    ('points', (12, 4))
    >>> ranking.margin(ranking.teams[0], ranking.teams[-1]) > 20
    True
    """
    options = locals()
    given = {
        name: checked(name, options[name])
        for name in Constants._fields
        if options[name] is not None
    }
    if observation is None:
        observation = observation_of(games.played)
    kind = OBSERVATIONS[checks.choice("observation", observation, OBSERVATIONS)]
    _require_counts(games, kind)
    if home is not None:
        home = checks.within("home", home, -MAX_SCORE, MAX_SCORE)
        given.setdefault("home_bonus", 0.0)
        if given.setdefault("home_drift", 0.0):
            raise InputError("home fixes the home advantage, so home_drift must be 0 with it")
    size, whole = len(games.teams), _keeps_covariance(games, covariance)
    calendar = Calendar.start(games, longest_break=1)
    if calendar.basis == "row" and listed_by_team(games):
        calendar = replace(calendar, round=ENDLESS)  # or the order would pass for swings of form
    calendar, timeline, _ = calendar.through(games.played)
    task = Task(kind, shipped()[observation], given, home)
    state = fitted_state(task, timeline, size, games.field.pooled, whole, thread_count(threads))
    return DynamicRanking.of(games, calendar, state)


def _keeps_covariance(games: Games, asked: bool | None) -> bool:
    size = len(games.teams)
    if asked is None:
        return size <= _COVARIED_TEAMS and size**2 * len(games) <= _COVARIED_WORK
    if checks.flag("covariance", asked) and size > MOST_COVARIED_TEAMS:
        raise InputError(f"covariance is for up to {MOST_COVARIED_TEAMS:,} teams, not {size:,}")
    return bool(asked)


def _require_counts(games: Games, observation: int) -> None:
    if observation == GOALS:
        scores = np.append(games.played.home_score, games.played.away_score)
        if (bad := (scores < 0) | (scores > 1000)).any():
            raise InputError(
                f"a score of {scores[bad][0]:g} is no count of goals; try observation='points'"
            )
