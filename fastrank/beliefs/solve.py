"""Iterating the update to its fixed point, with both of its errors checked."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import ConvergenceError, InputError
from ..kernels import beliefs as kernels
from ..kernels.beliefs import BINS, REACH, Beliefs, Graph, Model
from ..parallel import run_chunks
from .model import Grid

# In prior deviations: 5e-5 and 3e-5 points at the default of 14.
_ITERATION_ERROR, _NODE_ERROR = 3.5e-6, 2e-6
_MOST_PASSES = 50_000
_MOST_BYTES = 16 * 10**9
_CHUNK_EDGES = 8192  # a few milliseconds: less would not repay handing it to a thread


@dataclass(frozen=True, eq=False)
class Solution:
    posteriors: np.ndarray  # [team, bin]
    mean: np.ndarray
    sd: np.ndarray
    passes: int
    error: float  # an estimate of the means' distance from the fixed point, in points


def solve(graph: Graph, grid: Grid, threads: int | None, nodes: int) -> Solution:
    """Iterate on `nodes` of the bins for each team, and on more if all 401 then disagree."""
    model, sweeps = grid.model(), _Sweeps(graph, threads)
    prior_sd = grid.prior_sd / grid.step
    passes = 0
    while True:
        beliefs = _from_priors(graph, grid, model, nodes)
        taken, error = _iterate(sweeps, graph, model, beliefs, prior_sd)
        passes += taken
        posteriors, moments = np.empty((len(beliefs.window), BINS)), np.empty_like(beliefs.moments)
        sweeps.run(kernels.finish, graph, model, beliefs, posteriors, moments)
        shortcut = _node_error(graph, beliefs.moments, moments, prior_sd)
        if shortcut <= _NODE_ERROR * prior_sd:
            error += shortcut
            mean, sd = moments.T * grid.step
            return Solution(posteriors, mean - grid.span, sd, passes, float(error * grid.step))
        if nodes == REACH:
            raise ConvergenceError("the Bayesian update did not settle on the full grid")
        del beliefs, posteriors
        nodes *= 2


def _node_error(graph: Graph, on_nodes: np.ndarray, on_bins: np.ndarray, prior_sd: float) -> float:
    """A team's own gap is mended on the full grid; what it passed on to others is not."""
    gap, starts = np.abs(on_bins - on_nodes).max(axis=1), graph.first[:-1]
    felt = np.add.reduceat(gap[graph.opponent] * graph.repeats, starts)
    felt /= np.add.reduceat(graph.repeats, starts)
    # A push on every team moves the league until the priors alone push back.
    drift = np.mean(gap / np.maximum(on_bins[:, 1], 0.5) ** 2) * prior_sd**2
    return float(max(felt.max(), drift))


class _Sweeps:
    """Passes over the teams, a colour at a time, so that threads do not change the result."""

    def __init__(self, graph: Graph, threads: int | None) -> None:
        self.threads = threads
        self.rounds = [[np.arange(len(graph.first) - 1)]]
        if len(graph.opponent) > 4 * _CHUNK_EDGES:
            colour, degree = kernels.colours(graph.first, graph.opponent), np.diff(graph.first)
            order = np.argsort(colour, kind="stable")
            self.rounds = [
                np.array_split(teams, -(-degree[teams].sum() // _CHUNK_EDGES))
                for teams in np.split(order, np.bincount(colour).cumsum()[:-1])
            ]

    def run(self, kernel: Callable[..., Any], *arguments: Any) -> list[Any]:
        if len(self.rounds) == 1:
            return [kernel(self.rounds[0][0], *arguments)]

        def work(_: None, teams: np.ndarray) -> Any:
            return kernel(teams, *arguments)

        return [
            result
            for chunks in self.rounds
            for result in run_chunks(
                work, None, chunks, threads=self.threads if len(chunks) > 1 else 1
            )
        ]


def _from_priors(graph: Graph, grid: Grid, model: Model, nodes: int) -> Beliefs:
    size = len(graph.first) - 1
    rows = len(graph.opponent) if graph.leave_out else size
    if (needed := 8 * (rows * nodes + size * BINS)) > _MOST_BYTES:
        raise InputError(
            f"the Bayesian update of these games needs {needed / 1e9:.0f} GB, "
            f"past the limit of {_MOST_BYTES / 1e9:.0f} GB"
        )
    stride = REACH // nodes
    prior = model.prior[::stride] * np.exp(model.prior_slope[:, None] * np.arange(0, REACH, stride))
    prior /= prior.sum(axis=1, keepdims=True)
    # Rows that start on a cache line are read and written whole, not in two pieces.
    block = np.empty(rows * nodes + 8)
    mass = block[-block.ctypes.data % 64 // 8 :][: rows * nodes].reshape(rows, nodes)
    owner = np.repeat(np.arange(size), np.diff(graph.first) if graph.leave_out else 1)
    prior.take(owner, axis=0, out=mass, mode="clip")
    window = np.tile([0, stride.bit_length() - 1, 0, nodes], (size, 1))
    moments = np.column_stack([grid.prior_mean + grid.span, np.full(size, grid.prior_sd)])
    return Beliefs(mass.ravel(), nodes, window, moments / grid.step)


def _iterate(
    sweeps: _Sweeps, graph: Graph, model: Model, beliefs: Beliefs, prior_sd: float
) -> tuple[int, float]:
    """Successive over-relaxation. The slow mode is the league's common shift."""
    overshoot, caution, best, stalled = 0.0, 1.0, np.inf, 0
    for passes in range(1, _MOST_PASSES + 1):
        error = max(sweeps.run(kernels.update, graph, model, beliefs, overshoot)) * prior_sd**2
        if error <= _ITERATION_ERROR * prior_sd:
            return passes, error
        best, stalled = (error, 0) if error < best else (best, stalled + 1)
        if stalled > 4 / (1 - overshoot):
            caution, best, stalled = caution * 0.9, error, 0
        # Young's factor, for a plain pass that removes the priors' share of the precision.
        if passes & (passes - 1) == 0:  # the deviations soon settle
            precision = np.mean((prior_sd / np.maximum(beliefs.moments[:, 1], 0.5)) ** 2)
            factor = 2 / (1 + math.sqrt(1 - max(1 - 1 / precision, 0) ** 2))
        overshoot = caution * (factor - 1)
    raise ConvergenceError(f"the Bayesian update did not converge in {_MOST_PASSES:,} passes")
