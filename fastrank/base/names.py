"""Finding a team by name."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property

from . import checks
from .errors import InputError

Name = str | int


def name_key(name: object) -> str:
    """Names that differ only in case or spaces have the same key."""
    return "".join(unicodedata.normalize("NFC", str(name)).casefold().split())


class Directory:
    """Finds a team's index from its name as a user types it."""

    def __init__(self, names: Sequence[Name], aliases: Mapping[str, str] | None = None) -> None:
        self.names, self.aliases = names, aliases or {}

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name_key(name): place for place, name in enumerate(self.names)}

    def get(self, name: object) -> int | None:
        key = name_key(name)
        return self._places.get(name_key(self.aliases[key]) if key in self.aliases else key)

    def __getitem__(self, name: object) -> int:
        place = self.get(name)
        if place is None:
            raise InputError(f"unknown team {name!r}{checks.suggestion(name, self.names)}")
        return place
