"""The choices that `Games.select` makes."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import Directory, Name, name_key
from fastrank.base.wording import some

from .listing import GameList
from .rows import Stage
from .seasons import calendar_weeks, chosen_seasons, seasons_of

G = TypeVar("G", bound=GameList)
Members = Iterable[Name] | str | os.PathLike[str]


def in_seasons(games: G, season: int | Iterable[int]) -> G:
    present = seasons_of(games.rows)
    if not present:
        if games.undated:
            raise InputError(f"choosing a season needs dates, but {games.undated}")
        raise InputError("these games have no seasons or dates to choose a season by")
    wanted = chosen_seasons("season", season, present)
    return replace(games, rows=games.rows.take(np.isin(games.rows.season, wanted)))


def through_week(games: G, week: int, season: int) -> G:
    rows = games.rows
    latest = rows.season == season
    number = rows.week
    if (number[latest] < 0).any():
        games.require_dates("week, where the games have no column of weeks,")
        calendar = calendar_weeks(rows.date)
        number = calendar - calendar[latest & ~np.isnat(rows.date)].min() + 1
    weeks = number[latest & (number >= 0)]
    if not weeks.min() <= week <= weeks.max():
        span = f"{weeks.min()} to {weeks.max()}"
        raise InputError(f"the last season has no week {week}; its weeks are {span}")
    chosen = latest & (number == weeks[weeks <= week].max())  # a league may rest for a week
    if np.isnat(days := np.sort(rows.date[chosen])).any():
        return replace(games, rows=rows.unplayed(latest & (number > week)))
    # A postponed game keeps its week's number, and must not take the weeks between with it.
    usual = calendar_weeks(days) <= calendar_weeks(days)[len(days) * 3 // 4]
    return through_day(games, days[usual][-1])


def regular_season(games: G) -> G:
    regular = games.rows.stage != Stage.POSTSEASON
    note = () if not regular.all() else ("No game is marked as postseason; none was left out.",)
    return replace(games, rows=games.rows.take(regular), source_notes=games.source_notes + note)


def with_members(games: G, members: Members) -> G:
    sources = games.sources
    if isinstance(members, str | os.PathLike):
        from fastrank.sources.side_tables import read_members

        sources += (os.path.expanduser(members),)
        members = read_members(members)
    if not isinstance(members, Iterable):
        raise InputError(f"members must be names or a file of names, not {members!r}")
    asked = {name_key(name): name for name in members}.values()
    absent = tuple(name for name in asked if games.listing.get(name) is None)
    if len(absent) == len(asked):
        raise InputError(
            f"none of the teams given as members has a game; the games are of {some(games.names)}"
        )
    # A misspelt member would otherwise be pooled with the outsiders unnoticed.
    notes = tuple(
        f"{name!r} is listed in the league but is not in the games"
        f"{checks.suggestion(name, games.names) or '.'}"
        for name in absent[:5]
    )
    names = games.names + absent
    listed = tuple(map(Directory(names, games.aliases).__getitem__, asked))
    outsider = np.ones(len(names), bool)
    outsider[list(listed)] = False
    home, away = outsider[games.rows.home], outsider[games.rows.away]
    return replace(
        games,
        names=names,
        rows=replace(games.rows, home_outsider=home, away_outsider=away),
        membership_known=True,
        listed=listed,
        source_notes=games.source_notes + notes,
        sources=sources,
    )


def through_day(games: G, last: np.datetime64) -> G:
    games.require_dates("until")
    return replace(games, until=last if games.until is None else min(last, games.until))


def since_day(games: G, first: np.datetime64) -> G:
    games.require_dates("since")
    return replace(games, rows=games.rows.take(~(games.rows.date < first)))
