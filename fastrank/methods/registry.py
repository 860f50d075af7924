"""Finding methods: by name, as functions, and in the lists that users give."""

import dataclasses
import functools
import importlib
import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.games.synthetic import synthetic
from fastrank.results.ranking import Ranking

from .contract import Method, Options

MethodChoice = str | Callable[..., object]  # a name, or a function of the games
Listed = MethodChoice | Ranking | tuple[MethodChoice, Options]
Methods = Listed | Iterable[Listed] | Mapping[str, MethodChoice | Ranking | Options]


class Entry(NamedTuple):
    label: str
    method: Method | Ranking
    options: Options


@functools.cache
def all_methods() -> Mapping[str, Method]:
    """Every `@method` function in this folder."""
    package = importlib.import_module(__package__)
    names = (module.name for module in pkgutil.iter_modules(package.__path__))
    modules = (importlib.import_module(f".{name}", __package__) for name in names)
    members = (each for module in modules for each in vars(module).values())
    found = (getattr(each, "declared", None) for each in members if callable(each))
    return dict(sorted({each.name: each for each in found if isinstance(each, Method)}.items()))


def find_method(name: MethodChoice) -> Method:
    """A function as a method, or a method by name; `random-walk` and `random_walk` are the same."""
    if isinstance(name, functools.partial) and not name.args:
        inner = find_method(name.func)  # its declarations hold, but a curve would miss the keywords
        defaults = {**inner.defaults, **name.keywords}
        return dataclasses.replace(inner, function=name, defaults=defaults, curve=None)
    if callable(name):
        return Method.of(name)
    methods = all_methods()
    key = str(name).strip().casefold().replace("-", "_")
    if key not in methods:
        hint = checks.suggestion(key, methods) or f"; the methods are {', '.join(methods)}"
        raise InputError(f"unknown method {name!r}{hint}")
    return methods[key]


def listed_methods(methods: Methods, games: Games) -> list[Entry]:
    """One or several: names, "all", functions, rankings, or pairs of a method and its options.

    A mapping holds labels and methods, or names and options.
    """
    listed: Any
    if isinstance(methods, Mapping):
        listed = [(None, (k, v)) if isinstance(v, Mapping) else (k, v) for k, v in methods.items()]
    elif (
        isinstance(methods, str | Ranking) or not isinstance(methods, Iterable) or _is_pair(methods)
    ):
        listed = [(None, methods)]
    else:
        listed = [(None, each) for each in methods]
    entries = []
    each: Any
    for label, each in listed:
        if isinstance(each, tuple) and not _is_pair(each):
            raise InputError(f"a method goes with a mapping of its options, not as {each!r}")
        choice, options = each if _is_pair(each) else (each, {})
        if isinstance(choice, Ranking):
            entries.append(Entry(str(label or choice.method or "ranking"), choice, options))
            continue
        every = (method for method in all_methods().values() if method.suits(games))
        for method in every if choice == "all" else [find_method(choice)]:
            entries.append(Entry(str(label or method.name), method, options))
    return entries


def rehearse(*methods: Method) -> None:
    """Load or compile what these methods need, by rating a tiny league."""
    league, sides = synthetic(teams=6, games_per_team=5), np.arange(3)[:, None]
    for method in methods:
        method.run(league).odds.chance(*sides)


def rehearsals(methods: Iterable[Method]) -> list[Callable[[], object]]:
    """One for each method that is ours and needs no options."""
    ours = (each for each in dict.fromkeys(methods) if not (each.is_users or each.required))
    return [functools.partial(rehearse, each) for each in ours]


def _is_pair(value: object) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], Mapping)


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
            if method.takes(option) and owner in ("", label, method.name)
        ]
        if not takers:
            known = [f"{label}.{option}" for label, method in named for option in method.options]
            hint = checks.suggestion(key, known)
            raise InputError(f"none of these methods has the option {key!r}{hint}")
        for share in takers:
            share[option] = value
    return shares
