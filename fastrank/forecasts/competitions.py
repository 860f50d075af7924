"""A competition's rules, as data. The shipped ones are the JSON files in `rules/`."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import Directory
from fastrank.games import Games, Rows
from fastrank.kernels.season.standings import STEPS

from .formats import MAX_TEAMS, Playoff, from_json, listed, made

_FOLDER = Path(__file__).with_name("rules")
_MOST_FOOTBALL_GAMES = 16
# A table of unknown origin is a league if it has so many results, this share drawn, and few teams.
_LEAST_RESULTS, _LEAST_DRAWS, _MOST_LEAGUE_TEAMS = 30, 0.1, 30
_MOST_POINTS, _MOST_LEGS = 10, 20
CompetitionChoice = Mapping[str, Any] | str | os.PathLike[str] | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Competition:
    """docs/competitions.md describes each key."""

    name: str = "your own"
    layouts: Sequence[str] = ()
    since: int = 0
    conferences: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    other_names: Mapping[str, str] = field(default_factory=dict)
    one_table: bool = False
    conference_games_only: bool = False
    legs: int = 0
    points: Sequence[int] = ()
    deductions: Mapping[str, int] = field(default_factory=dict)
    ties: Sequence[str] = ()
    division_ties: Sequence[str] = ()
    restart: bool = True
    top: Sequence[int] = ()
    relegated: int = 0
    title_games: bool = False
    hosted_title_games: Sequence[str] = ()
    committee: bool = False
    playoffs: Mapping[int, Playoff] = field(default_factory=dict)

    def __post_init__(self) -> None:
        keep = partial(object.__setattr__, self)
        for name in ("one_table", "conference_games_only", "restart", "title_games", "committee"):
            checks.flag(name, getattr(self, name))
        for name, most in (("since", 9999), ("legs", _MOST_LEGS), ("relegated", MAX_TEAMS)):
            keep(name, checks.whole(name, getattr(self, name), 0, most))
        for name in ("layouts", "hosted_title_games"):
            listed(name, getattr(self, name))
        for name in ("ties", "division_ties"):
            for step in listed(name, getattr(self, name)):
                checks.choice(f"each of {name}", step, STEPS)
        top = [self.top] if isinstance(self.top, int) else listed("top", self.top)
        keep("top", [checks.whole("top", places, 1, MAX_TEAMS) for places in top])
        points = listed("points", self.points)
        keep("points", [checks.whole("points", each, 0, _MOST_POINTS) for each in points])
        if points and not (len(points) == 3 and points[0] > points[2] <= points[1] <= points[0]):
            raise InputError(f"points are for a win, a draw and a loss, not {list(points)}")
        if self.deductions and not points:
            raise InputError("deductions need points")
        if self.one_table and (self.title_games or self.conference_games_only):
            raise InputError("one_table goes with neither title_games nor conference_games_only")
        self._keep_each("other_names", lambda _, name: name)
        self._keep_each("deductions", partial(checks.whole, low=-1000, high=1000))
        self._keep_each("conferences", _divisions)
        self._keep_each("playoffs", lambda _, playoff: made(Playoff, playoff))
        if not all(str(year).isdecimal() for year in self.playoffs):
            raise InputError("playoffs maps the first season of each format to that format")
        keep("playoffs", {int(year): playoff for year, playoff in self.playoffs.items()})

    def present_names(self, playing: Directory) -> dict[str, str]:
        """For every name of each team that has several, the one under which it is playing."""
        usual = {**{name: name for name in self.other_names.values()}, **self.other_names}
        now = {team: name for name, team in usual.items() if playing.get(name) is not None}
        return {name: now[team] for name, team in usual.items() if team in now}

    def _keep_each(self, name: str, check: Callable[[str, Any], Any]) -> None:
        given = _mapping(name, getattr(self, name))
        checked = {key: check(f"{name}: {key}", value) for key, value in given.items()}
        object.__setattr__(self, name, checked)


def _mapping(name: str, value: Any) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a mapping, not {value!r}")
    return value


def _divisions(name: str, given: Any) -> dict[str, tuple[str, ...]]:
    """A plain list of teams is a conference without divisions."""
    divisions = given if isinstance(given, Mapping) else {"": given}
    return {division: listed(name, teams) for division, teams in divisions.items()}


def _stated(given: Any, name: str) -> Competition:
    """`like` names shipped rules to start from. It does not take over their layouts."""
    keys, base = dict(_mapping("a competition", given)), {}
    if "like" in keys:
        base = vars(shipped(checks.choice("like", keys.pop("like"), _names())))
    return made(Competition, base | {"name": name, "layouts": ()} | keys)


def _names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.json"))


@cache
def shipped(name: str) -> Competition:
    return from_json(_FOLDER / f"{name}.json", partial(_stated, name=name))


def choose_competition(
    choice: CompetitionChoice, season: Games, known: Games, year: int, listed: bool
) -> Competition:
    """`season` has the games of that year, and `listed` says whether there is a teams table."""
    if choice is None:
        return _usual(season, known, year, listed)
    if isinstance(choice, Mapping):
        found = _stated(choice, str(choice.get("like", Competition.name)))
    elif (name := str(choice).strip().casefold().replace("_", "-")) in _names():
        found = shipped(name)
    elif isinstance(choice, str | os.PathLike) and os.path.isfile(choice):
        found = from_json(Path(choice), partial(_stated, name=Path(choice).stem))
    else:
        raise InputError(
            f"competition must be {', '.join(_names())}, a mapping or a JSON file, not {choice!r}"
        )
    if 0 < year < found.since:
        raise InputError(f"the rules of {found.name} hold from {found.since}, and not for {year}")
    return found


def _usual(season: Games, known: Games, year: int, listed: bool) -> Competition:
    """By the file's layout; or else by the look of the games."""
    for competition in map(shipped, _names()):
        if known.layout in competition.layouts and year >= competition.since:
            return competition
    if listed or season.conferences:
        return shipped("college-football" if is_football_length(season.rows) else "open")
    rows, played = season.rows, known.played
    drawn = len(played) >= _LEAST_RESULTS and np.mean(played.result == 0.5) >= _LEAST_DRAWS
    few = len(np.union1d(rows.home, rows.away)) <= _MOST_LEAGUE_TEAMS
    once = len(np.unique(rows.home.astype(int) * len(season.names) + rows.away)) == len(rows)
    goals = (np.abs(played.margin) > 1).any()
    return shipped("league" if drawn and few and once and goals else "open")


def is_football_length(rows: Rows) -> bool:
    """Whether college football's title games and playoffs are a fair guess for this schedule."""
    sides = np.append(rows.home, rows.away)
    return bool(np.median(np.bincount(sides)[sides]) <= _MOST_FOOTBALL_GAMES)
