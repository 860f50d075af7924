"""Steps of the iteration for large chains. Matrices are sparse rows of the rates *into* a node."""

import numpy as np

from ..core.jit import kernel
from ..linear.anderson import FixedPoint, iterate

Chain = tuple[np.ndarray, ...]  # row starts, sources, rates, and each node's rate of leaving
_PASSES_A_STEP = np.int64(2)  # mixing costs about as much as a pass


@kernel
def relax(chain: Chain, shares: np.ndarray, passes: int | np.int64) -> None:
    """Gauss-Seidel: each node in turn takes the share that balances its inflow."""
    starts, sources, rates, leaving = chain
    for _ in range(passes):
        for node in range(len(shares)):
            inflow = 0.0
            for at in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                inflow += rates[at] * shares[np.uint32(sources[at])]
            shares[node] = inflow / leaving[node]


@kernel
def _relaxed(chain: Chain, shares: np.ndarray, out: np.ndarray) -> None:
    for node in range(len(shares)):
        out[node] = shares[node]
    relax(chain, out, _PASSES_A_STEP)


@kernel
def settle_shares(chain: Chain, shares: np.ndarray, tolerance: float, most: int) -> FixedPoint:
    return iterate(_relaxed, chain, shares, tolerance, most, True)


@kernel
def pair_off(order: np.ndarray, best: np.ndarray) -> tuple[np.ndarray, int]:
    """Clusters: each node in turn, if still alone, joins its `best`. Also how many there are."""
    cluster, count = np.full(len(best), -1, np.int32), 0
    for node in order:
        if cluster[node] < 0:
            if cluster[best[node]] < 0:
                cluster[best[node]] = count
                count += 1
            cluster[node] = cluster[best[node]]
    return cluster, count


@kernel
def lump(
    sources: np.ndarray, rates: np.ndarray, shares: np.ndarray, slots: np.ndarray, count: int
) -> np.ndarray:
    """The flows between clusters: each entry's flow is added to its slot, if it has one."""
    flows = np.zeros(count)
    for at in range(len(slots)):
        if slots[at] >= 0:
            flows[slots[at]] += rates[at] * shares[np.uint32(sources[at])]
    return flows
