"""Declaring a comparison, and timing its two sides in turn."""

import dataclasses
import importlib
import os
import pkgutil
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import fastrank as fr
from fastrank.games import Games


@dataclasses.dataclass(frozen=True)
class Sides:
    """Two calls that do the same job. Set-up that both sides need happens before this is made."""

    ours: Callable[[], Any]
    peer: Callable[[], Any] | None = None
    # Where a slow peer is timed on a sample, the units of work in one call of each side.
    our_work: float = 1
    peer_work: float = 1
    unit: str = ""  # if given, results are shown as this unit a second
    agree: Callable[[Any, Any], None] | None = None  # asserts that the two results match
    peak: Callable[[], int] | None = None  # `ru_maxrss`, where the work is in another process


@dataclasses.dataclass(frozen=True)
class Case:
    section: str
    job: str
    peer: str
    target: float | None  # the ratio aimed for: the peer's time over ours
    limit: float | None  # or the seconds aimed for
    threads: int  # given to both sides, BLAS and Polars included
    prepare: Callable[[], Sides]

    @property
    def name(self) -> str:
        return f"{self.section}: {self.job}" + (f" v {self.peer}" if self.peer else "")


_CASES: list[Case] = []


def case(
    job: str,
    *,
    peer: str = "",
    target: float | None = None,
    limit: float | None = None,
    threads: int = 1,
) -> Callable[[Callable[[], Sides]], Callable[[], Sides]]:
    """Register a function that prepares a comparison. Import peers inside their call."""

    def register(prepare: Callable[[], Sides]) -> Callable[[], Sides]:
        section = getattr(prepare, "func", prepare).__module__.rpartition(".")[2]
        _CASES.append(Case(section, job, peer, target, limit, threads, prepare))
        return prepare

    return register


def all_cases() -> dict[str, Case]:
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("cases"))]):
        importlib.import_module(f"bench.cases.{module.name}")
    return {case.name: case for case in _CASES}


def data(name: str) -> Path:
    if "FASTRANK_DATA" not in os.environ:
        raise SystemExit("set FASTRANK_DATA to the folder of real game files")
    return Path(os.environ["FASTRANK_DATA"], name).resolve()


def real_season() -> Games:
    """2015 in major college football: 128 teams and the pooled outsiders, 870 games."""
    return fr.read(data("cfbd/2015.csv"))


def fresh(games: Games) -> Games:
    """The same games with nothing remembered from earlier calls but the teams' numbers."""
    copy = object.__new__(Games)
    vars(copy).update({name: getattr(games, name) for name in _KEPT})
    return copy


_KEPT = ("field", *(field.name for field in dataclasses.fields(Games)))


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def median_seconds(calls: list[Callable[[], Any]], budget: float) -> list[float]:
    """Each warm call's median time. The calls take turns, so that drift hits them alike."""
    times: list[list[float]] = [[] for _ in calls]
    start = time.perf_counter()
    for turn in range(7):
        if turn >= 3 and time.perf_counter() - start > budget:
            break
        for call, taken in zip(calls, times, strict=True):
            until = time.perf_counter() + budget / 7 / len(calls)
            taken.append(timed(call)[0])
            while time.perf_counter() < until:
                taken.append(timed(call)[0])
    return [statistics.median(taken) for taken in times]
