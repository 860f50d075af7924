"""Two calls that do the same job, and timing them in turn."""

import dataclasses
import math
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

from fastrank.games import Games

_FEWEST_TURNS, _MOST_TURNS = 3, 7
_KEPT = ("field", *(field.name for field in dataclasses.fields(Games)))


@dataclasses.dataclass(frozen=True)
class Sides:
    """Two calls that do the same job. Set-up that both sides need happens before this is made."""

    ours: Callable[[], Any]
    peer: Callable[[], Any] | None = None
    # The units of work in one call of each side. A slow peer is timed on a sample.
    our_work: float = 1
    peer_work: float = 1
    unit: str = ""  # if given, results are shown as this unit a second
    agree: Callable[[Any, Any], None] | None = None  # asserts that the two results match
    peak: Callable[[], int] | None = None  # `ru_maxrss`, where the work is in another process


def fresh(games: Games) -> Games:
    """The same games with nothing remembered from earlier calls but the teams' numbers."""
    copy = object.__new__(Games)
    vars(copy).update({name: getattr(games, name) for name in _KEPT})
    return copy


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def median_seconds(
    calls: Sequence[Callable[[], Any]], budget: float, patience: float = math.inf
) -> list[float]:
    """Each warm call's median time. The calls take turns, so that drift hits them alike.

    They have three turns, and more within the `budget` of seconds. None starts after `patience`.
    """
    times: list[list[float]] = [[] for _ in calls]
    start = time.perf_counter()
    for turn in range(_MOST_TURNS):
        if time.perf_counter() - start > (patience if turn < _FEWEST_TURNS else budget):
            break
        for call, taken in zip(calls, times, strict=True):
            until = time.perf_counter() + budget / _MOST_TURNS / len(calls)
            taken.append(timed(call)[0])
            while time.perf_counter() < until:
                taken.append(timed(call)[0])
    return [statistics.median(taken) for taken in times]
