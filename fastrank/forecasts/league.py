"""Who belongs to which conference and division, from a teams table or from the games."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import name_key
from fastrank.base.wording import some
from fastrank.games import Games, Name, Rows

_YES_OR_NO = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_NO_CONFERENCE = ("", "na", "none", "independent", "independents", "fbsindependents", "ind")
# A file of games does not say which conferences hold a title game, so college football's rules
# stand in: it took twelve members until 2016.
_TITLE_GAME_MEMBERS, _LATER_TITLE_GAME_MEMBERS, _LATER = 12, 8, 2017
_LEAST_MEMBERS = 3
_MOST_FOOTBALL_GAMES = 16


@dataclass(frozen=True, eq=False)
class League:
    conferences: tuple[str, ...]
    conference: np.ndarray  # by team; -1 for none
    division: np.ndarray  # by team; equal within a conference that has none
    title_game: np.ndarray  # by conference
    notes: tuple[str, ...] = ()

    def among(self, teams: np.ndarray) -> "League":
        """The league of these teams, in this order; index -1 is a team of no conference."""
        conference = np.append(self.conference, -1)[teams]
        used = np.unique(conference[conference >= 0])
        conference = np.where(conference >= 0, used.searchsorted(conference), -1)
        pairs = np.bincount(conference + 1, minlength=len(used) + 1)[1:] > 1
        names = tuple(self.conferences[index] for index in used)
        division = np.append(self.division, 0)[teams]
        return League(names, conference, division, self.title_game[used] & pairs, self.notes)

    def shared_by(self, rows: Rows) -> np.ndarray:
        """For each game, the conference of both teams, or -1."""
        home = self.conference[rows.home]
        return np.where(home == self.conference[rows.away], home, -1)


def is_football_length(rows: Rows) -> bool:
    """Whether college football's title games and playoffs are a fair guess for this schedule."""
    sides = np.append(rows.home, rows.away)
    return bool(np.median(np.bincount(sides)[sides]) <= _MOST_FOOTBALL_GAMES)


def league_from_games(games: Games, year: int) -> League:
    """Each team's conference as its first game gives it."""
    rows = games.rows.take(np.lexsort((games.rows.date, games.rows.stage)))
    teams = np.stack([rows.home, rows.away], axis=1).ravel()
    given = np.stack([rows.home_conference, rows.away_conference], axis=1).ravel()
    real = np.array([name_key(name) not in _NO_CONFERENCE for name in games.conferences] + [False])
    named, first = np.unique(teams[given >= 0], return_index=True)
    conference = np.full(len(games.names), -1)
    conference[named] = given[given >= 0][first]
    sizes = np.bincount(conference + 1, minlength=len(real))[1:]
    real[:-1] &= sizes >= _LEAST_MEMBERS
    conference[~real[conference]] = -1
    enough = _LATER_TITLE_GAME_MEMBERS if year >= _LATER else _TITLE_GAME_MEMBERS
    football = is_football_length(rows)
    rule = f"a title game takes {enough} members" if football else "no title games"
    note = (f"With no teams table there are no divisions, and {rule}.",)
    held = (sizes >= enough) & football
    return League(games.conferences, conference, np.zeros_like(conference), held, note)


def league_from_table(games: Games, table: Any) -> tuple[list[Name], League]:
    """The members that a teams table lists, and their conferences."""
    from fastrank.sources.side_tables import read_table

    source = os.fspath(table) if isinstance(table, str | os.PathLike) else "the teams table"
    frame = read_table(table)
    columns = {column.name: [cell or "" for cell in column] for column in frame.iter_columns()}
    lines = columns.pop("line")
    if "team" not in columns:
        raise InputError(f"{source} needs a column named team; it has {some(list(columns))}")
    blank = [""] * len(columns["team"])
    playing = np.zeros(len(games.names), bool)
    playing[games.rows.home] = playing[games.rows.away] = True

    conference, division = np.full(len(games.names), -1), np.zeros(len(games.names), int)
    members: dict[int, Name] = {}
    names: dict[str, str] = {}
    divisions: dict[str, dict[str, int]] = {}
    title_game: dict[str, bool] = {}
    fields = (columns.get(name, blank) for name in ("conference", "division", "title_game"))
    for line, name, group, part, title in zip(lines, columns["team"], *fields, strict=True):
        place, team = f"{source}, line {line}", games.listing.get(name)
        if team is None or not playing[team]:
            hint = checks.suggestion(name, games.names) if team is None else " in this season"
            raise InputError(f"{place}: {name!r} has no games{hint}")
        if team in members:
            raise InputError(f"{place}: {name!r} is listed twice")
        members[team] = games.names[team]
        if (key := name_key(group)) in _NO_CONFERENCE:
            continue
        names.setdefault(key, group)
        conference[team] = list(names).index(key)
        parts = divisions.setdefault(key, {})
        division[team] = parts.setdefault(name_key(part), len(parts))
        if "" in parts and len(parts) > 1:
            raise InputError(f"{place}: some teams of {group} have a division and some have none")
        if title:
            held = _YES_OR_NO.get(title.casefold().removesuffix(".0"))
            if held is None:
                raise InputError(f"{place}: title_game is 1 or 0, not {title!r}")
            if title_game.setdefault(key, held) != held:
                raise InputError(f"{place}: the teams of {group} disagree on title_game")
    if len(members) < 2:
        raise InputError(f"{source} must list at least two teams")
    held_by = np.array([title_game.get(key, True) for key in names], bool)
    return list(members.values()), League(tuple(names.values()), conference, division, held_by)
