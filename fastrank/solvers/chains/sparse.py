"""One connected group that is too large, or spans too wide a range, for a dense solve.

Elimination is exact, and cheap on thin schedules such as ladders, trees and grids. Iteration is
fast on the well-mixed ones, which elimination would fill in. Each hands what it cannot do to the
other.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from fastrank.base.errors import ConvergenceError
from fastrank.kernels.chains.elimination import SAFE, gth
from fastrank.kernels.chains.reduction import STEP_BITS, WIDE_ZERO, bypass, independent, restore
from fastrank.solvers.pairs import sparse_rows

from .iteration import Solution, by_lumping, by_relaxation

_QUICK_DENSE, _LATE_DENSE, _MOST_DENSE = 500, 1500, 5000  # teams
_THIN = 40  # games from one end of the schedule to the other
_MOST_RATES = 3_000_000
_MOST_WORK = 1.5e9  # rates written by elimination; this bounds the time before a refusal


def sparse_log_shares(
    size: int, home: np.ndarray, away: np.ndarray, to_home: np.ndarray, to_away: np.ndarray
) -> tuple[np.ndarray, int]:
    """The logarithms of the group's shares, and the cycles of iteration that they took."""
    most, least = max(to_home.max(), to_away.max()), np.finfo(float).smallest_subnormal
    there, back = (np.maximum(rates / most, least) for rates in (to_home, to_away))  # may underflow
    chain = _Reduction(*sparse_rows(size, home, away, back, there))
    found = next(filter(None, _attempts(chain)), None)
    if not found:
        raise ConvergenceError(
            f"the shares of a group of {size:,} teams could not be found to a relative 1e-10: "
            "votes pass too rarely between its parts. A p nearer 1/2, or more even weights, helps"
        )
    return chain.log_shares(found[0]), found[1]


def _attempts(chain: "_Reduction") -> Iterator[Solution | None]:
    """The shares of what is left of the chain, or None, by ever more costly means."""
    chain.shrink(_QUICK_DENSE, most_degree=3)
    if chain.depth() > _THIN:
        chain.shrink(_QUICK_DENSE, room=min(chain.entries + 500_000, _MOST_RATES))
    else:
        yield chain.iterated(by_relaxation)
    yield chain.dense(_LATE_DENSE)
    yield chain.iterated(by_lumping)
    chain.shrink(_LATE_DENSE, room=_MOST_RATES)
    yield chain.dense(_MOST_DENSE)
    chain.shrink(1, room=_MOST_RATES)
    yield chain.dense(1)


class _Reduction:
    """A chain from which nodes are eliminated in rounds, and the way back to their shares."""

    def __init__(self, starts: np.ndarray, targets: np.ndarray, rates: np.ndarray) -> None:
        self.starts, self.targets = starts.view(np.int32), targets.view(np.int32)  # for SciPy
        self.values = _widened(rates)
        self.rounds: list[tuple[np.ndarray, tuple[np.ndarray, ...]]] = []
        self.work = 0

    @property
    def size(self) -> int:
        return len(self.starts) - 1

    @property
    def entries(self) -> int:
        return len(self.targets)

    def depth(self) -> int:
        """The most games between the first node and any other, counted to just past `_THIN`."""
        pattern = np.ones(self.entries), self.targets, self.starts
        order, before = breadth_first_order(csr_array(pattern, (self.size, self.size)), 0)
        node, depth = order[-1], 0
        while node and depth <= _THIN:
            node, depth = before[node], depth + 1
        return depth

    def shrink(self, size: int, *, most_degree: float = math.inf, room: float = math.inf) -> None:
        """Eliminate the nodes with the fewest neighbours, down to `size` or up to `room` rates."""
        while self.size > size and self.entries <= room:
            if self.work > _MOST_WORK and self.size > _LATE_DENSE:
                return
            degree = np.diff(self.starts).astype(np.int64)
            few = max(2 * degree.min(), np.partition(degree, self.size // 4)[self.size // 4])
            low = np.flatnonzero(degree <= min(most_degree, few))
            if most_degree < math.inf and 50 * len(low) < self.size:
                return
            low = low[np.argsort(degree[low], kind="stable")]
            gone = independent(self.starts, self.targets, low)
            # One round may add no more than the room, even if none of its new rates coincide.
            added = np.cumsum(degree[low] ** 2 * gone[low])
            gone[low[added > max(room, degree.min() ** 2)]] = False
            self._eliminate(gone, degree[gone])

    def _eliminate(self, gone: np.ndarray, degree: np.ndarray) -> None:
        kept, most = self.size - len(degree), self.entries + int((degree**2).sum())
        starts = np.empty(kept + 1, self.starts.dtype)
        targets, values = np.empty(most, self.targets.dtype), np.empty(most, complex)
        feeds = (*np.empty((2, degree.sum()), np.int32), np.empty(degree.sum(), complex))
        rates = self.starts, self.targets, self.values
        bypass(rates, gone, np.cumsum(~gone) - 1, (starts, targets, values), feeds)
        self.starts, self.targets, self.values = starts, targets[: starts[-1]], values[: starts[-1]]
        self.rounds.append((gone, feeds))
        self.work += most

    def _rates(self) -> csr_array | None:
        """The rates as doubles, unless some that could matter are out of range."""
        rates = np.ascontiguousarray(self.values.real)
        if self.values.imag.any():
            rates = _narrowed(self.values)
            rates[rates < 1e-300] = 0  # arithmetic on subnormal numbers is slow
        matrix = csr_array((rates, self.targets, self.starts), (self.size, self.size))
        if rates.min() <= SAFE:
            # Lost rates do not matter if the safe ones still lead everywhere.
            parts, _ = connected_components(matrix.copy() > SAFE, connection="strong")
            if parts > 1:
                return None
        return matrix

    def dense(self, most: int) -> Solution | None:
        shares = np.ones(self.size)
        if self.size == 1:
            return shares, 0
        if self.size > most or (rates := self._rates()) is None:
            return None
        return (shares, 0) if gth(rates.toarray(), shares) else None

    def iterated(self, solve: Callable[[csr_array], Solution | None]) -> Solution | None:
        if self.size <= _QUICK_DENSE or (rates := self._rates()) is None:
            return None
        return solve(rates.T.tocsr())

    def log_shares(self, remaining: np.ndarray) -> np.ndarray:
        shares = _widened(remaining)
        for gone, feeds in reversed(self.rounds):
            kept, shares = shares, np.full(len(gone), WIDE_ZERO)
            shares[~gone] = kept
            restore(shares, feeds)
        logs = np.log(shares.real) + (shares.imag - shares.imag.max()) * (STEP_BITS * math.log(2))
        return logs - np.log(np.exp(logs).sum())


def _widened(values: np.ndarray) -> np.ndarray:
    wide = values.astype(complex)
    small = np.flatnonzero(values < 2.0 ** -(STEP_BITS // 2))
    steps = np.rint(np.log2(values[small]) / STEP_BITS).astype(int)
    wide[small] = np.ldexp(values[small], -STEP_BITS * steps) + 1j * steps
    return wide


def _narrowed(wide: np.ndarray) -> np.ndarray:
    return np.ldexp(wide.real, STEP_BITS * np.maximum(wide.imag, -8).astype(np.int32))
