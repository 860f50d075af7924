"""Iterating the update to its fixed point, with both of its errors checked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base.errors import ConvergenceError, InputError
from fastrank.kernels.bayes import beliefs as kernels
from fastrank.kernels.bayes.beliefs import BINS, NARROWEST, REACH, Beliefs, Graph, Model
from fastrank.kernels.bayes.drift import shift, springs
from fastrank.kernels.bayes.edges import colours
from fastrank.kernels.linear.laplacian import conjugate_gradients, jacobi
from fastrank.running.chunks import run_chunks

from .model import Grid, aligned

# In the grid's `error_scale`; the whole is 5e-5 points by default. Iteration aims for its second
# error only if the first was not enough.
_WHOLE_ERROR, _ITERATION_ERRORS = 3.5e-6, (2e-6, 1e-7)
_PATIENCE, _MOST_PASSES = 100, 50_000
_LONGEST_LEAP, _MOST_PLAY = 30, 2  # bins
_MOST_BYTES = 16 * 10**9
_CHUNK_EDGES = 8192  # a few milliseconds: less would not repay handing it to a thread


@dataclass(frozen=True, eq=False)
class Solution:
    posteriors: np.ndarray  # [team, bin]
    mean: np.ndarray
    sd: np.ndarray
    passes: int
    error: float  # an estimate of the means' distance from the fixed point, in points


def solve(graph: Graph, grid: Grid, threads: int | None) -> Solution:
    """Iterate on a few of the bins for each team, and on more if all 401 then disagree."""
    model, sweeps = grid.model(), _Sweeps(graph, threads)
    scale, wide = grid.error_scale / grid.step, min(grid.prior_sd, grid.noise) / grid.step
    passes, nodes = 0, grid.least_nodes
    while True:
        beliefs = _from_priors(graph, grid, model, nodes)
        posteriors, moments = np.empty((len(beliefs.window), BINS)), np.empty_like(beliefs.moments)
        for aim in _ITERATION_ERRORS:
            passes += _iterate(sweeps, graph, model, beliefs, aim * scale)
            sweeps.run(kernels.finish, graph, model, beliefs, posteriors, moments)
            error = _whole_error(graph, beliefs, moments, wide)
            if error <= _WHOLE_ERROR * scale:
                mean, sd = moments.T * grid.step
                return Solution(posteriors, mean - grid.span, sd, passes, error * grid.step)
        if nodes == REACH:
            raise ConvergenceError(
                "the Bayesian update did not settle on the full grid; a larger noise helps"
            )
        del beliefs, posteriors
        nodes *= 2


def _whole_error(graph: Graph, beliefs: Beliefs, on_bins: np.ndarray, wide: float) -> float:
    """A team's own gap is mended on the full grid; what it passed on to others is not."""
    means, deviations = (on_bins - beliefs.moments).T.copy()
    variance = np.maximum(on_bins[:, 1], NARROWEST) ** 2
    # A deviation pulls too, in a direction not known, but little if it is far from `wide`.
    felt = np.abs(deviations) * np.minimum(on_bins[:, 1] / wide, 1) ** 2
    spring, pull = springs(graph, beliefs.stiffness, felt, np.zeros(len(means), int))
    from_means = _drift(graph, beliefs, spring, means / variance, 1e-3) - means
    return float(np.max(np.abs(from_means) + _drift(graph, beliefs, spring, pull, 0.05)))


def _require_one_answer(graph: Graph, beliefs: Beliefs, spring: np.ndarray) -> None:
    """A posterior narrower than a bin clings to it, and may hold its league at any level."""
    deviation = beliefs.moments[:, 1]
    if deviation.min() < 1:
        aliasing = 4 * np.pi * np.exp(-2 * np.pi**2 * deviation**2)
        if _drift(graph, beliefs, spring, aliasing, 1e-3).max() > _MOST_PLAY:
            raise InputError(
                "these games make posteriors narrower than the grid's bins, so the ratings would "
                "be arbitrary; use fewer games or smaller weights, or finer bins from a smaller "
                "prior_sd (for sortacus, span)"
            )


