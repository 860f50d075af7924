"""A chain as the look-up tables that walkers step through."""

from dataclasses import dataclass

import numpy as np

from fastrank.kernels.walk.alias import alias_table
from fastrank.kernels.walk.cells import MOST_ROWS_EACH, cell_table, walk_cells
from fastrank.solvers.chains.chain import Chain

# Fixed, not read off the machine, so that a seed gives the same walk everywhere.
_NEAR_CELLS, _FAR_CELLS = 9_000, 200_000
_STEPS_TO_REPAY_A_CELL = 100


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

    def narrowed(self, most: int) -> "Transitions":
        """A row of more than `most` entries leads instead to added rows, which share them out."""
        degree = np.diff(self.first)
        if degree.max() <= most:
            return self
        targets, chances = (np.split(part, self.first[1:-1]) for part in (self.target, self.chance))
        for hub in np.flatnonzero(degree > most).tolist():
            parts = -(-int(degree[hub]) // most)
            shares = np.array_split(chances[hub], parts)
            added = np.arange(len(targets), len(targets) + parts, dtype=np.uint32)
            targets += np.array_split(targets[hub], parts)
            chances += [share / share.sum() for share in shares]
            targets[hub], chances[hub] = added, np.array([share.sum() for share in shares])
        first = np.cumsum([0, *map(len, targets)]).astype(np.uint32)
        return Transitions(first, np.concatenate(targets), np.concatenate(chances))


@dataclass(frozen=True, eq=False)
class CellTable:
    """See `kernels.cells`."""

    cells: np.ndarray
    width: int
    events: np.ndarray

    @classmethod
    def of(cls, transitions: Transitions, steps: int) -> "CellTable | None":
        """None if the league is too large or too dense, or `steps` would not repay the building."""
        teams = len(transitions.first) - 1
        width = _row_width(np.diff(transitions.first))
        if not width or steps < _STEPS_TO_REPAY_A_CELL * teams * width:
            return None
        rows = transitions.narrowed(width // 2)
        cells = np.empty((MOST_ROWS_EACH * (len(rows.first) - 1), width), np.uint32)
        events = np.empty((len(rows.target) + 2 * teams, 3), np.uint32)
        first, target = rows.first.astype(np.int64), rows.target.astype(np.int64)
        used, listed = cell_table(teams, first, target, rows.chance, cells, events)
        return cls(cells[:used].ravel(), width, events[:listed])

    def walk(self, walkers: np.ndarray, steps: int, key: np.uint64, visits: np.ndarray) -> int:
        """Move the walkers nearly `steps` steps, add their visits, and return the steps left."""
        return walk_cells(self.cells, self.width, self.events, walkers, steps, key, visits)


def _row_width(degree: np.ndarray) -> int:
    """Wide rows leave less over, and narrow ones stay in the nearest cache; 0 if none will do."""
    teams, usual = len(degree), np.median(degree)
    possible = [
        width
        for width in (32, 64, 128, 256)
        if teams * width <= _FAR_CELLS and 2 * usual <= width and degree.max() <= width**2 // 4
    ]
    roomy = [width for width in possible if width >= 4 * usual]
    near = [width for width in roomy if teams * width <= _NEAR_CELLS]
    return max(near, default=min(roomy, default=max(possible, default=0)))
