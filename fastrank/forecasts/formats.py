"""Playoff formats, as data."""

import dataclasses
import json
import numbers
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import name_key
from fastrank.base.wording import counted
from fastrank.games import Name
from fastrank.kernels.season.playoffs import Bracket

from .league import is_football_length
from .season import MAX_TEAMS, Season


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
            keep(name, _listed(name, getattr(self, name)))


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
    name: str = ""

    def __post_init__(self) -> None:
        keep = partial(object.__setattr__, self)
        keep("size", size := checks.whole("a playoff's size", self.size, 1, MAX_TEAMS))
        for name in ("champion_seeds", "hosted_rounds"):
            keep(name, checks.whole(name, getattr(self, name), 0, size))
        bids = [_made(Bid, bid) for bid in _listed("bids", self.bids)]
        keep("bids", tuple(bids))
        keep("name", str(self.name) or f"{size}-team")
        if (kept := sum(bid.count for bid in bids)) > size:
            raise InputError(f"the bids keep {kept} places in a field of {size}")


def _listed(name: str, values: Any) -> tuple[Any, ...]:
    if isinstance(values, str) or not isinstance(values, Sequence):
        raise InputError(f"{name} must be a list, not {values!r}")
    return tuple(values)


def _made(kind: Any, given: Any) -> Any:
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


_POWER_FOUR = ("ACC", "Big Ten", "Big 12", "SEC")
_FIVE_CHAMPIONS = (Bid(count=5, champions=True),)
# Each under the first season that used it.
FORMATS = {
    2014: Playoff(name="2014-2023", size=4),
    2024: Playoff(name="2024", size=12, bids=_FIVE_CHAMPIONS, champion_seeds=4, hosted_rounds=1),
    2025: Playoff(name="2025", size=12, bids=_FIVE_CHAMPIONS, hosted_rounds=1),
    2026: Playoff(
        name="2026",
        size=12,
        bids=(
            Bid(count=4, champions=True, conferences=_POWER_FOUR),
            Bid(other_than=_POWER_FOUR),
            Bid(teams=("Notre Dame",), within=12),
        ),
        hosted_rounds=1,
    ),
}
PlayoffChoice = Playoff | Mapping[str, Any] | str | int | os.PathLike[str] | None


def choose_playoff(choice: PlayoffChoice, season: Season) -> Playoff | None:
    if isinstance(choice, str):
        word = choice.strip().casefold()
        if word == "auto":
            return _usual(season)
        if word == "none":
            return None
        if named := [playoff for playoff in FORMATS.values() if playoff.name == word]:
            return named[0]
        choice = int(word) if word.isdecimal() and len(word) < 10 else choice
    if isinstance(choice, str | os.PathLike):
        return _from_file(Path(choice))
    if isinstance(choice, numbers.Integral):
        return _of_year(choice) if min(FORMATS) <= choice < 3000 else Playoff(size=choice)
    return None if choice is None else _made(Playoff, choice)


def _of_year(year: int) -> Playoff:
    return FORMATS[max((first for first in FORMATS if first <= year), default=min(FORMATS))]


def _usual(season: Season) -> Playoff | None:
    """The latest format up to the season's year that fits the league, if it has conferences."""
    college = season.league.conferences and is_football_length(season.rows)
    for year in sorted(FORMATS, reverse=True) if college else ():
        if year <= max(season.year, min(FORMATS)):
            try:
                bracket_of(FORMATS[year], season)
            except InputError:
                continue
            return FORMATS[year]
    return None


def _from_file(path: Path) -> Playoff:
    if not os.path.isfile(path):
        names = ", ".join(playoff.name for playoff in FORMATS.values())
        raise InputError(
            f"playoff must be {names}, a number of teams, none or a JSON file, not {str(path)!r}"
        )
    try:
        return _made(Playoff, json.loads(path.read_bytes()))
    except (ValueError, OSError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def bracket_of(playoff: Playoff | None, season: Season) -> Bracket:
    size, bids = (playoff.size, playoff.bids) if playoff else (0, ())
    if size > (ranked := int(season.ranked.sum())):
        raise InputError(
            f"a field of {size} is larger than the league of {counted(ranked, 'team')}"
        )
    by_title = playoff and (playoff.champion_seeds or any(bid.champions for bid in bids))
    if playoff and by_title and not season.league.conferences:
        raise InputError(f"the {playoff.name} playoff needs conferences; give a teams table")
    lines = [0]
    while len(lines) < size:
        lines = [seed for line in lines for seed in (line, 2 * len(lines) - 1 - line)]
    return Bracket(
        size,
        np.array([bid.count for bid in bids], np.int64),
        np.array([bid.champions for bid in bids], bool),
        np.array([bid.within or MAX_TEAMS for bid in bids], np.int64),
        np.array([_open_to(bid, season) for bid in bids], bool).reshape(-1, len(season.teams)),
        playoff.champion_seeds if playoff else 0,
        np.array(lines, np.int64),
        playoff.hosted_rounds if playoff else 0,
    )


def _open_to(bid: Bid, season: Season) -> np.ndarray:
    conference, names = season.league.conference, season.league.conferences
    places = {name_key(name): place for place, name in enumerate(names)}
    for name in (*bid.conferences, *bid.other_than):
        if name_key(name) not in places:
            hint = checks.suggestion(name, names)
            raise InputError(f"the playoff names a conference {name!r} that the league lacks{hint}")
    allowed = np.ones(len(conference), bool)
    if bid.conferences:
        allowed &= np.isin(conference, [places[name_key(name)] for name in bid.conferences])
    if bid.other_than:
        allowed &= ~np.isin(conference, [-1, *(places[name_key(name)] for name in bid.other_than)])
    if bid.teams:
        allowed &= np.isin(np.arange(len(allowed)), [season.directory[team] for team in bid.teams])
    return allowed
