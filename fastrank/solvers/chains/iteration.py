"""Shares of a large, well-connected chain by iteration, with a check of their relative error.

Gauss-Seidel passes are fast until votes linger in parts of the league. Then teams are also lumped
into clusters, and those into larger ones, whose own chains move votes between the parts. Neither
subtracts, so tiny shares converge with the large ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from fastrank.kernels.chains.elimination import SAFE, gth
from fastrank.kernels.chains.relaxation import lump, pair_off, relax
from fastrank.kernels.linear.anderson import empty_history, extrapolate

_ERROR = 5e-11
_SETTLED = 3e-13
_COARSEST = 200
_MEMORY = 12
_PASSES = 5
_REGROUPINGS, _DRIFT = 12, 2.0


@dataclass(frozen=True)
class _Level:
    """How one chain is lumped into the next."""

    cluster: np.ndarray  # for each node
    slots: np.ndarray  # for each rate, the coarse rate that it adds to; -1 inside a cluster
    starts: np.ndarray  # the coarse chain's pattern
    sources: np.ndarray


def iterate(inflow: csr_array, *, lumped: bool, limit: int) -> tuple[np.ndarray, int] | None:
    """Shares for `inflow[target, source]` and the cycles taken; None if they fail the check.

    A small residual proves little when two halves barely meet. So the settled shares are shaken
    at random, and count only if the iteration brings every one back to within `_ERROR`.
    """
    size = inflow.shape[0]
    leaving = inflow.T @ np.ones(size)
    chain = inflow.indptr, inflow.indices, inflow.data, leaving
    shares, levels = 1 / leaving, []
    relax(*chain, shares, 10)
    with np.errstate(all="ignore"):  # a number out of range becomes NaN, and so fails the check
        for _ in range(_REGROUPINGS * lumped):  # clusters follow the flows, at first only guessed
            levels, before = _clusters(chain[:3], shares), shares
            for _ in range(4):
                shares = _cycle(chain, levels, shares)
            if not np.ptp(np.log(shares / before)) > _DRIFT:
                break
        changes = []
        for cycled, change in islice(_accelerated(chain, levels, shares), limit):
            shares = cycled
            changes.append(change)
            stalled = len(changes) > limit // 4 and change > changes[-limit // 4] / 100
            if stalled or not change > _SETTLED:
                break
        if not (changes[-1] < _ERROR and shares.min() > SAFE * shares.max()):
            return None
        shaken = shares * np.random.default_rng(0).uniform(0.99, 1.01, size)
        again = islice(_accelerated(chain, levels, shaken), len(changes) + limit // 4)
        for cycles, (other, change) in enumerate(again, len(changes) + 1):
            error = np.ptp(other / shares) * (shares[0] / other[0])
            if error < _ERROR:
                return shares / shares.sum(), cycles
            if not change > _SETTLED / 10:
                break
    return None


def _accelerated(
    chain: tuple[np.ndarray, ...], levels: list[_Level], shares: np.ndarray
) -> Iterator[tuple[np.ndarray, float]]:
    """Cycles with Anderson mixing of the logarithms: each one's shares and its largest change."""
    history, logs = empty_history(len(shares), _MEMORY), np.zeros(len(shares))
    held, least = 0, np.inf
    while True:
        cycled = _cycle(chain, levels, shares)
        step = np.log(cycled / shares)
        step -= step.mean()
        change = float(np.abs(step).max())
        yield cycled, change
        if change > 0.5 or change > 100 * least:  # too far out for a linear model
            held, least, logs = 0, np.inf, np.zeros(len(shares))
        image = logs + step
        extrapolate(logs, image, history, held)
        leap = np.clip(logs - image, -2, 2)
        held, least = held + 1, min(least, change)
        shares, logs = cycled * np.exp(leap), image + leap


def _cycle(chain: tuple[np.ndarray, ...], levels: list[_Level], shares: np.ndarray) -> np.ndarray:
    starts, sources, rates, leaving = chain
    shares = shares / shares.max()
    if len(shares) <= _COARSEST:
        matrix = csr_array((rates, sources, starts), (len(shares),) * 2).T.toarray("C")
        return shares if len(shares) == 1 or gth(matrix, shares) else shares * np.nan
    if levels:
        relax(starts, sources, rates, leaving, shares, 1)
        level, count = levels[0], len(levels[0].starts) - 1
        flows = lump(sources, rates, shares, level.slots, len(level.sources))
        coarse = level.starts, level.sources, flows, np.bincount(level.sources, flows, count)
        shares *= _cycle(coarse, levels[1:], np.ones(count))[level.cluster]
    relax(starts, sources, rates, leaving, shares, _PASSES)
    return shares


def _clusters(chain: tuple[np.ndarray, ...], shares: np.ndarray) -> list[_Level]:
    """Every node joins the one that sends it the most, level after level."""
    starts, sources, rates = chain
    levels = []
    while len(shares) > _COARSEST:
        flows = rates * shares[sources]
        most = np.maximum.reduceat(flows, starts[:-1])
        best = np.maximum.reduceat(sources * (flows == most.repeat(np.diff(starts))), starts[:-1])
        cluster, count = pair_off(np.argsort(-most), best)
        into, out_of = np.repeat(cluster, np.diff(starts)), cluster[sources]
        between = into != out_of
        pairs = into[between] * np.int64(count) + out_of[between]
        pairs, slot = np.unique(pairs, return_inverse=True)
        slots = np.full(len(sources), -1, np.int32)
        slots[between] = slot
        rates = lump(sources, rates, shares, slots, len(pairs))
        starts = pairs.searchsorted(np.arange(count + 1) * count).astype(starts.dtype)
        sources, shares = (pairs % count).astype(sources.dtype), np.ones(count)
        levels.append(_Level(cluster, slots, starts, sources))
    return levels
