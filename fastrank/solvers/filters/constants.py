"""What is believed of the dynamic model's constants before any games."""

import functools
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from fastrank.base import checks
from fastrank.games import Rows
from fastrank.kernels.filters.model import GOALS, POINTS, WINS

OBSERVATIONS = {"points": POINTS, "goals": GOALS, "wins": WINS}
SHIPPED = Path(__file__).with_name("shipped.json")
_LARGEST = 1e9
_FARTHEST = 8.0  # that a fit moves a logarithm, which keeps the variances within rounding
# Scores are goals if a game's total is surely this low, and varies about as a Poisson count does.
_MOST_GOALS, _LEAST_DISPERSION, _MOST_GOAL_VARIANCE = 7.5, 0.4, 10.0


class Hyperprior(NamedTuple):
    """A constant is normal, on the scale that its range calls for, around its shipped value."""

    range: Literal["positive", "share", "any"]
    sd: float
    in_noise: bool = False  # it is shipped as a multiple of the noise

    def moved(self, value: float, deviations: float) -> float:
        """The value that is so many deviations above this one."""
        shift = self.sd * deviations
        if self.range == "any":
            return value + shift
        grown = value * math.exp(min(max(shift, -_FARTHEST), _FARTHEST))
        return grown if self.range == "positive" else grown / (grown + 1 - value)


BELIEFS = {
    "noise": Hyperprior("positive", 0.5),
    "level_sd": Hyperprior("positive", 1.0, in_noise=True),
    "level_drift": Hyperprior("positive", 1.0, in_noise=True),
    "level_carry": Hyperprior("share", 1.5),
    "form_sd": Hyperprior("positive", 1.0, in_noise=True),
    "form_half_life": Hyperprior("positive", 1.0),
    "form_carry": Hyperprior("share", 1.5),
    "home_drift": Hyperprior("positive", 0.5, in_noise=True),
    "newcomer": Hyperprior("any", 0.5, in_noise=True),
    "newcomer_sd": Hyperprior("positive", 1.0, in_noise=True),
    "matching": Hyperprior("share", 1.0),
    "growth": Hyperprior("any", 0.3, in_noise=True),
    "absence": Hyperprior("positive", 1.5, in_noise=True),
    "comeback": Hyperprior("share", 1.5),
    "outsider_noise": Hyperprior("positive", 0.5, in_noise=True),
    "rout": Hyperprior("positive", 0.0),
    "pace_sd": Hyperprior("positive", 1.0),
    "pace_half_life": Hyperprior("positive", 1.0),
    "draw": Hyperprior("positive", 1.0),
    "sharpness": Hyperprior("positive", 0.1),
    "home_bonus": Hyperprior("any", 0.03, in_noise=True),
}


def checked(name: str, value: float) -> float:
    """A value that a user gave for a constant."""
    if name in ("noise", "form_half_life", "pace_half_life", "rout", "sharpness"):
        return checks.within(name, value, 1 / _LARGEST, _LARGEST)
    ranges = {"positive": (0, _LARGEST), "share": (0, 1), "any": (-_LARGEST, _LARGEST)}
    return checks.within(name, value, *ranges[BELIEFS[name].range])


@functools.cache
def shipped() -> Mapping[str, Mapping[str, float]]:
    """For each kind of observation, from scripts/fit_dynamic.py."""
    return json.loads(SHIPPED.read_text(encoding="utf-8"))


def observation_of(rows: Rows) -> str:
    """What the scores are. Those that only restate the result, as 1-0 does in chess, are none."""
    scored = ~np.isnan(rows.margin)
    scores = np.array([rows.home_score[scored], rows.away_score[scored]])
    margin, total = np.abs(scores[0] - scores[1]), scores.sum(axis=0)
    if not margin.any() or (total == 1).all():
        return "wins"
    if (scores < 0).any() or (scores != np.rint(scores)).any():
        return "points"
    mean, count = total.mean(), len(total)
    # One more game, as dispersed as Poisson counts are, so that a few games can pass.
    variance = (total.var() * count + mean) / (count + 1)
    few = mean + 2 * np.sqrt(mean / count) <= _MOST_GOALS
    poisson = _LEAST_DISPERSION * mean <= variance <= _MOST_GOAL_VARIANCE
    return "goals" if few and poisson else "points"
