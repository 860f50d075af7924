"""A chain as the look-up tables that walkers step through."""

from dataclasses import dataclass

import numpy as np

from ..chains.chain import Chain
from ..kernels import paths
from ..kernels.alias import alias_table

# Fixed, not read off the machine, so that a seed gives the same walk everywhere.
_CACHE_CELLS = 400_000
_ROW_WIDTHS = [2**bits for bits in range(6, 13)]
_STEPS_TO_REPAY_A_CELL = 32
_DEEPEST = 41  # each extra row at least halves what is left


@dataclass(frozen=True, eq=False)
class Transitions:
    """The chance of each step, as sparse rows. Staying with a team is a step too."""

    first: np.ndarray  # row i is entries first[i] to first[i + 1]
    target: np.ndarray
    chance: np.ndarray

    @classmethod
    def of(cls, chain: Chain) -> "Transitions":
        games, rows = chain.games, chain.games.played
        size = len(games.teams)
        source = np.concatenate([rows.away, rows.home, np.arange(size)])
        target = np.concatenate([rows.home, rows.away, np.arange(size)])
        stay = games.totals(chain.to_home, chain.to_away)
        pairs, entry = np.unique(source * size + target, return_inverse=True)
        weight = np.bincount(entry, np.concatenate([chain.to_home, chain.to_away, stay]))
        source, target = np.divmod(pairs, size)
        first = source.searchsorted(np.arange(size + 1)).astype(np.uint32)
        return cls(first, target.astype(np.uint32), weight / chain.activity[source])

    def alias_slots(self) -> np.ndarray:
        return alias_table(self.first, self.target, self.chance).ravel()


@dataclass(frozen=True, eq=False)
class PathTable:
    """See `kernels.paths`."""

    table: paths.Table
    width: int
    length: np.ndarray
    via: np.ndarray  # the two teams that each two-step event visits
    to: np.ndarray

    @classmethod
    def of(cls, transitions: Transitions, steps: int) -> "PathTable | None":
        """None if the league is too large or too dense, or `steps` would not repay the building."""
        first, target = transitions.first, transitions.target
        size, degree = len(first) - 1, np.diff(first)
        width = _row_width(degree)
        most_rows = min(_DEEPEST * size, paths.MOST_EVENTS - len(target))
        if not width or most_rows < size or steps < _STEPS_TO_REPAY_A_CELL * size * width:
            return None
        cells = _on_huge_pages(most_rows * width).reshape(most_rows, width)
        rows = paths.path_table(first, target, transitions.chance, cells)
        if not rows:
            return None
        next_row = np.concatenate([np.arange(size), target, np.arange(size, rows)]) * width
        length = np.repeat(np.array([1, 2, 0], np.int8), [size, len(target), rows - size])
        table = cells[:rows].ravel(), next_row.astype(np.uint32)
        return cls(table, width, length, np.repeat(np.arange(size), degree), target.astype(np.intp))

    def walk(self, walkers: np.ndarray, steps: int, key: np.uint64, visits: np.ndarray) -> int:
        """Move the walkers nearly `steps` steps, add their visits, and return the steps left."""
        counts, size = np.zeros(len(self.length), np.uint32), len(visits)
        left = paths.walk_paths(self.table, self.width, self.length, walkers, steps, key, counts)
        pairs = counts[size : size + len(self.via)]
        doubles = np.bincount(self.via, pairs, size) + np.bincount(self.to, pairs, size)
        visits += counts[:size] + doubles.astype(np.int64)
        return left


def _row_width(degree: np.ndarray) -> int:
    """Four cells for each two-step path of a usual team, if the cache allows; 0 if nothing fits."""
    usual = np.quantile(degree, 0.75)
    fitting = [w for w in _ROW_WIDTHS if w >= 2 * degree.max() and len(degree) * w <= _CACHE_CELLS]
    for wanted in (max(4 * usual**2, 256), max(16 * usual, 256)):
        if wide_enough := [width for width in fitting if width >= wanted]:
            return wide_enough[0]
    return max(fitting, default=0)


def _on_huge_pages(count: int) -> np.ndarray:
    """NumPy asks Linux for huge pages from 4 MB up; starting on one spares the walk TLB misses."""
    page = 2**21
    block = np.empty(max(count, page) + page // 2, np.uint16)
    start = -block.ctypes.data % page // 2
    return block[start : start + count]
