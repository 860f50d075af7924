"""Walking chains, on whichever device is asked for."""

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

from . import estimates
from .cpu import CpuWalkers
from .plan import WalkPlan, deal_steps
from .tables import Transitions

MAX_STEPS = 10**15
_SHORT_WALK = 2**23  # quick enough to be one chunk


@dataclass(frozen=True, eq=False)
class Walk:
    """What walkers found. Arrays follow `games.teams`."""

    shares: np.ndarray
    errors: np.ndarray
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
            from .gpu import require_gpu

            if threads is not None or client is not None:
                raise InputError("device 'cuda' uses one local GPU, so no threads or scheduler")
            require_gpu()
        count = checks.whole("steps", steps, 1, MAX_STEPS)
        return cls(count, checks.seed(seed), threads, device, client)


def walk_chain(
    chain: Chain, run: Run, advance: Callable[[float], None] | None = None, branch: int = 0
) -> Walk:
    """Each `branch` of a seed is an independent walk."""
    steps = deal_steps(chain.games, run.steps)
    engine: Any
    if run.device == "cuda":
        from .gpu import GpuWalkers

        engine = GpuWalkers(Transitions.of(chain), steps)
    else:
        engine = CpuWalkers(Transitions.of(chain), run.steps, run.threads, run.client)
    plan = WalkPlan(chain.games, steps, engine.width, (run.seed, branch))
    visits = np.zeros((len(steps), len(chain.games.teams)), np.int64)
    started = time.perf_counter()
    for counted in engine.walk(plan, visits):
        if advance is not None:
            advance(counted)
    seconds = time.perf_counter() - started
    shares = estimates.shares_of(chain, visits.sum(axis=0))
    mixed = bool(2 * estimates.memory(visits) <= plan.warm_up[0])
    return Walk(shares, estimates.standard_errors(chain, visits, shares), visits, seconds, mixed)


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
    with progress_bar("Walking", count and count * run.steps, progress) as advance:
        if run.device == "cpu" and run.steps <= _SHORT_WALK:
            serial = Run(run.steps, run.seed, threads=1)
            for walk in run_chunks(_walk_numbered, serial, enumerate(chains), threads=threads):
                advance(run.steps)
                yield walk
        else:
            for branch, chain in enumerate(chains):
                yield walk_chain(chain, run, advance, branch)


def _walk_numbered(run: Run, numbered: tuple[int, Chain]) -> Walk:
    return walk_chain(numbered[1], run, branch=numbered[0])
