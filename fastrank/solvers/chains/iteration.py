"""Shares of a large, well-connected chain by iteration, with a check of their relative error.

Gauss-Seidel passes are fast until votes linger in parts of the league. Then teams are also lumped
into clusters, and those into larger ones, whose own chains move votes between the parts. Neither
subtracts, so tiny shares converge with the large ones.

A small residual proves little when two halves barely meet. So settled shares are shaken at random,
and count only if the iteration brings every one back to within `_ERROR`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from fastrank.kernels.chains.elimination import SAFE, gth
from fastrank.kernels.chains.relaxation import Chain, lump, pair_off, relax, settle_shares
from fastrank.kernels.linear.anderson import empty_history, extrapolate

Solution = tuple[np.ndarray, int]  # the shares, and the cycles of iteration that they took

_ERROR = 5e-11
_SETTLED = 3e-13
_COARSEST = 200
_MEMORY = 12
_PASSES = 5
_MOST_PLAIN_STEPS, _MOST_CYCLES = 100, 240
_REGROUPINGS, _DRIFT = 12, 2.0


@dataclass(frozen=True)
class _Level:
    """How one chain is lumped into the next."""

    cluster: np.ndarray  # for each node
    slots: np.ndarray  # for each rate, the coarse rate that it adds to; -1 inside a cluster
    starts: np.ndarray  # the coarse chain's pattern
    sources: np.ndarray


def by_relaxation(inflow: csr_array) -> Solution | None:
    """For `inflow[target, source]`; None if the shares fail the check."""
    chain, shares = _first_guess(inflow, 3)
    with np.errstate(all="ignore"):  # a number out of range becomes NaN, and so fails the check
        shares /= shares.min()  # the tolerance is relative above 1
        shares, steps, change = settle_shares(chain, shares, _SETTLED, _MOST_PLAIN_STEPS)
        if not _settled(shares, change):
            return None
        other, more, _ = settle_shares(chain, _shaken(shares), _ERROR / 20, _MOST_PLAIN_STEPS)
        return (shares / shares.sum(), steps + more) if _agree(shares, other) else None


def by_lumping(inflow: csr_array) -> Solution | None:
    """As `by_relaxation`, with clusters."""
    chain, shares = _first_guess(inflow, 10)
    patience = _MOST_CYCLES // 4
    with np.errstate(all="ignore"):
        for _ in range(_REGROUPINGS):  # clusters follow the flows, at first only guessed
            levels, before = _clusters(chain, shares), shares
            for _ in range(4):
                shares = _cycle(chain, levels, shares)
            if not np.ptp(np.log(shares / before)) > _DRIFT:
                break
        changes = []
        for cycled, change in islice(_accelerated(chain, levels, shares), _MOST_CYCLES):
            shares = cycled
            changes.append(change)
            stalled = len(changes) > patience and change > changes[-patience] / 100
            if stalled or not change > _SETTLED:
                break
        if not _settled(shares, changes[-1]):
            return None
        again = islice(_accelerated(chain, levels, _shaken(shares)), len(changes) + patience)
        for cycles, (other, change) in enumerate(again, len(changes) + 1):
            if _agree(shares, other):
                return shares / shares.sum(), cycles
            if not change > _SETTLED / 10:
                break
    return None


def _first_guess(inflow: csr_array, passes: int) -> tuple[Chain, np.ndarray]:
    leaving = inflow.T @ np.ones(inflow.shape[0])
    chain, shares = (inflow.indptr, inflow.indices, inflow.data, leaving), 1 / leaving
    relax(chain, shares, passes)
    return chain, shares


def _settled(shares: np.ndarray, change: float) -> bool:
    return bool(change < _ERROR and shares.min() > SAFE * abs(shares.max()))


def _shaken(shares: np.ndarray) -> np.ndarray:
    return shares * np.random.default_rng(0).uniform(0.99, 1.01, len(shares))


def _agree(shares: np.ndarray, other: np.ndarray) -> bool:
    ratio = other / shares
    return bool(np.ptp(ratio) < _ERROR * ratio[0])


def _accelerated(
    chain: Chain, levels: list[_Level], shares: np.ndarray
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


def _cycle(chain: Chain, levels: list[_Level], shares: np.ndarray) -> np.ndarray:
    starts, sources, rates, _ = chain
    shares = shares / shares.max()
    if len(shares) <= _COARSEST:
        matrix = csr_array((rates, sources, starts), (len(shares),) * 2).T.toarray("C")
        return shares if len(shares) == 1 or gth(matrix, shares) else shares * np.nan
    if levels:
        relax(chain, shares, 1)
        level, count = levels[0], len(levels[0].starts) - 1
        flows = lump(sources, rates, shares, level.slots, len(level.sources))
        coarse = level.starts, level.sources, flows, np.bincount(level.sources, flows, count)
        shares *= _cycle(coarse, levels[1:], np.ones(count))[level.cluster]
    relax(chain, shares, _PASSES)
    return shares


def _clusters(chain: Chain, shares: np.ndarray) -> list[_Level]:
    """Every node joins the one that sends it the most, level after level."""
    starts, sources, rates, _ = chain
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
