"""The most probable values of a few unknowns, from a log likelihood that is a sum over games."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.running.chunks import run_chunks

Terms = Callable[[np.ndarray], np.ndarray]

_NUDGE = 1e-5
# The log likelihood that may be left to find (a standard error is worth 0.5), or its share if more.
_GAIN, _GAIN_SHARE = 0.25, 1e-6
_LONGEST_STEP = 1.5
_STILL_RISING = 0.7  # of the rise that the slope promised; at a parabola's top it is a half
_MOST_STEPS = 200


def most_probable(
    terms: Callable[[Mapping[str, float]], np.ndarray], names: Sequence[str], threads: int = 1
) -> dict[str, float]:
    """The z that maximises sum(terms(z)) - |z|^2 / 2: each unknown has a standard normal prior."""

    def named(z: np.ndarray) -> dict[str, float]:
        return dict(zip(names, z.tolist(), strict=True))

    return named(_ascend(lambda z: terms(named(z)), len(names), threads)) if names else {}


def _ascend(terms: Terms, size: int, threads: int) -> np.ndarray:
    """Newton's method, with slopes by finite differences."""
    z, live = np.zeros(size), np.arange(size)
    now = terms(z)
    for steps in range(_MOST_STEPS):
        slopes, nearby = np.zeros((size, len(now))), z + _NUDGE * np.eye(size)[live]
        nudged = run_chunks(lambda of, point: of(point), terms, nearby, threads=threads)
        slopes[live] = (np.reshape(list(nudged), (len(live), len(now))) - now) / _NUDGE
        if not steps:
            live = np.flatnonzero(slopes.any(axis=1))  # these games say nothing of the others
        slope, curvature = slopes.sum(axis=1) - z, _curvature(slopes)
        left = slope @ np.linalg.solve(curvature, slope) / 2
        if not left > max(_GAIN, _GAIN_SHARE * abs(now.sum())):
            return z
        if (found := _search_line(terms, z, now, _damped_step(curvature, slope), slope)) is None:
            return z
        z, now = found
    raise ConvergenceError(f"the constants did not settle in {_MOST_STEPS} steps")


def _curvature(slopes: np.ndarray) -> np.ndarray:
    """The covariance of the terms' slopes (Berndt, Hall, Hall and Hausman), and the prior's part.

    It is taken from the differences of neighbours, which is our choice: far from the top, the
    slopes share a trend that would otherwise pass for curvature and shorten the steps.
    """
    changes = np.diff(slopes)
    return np.einsum("ik,jk", changes, changes) / 2 + np.eye(len(slopes))


def _damped_step(curvature: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """Levenberg's damping holds back an ill-determined unknown, and lets the others move."""
    step, damping = np.linalg.solve(curvature, slope), 1.0
    while np.abs(step).max() > _LONGEST_STEP:
        step = np.linalg.solve(curvature + damping * np.eye(len(slope)), slope)
        damping *= 2
    return step


def _search_line(
    terms: Terms, z: np.ndarray, now: np.ndarray, step: np.ndarray, slope: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """A higher point and its terms, by halving or doubling the step; None if there is none."""

    def rise_by(step: np.ndarray) -> tuple[float, np.ndarray]:
        there = terms(z + step)
        return there.sum() - now.sum() - step @ (z + step / 2), there

    rise, there = rise_by(step)
    while rise > _STILL_RISING * (slope @ step) and np.abs(step).max() < 2 * _LONGEST_STEP:
        if not (further := rise_by(2 * step))[0] > rise:
            break
        step, (rise, there) = 2 * step, further
    while not rise > 0:
        step = step / 2
        if np.abs(step).max() < _NUDGE:  # the slopes are no finer than this
            return None
        rise, there = rise_by(step)
    return z + step, there
