"""The methods in a study, and every combination of their options."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.games.synthetic import synthetic
from fastrank.methods.contract import Method
from fastrank.methods.registry import Methods, listed_methods, rehearsals, share_options
from fastrank.running.compiling import compiling_ahead

MAX_CANDIDATES = 100_000


@dataclass(frozen=True, eq=False)
class Contender:
    """Whatever has a row in a study's tables."""

    entrant: str  # candidates of one entrant compete when tuning
    options: Mapping[str, Any]
    varied: tuple[str, ...]

    @property
    def description(self) -> str:
        return " ".join(
            f"{name}={format(value, '.12g') if isinstance(value, float) else value}"
            for name, value in self.options.items()
        )


@dataclass(frozen=True, eq=False)
class Candidate(Contender):
    """One method with one value for each option."""

    method: Method

    @property
    def carries_over(self) -> bool:
        """Whether it starts from its own ratings of the season before."""
        free = "prior" in self.method.options and "prior" not in self.options
        return free and self.options.get("carry") is not None and not self.method.carries_state

    @property
    def cost(self) -> float:
        """In calls of a compiled method. A curve shares its work, and plain Python is slower."""
        if self.method.curve and self.method.curve.option in self.varied:
            return 0.005
        return 10 if self.method.is_users or self.method.carries_state else 1


def candidates_of(
    methods: Methods, grid: Mapping[str, Any] | None, games: Games, threads: int | None
) -> list[Candidate]:
    entries = _entries(methods, games)
    shared = share_options(
        [method for _, method, _ in entries], grid, [label for label, *_ in entries]
    )
    used = {
        name
        for (*_, own), common in zip(entries, shared, strict=True)
        for name in common.keys() - own
    }
    if unused := set().union(*shared) - used:
        raise InputError(f"the option {min(unused)!r} is given twice: with its method, and for all")
    candidates: list[Candidate] = []
    to_try = []
    for (label, method, own), common in zip(entries, shared, strict=True):
        axes = {name: _values(method, name, value) for name, value in (common | own).items()}
        count = len(candidates) + math.prod(map(len, axes.values()))
        if count > MAX_CANDIDATES:
            raise InputError(f"{count:,} combinations is past the limit of {MAX_CANDIDATES:,}")
        if own and sum(other == label for other, *_ in entries) > 1:
            label += f" ({', '.join(own)})"
        while any(label == earlier.entrant for earlier in candidates):
            label += "'"
        varied = tuple(name for name, values in axes.items() if len(values) > 1)
        entered = [
            Candidate(label, dict(zip(axes, values, strict=True)), varied, method)
            for values in itertools.product(*axes.values())
        ]
        if not method.is_users:  # theirs may know only their own teams
            to_try.append((entered[0], axes))
        candidates += entered
    with compiling_ahead(rehearsals(first.method for first, _ in to_try)[1:], threads):
        for first, axes in to_try:
            _try_options(first, axes)
    return candidates


def _entries(methods: Methods, games: Games) -> list[tuple[str, Method, dict[str, Any]]]:
    entries = []
    for label, method, options in listed_methods(methods, games):
        if not isinstance(method, Method):
            raise InputError(
                f"a study rates each week anew, so give it a method, not the ranking {label}"
            )
        if method.required and not method.is_users:
            raise InputError(
                f"{method.name} cannot be studied: it needs {method.required[0]} for each week"
            )
        entries.append((label, method, dict(options)))
    if not entries:
        raise InputError("a study needs at least one method")
    return entries


def _values(method: Method, name: str, value: Any) -> list[Any]:
    """A sequence is a grid, unless the option's own value is a sequence of numbers."""
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    if (is_array or isinstance(value, list | tuple | range)) and len(value) > MAX_CANDIDATES:
        raise InputError(f"the grid of {name} is past the limit of {MAX_CANDIDATES:,} values")
    values = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if not isinstance(values, list | tuple | range):
        return [values]
    if not len(values):
        raise InputError(f"the grid of {name} is empty")
    if isinstance(method.defaults.get(name), tuple) and np.isscalar(values[0]):
        return [tuple(values)]
    return [each.item() if isinstance(each, np.generic) else each for each in values]


def _try_options(first: Candidate, axes: Mapping[str, list[Any]]) -> None:
    """On a tiny league, so that a bad option is an error now, not a reason to skip seasons."""
    league, method = synthetic(teams=6, games_per_team=5), first.method
    trials = [first.options]
    for name, values in axes.items():
        if len(values) > 8 and all(type(v) in (int, float) and v == v for v in values):
            values = [min(values), max(values)]
        trials += [{**first.options, name: value} for value in values]
    for options in trials:
        carries = Candidate("", options, (), method).carries_over
        method.run(league, {**options, "prior": {}} if carries else options)
