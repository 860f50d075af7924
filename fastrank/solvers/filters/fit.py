"""Fitting the dynamic model's constants, by how well the earlier games foresaw each one."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fastrank.kernels.filters.forward import STEP
from fastrank.kernels.filters.model import GOALS, POINTS, WINS, Constants
from fastrank.kernels.filters.timeline import Timeline

from .ascent import most_probable
from .calendar import part
from .chances import three_way
from .constants import BELIEFS
from .state import Model, State

# A fit looks back on this many games, or this many for each team if that is more.
_RECENT_GAMES, _RECENT_GAMES_EACH = 30_000, 10
_BLOCKS = 500  # runs of games whose terms are summed
_NOISE_SHARE = 0.8  # of the margins' root mean square, as a first guess
_LEAST_CHANCE = 1e-12


def fitted_state(
    games: Timeline,
    size: int,
    pooled: bool,
    covariance: bool,
    observation: int,
    usual: Mapping[str, float],
    given: Mapping[str, float],
    home: float | None,
) -> State:
    """The state after the games, under constants that are `given` or else fitted around `usual`.

    The fit runs the filter with variances alone, which finds nearly the same constants far sooner.
    """
    older = max(len(games.home) - max(_RECENT_GAMES, _RECENT_GAMES_EACH * size), 0)
    recent = part(games, slice(older, None))
    usual = {**usual, **_first_guesses(recent, observation, usual)}
    # Who won is all that the odds are for, so these two are fitted to that alone, afterwards.
    of_odds = ["sharpness"] if observation == WINS else ["sharpness", "draw"]
    settled = {*given, *of_odds, *(() if observation == POINTS else ["noise"])}
    free = [name for name in BELIEFS if name not in settled and BELIEFS[name].sd]
    steps = np.empty(len(recent.home), STEP)

    def model(z: np.ndarray) -> Model:
        return Model(observation, _constants(usual, given, dict(zip(free, z, strict=True))), home)

    afresh = _from_the_start(recent)

    def terms(z: np.ndarray) -> np.ndarray:
        State.start(model(z), size, pooled, covariance=False).take(afresh, steps=steps)
        return _summed(steps["log_chance"], recent.weight)

    best = model(most_probable(terms, len(free)) if free else np.zeros(0))
    state = State.start(best, size, pooled, covariance)
    state.take(part(games, slice(older)))
    state.take(recent, steps=steps)
    free = [name for name in of_odds if name not in given and observation != WINS]
    return replace(state, model=_calibrated(best, free, recent, steps)) if free else state


def _first_guesses(
    games: Timeline, observation: int, usual: Mapping[str, float]
) -> dict[str, float]:
    """The noise and the draws, whose size cannot be shipped for games of any kind."""
    if observation == GOALS:
        return {}
    # A band of this half-width, in units of the noise, holds the games' share of ties.
    draw = 1.4 * float(np.average(games.result == 0.5, weights=games.weight))
    if observation == WINS:
        return {"draw": draw}
    margin = games.home_score - games.away_score
    margin = np.abs(margin[~np.isnan(margin) & (margin != 0)])
    if not len(margin):
        return {"draw": draw}
    # One mistyped score must not set the scale.
    spread = np.sqrt(np.mean(np.minimum(margin, 5 * np.median(margin)) ** 2))
    return {"draw": draw, "noise": _NOISE_SHARE * float(spread)}


def _constants(
    usual: Mapping[str, float], given: Mapping[str, float], deviations: Mapping[str, float]
) -> Constants:
    values = {name: BELIEFS[name].moved(usual[name], deviations.get(name, 0)) for name in BELIEFS}
    noise = given.get("noise", values["noise"])
    for name, belief in BELIEFS.items():
        if belief.in_noise or (name == "draw" and not usual["pace_sd"]):
            values[name] *= noise
    return Constants(**{name: float(value) for name, value in (values | dict(given)).items()})


def _calibrated(model: Model, names: list[str], games: Timeline, steps: np.ndarray) -> Model:
    """The same model, with these constants fitted to the wins, draws and losses that it foresaw."""
    outcome = np.arange(len(steps)), (2 - 2 * games.result).astype(int)

    def moved(z: np.ndarray) -> Model:
        values = {
            name: float(BELIEFS[name].moved(getattr(model.constants, name), deviations))
            for name, deviations in zip(names, z, strict=True)
        }
        return model._replace(constants=model.constants._replace(**values))

    def terms(z: np.ndarray) -> np.ndarray:
        chances = three_way(moved(z), steps["gap"], steps["variance"], steps["pace"])
        return _summed(np.log(chances[outcome] + _LEAST_CHANCE), games.weight)

    return moved(most_probable(terms, len(names)))


def _from_the_start(games: Timeline) -> Timeline:
    """The same games, as if none came before them."""
    week, season = games.week - games.week[0], games.season - games.season[0]
    week.flags.writeable = season.flags.writeable = False
    return games._replace(week=week, season=season)


def _summed(terms: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """Heavy rows still count as one game on average: they repeat a surprise, and add none."""
    starts = np.arange(0, len(terms), -(-len(terms) // _BLOCKS))
    return np.add.reduceat(terms * weight, starts) / max(weight.mean(), 1)
