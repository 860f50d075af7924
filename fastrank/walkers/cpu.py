"""Walking on threads, or on a Dask cluster's workers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.kernels.walk.alias import walk_alias
from fastrank.kernels.walk.cells import WALKERS
from fastrank.running.chunks import run_chunks, thread_count

from .plan import LEAST_BATCHES, WalkPlan
from .tables import CellTable, Transitions

_LEAST_CELL_STEPS = 2**14
_LEAST_CELL_RUN = LEAST_BATCHES * _LEAST_CELL_STEPS
_ALIAS_WALKERS = 32  # enough cache misses in flight to keep the memory busy
_CELL_LEG, _ALIAS_LEG = 2**26, 2**23  # about a tenth of a second
_LEAST_CHUNK = 2**22

Chunk = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class WalkTables:
    first: np.ndarray
    slots: np.ndarray
    cells: CellTable | None

    def walk(
        self, walkers: np.ndarray, steps: np.ndarray, key: np.uint64, visits: np.ndarray
    ) -> None:
        """One batch. The cell table takes the bulk; single steps make the count exact."""
        steps = steps.copy()
        if self.cells is not None:
            for group in np.flatnonzero(steps >= _LEAST_CELL_STEPS).tolist():
                # Keys one apart are very far apart along the generator's sequence.
                own_key = np.uint64((int(key) + 1 + group) % 2**64)
                steps[group] = self.cells.walk(walkers[group], steps[group], own_key, visits)
        walk_alias(self.first, self.slots, walkers, steps, key, visits)


class CpuWalkers:
    def __init__(self, transitions: Transitions, steps: int, threads: int | None, client: Any):
        table = CellTable.of(transitions, steps) if steps >= _LEAST_CELL_RUN else None
        self.tables = WalkTables(transitions.first, transitions.alias_slots(), table)
        self.width = _ALIAS_WALKERS if table is None else WALKERS
        self.threads, self.client = threads, client
        self._compile()

    def _compile(self) -> None:
        """Walks of no steps, so that compiling is not timed as walking."""
        walkers = np.zeros((1, self.width), np.uint32)
        visits = np.zeros(len(self.tables.first) - 1, np.int64)
        self.tables.walk(walkers, np.zeros(1, np.int64), np.uint64(0), visits)
        if self.tables.cells is not None:
            self.tables.cells.walk(walkers[0], 0, np.uint64(0), visits)

    def walk(self, plan: WalkPlan, visits: np.ndarray) -> Iterator[int]:
        """Adds to `visits[batch, team]`, and yields the steps counted as it goes."""
        walkers = plan.starts()
        most = _ALIAS_LEG if self.tables.cells is None else _CELL_LEG
        for leg in plan.legs(most):
            each = max(int(leg.warm_up[0].sum() + leg.counted[0].sum()), 1)
            together = max(1, min(_LEAST_CHUNK // each, len(walkers) // thread_count(self.threads)))
            spans = [slice(at, at + together) for at in range(0, len(walkers), together)]
            chunks = ((walkers[s], leg.warm_up[s], leg.counted[s], leg.keys[s]) for s in spans)
            done = run_chunks(
                _walk_batches, self.tables, chunks, threads=self.threads, client=self.client
            )
            for span, (moved, seen) in zip(spans, done, strict=True):
                walkers[span] = moved
                visits[span] += seen
                yield int(leg.counted[span].sum())


def _walk_batches(tables: WalkTables, chunk: Chunk) -> tuple[np.ndarray, np.ndarray]:
    walkers, warm_up, counted, keys = chunk
    walkers = walkers.copy()
    visits = np.zeros((len(walkers), len(tables.first) - 1), np.int64)
    for batch, (warm_up_key, key) in enumerate(keys):
        tables.walk(walkers[batch], warm_up[batch], warm_up_key, visits[batch])
        visits[batch] = 0
        tables.walk(walkers[batch], counted[batch], key, visits[batch])
    return walkers, visits
