"""The whole covariance of the home edge, at place 0, and each team's level and form.

Entry (i, j) is scale[i] * scale[j] * (upper[i, j] - the sum over k of pending[k, i] pending[k, j]),
for i <= j. With the scales, a team moves through time without a pass over its rows and columns.
With the pending rows, one pass over the matrix serves several games.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.jit import subroutine
from .model import Move

PENDING = 8
_LEAST_KEPT, _LEAST_SCALE = 1e-20, 1e-40


class Covariance(NamedTuple):
    """Its arrays are empty where only each team's own variances are kept."""

    upper: np.ndarray
    scale: np.ndarray
    pending: np.ndarray  # game g's row is g modulo `PENDING`


@subroutine
def move_places(whole: Covariance, place: int, move: Move) -> None:
    _move(whole, place, move.level_kept, move.level_variance)
    _move(whole, place + 1, move.form_kept, move.form_variance)


@subroutine
def gap_column(whole: Covariance, size: int, row: int, home: int, away: int, venue: float) -> float:
    """Fill a pending row with each place's covariance with a gap, over its scale.

    `home` and `away` are the two sides' places. It returns the gap's variance.
    """
    column = whole.pending[row]
    _add_column(whole, size, np.int64(0), venue, column)
    for part in range(2):
        _add_column(whole, size, home + part, 1.0, column)
        _add_column(whole, size, away + part, -1.0, column)
    for earlier in range(row):
        other = whole.pending[earlier]
        overlap = _of_gap(whole, other, home, away, venue)
        for place in range(size):
            column[place] -= overlap * other[place]
    return max(_of_gap(whole, column, home, away, venue), 0.0)


@subroutine
def subtract(whole: Covariance, size: int, row: int, curvature: float) -> None:
    """Take away that multiple of the outer product of the row that `gap_column` filled."""
    column, root = whole.pending[row], math.sqrt(max(curvature, 0.0))
    for place in range(size):
        column[place] *= root
    if row < PENDING - 1:
        return
    pending = whole.pending
    for i in range(size):
        # Slices that start at 0 spare the test for negative indices, so that the loop vectorises.
        entries, a, b, c = whole.upper[i, i:], pending[0, i:], pending[1, i:], pending[2, i:]
        d, e, f, g, h = pending[3, i:], pending[4, i:], pending[5, i:], pending[6, i:], column[i:]
        a0, b0, c0, d0, e0, f0, g0, h0 = a[0], b[0], c[0], d[0], e[0], f[0], g[0], h[0]
        for j in range(size - i):
            entries[j] -= (a0 * a[j] + b0 * b[j] + c0 * c[j] + d0 * d[j]) + (
                e0 * e[j] + f0 * f[j] + g0 * g[j] + h0 * h[j]
            )
    for k in range(PENDING):
        for place in range(size):
            pending[k, place] = 0.0


@subroutine
def _move(whole: Covariance, place: int, kept: float, variance: float) -> None:
    scale = whole.scale[place] * max(kept, _LEAST_KEPT)
    if scale < _LEAST_SCALE:
        for other in range(len(whole.scale)):
            whole.upper[other, place] *= scale
            whole.upper[place, other] *= scale
        for k in range(PENDING):
            whole.pending[k, place] *= scale
        scale = 1.0
    whole.scale[place] = scale
    whole.upper[place, place] += variance / scale**2


@subroutine
def _add_column(
    whole: Covariance, size: int, place: int | np.int64, sign: float, column: np.ndarray
) -> None:
    factor = sign * whole.scale[place]
    for above in range(place):
        column[above] += factor * whole.upper[above, place]
    entries, rest = whole.upper[place, place:], column[place:]
    for j in range(size - place):
        rest[j] += factor * entries[j]


@subroutine
def _of_gap(whole: Covariance, column: np.ndarray, home: int, away: int, venue: float) -> float:
    total = venue * column[0]
    for part in range(2):
        total += whole.scale[home + part] * column[home + part]
        total -= whole.scale[away + part] * column[away + part]
    return total
