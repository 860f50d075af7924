"""The one list of ranking methods. A new method is a `@method` function under `methods/`."""

import functools
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.results.ranking import Ranking

from .chain_ranking import ChainRanking

F = TypeVar("F", bound=Callable[..., Ranking])
Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Method:
    name: str
    function: Callable[..., Ranking]
    defaults: Mapping[str, Any]  # every option that may be left out
    required: tuple[str, ...]  # options with no default, such as polls
    needs_scores: bool  # with its default options

    @property
    def options(self) -> tuple[str, ...]:
        return (*self.required, *self.defaults)

    @property
    def is_chain(self) -> bool:
        """Whether walkers can simulate it."""
        return inspect.signature(self.function).return_annotation is ChainRanking

    def run(self, games: Games, options: Mapping[str, Any] | None = None) -> Ranking:
        """Call the method with options that came from a user as a mapping."""
        options = options or {}
        for name in options:
            if name not in self.options:
                takes = ", ".join(self.options) or "none"
                raise InputError(f"{self.name} has no option {name!r}; it takes {takes}")
        for name in self.required:
            if name not in options:
                raise InputError(f"{self.name} needs the option {name!r}")
        return self.function(games, **options)


_METHODS: dict[str, Method] = {}


def method(*, needs_scores: bool | Callable[[Settings], bool] = False) -> Callable[[F], F]:
    """Register `function(games, *, options)`. Its games are checked and its settings recorded."""
    wants_scores = needs_scores if callable(needs_scores) else lambda _: needs_scores

    def register(function: F) -> F:
        name, defaults = function.__name__, function.__kwdefaults__ or {}

        @functools.wraps(function)
        def checked(games: Games, **options: Any) -> Ranking:
            require_games(games)
            settings = defaults | options
            if wants_scores(settings):
                games.require_scores(name)
            ranking = function(games, **options)
            # The ranking is new and unshared, so it can be labelled without a copy.
            vars(ranking).update(method=name, settings=settings)
            return ranking

        _, *parameters = inspect.signature(function).parameters
        required = tuple(option for option in parameters if option not in defaults)
        _METHODS[name] = Method(name, checked, defaults, required, wants_scores(defaults))
        return cast(F, checked)

    return register


def require_games(games: Games) -> None:
    if not isinstance(games, Games):
        raise InputError(f"expected Games, from fastrank.read, not {type(games).__name__}")
    games.require_games()


@functools.cache
def all_methods() -> Mapping[str, Method]:
    package = importlib.import_module("fastrank.methods")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
    return dict(sorted(_METHODS.items()))


def usable_methods(games: Games) -> list[Method]:
    """What "all" stands for: the methods that need nothing that these games lack."""
    scored = not np.isnan(games.played.margin).any()
    methods = [method for method in all_methods().values() if not method.required]
    return [method for method in methods if scored or not method.needs_scores]


def find_method(name: str) -> Method:
    """A method by name; `random-walk` and `random_walk` are the same."""
    methods = all_methods()
    key = str(name).strip().casefold().replace("-", "_")
    if key not in methods:
        hint = checks.suggestion(key, methods) or f"; the methods are {', '.join(methods)}"
        raise InputError(f"unknown method {name!r}{hint}")
    return methods[key]


def share_options(
    methods: Sequence[Method],
    options: Mapping[str, Any] | None,
    labels: Sequence[str] | None = None,
) -> list[dict[str, Any]]:
    """Each option goes to every method that takes it, or as "lrmc.a" to that one alone."""
    if not isinstance(options or {}, Mapping):
        raise InputError("options must be a mapping of option to value")
    named = list(zip(labels or [method.name for method in methods], methods, strict=True))
    shares: list[dict[str, Any]] = [{} for _ in methods]
    for key, value in sorted((options or {}).items(), key=lambda item: "." in str(item[0])):
        owner, _, option = str(key).replace("-", "_").rpartition(".")
        takers = [
            share
            for share, (label, method) in zip(shares, named, strict=True)
            if option in method.options and owner in ("", label, method.name)
        ]
        if not takers:
            known = [f"{label}.{option}" for label, method in named for option in method.options]
            hint = checks.suggestion(key, known)
            raise InputError(f"none of these methods has the option {key!r}{hint}")
        for share in takers:
            share[option] = value
    return shares
