"""Fitting the dynamic model's constants, by how well the earlier games foresaw each one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastrank.base.errors import InputError
from fastrank.kernels.filters.forward import STEP
from fastrank.kernels.filters.model import GOALS, POINTS, WINS, Constants
from fastrank.kernels.filters.timeline import Timeline

from .ascent import most_probable
from .calendar import at_full_weight, part
from .chances import three_way
from .constants import BELIEFS
from .state import Model, State
from .tiers import NO_TIERS, opening_tiers

# A fit looks back on this many games, or this many for each team if that is more.
_RECENT_GAMES, _RECENT_GAMES_EACH = 30_000, 10
_THREADED_GAMES = 10_000  # a pass over fewer is mostly Python
_BLOCKS = 500  # runs of games whose terms are summed
_NOISE_SHARE = 0.8  # of the margins' root mean square, as a first guess
_DRAW_WIDTH = 1.4  # in units of the noise, for each unit of the share of ties
_LEAST_CHANCE = 1e-12
_MOST_NOISES = 10_000  # past this, rounding swamps the variances
# With scores, the filter does not read these. They are fitted after it, to the results alone.
_OF_THE_ODDS = ("draw", "sharpness", "home_bonus")


class Task(NamedTuple):
    observation: int
    usual: Mapping[str, float]  # the centre of each constant's prior
    given: Mapping[str, float]  # the constants that are not to be fitted
    home: float | None

    def model(self, deviations: Mapping[str, float]) -> Model:
        """The model whose constants lie so many deviations from the usual ones."""
        values = {n: BELIEFS[n].moved(self.usual[n], deviations.get(n, 0.0)) for n in BELIEFS}
        noise = self.given.get("noise", values["noise"])
        for name, belief in BELIEFS.items():
            if belief.in_noise or (name == "draw" and self.observation != GOALS):
                values[name] *= noise
                if abs(self.given.get(name, 0)) > _MOST_NOISES * noise:
                    raise InputError(f"{name} may be at most {_MOST_NOISES:,} times the noise")
        constants = Constants(**{n: float(self.given.get(n, values[n])) for n in BELIEFS})
        return Model(self.observation, constants, self.home)

    def free(self) -> tuple[list[str], list[str]]:
        """The constants to fit with the filter, and those to fit after it."""
        names = [name for name, belief in BELIEFS.items() if belief.sd and name not in self.given]
        if self.observation != POINTS and "noise" in names:
            names.remove("noise")  # it is only a unit
        if self.observation == WINS:
            return [name for name in names if name == "draw" or name not in _OF_THE_ODDS], []
        return [n for n in names if n not in _OF_THE_ODDS], [n for n in names if n in _OF_THE_ODDS]


def fitted_state(
    task: Task, games: Timeline, size: int, pooled: bool, covariance: bool, threads: int = 1
) -> State:
    """The state after the games, under the most probable constants.

    The fit runs the filter with variances alone, which finds nearly the same constants far sooner.
    """
    of_filter, of_odds = task.free()
    tiers = opening_tiers(games, task.observation, size, pooled)
    if not of_filter + of_odds:
        state = State.start(task.model({}), size, pooled, covariance, tiers)
        state.take(games)
        return state
    older = max(len(games.home) - max(_RECENT_GAMES, _RECENT_GAMES_EACH * size), 0)
    recent = part(games, slice(older, None))
    task, afresh = scaled_to(task, recent), _from_the_start(at_full_weight(recent))

    def of_games(deviations: Mapping[str, float]) -> np.ndarray:
        state = State.start(
            task.model(deviations), size, pooled, False, NO_TIERS if older else tiers
        )
        log_chances = np.empty(len(recent.home))
        state.take(afresh, log_chances=log_chances)
        return _summed(log_chances, afresh.weight)

    threads = threads if len(recent.home) >= _THREADED_GAMES else 1
    found, steps = most_probable(of_games, of_filter, threads), np.empty(len(recent.home), STEP)
    state = State.start(task.model(found), size, pooled, covariance, tiers)
    state.take(part(games, slice(older)))
    state.take(recent, steps=steps)
    foreseen = steps["gap"], steps["variance"], steps["pace"], ~recent.neutral
    outcome = np.arange(len(steps)), (2 - 2 * recent.result).astype(int)

    def of_results(deviations: Mapping[str, float]) -> np.ndarray:
        chances = three_way(task.model({**found, **deviations}), *foreseen)
        return _summed(np.log(chances[outcome] + _LEAST_CHANCE), recent.weight)

    return replace(state, model=task.model(found | most_probable(of_results, of_odds, threads)))


def scaled_to(task: Task, games: Timeline) -> Task:
    """The same task, with first guesses for what cannot be shipped for games of any kind."""
    usual = dict(task.usual)
    if task.observation != GOALS:
        usual["draw"] = _DRAW_WIDTH * float(np.average(games.result == 0.5, weights=games.weight))
    margin = np.abs(games.home_score - games.away_score)
    decided = margin > 0
    if task.observation == POINTS and decided.any():
        # One mistyped score must not set the scale.
        margin = np.minimum(margin[decided], 5 * np.median(margin[decided]))
        usual["noise"] = _NOISE_SHARE * float(np.sqrt(np.mean(margin**2)))
        # Where a side scores little more than the noise, as in baseball, teams cannot differ much.
        total = np.abs(games.home_score[decided]) + np.abs(games.away_score[decided])
        room = float(np.clip(total.mean() / (4 * usual["noise"]), 0.5, 1))
        for name in ("level_sd", "level_drift", "form_sd", "newcomer", "newcomer_sd"):
            usual[name] *= room
    return task._replace(usual=usual)


def _from_the_start(games: Timeline) -> Timeline:
    """The same games, as if none came before them."""
    week, season = games.week - games.week[0], games.season - games.season[0]
    week.flags.writeable = season.flags.writeable = False
    return games._replace(week=week, season=season)


def _summed(terms: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Heavy rows still count as one game on average: they repeat a surprise, and add none."""
    starts = np.arange(0, len(terms), -(-len(terms) // _BLOCKS))
    return np.add.reduceat(terms * weight, starts) / max(weight.mean(), 1)
