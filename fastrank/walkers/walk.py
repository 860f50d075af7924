"""Walking chains, on whichever device is asked for."""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.running.chunks import run_chunks, thread_count
from fastrank.running.progress import progress_bar
from fastrank.solvers.chains.chain import Chain

from . import cpu, estimates, gpu
from .forgetting import Forgetting
from .plan import LEAST_BATCHES, CrowdPlan, LonePlan
from .tables import Transitions

MAX_STEPS = 10**15
# Steps that are quick enough to be one chunk, in any league and in one that fits in the cache.
_SHORT_WALK, _SHORT_SMALL_WALK, _SMALL_LEAGUE = 2**23, 2**27, 2**10


@dataclass(frozen=True, eq=False)
class Walk:
    """What walkers found. Arrays follow `games.teams`."""

    shares: np.ndarray
    errors: np.ndarray
    own_errors: np.ndarray  # without the doubt on the scale of all shares, for telling teams apart
    visits: np.ndarray  # [batch, team]
    seconds: float  # spent walking, warm-up included
    mixed: bool  # the warm-up was well longer than the walk's memory

    @property
    def steps(self) -> int:
        return int(self.visits.sum())


@dataclass(frozen=True)
class Run:
    """A run's options, checked."""

    steps: int
    seed: int
    threads: int | None = None
    device: str = "cpu"
    client: Any = None

    @classmethod
    def checked(
        cls, steps: float, seed: int, threads: int | None, device: str, client: Any = None
    ) -> "Run":
        thread_count(threads)
        if checks.choice("device", device, ("cpu", "cuda")) == "cuda":
            if threads is not None or client is not None:
                raise InputError("device 'cuda' uses one local GPU, so no threads or scheduler")
            gpu.require_gpu()
        count = checks.whole("steps", steps, 1, MAX_STEPS)
        return cls(count, checks.seed(seed), threads, device, client)


def walk_chain(
    chain: Chain, run: Run, advance: Callable[[float], None] | None = None, branch: int = 0
) -> Walk:
    """Each `branch` of a seed is an independent walk."""
    groups, transitions = chain.games.groups, Transitions.of(chain)
    if run.steps < (least := LEAST_BATCHES * (int(groups.max()) + 1)):
        raise InputError(f"steps must be at least {least:,} for these games, not {run.steps:,}")
    forgetting = Forgetting.of(transitions, groups, run.steps)
    walkers = _walkers(transitions, groups, forgetting, run)
    visits = np.zeros((walkers.plan.batches, len(groups)), np.int64)
    started = time.perf_counter()
    for counted in walkers.walk((run.seed, branch), visits):
        if advance is not None:
            advance(counted)
    seconds = time.perf_counter() - started
    shares = estimates.shares_of(chain, visits.sum(axis=0))
    own = estimates.standard_errors(chain, visits, shares, walkers.plan.most_correlation)
    errors = np.hypot(own, shares * estimates.scale_errors(chain, visits))
    mixed = forgetting.relaxation is not None or bool(
        max(forgetting.followed, 2 * estimates.memory(visits)) <= np.max(walkers.plan.warm_up)
    )
    return Walk(shares, errors, own, visits, seconds, mixed)


def _walkers(
    transitions: Transitions, groups: np.ndarray, forgetting: Forgetting, run: Run
) -> cpu.Crowds | cpu.LoneWalkers | gpu.GpuWalkers:
    if run.device == "cuda":
        return gpu.GpuWalkers(transitions, LonePlan.of(groups, run.steps, forgetting, gpu.WIDEST))
    if crowds := CrowdPlan.of(transitions, run.steps, forgetting):
        return cpu.Crowds(transitions, crowds, run.threads, run.client)
    alone = LonePlan.of(groups, run.steps, forgetting, cpu.WIDEST)
    return cpu.LoneWalkers(transitions, alone, run.threads, run.client)


def walk_chains(
    chains: Iterable[Chain],
    *,
    steps: float,
    seed: int = 0,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool | None = None,
    count: int | None = None,
) -> Iterator[Walk]:
    """Walk each chain `steps` steps, independently. `count` is their number, for the bar."""
    run = Run.checked(steps, seed, threads, device)
    chains = iter(chains)
    first = list(itertools.islice(chains, 1))
    small = all(len(chain.games.teams) <= _SMALL_LEAGUE for chain in first)
    numbered = enumerate(itertools.chain(first, chains))
    with progress_bar("Walking", count and count * run.steps, progress) as advance:
        if run.device == "cpu" and run.steps <= (_SHORT_SMALL_WALK if small else _SHORT_WALK):
            serial = Run(run.steps, run.seed, threads=1)
            for walk in run_chunks(_walk_numbered, serial, numbered, threads=threads):
                advance(run.steps)
                yield walk
        else:
            for branch, chain in numbered:
                yield walk_chain(chain, run, advance, branch)


def _walk_numbered(run: Run, numbered: tuple[int, Chain]) -> Walk:
    return walk_chain(numbered[1], run, branch=numbered[0])
