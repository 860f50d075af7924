"""Team names: which spellings are one team, and finding a team by name."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from .. import checks
from ..errors import InputError

Name = str | int


def name_key(name: object) -> str:
    """Names that differ only in case or spaces have the same key."""
    return "".join(unicodedata.normalize("NFC", str(name)).casefold().split())


def merge_spellings(
    spellings: Sequence[Name], uses: Callable[[], np.ndarray]
) -> tuple[tuple[Name, ...], np.ndarray, list[Name]]:
    """The sorted distinct teams, each spelling's team, and the teams spelt in several ways.

    Those go under their most used spelling; `uses` counts the games of each one.
    """
    distinct = list(dict.fromkeys(spellings))
    if all(isinstance(name, int) for name in distinct):
        numbers = sorted(distinct)
        return tuple(numbers), _places_in(numbers, spellings), []
    key_of = dict(zip(distinct, map(name_key, distinct), strict=True))
    keys = list(map(key_of.__getitem__, spellings))
    chosen = dict(zip(key_of.values(), key_of, strict=True))
    several = set()
    if len(chosen) < len(key_of):
        several = {key for name, key in key_of.items() if chosen[key] != name}
    if several:
        games: Counter[Name] = Counter()
        for name, key, count in zip(spellings, keys, uses().tolist(), strict=True):
            if key in several:
                games[name] += count
        # Among equals, Duke comes before DUKE and duke.
        worst_first = sorted(
            games, key=lambda name: (games[name], _is_mixed_case(name), repr(name))
        )
        chosen |= {key_of[name]: name for name in worst_first}
    ordered = sorted(chosen)
    names = tuple(_tidy(chosen[key]) for key in ordered)
    return names, _places_in(ordered, keys), [_tidy(chosen[key]) for key in sorted(several)]


def _places_in(ordered: Sequence[Name], items: Sequence[Name]) -> np.ndarray:
    place = dict(zip(ordered, range(len(ordered)), strict=True))
    return np.fromiter(map(place.__getitem__, items), int, len(items))


def _is_mixed_case(name: Name) -> bool:
    return not (str(name).isupper() or str(name).islower())


def _tidy(name: Name) -> Name:
    return " ".join(unicodedata.normalize("NFC", name).split()) if isinstance(name, str) else name


class Directory:
    """Finds a team's index from its name as a user types it."""

    def __init__(self, names: Sequence[Name]) -> None:
        self.names = names

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name_key(name): place for place, name in enumerate(self.names)}

    def get(self, name: object) -> int | None:
        return self._places.get(name_key(name))

    def __getitem__(self, name: object) -> int:
        place = self.get(name)
        if place is None:
            raise InputError(f"unknown team {name!r}{checks.suggestion(name, self.names)}")
        return place
