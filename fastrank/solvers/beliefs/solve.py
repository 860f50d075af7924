"""Iterating the Bayesian update to its fixed point."""

import itertools
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from fastrank.base.errors import ConvergenceError, InputError
from fastrank.games import Games
from fastrank.kernels.bayes.beliefs import update
from fastrank.kernels.bayes.drift import leap, springs
from fastrank.kernels.bayes.state import TEAM, WINDOW, Beliefs, Graph, Model
from fastrank.kernels.core.simd import BLOCK
from fastrank.kernels.linear.laplacian import conjugate_gradients, jacobi

from .model import LEAST_LIKELIHOOD, Probit, graph_of, on_lattice
from .solution import Solution

_ERROR = 2e-6  # in the model's `error_scale`: 3e-5 points by default
_MOST_DOUBT = 1e-7
_MOST_PASSES = 50_000
_MOST_BYTES = 16 * 10**9


def solve(games: Games, probit: Probit, *, leave_out: bool, threads: int) -> Solution:
    """Passes over the teams, with leaps to where they are heading, until the means settle."""
    began = time.perf_counter()
    graph, chunks = graph_of(games, leave_out=leave_out, venues=probit.home != 0)
    weights = np.add.reduceat(graph.repeats, graph.first[:-1])
    model, step = on_lattice(probit, weights.max())
    beliefs = _start(graph, model, weights)
    # A small league's few slow modes can fool the estimate of the error, and its passes are cheap.
    aim = _ERROR * probit.error_scale * min(max(len(graph.opponent) / 1000, 0.02), 1)
    resolved, doubt = beliefs.teams["resolved"], beliefs.teams["doubt"]
    with _Threads(chunks, threads) as pool:
        leaps = _Leaps(graph, pool, probit.noise / step)
        for turn in range(_MOST_PASSES):
            pool.share(update, turn, graph, model, beliefs)
            error = leaps.take(turn, model, beliefs) * step
            if np.isnan(error):
                break
            if not resolved.all():
                if turn > 3:  # before this, a few of a large league's posteriors are briefly wide
                    beliefs = _with_room(beliefs, beliefs.teams["nodes"][~resolved].max())
            elif error <= aim:
                if doubt.max() < _MOST_DOUBT:
                    return _solution(beliefs, model, step, turn, error, began)
                model = _with_longer_tails(model)
    raise ConvergenceError(
        f"the Bayesian update did not converge in {turn + 1:,} passes; a larger noise helps"
    )


