"""Playoff formats, as data."""

import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Name

MAX_TEAMS, MAX_GAMES = 1_000, 50_000
T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Bid:
    """Places that are kept for the best-ranked teams that meet every condition.

    Parameters
    ----------
    count : int
        How many places.
    champions : bool
        Only conference champions.
    conferences : sequence of str
        Only teams of these conferences.
    other_than : sequence of str
        Only teams of a conference, but none of these.
    teams : sequence of names
        Only these teams.
    within : int, optional
        Only teams ranked this high.

    Examples
    --------
    >>> import fastrank as fr
    >>> fr.Bid(count=5, champions=True).count
    5
    """

    count: int = 1
    champions: bool = False
    conferences: Sequence[str] = ()
    other_than: Sequence[str] = ()
    teams: Sequence[Name] = ()
    within: int | None = None

    def __post_init__(self) -> None:
        keep = partial(object.__setattr__, self)
        keep("count", checks.whole("count", self.count, 1, MAX_TEAMS))
        checks.flag("champions", self.champions)
        if self.within is not None:
            keep("within", checks.whole("within", self.within, 1, MAX_TEAMS))
        for name in ("conferences", "other_than", "teams"):
            keep(name, listed(name, getattr(self, name)))


@dataclass(frozen=True, kw_only=True)
class Playoff:
    """A knockout: the bids, and then the best of the rest. The best seeds get any byes.

    Parameters
    ----------
    size : int
        The number of teams.
    bids : sequence of Bid
        Places that are kept, in the order in which they are filled.
    champion_seeds : int
        The best champions take this many of the first seeds. The rest go by rank.
    hosted_rounds : int
        In this many rounds the better seed is at home.
    reseed : bool
        Whether the best seed left meets the worst in every round.
    per_conference : bool
        Whether each conference has such a field, taken from its standings. Their winners then
        meet on a neutral field.
    name : str
        What titles call it.

    Examples
    --------
    >>> import fastrank as fr
    >>> fr.Playoff(size=8, bids=[fr.Bid(count=5, champions=True)]).name
    '8-team'
    """

    size: int
    bids: Sequence[Bid] = ()
    champion_seeds: int = 0
    hosted_rounds: int = 0
    reseed: bool = False
    per_conference: bool = False
    name: str = ""

    def __post_init__(self) -> None:
        keep = partial(object.__setattr__, self)
        keep("size", size := checks.whole("a playoff's size", self.size, 1, MAX_TEAMS))
        for name in ("champion_seeds", "hosted_rounds"):
            keep(name, checks.whole(name, getattr(self, name), 0, size))
        for name in ("reseed", "per_conference"):
            checks.flag(name, getattr(self, name))
        if self.per_conference and (self.bids or self.champion_seeds):
            raise InputError("a playoff per conference goes by the standings, so it has no bids")
        bids = [made(Bid, bid) for bid in listed("bids", self.bids)]
        keep("bids", tuple(bids))
        keep("name", str(self.name) or f"{size}-team")
        if (kept := sum(bid.count for bid in bids)) > size:
            raise InputError(f"the bids reserve {kept} places in a playoff of {size} teams")


def listed(name: str, values: Any) -> tuple[Any, ...]:
    if isinstance(values, str) or not isinstance(values, Sequence):
        raise InputError(f"{name} must be a list, not {values!r}")
    return tuple(values)


def made(kind: Any, given: Any) -> Any:
    if isinstance(given, kind):
        return given
    what, known = kind.__name__.lower(), [field.name for field in dataclasses.fields(kind)]
    if not isinstance(given, Mapping):
        raise InputError(f"a {what} is a mapping with the keys {', '.join(known)}, not {given!r}")
    for key in given:
        if key not in known:
            raise InputError(f"a {what} has no key {key!r}; it takes {', '.join(known)}")
    if kind is Playoff and "size" not in given:
        raise InputError("a playoff needs a size")
    return kind(**given)


def from_json(path: Path, make: Callable[[Any], T]) -> T:
    try:
        return make(json.loads(path.read_bytes()))
    except (ValueError, OSError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def seed_lines(size: int) -> list[int]:
    """The seeds, from 0, down a standard bracket's first round. Those past the field are byes."""
    lines = [0]
    while len(lines) < size:
        lines = [seed for line in lines for seed in (line, 2 * len(lines) - 1 - line)]
    return lines
