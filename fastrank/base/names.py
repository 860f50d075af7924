"""Finding a team by name."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property

from . import checks
from .errors import InputError

Name = str | int

_BETWEEN_DIGITS = re.compile(r"[ _](?<=\d.)[ _]*(?=\d)")


def name_key(name: object) -> str:
    """Names that differ only in case, spaces or underscores have the same key."""
    return fold(tidy(str(name)))


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """The key of tidy text. A gap between digits counts: run_1_12 is not run_11_2."""
    if " " not in text and "_" not in text:
        return text.casefold()
    return _BETWEEN_DIGITS.sub("\t", text).casefold().replace(" ", "").replace("_", "")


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
            return self._as_spelled[name]  # without making a key for every team
        key = name_key(name)
        return self._places.get(name_key(self.aliases[key]) if key in self.aliases else key)

    def __getitem__(self, name: object) -> int:
        place = self.get(name)
        if place is None:
            raise InputError(f"unknown team {name!r}{checks.suggestion(name, self.names)}")
        return place