def _drift(
    graph: Graph, beliefs: Beliefs, spring: np.ndarray, pull: np.ndarray, accuracy: float
) -> np.ndarray:
    """How far these pulls move each mean, once the springs have passed them on."""
    table, anchor = (graph.first, graph.opponent, spring), beliefs.anchor
    factor = jacobi(table, anchor)[0]
    return conjugate_gradients(table, anchor, factor, pull, 0.0, accuracy, _MOST_PASSES)[0]


class _Sweeps:
    """Passes over the teams, a colour at a time, so that threads do not change the result."""

    def __init__(self, graph: Graph, threads: int | None) -> None:
        self.threads = threads
        self.rounds = [[np.arange(len(graph.first) - 1)]]
        self.turn = self.rounds[0][0]
        if len(graph.opponent) > 4 * _CHUNK_EDGES:
            colour, degree = colours(graph.first, graph.opponent), np.diff(graph.first)
            self.turn = colour
            order = np.argsort(colour, kind="stable")
            self.rounds = [
                np.array_split(teams, -(-int(degree[teams].sum()) // _CHUNK_EDGES))
                for teams in np.split(order, np.bincount(colour).cumsum()[:-1])
            ]

    def run(self, kernel: Callable[..., None], *arguments: Any) -> None:
        def work(_: None, teams: np.ndarray) -> None:
            kernel(teams, *arguments)

        for chunks in self.rounds:
            list(run_chunks(work, None, chunks, threads=self.threads if len(chunks) > 1 else 1))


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
    mass = aligned(rows, nodes)
    owner = np.repeat(np.arange(size), np.diff(graph.first).astype(int) if graph.leave_out else 1)
    prior.take(owner, axis=0, out=mass, mode="clip")
    window = np.tile([0, stride.bit_length() - 1, 0, nodes], (size, 1))
    moments = np.column_stack([grid.prior_mean + grid.span, np.full(size, grid.prior_sd)])
    scratch = np.empty((2, size)), np.empty(len(graph.opponent)), np.empty(size)
    return Beliefs(mass.ravel(), nodes, window, moments / grid.step, *scratch)


def _iterate(sweeps: _Sweeps, graph: Graph, model: Model, beliefs: Beliefs, error: float) -> int:
    """Passes, with leaps to where they are heading, until the means are within about `error`."""
    passes, between_leaps, step_length = 0, 1, 1.0
    earlier_drift, earlier_size = np.zeros(len(sweeps.turn)), 0.0
    while passes < _MOST_PASSES:
        for _ in range(between_leaps):
            sweeps.run(kernels.update, graph, model, beliefs)
        passes += between_leaps
        spring, pull = springs(graph, beliefs.stiffness, beliefs.moves[0], sweeps.turn)
        drift = _drift(graph, beliefs, spring, pull, 0.05)
        size = np.abs(drift).max() + np.abs(beliefs.moves[1]).max()
        rate = min(max(size / earlier_size, 0.1), 0.95) if earlier_size else 0.95
        # How much of the last leap is still to do, or if negative to undo, says how far to go.
        again = (drift * earlier_drift).sum() / ((earlier_drift**2).sum() + 1e-300)
        step_length = min(step_length / max(1 - again, 0.8), 1)
        if rate > 0.6 and again < 0:  # it may have bent the posteriors, which then need to settle
            between_leaps += 1
        settled = size * rate / (1 - rate) <= error
        if passes < _MOST_PASSES // 10:  # after that, plain passes are the better hope
            leap = drift * (step_length * _LONGEST_LEAP / max(size, _LONGEST_LEAP))
            shift(graph, beliefs, leap, sweeps.turn * (not settled))
        if settled or passes > _PATIENCE:
            _require_one_answer(graph, beliefs, spring)
        if settled:
            return passes
        earlier_drift, earlier_size = drift, size
    raise ConvergenceError(f"the Bayesian update did not converge in {_MOST_PASSES:,} passes")
