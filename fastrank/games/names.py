"""Team names: which spellings are one team, and finding a team by name."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .. import checks
from ..errors import InputError

Name = str | int


def name_key(name: object) -> str:
    """Names that differ only in case or spaces have the same key."""
    return "".join(unicodedata.normalize("NFC", str(name)).casefold().split())


def merge_spellings(
    spellings: Sequence[Name], uses: np.ndarray
) -> tuple[tuple[Name, ...], np.ndarray]:
    """The sorted distinct teams, each under its most used spelling, and each spelling's team."""
    keys = [name_key(spelling) for spelling in spellings]
    tidy = [" ".join(name.split()) if isinstance(name, str) else name for name in spellings]
    chosen: dict[str, tuple[int, str, Name]] = {}
    for key, name, count in zip(keys, tidy, uses.tolist(), strict=True):
        candidate = (-count, str(name), name)
        if key not in chosen or candidate[:2] < chosen[key][:2]:
            chosen[key] = candidate
    by_number = all(isinstance(name, int) for name in tidy)
    ordered = sorted(chosen, key=int if by_number else str)
    place = {key: index for index, key in enumerate(ordered)}
    return tuple(chosen[key][2] for key in ordered), np.array([place[key] for key in keys], int)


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
