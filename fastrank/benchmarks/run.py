"""`bench`: the public call."""

import functools
import importlib.util
from collections.abc import Iterable
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import FastrankError, InputError
from fastrank.games import Games
from fastrank.games.synthetic import synthetic
from fastrank.methods.contract import require_games
from fastrank.running.chunks import thread_count
from fastrank.running.compiling import compiling_ahead
from fastrank.running.progress import progress_bar

from .jobs import JOBS, Job
from .machine import machine
from .result import Benchmark, Timing
from .timing import Sides, median_seconds

_MOST_SCALE = 10_000
_MOST_FOR_PEERS = 200  # teams; the peers' time grows as the cube of this
_LEAST_SECONDS = 0.2  # for each job and league, however quick its calls


def bench(
    games: Games | None = None,
    *,
    threads: int | Iterable[int] | None = None,
    teams: int | Iterable[int] | None = None,
    jobs: str | Iterable[str] | None = None,
    scale: float | None = None,
    peers: bool = True,
    progress: bool | None = None,
) -> Benchmark:
    """Measure walker steps, Bayesian updates, values of p and simulated seasons a second.

    Each figure is for the median of three or more whole public calls, after any compiling.

    Parameters
    ----------
    games : Games, optional
        The league to measure on; by default, synthetic ones.
    threads : int or ints, optional
        The numbers of threads to try; by default 1, 2, 4 and so on, up to every core.
    teams : int or ints, optional
        The sizes of the synthetic leagues; by default, two that suit each job.
    jobs : str or sequence, optional
        Some of "simulate", "bayes", "sweep" and "forecast"; all by default.
    scale : float, optional
        Multiplies the steps, values of p and seasons in a call. By default it is 1 up to four
        threads, and grows in proportion after that.
    peers : bool
        Whether to time the peers that are installed, on one thread and up to 200 teams.
    progress : bool, optional
        Whether a long run shows a bar; by default, only on a terminal.

    Returns
    -------
    Benchmark
        A row for each job, league and number of threads.

    Examples
    --------
    >>> import fastrank as fr
    >>> found = fr.bench(teams=16, threads=[1, 2], jobs="sweep")
    >>> found.to_polars()["job", "teams", "threads", "work"].rows()
    [('sweep', 16, 1, 10001), ('sweep', 16, 2, 10001)]
    """
    from threadpoolctl import threadpool_limits

    names = [checks.choice("jobs", name, JOBS) for name in _listed("jobs", jobs, JOBS)]
    counts = sorted({*map(thread_count, _listed("threads", threads, _doubling_threads()))})
    scale = max(1, counts[-1] / 4) if scale is None else scale
    scale, peers = checks.number("scale", scale, 0, _MOST_SCALE), checks.flag("peers", peers)
    runs = [(name, league) for name in names for league in _leagues(JOBS[name], games, teams)]
    timings: list[Timing] = []
    remarks: list[str] = []
    _compile(names, counts[-1])
    with progress_bar("Measuring", len(runs), progress) as advance:
        for name, league in runs:
            job, place = JOBS[name], f"{name} on {len(league.teams):,} teams"
            try:
                sides = {count: job.prepare(league, count, scale) for count in counts}
                first = sides[counts[0]]
                ours = first.ours()  # this compiles, and loads any BLAS that is to be limited
            except FastrankError as error:
                remarks.append(f"{place} was left out: {error}.")
            else:
                beside = peers and 1 in counts and _has_peer(job, league)
                if beside and not _peer_agrees(first, ours):
                    remarks.append(
                        f"{place} is timed alone, since {job.peer} gives a different result."
                    )
                    beside = False
                with threadpool_limits(1):
                    timings += _timings(name, league, sides, beside)
            advance(1)
    if not timings:
        raise InputError(" ".join(remarks))
    used = dict.fromkeys(timing.peer for timing in timings if timing.peer)
    return Benchmark(tuple(timings), machine(*used), tuple(remarks))


def _compile(names: list[str], threads: int) -> None:
    """On every core, and before any timing, which other processes would disturb."""
    calls = [functools.partial(_rehearse, name) for name in names]
    with compiling_ahead(calls[1:], threads):
        for call in calls:
            call()


def _rehearse(name: str) -> None:
    JOBS[name].prepare(synthetic(32), 1, 0.1).ours()


def _listed(name: str, given: Any, default: Iterable[Any]) -> list[Any]:
    """One value or several."""
    given = default if given is None else given
    values = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not values:
        raise InputError(f"{name} must not be empty")
    return values


def _doubling_threads() -> list[int]:
    cores = thread_count(None)
    return [*(2**power for power in range((cores - 1).bit_length())), cores]


def _leagues(job: Job, games: Games | None, teams: int | Iterable[int] | None) -> list[Games]:
    if games is None:
        return [synthetic(size) for size in _listed("teams", teams, job.teams)]
    if teams is not None:
        raise InputError("teams sizes the synthetic leagues, so it cannot be given with games")
    require_games(games)
    return [games]


def _has_peer(job: Job, games: Games) -> bool:
    small = len(games.teams) <= _MOST_FOR_PEERS
    return bool(job.peer and small and importlib.util.find_spec(job.peer))


def _peer_agrees(sides: Sides, ours: Any) -> bool:
    """A peer may know nothing of ties, weights or separate groups of teams."""
    assert sides.peer and sides.agree
    try:
        with np.errstate(all="ignore"):
            sides.agree(ours, sides.peer())
    except (AssertionError, ValueError, RuntimeError):
        return False
    return True


def _timings(name: str, games: Games, sides: dict[int, Sides], beside: bool) -> list[Timing]:
    """`sides` are by their threads. If `beside`, the peer takes turns with them."""
    peer = sides[1].peer if beside else None
    calls = [each.ours for each in sides.values()] + ([peer] if peer else [])
    seconds = median_seconds(calls, _LEAST_SECONDS)
    rows = [
        Timing(name, len(games.teams), len(games), threads, int(each.our_work), each.unit, taken)
        for (threads, each), taken in zip(sides.items(), seconds, strict=False)
    ]
    if peer:
        speed = sides[1].peer_work / seconds[-1]
        rows[0] = rows[0]._replace(peer=JOBS[name].peer, peer_per_second=speed)
    return rows
