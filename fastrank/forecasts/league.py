"""Who belongs to which conference and division, from a teams table or from the games."""

import os
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.names import Directory, name_key
from fastrank.base.unknown import require_known
from fastrank.base.wording import some
from fastrank.games import Games, Name, Rows, Stage
from fastrank.sources.types import TableSource

from .competitions import Competition, is_football_length

NO_GAME, NEUTRAL, HOSTED = range(3)
_USUAL = -1  # a title game, at the competition's usual venue
_TITLE_GAME_WORDS = {
    **dict.fromkeys(("1", "true", "yes"), _USUAL),
    **dict.fromkeys(("0", "false", "no"), NO_GAME),
    "neutral": NEUTRAL,
    "hosted": HOSTED,
}
_NO_CONFERENCE = ("", "na", "none", "independent", "independents", "fbsindependents", "ind")
# A file of games does not say which conferences hold a title game, so college football's rules
# stand in: it took twelve members until 2016.
_TITLE_GAME_MEMBERS, _LATER_TITLE_GAME_MEMBERS, _LATER = 12, 8, 2017
_LEAST_MEMBERS = 3
_LEAST_DIVIDED = 12


@dataclass(frozen=True, eq=False)
class League:
    conferences: tuple[str, ...]
    conference: np.ndarray  # by team; -1 for none
    division: np.ndarray  # by team; equal within a conference that has none
    title_game: np.ndarray  # by conference: `NO_GAME`, `NEUTRAL` or `HOSTED`
    notes: tuple[str, ...] = ()

    def among(self, teams: np.ndarray) -> "League":
        """The league of these teams, in this order; index -1 is a team of no conference."""
        conference = np.append(self.conference, -1)[teams]
        used = np.unique(conference[conference >= 0])
        conference = np.where(conference >= 0, used.searchsorted(conference), -1)
        pairs = np.bincount(conference + 1, minlength=len(used) + 1)[1:] > 1
        names = tuple(self.conferences[index] for index in used)
        division = np.append(self.division, 0)[teams]
        return League(names, conference, division, self.title_game[used] * pairs, self.notes)

    def shared_by(self, rows: Rows) -> np.ndarray:
        """For each game, the conference of both teams, or -1."""
        home = self.conference[rows.home]
        return np.where(home == self.conference[rows.away], home, -1)


def league_from_games(games: Games, year: int, competition: Competition) -> League:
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
    football = competition.title_games and is_football_length(rows)
    which = f"each conference of {enough} or more teams" if football else "no conference"
    held = _venues(
        games.conferences, np.where((sizes >= enough) & football, _USUAL, 0), competition
    )
    note = f"No teams table was given, so {which} holds a title game."
    notes = (note,) * competition.title_games
    return League(games.conferences, conference, np.zeros_like(conference), held, notes)


def with_divisions(league: League, rows: Rows) -> League:
    """Split each large conference whose schedule shows two halves that are each a round robin."""
    division, split = league.division.copy(), []
    rows = rows.take(rows.stage == Stage.REGULAR)
    shared = league.shared_by(rows)
    for index in np.flatnonzero(league.title_game):
        members, within = np.flatnonzero(league.conference == index), shared == index
        apart = ~np.eye(len(members), dtype=bool)
        home, away = (members.searchsorted(side[within]) for side in (rows.home, rows.away))
        apart[home, away] = apart[away, home] = False
        # Teams that do not meet are in different divisions, so spread out from the first one.
        half = np.arange(len(members)) == 0
        for _ in members:
            other = apart @ half
            half = half | apart @ other
        even = abs(half.sum() - other.sum()) <= 1 and (half != other).all()
        if even and len(members) >= _LEAST_DIVIDED:
            division[members] = other
            split.append(league.conferences[index])
    note = f"The schedule shows two divisions in these conferences: {some(split, 12)}."
    return replace(league, division=division, notes=league.notes + (note,) * bool(split))


def league_from_table(
    games: Games, table: TableSource, competition: Competition
) -> tuple[list[Name], League]:
    """The members that a teams table lists, and their conferences."""
    from fastrank.sources.side_tables import read_table

    source = os.fspath(table) if isinstance(table, str | os.PathLike) else "the teams table"
    frame = read_table(table)
    columns = {column.name: [cell or "" for cell in column] for column in frame.iter_columns()}
    places = [f"{source}, line {line}" for line in columns.pop("line")]
    if "team" not in columns:
        raise InputError(f"{source} needs a column named team; it has {some(list(columns))}")
    fields = (columns.get(name, [""] * len(places)) for name in _Member._fields[1:])
    return _league_of(games, source, list(map(_Member, places, *fields)), competition)


def league_from_rules(games: Games, competition: Competition) -> tuple[list[Name], League]:
    """The members that a competition lists, under the names that they have in this season."""
    source, names = f"the {competition.name} competition", competition.present_names(playing(games))
    members = [
        _Member(source, names.get(team, team), conference, division, "")
        for conference, divisions in competition.conferences.items()
        for division, teams in divisions.items()
        for team in teams
    ]
    return _league_of(games, source, members, competition)


class _Member(NamedTuple):
    place: str
    team: str
    conference: str
    division: str
    title_game: str


def playing(games: Games) -> Directory:
    teams = np.unique(np.append(games.rows.home, games.rows.away))
    return Directory([games.names[team] for team in teams], games.aliases)


def _league_of(
    games: Games, source: str, listed: list[_Member], competition: Competition
) -> tuple[list[Name], League]:
    require_known(
        f"{source} lists teams that have no games in this season",
        [member.team for member in listed],
        playing(games),
    )
    conference, division = np.full(len(games.names), -1), np.zeros(len(games.names), int)
    members: dict[int, Name] = {}
    names: dict[str, str] = {}
    divisions: dict[str, dict[str, int]] = {}
    title_game: dict[str, int] = {}
    for place, name, group, part, title in listed:
        if (team := games.listing[name]) in members:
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
            held = _TITLE_GAME_WORDS.get(title.casefold().removesuffix(".0"))
            if held is None:
                raise InputError(f"{place}: title_game is 1 or 0, hosted or neutral, not {title!r}")
            if held and not competition.title_games:
                raise InputError(f"{place}: the {competition.name} competition has no title games")
            if title_game.setdefault(key, held) != held:
                raise InputError(f"{place}: the teams of {group} disagree on title_game")
    if len(members) < 2:
        raise InputError(f"{source} must list at least two teams")
    games_held = np.array([title_game.get(key, _USUAL * competition.title_games) for key in names])
    venues = _venues(tuple(names.values()), games_held, competition)
    return list(members.values()), League(tuple(names.values()), conference, division, venues)


def _venues(conferences: tuple[str, ...], held: np.ndarray, competition: Competition) -> np.ndarray:
    hosts = set(map(name_key, competition.hosted_title_games))
    usual = [HOSTED if name_key(name) in hosts else NEUTRAL for name in conferences]
    return np.where(held == _USUAL, usual, held).astype(int)