class _Threads(ThreadPoolExecutor):
    """Threads that last for a whole solve, as a pass can be over in a millisecond."""

    def __init__(self, chunks: np.ndarray, threads: int) -> None:
        super().__init__(threads, thread_name_prefix="fastrank")
        cuts = sorted({k * (len(chunks) - 1) // threads for k in range(threads + 1)})
        self._own, *self._others = itertools.pairwise(chunks[cuts].tolist())

    def share(self, kernel: Callable[..., None], *arguments: Any) -> None:
        """Run `kernel(begin, end, *arguments)` over all the teams; the caller takes a share too."""
        running = [self.submit(kernel, *teams, *arguments) for teams in self._others]
        kernel(*self._own, *arguments)
        for each in running:
            each.result()


class _Leaps:
    """Newton's steps for the means, made shorter and rarer where they overshoot."""

    def __init__(self, graph: Graph, pool: _Threads, longest: float) -> None:
        self._graph, self._pool, self._longest = graph, pool, longest
        self._springs = graph.first, graph.opponent, np.empty(len(graph.opponent))
        self._drift, self._size = np.zeros(len(graph.first) - 1), 0.0
        self._rate, self._length, self._pause, self._next = 0.0, 1.0, 1, 0

    def take(self, turn: int, model: Model, beliefs: Beliefs) -> float:
        """Leap after this pass, if it is time to. Returns the error that may be left."""
        if turn < self._next:
            return np.inf
        drift = self._heading(beliefs)
        size = np.abs(drift).max() + np.abs(beliefs.teams["sd_change"]).max()
        rate = min(max(size / self._size, 0.1), 0.95) if self._size else 0.95
        # How much of the last leap is still to do, or if negative to undo, says how far to go.
        again = (drift * self._drift).sum() / ((self._drift**2).sum() + 1e-300)
        self._length = min(self._length / min(max(1 - again, 0.8), 3), 1)
        if rate > 0.6 and again < 0:  # it may have bent the posteriors, which then need to settle
            self._pause += 1
        if turn < _MOST_PASSES // 10 and np.isfinite(size):  # later, plain passes are the hope
            share = self._length * self._longest / max(size, self._longest)
            leap(drift * share, turn, model, beliefs)
        self._drift, self._size, self._next = drift, size, turn + self._pause
        slower, self._rate = max(rate, self._rate), rate
        return size * slower / (1 - slower)

    def _heading(self, beliefs: Beliefs) -> np.ndarray:
        """How far the pulls move each mean, once the springs have passed them on."""
        pull, anchor = np.empty(len(self._drift)), beliefs.anchor
        self._pool.share(springs, self._graph, beliefs, self._springs[2], pull)
        factor = jacobi(self._springs, anchor)[0]
        reduction = 0.3 * (anchor * factor[1]).min()  # a weak anchor magnifies a residual
        drift, _, residual, _ = conjugate_gradients(
            self._springs, anchor, factor, pull, 0.0, reduction, _MOST_PASSES
        )
        return drift if np.isfinite(residual) else drift * np.nan


def _start(graph: Graph, model: Model, weights: np.ndarray) -> Beliefs:
    """Every team at its prior mean, with a window that suits its number of games."""
    size = len(weights)
    sd = (model.prior_precision + 0.4 * weights * model.noise_precision) ** -0.5
    level = np.maximum(model.spacing.searchsorted(sd) - 1, 0)
    spacing, across = model.spacing[level], min(11 / model.prior_precision**0.5, 2 * model.end)
    room = BLOCK * (int(across / model.spacing[-1]) // BLOCK + 1)
    teams, windows = np.zeros(size, TEAM), np.zeros((2, size), WINDOW)
    teams["start"] = (model.prior_mean // spacing - room // 2) * spacing
    teams["level"], teams["nodes"], teams["mean"], teams["sd"] = level, room, model.prior_mean, sd
    # An opponent that has not yet updated is read from row 0, as one node at its prior mean.
    windows["start"][1], windows["count"][1] = model.prior_mean, 1
    cavities = _table(1 + (int(graph.rows[0].max()) if graph.leave_out else 2 * size), room)
    cavities[0] = 1
    stiffness, anchor = np.zeros(len(graph.opponent), np.float32), np.empty(size)
    return Beliefs(cavities.ravel(), _table(size, room), teams, windows, stiffness, anchor)


def _with_room(beliefs: Beliefs, nodes: int) -> Beliefs:
    """The same beliefs, in rows that can hold this many nodes."""
    room, wider = beliefs.density.shape[1], -(-int(nodes) // BLOCK) * BLOCK
    if wider <= room:
        return beliefs
    old = beliefs.cavities.reshape(-1, room)
    cavities = _table(len(old), wider)
    cavities[:, :room] = old
    return beliefs._replace(cavities=cavities.ravel(), density=_table(len(beliefs.teams), wider))


def _with_longer_tails(model: Model) -> Model:
    if model.tail.min() <= LEAST_LIKELIHOOD:
        raise InputError(
            f"with weights and a noise this small, the ratings rest on chances below "
            f"{LEAST_LIKELIHOOD:g}; raise noise, or leave out the lightest games"
        )
    return model._replace(tail=np.maximum(model.tail**2.5, LEAST_LIKELIHOOD))


def _table(rows: int, columns: int) -> np.ndarray:
    """An empty table that starts on a cache line, so that vectors are not read in two pieces."""
    if (needed := 8 * rows * columns) > _MOST_BYTES:
        raise InputError(
            f"the Bayesian update of these games needs {needed / 1e9:.0f} GB, "
            f"past the limit of {_MOST_BYTES / 1e9:.0f} GB"
        )
    block = np.empty(rows * columns + 8)
    return block[-block.ctypes.data % 64 // 8 :][: rows * columns].reshape(rows, columns)


def _solution(
    beliefs: Beliefs, model: Model, step: float, turn: int, error: float, began: float
) -> Solution:
    teams, windows = beliefs.teams, beliefs.windows[turn & 1]
    low = windows["low"].astype(int)
    return Solution(
        teams["mean"] * step,
        teams["sd"] * step,
        beliefs.density,
        start=(windows["start"] - windows["moved"] + teams["leap"]) * step,
        spacing=windows["spacing"] * step,
        low=low,
        high=low + windows["count"] - 1,
        span=model.end * step,
        passes=turn + 1,
        error=error,
        seconds=time.perf_counter() - began,
    )
