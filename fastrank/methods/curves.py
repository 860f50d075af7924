"""The walkers' shares at many values of p, from exact solves at a few.

The logarithm of a share is smooth in log(p / (1 - p)), so a short Chebyshev series holds it. An
error in the logarithm is a relative error in the share.
"""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.kernels.chains.interpolation import PIECE_DEGREE, chebyshev_basis, combine, piecewise
from fastrank.running.chunks import run_chunks, thread_count
from fastrank.solvers.chains.exact import Solver
from fastrank.solvers.chains.lanes import LANES, LaneSolver

from .votes import Votes

ACCURACY = 1e-9
_TOLERANCE = ACCURACY / 10
_DEGREES: tuple[int, ...] = (12, 24, 48, 96)  # each keeps the nodes of the one before
_SPOT_CHECKS = np.array([0.19, 0.53, 0.87])  # places in the grid
_BLOCK = 2**15  # numbers handled at once, so that they stay in cache
_THREADED_TEAMS = 250  # smaller solves are over before a pool has started


def log_shares(games: Games, p: ArrayLike, **options: Any) -> tuple[Games, np.ndarray]:
    """The games as they are rated, and the shares' logarithms as [p, team], on this thread."""
    grid, votes = checked_grid(p), Votes.of(games, **options)
    logs = np.empty((len(grid), len(games.teams)))
    for rows, block in Curves(votes).blocks(grid):
        logs[rows] = block
    return votes.games, logs


def number_list(p: Any) -> np.ndarray:
    try:
        grid = np.atleast_1d(p)
    except ValueError:
        grid = np.empty((0, 0))
    if grid.ndim > 1 or grid.dtype.kind not in "fiu":
        raise InputError("p must be a number, or a flat list or array of numbers")
    if not len(grid):
        raise InputError("the grid of p is empty")
    return grid


def checked_grid(p: Any) -> np.ndarray:
    """Values of p, as an array of our own."""
    grid = number_list(p).astype(float)
    if not (inside := (grid > 0) & (grid < 1)).all():
        checks.number("p", grid[inside.argmin()], 0, 1)
    return grid


