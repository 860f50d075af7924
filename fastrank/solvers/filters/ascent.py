"""The most probable values of a few unknowns, from a log likelihood that is a sum over games."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from fastrank.base.errors import ConvergenceError

_NUDGE = 1e-5
_GAIN = 0.25  # of the log likelihood that is left to find; a standard error is worth 0.5
_LONGEST_STEP = 1.5
_MOST_STEPS = 200


def most_probable(
    terms: Callable[[Mapping[str, float]], np.ndarray], names: Sequence[str]
) -> dict[str, float]:
    """The z that maximises sum(terms(z)) - |z|^2 / 2: each unknown has a standard normal prior."""

    def named(z: np.ndarray) -> dict[str, float]:
        return dict(zip(names, z.tolist(), strict=True))

    return named(_ascend(lambda z: terms(named(z)), len(names))) if names else {}


def _ascend(terms: Callable[[np.ndarray], np.ndarray], size: int) -> np.ndarray:
    """The terms' own slopes give a first guess at the curvature (Berndt, Hall, Hall and Hausman),
    which BFGS then corrects. Slopes are finite differences.
    """
    z, step, last_slope = np.zeros(size), np.zeros(size), np.zeros(size)
    now, live = terms(z), np.ones(size, bool)
    for steps in range(_MOST_STEPS):
        slopes = np.zeros((size, len(now)))
        for unknown in np.flatnonzero(live):
            slopes[unknown] = (terms(z + _NUDGE * (np.arange(size) == unknown)) - now) / _NUDGE
        slope = slopes.sum(axis=1) - z
        if not steps:
            live[:] = slopes.any(axis=1)  # these games say nothing of the others
            curvature = np.einsum("ik,jk", slopes, slopes) + np.eye(size)
        elif (change := last_slope - slope) @ step > 0:
            guess = curvature @ step
            curvature += np.outer(change, change) / (change @ step)
            curvature -= np.outer(guess, guess) / (guess @ step)
        step, last_slope = np.linalg.solve(curvature, slope), slope
        if not slope @ step > 2 * _GAIN:
            return z
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        before = now.sum() - z @ z / 2
        while not (now := terms(z + step)).sum() - (z + step) @ (z + step) / 2 > before:
            step /= 2
            if np.abs(step).max() < _NUDGE:  # the slopes are no finer than this
                return z
        z = z + step
    raise ConvergenceError(f"the constants did not settle in {_MOST_STEPS} steps")
