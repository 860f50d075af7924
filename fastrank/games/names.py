"""Team names: which spellings are one team, and finding a team by name."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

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
    place: dict[Name, int] = {}
    spelling = np.array([place.setdefault(name, len(place)) for name in spellings], int)
    # Object arrays reorder names without visiting them, which matters once they leave the cache.
    names = np.array(list(map(_tidy, place)), object)
    keys: list[Any] = names.tolist()
    if not all(isinstance(name, int) for name in place):
        keys = [str(name).casefold().replace(" ", "") for name in keys]  # `name_key`, once tidy
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__), int)
    ordered = np.array(keys, object)[order]
    starts = np.ones(len(order), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    team = np.empty(len(order), int)
    team[order] = np.cumsum(starts) - 1
    chosen, several = names[order[starts]], np.unique(team[order[~starts]])
    if len(several):
        counts = np.bincount(spelling, uses())
        games: Counter[tuple[int, Name]] = Counter()
        for index in np.flatnonzero(np.isin(team, several)).tolist():
            games[team[index], names[index]] += counts[index]
        # Among equals, Duke comes before DUKE and duke.
        for index, name in sorted(
            games, key=lambda k: (games[k], _is_mixed_case(k[1]), repr(k[1]))
        ):
            chosen[index] = name
    return tuple(chosen.tolist()), team[spelling], chosen[several].tolist()


def _is_mixed_case(name: Name) -> bool:
    return not (str(name).isupper() or str(name).islower())


def _tidy(name: Name) -> Name:
    return " ".join(unicodedata.normalize("NFC", name).split()) if isinstance(name, str) else name


class Directory:
    """Finds a team's index from its name as a user types it."""

    def __init__(self, names: Sequence[Name], aliases: Mapping[str, str] | None = None) -> None:
        self.names, self.aliases = names, aliases or {}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name_key(name): place for place, name in enumerate(self.names)}

    @cached_property
    def _as_spelled(self) -> dict[Name, int]:
        return dict(zip(self.names, range(len(self.names)), strict=True))

    def get(self, name: object) -> int | None:
        if type(name) is str and not self.aliases and name in self._as_spelled:
            return self._as_spelled[name]
        key = name_key(name)
        return self._places.get(name_key(self.aliases[key]) if key in self.aliases else key)

    def __getitem__(self, name: object) -> int:
        place = self.get(name)
        if place is None:
            raise InputError(f"unknown team {name!r}{checks.suggestion(name, self.names)}")
        return place