class Curves:
    """Log-shares against p. With `last_place`, those voters' columns follow the others."""

    def __init__(self, votes: Votes, *, last_place: bool = False, threads: int | None = 1) -> None:
        games, self.votes, self.last_place = votes.games, votes, last_place
        count = thread_count(threads)
        self._threads = count if len(games.teams) > _THREADED_TEAMS else 1
        self._rows = max(2, _BLOCK // len(games.teams))
        self._chains = max(1, _BLOCK // (len(games) + len(games.teams) ** 2 // 50))
        self._solver, self._degrees = Solver(games), _DEGREES
        if len(games.teams) <= _THREADED_TEAMS and len(games) <= _BLOCK:
            # The second degree's nodes and the spot checks just fill the lanes.
            self._solver, self._degrees, self._chains = LaneSolver(games), _DEGREES[1:], LANES

    def exact(self, p: np.ndarray, q: np.ndarray | None = None) -> np.ndarray:
        """One solve for each p. `q` is 1 - p, where that is known more exactly."""
        pairs = np.stack([p, 1 - p if q is None else q])[..., None]
        chunks = (pairs[:, at : at + self._chains] for at in range(0, len(p), self._chains))
        return np.concatenate(list(run_chunks(Curves._solve, self, chunks, threads=self._threads)))

    def _solve(self, pairs: np.ndarray) -> np.ndarray:
        to_home, to_away = self.votes.split(pairs[0], pairs[1])
        logs = self._solver.log_shares(to_home, to_away, self.votes.clock)
        if self.last_place:
            return np.hstack([logs, self._solver.log_shares(to_away, to_home, self.votes.clock)])
        return logs

    def blocks(self, p: np.ndarray) -> Iterator[tuple[slice | np.ndarray, np.ndarray]]:
        """Places in `p`, and the log-shares there, a few rows at a time."""
        order = None if (p[1:] >= p[:-1]).all() else np.argsort(p)
        rising = p if order is None else p[order]
        for span, series in self._spans(rising, 0, len(p)):
            for rows, logs in self._blocks(rising, span, series):
                yield rows if order is None else order[rows], logs

    def shares(self, p: np.ndarray, out: np.ndarray, advance: Callable[[float], None]) -> None:
        """Fill `out[p, team]` with the shares themselves, telling `advance` of the rows done."""
        if (p[1:] < p[:-1]).any():
            order = np.argsort(p)
            self.shares(p[order], out, advance)
            for first in range(0, out.shape[1], 16):  # a few columns at a time, to spare memory
                out[order, first : first + 16] = out[:, first : first + 16].copy()
            return
        for span, series in self._spans(p, 0, len(p)):
            if series and series.fill(p[span], out[span]):
                advance(span.stop - span.start)
                continue
            for rows, logs in self._blocks(p, span, series):
                np.exp(logs, out=out[rows])
                advance(len(logs))

    def _spans(
        self, p: np.ndarray, start: int, stop: int
    ) -> Iterator[tuple[slice, "_Series | None"]]:
        """A rising grid in parts, each with its series if one was found."""
        series = self._fit(p[start:stop])
        if series is None and stop - start > 2 * _DEGREES[-1]:
            middle = (start + stop) // 2
            yield from self._spans(p, start, middle)
            yield from self._spans(p, middle, stop)
        else:
            yield slice(start, stop), series

    def _blocks(
        self, p: np.ndarray, span: slice, series: "_Series | None"
    ) -> Iterator[tuple[slice, np.ndarray]]:
        step = self._rows if series else max(self._rows, self._threads)
        for at in range(span.start, span.stop, step):
            rows = slice(at, min(at + step, span.stop))
            yield rows, (series or self.exact)(p[rows])

    def _fit(self, p: np.ndarray) -> "_Series | None":
        """A series that passes its checks on the span of `p`, from fewer solves than `p` has."""
        low, high = _logit(p[[0, -1]])
        spots = p[(_SPOT_CHECKS * len(p)).astype(int)]
        values = at_spots = np.empty((0, 0))
        for degree in self._degrees:
            if len(p) < 2 * degree or low == high:
                break
            points, transform = _lobatto(degree)
            logits = low + (high - low) * (points[1::2] if values.size else points)
            nodes = np.exp(-np.logaddexp(0, [-logits, logits]))  # p, and 1 - p
            if values.size:
                values = np.insert(values, range(1, len(values)), self.exact(*nodes), 0)
            else:
                solved = self.exact(*np.hstack([nodes, [spots, 1 - spots]]))
                values, at_spots = solved[: degree + 1], solved[degree + 1 :]
            terms = combine(transform, values)
            # A logarithm far beyond a double's range carries rounding of its own.
            allowed = _TOLERANCE + 1e-14 * np.abs(terms[0])
            # What leaving out each term and all those after it could cost.
            needed = (np.abs(terms[::-1]).cumsum(axis=0) > allowed / 2).any(axis=1).sum()
            if needed <= degree - 3:
                series = _Series(low, high, terms[: (needed + 4) & ~3])
                if (np.abs(series(spots) - at_spots) < allowed).all():
                    return series
        return None


class _Series:
    def __init__(self, low: float, high: float, terms: np.ndarray) -> None:
        self.low, self.high, self.terms = low, high, terms

    def __call__(self, p: np.ndarray) -> np.ndarray:
        return self._at(self._places(p))

    def fill(self, p: np.ndarray, out: np.ndarray) -> bool:
        """The shares from short polynomials, which spare an exponential for each; or False."""
        points, to_powers = _piece_rule()
        pieces = len(self.terms) // 2
        while 4 * pieces * len(points) < len(p):
            logs = self._at(((points[:, None] + np.arange(pieces)) / pieces).ravel())
            values = np.exp(logs).reshape(len(points), -1)
            powers, least = combine(to_powers, values), values.min(axis=0)
            # The highest power gives the last Chebyshev term, which is many times the error.
            if (np.abs(powers[-1]) / 2 ** (PIECE_DEGREE - 1) + 1e-300 < ACCURACY * least).all():
                by_piece = powers.reshape(len(points), pieces, -1).transpose(1, 0, 2).copy()
                piecewise(by_piece, self._places(p) * pieces, out)
                return True
            pieces *= 2
        return False

    def _places(self, p: np.ndarray) -> np.ndarray:
        """From 0 to 1."""
        return (_logit(p) - self.low) / (self.high - self.low)

    def _at(self, places: np.ndarray) -> np.ndarray:
        return combine(chebyshev_basis(2 * places - 1, len(self.terms)), self.terms)


def _logit(p: np.ndarray) -> np.ndarray:
    return np.log(p / (1 - p))


@functools.cache
def _piece_rule() -> tuple[np.ndarray, np.ndarray]:
    """Points on [0, 1], and the matrix from values there to powers of 2 x - 1."""
    points = _lobatto(PIECE_DEGREE)[0]
    return points, np.linalg.inv(np.vander(2 * points - 1, increasing=True)).T.copy()


@functools.cache
def _lobatto(degree: int) -> tuple[np.ndarray, np.ndarray]:
    """Chebyshev's extreme points on [0, 1], and the matrix from values there to a series."""
    index = np.arange(degree + 1)
    halved = np.where(index % degree, 1, 0.5)
    cosines = np.cos(np.outer(index, index) % (2 * degree) * np.pi / degree)
    return (cosines[1] + 1) / 2, cosines * np.outer(halved, halved) * 2 / degree
