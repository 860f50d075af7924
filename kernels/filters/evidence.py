"""What one game says of the gap between its two sides: the three kinds of observation.

A gap that was normal with mean m and variance v is afterwards taken to be normal with mean
m + v * slope and variance v - v^2 * curvature.
"""

import math
from typing import NamedTuple

from ..core.jit import subroutine

_MOST_REPEATS = 16
_MOST_NEWTON_STEPS = 1000
_FAR = 30.0  # deviations, past which the normal's tail underflows


class Evidence(NamedTuple):
    slope: float
    curvature: float
    log_chance: float  # of such a game at weight 1, up to terms that no constant changes


@subroutine
def of_margin(
    gap: float, variance: float, noise: float, rout: float, margin: float, weight: float
) -> Evidence:
    """A normal margin. A surprise of over `rout` deviations moves the gap as one of `rout` does."""
    spread = math.sqrt(variance + noise**2)
    surprise = (margin - gap) / spread
    counted = min(max(surprise, -rout), rout)
    curvature = weight / (weight * variance + noise**2)
    log_chance = -counted * (surprise - counted / 2) - math.log(spread)
    return Evidence(counted * spread * curvature, curvature, log_chance)


@subroutine
def of_result(
    gap: float, variance: float, noise: float, draw: float, result: float, weight: float
) -> Evidence:
    """A probit, matched by moments. A heavy game is taken in as that many games in a row."""
    repeats = math.ceil(min(weight, _MOST_REPEATS))
    slope = curvature = log_chance = 0.0
    for repeat in range(repeats):
        left = 1 - variance * curvature
        now = variance * left
        step = _probit(gap + variance * slope, now + noise**2, draw, result)
        share = weight / repeats
        if share != 1:
            share /= 1 + (share - 1) * now * step.curvature
        slope += left * share * step.slope
        curvature += left**2 * share * step.curvature
        if not repeat:
            log_chance = step.log_chance
    return Evidence(slope, curvature, log_chance)


@subroutine
def of_goals(
    gap: float,
    variance: float,
    pace: float,
    pace_variance: float,
    scored: float,
    conceded: float,
    weight: float,
) -> tuple[Evidence, Evidence]:
    """Two Poisson counts with means exp(pace +- gap / 2): the evidence on the gap and on the pace.

    This is Laplace's approximation, at a mode that Newton's method finds.
    """
    slope = pace_slope = 0.0
    for _ in range(_MOST_NEWTON_STEPS):
        lead, level = gap + variance * slope, pace + pace_variance * pace_slope
        first, second = math.exp(level + lead / 2), math.exp(level - lead / 2)
        total, tilt = weight * (first + second), weight * (first - second) / 2
        lead_miss = weight * (scored - conceded) / 2 - tilt - slope
        level_miss = weight * (scored + conceded) - total - pace_slope
        lead_gain, level_gain = 1 + variance * total / 4, 1 + pace_variance * total
        determinant = lead_gain * level_gain - variance * pace_variance * tilt**2
        step = (level_gain * lead_miss - pace_variance * tilt * level_miss) / determinant
        pace_step = (lead_gain * level_miss - variance * tilt * lead_miss) / determinant
        length = abs(variance * step) + abs(pace_variance * pace_step)
        if not length > 1e-5:
            break
        slope += step / max(length, 1.0)
        pace_slope += pace_step / max(length, 1.0)
    else:  # only constants far out of range come here, and no ranking accepts the result
        slope = math.nan
    fit = scored * (level + lead / 2) + conceded * (level - lead / 2) - first - second
    doubt = variance * slope**2 + pace_variance * pace_slope**2 + math.log(determinant)
    log_chance = fit - doubt / (2 * weight)
    curvature = (level_gain * total / 4 - pace_variance * tilt**2) / determinant
    pace_curvature = (lead_gain * total - variance * tilt**2) / determinant
    return (
        Evidence(slope + step, curvature, log_chance),
        Evidence(pace_slope + pace_step, pace_curvature, log_chance),
    )


@subroutine
def _probit(gap: float, variance: float, draw: float, result: float) -> Evidence:
    """The first side wins if a normal of this mean and variance is above `draw`, and so on."""
    spread = math.sqrt(variance)
    if result != 0.5:
        side = 2 * result - 1
        edge = max((side * gap - draw) / spread, -_FAR)
        chance = normal_below(edge)
        hazard = _normal_density(edge) / chance
        return Evidence(
            side * hazard / spread, hazard * (hazard + edge) / variance, math.log(chance)
        )
    low, high = (-draw - abs(gap)) / spread, (draw - abs(gap)) / spread
    chance = normal_below(high) - normal_below(low)
    if chance < 1e-9:  # the limit of a narrow band: the normal was seen to be 0
        return Evidence(-gap / variance, 1 / variance, math.log(1e-9))
    pull = (_normal_density(high) - _normal_density(low)) / chance
    squeeze = (high * _normal_density(high) - low * _normal_density(low)) / chance
    slope = math.copysign(pull, -gap) / spread
    return Evidence(slope, (pull**2 + squeeze) / variance, math.log(chance))


@subroutine
def normal_below(x: float) -> float:
    return math.erfc(-x * math.sqrt(0.5)) / 2


@subroutine
def _normal_density(x: float) -> float:
    return math.exp(-x * x / 2) / math.sqrt(2 * math.pi)
