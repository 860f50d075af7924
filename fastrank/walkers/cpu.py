"""Walking on threads, or on a Dask cluster's workers: by the crowd, or each walker alone."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fastrank.kernels.walk.alias import walk_alias
from fastrank.kernels.walk.crowd import walk_crowd
from fastrank.running.chunks import run_chunks, thread_count

from .plan import CrowdPlan, LonePlan, random_stream
from .tables import Transitions

WIDEST = 64  # lone walkers in a batch: enough cache misses in flight to keep the memory busy
_CROWD_LEG, _LONE_LEG = 2**30, 2**23  # about a tenth of a second
_LEAST_CHUNK = 2**22

Tables = tuple[np.ndarray, np.ndarray]


class Crowds:
    """Making one compiles its kernel, so that compiling is not timed as walking."""

    def __init__(
        self, transitions: Transitions, plan: CrowdPlan, threads: int | None, client: Any
    ) -> None:
        self.tables, self.plan = transitions.forks(), plan
        self.threads, self.client = threads, client
        _walk_crowd(self.tables, (plan.start, np.zeros(0, np.int64), np.uint64(0)))

    def walk(self, seed: tuple[int, int], visits: np.ndarray) -> Iterator[int]:
        """Adds to `visits[batch, team]`, and yields the steps counted as it goes."""
        by_crowd = visits.reshape(*self.plan.steps.shape, -1)
        crowds, random = [self.plan.start] * len(by_crowd), random_stream(seed, 1)
        for first, steps in self.plan.legs(_CROWD_LEG):
            keys = random.integers(2**64, size=len(crowds), dtype=np.uint64)
            chunks = zip(crowds, steps, keys, strict=True)
            done = run_chunks(
                _walk_crowd, self.tables, chunks, threads=self.threads, client=self.client
            )
            warming, batch = int(first < 0), max(first, 0)
            for number, (crowds[number], seen) in enumerate(done):
                by_crowd[number, batch : batch + len(seen) - warming] += seen[warming:]
                yield int(steps[number, warming:].sum())


def _walk_crowd(
    tables: Tables, chunk: tuple[np.ndarray, np.ndarray, np.uint64]
) -> tuple[np.ndarray, np.ndarray]:
    crowd, steps, key = chunk[0].copy(), chunk[1].copy(), chunk[2]
    visits = np.zeros((len(steps), len(crowd)), np.int64)
    walk_crowd(*tables, crowd, steps, key, visits)
    return crowd, visits


class LoneWalkers:
    """The same for runs too short for a crowd to forget its start."""

    def __init__(
        self, transitions: Transitions, plan: LonePlan, threads: int | None, client: Any
    ) -> None:
        self.tables, self.plan = (transitions.first, transitions.alias_slots()), plan
        self.threads, self.client = threads, client
        none = plan.steps[:0]
        nobody, keys = np.zeros((0, 1, 1), np.uint32), np.zeros((0, 2), np.uint64)
        _walk_alone(self.tables, (nobody, none, none, keys))

    def walk(self, seed: tuple[int, int], visits: np.ndarray) -> Iterator[int]:
        walkers = self.plan.starts(seed)
        for leg in self.plan.legs(seed, _LONE_LEG):
            each = max(int(leg.warm_up[0].sum() + leg.counted[0].sum()), 1)
            together = max(1, min(_LEAST_CHUNK // each, len(walkers) // thread_count(self.threads)))
            spans = [slice(at, at + together) for at in range(0, len(walkers), together)]
            chunks = ((walkers[s], leg.warm_up[s], leg.counted[s], leg.keys[s]) for s in spans)
            done = run_chunks(
                _walk_alone, self.tables, chunks, threads=self.threads, client=self.client
            )
            for span, (walkers[span], seen) in zip(spans, done, strict=True):
                visits[span] += seen
                yield int(leg.counted[span].sum())


def _walk_alone(
    tables: Tables, chunk: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    walkers, *parts, keys = chunk
    walkers = walkers.copy()
    visits = np.empty((len(walkers), len(tables[0]) - 1), np.int64)
    for part, steps in enumerate(parts):
        visits[:] = 0  # the warm-up's are not counted
        walk_alias(*tables, walkers, steps.copy(), keys[:, part].copy(), visits)
    return walkers, visits
