"""`read`: any number of sources as one `Games`."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.names import name_key
from fastrank.base.paths import short_names
from fastrank.base.wording import counted
from fastrank.games import Games
from fastrank.games.games import build_games
from fastrank.games.rows import Rows
from fastrank.games.seasons import infer_seasons
from fastrank.games.selection import Members
from fastrank.sources import TableSource
from fastrank.sources.columns import is_missing
from fastrank.sources.raw_tables import is_frame, open_table
from fastrank.sources.side_tables import Aliases, read_aliases

from . import naming, settle, team_rows
from .companions import name_teams
from .dates import time_zone
from .layouts import LAYOUTS
from .meaning import interpret
from .places import ColumnMap
from .recognise import check_mapping, recognise
from .roles import BY_TEAM
from .sheets import Arrays, Sheet
from .tallies import spread_wins
from .venues import split_hosts_marks

_MOST_NOTES = 4


@dataclass(frozen=True)
class Reading:
    """The games, and what was understood on the way to them."""

    games: Games
    sheets: list[Sheet]
    duplicates: list[str]
    notes: list[str]  # all but those on duplicates; `games` keeps only the first few


def read(
    source: TableSource | Iterable[TableSource],
    *,
    columns: ColumnMap | None = None,
    aliases: Aliases | None = None,
    members: Members | None = None,
    day_first: bool | None = None,
    timezone: str | None = None,
    sheet: str | int | None = None,
    layout: str | None = None,
) -> Games:
    """Read games from files or frames, whose layout is recognised by content.

    Parameters
    ----------
    source : path, URL, open file, frame, or a list of those
        Delimited text, JSON, Parquet or a spreadsheet, perhaps in gzip or zip; or a pandas or
        Polars frame. ``"-"`` is standard input.
    columns : mapping, optional
        The header of each role, or its position from 1, as ``{"winner": "Victor", "loser": 2}``.
        None ignores a role.
    aliases : mapping or table, optional
        Other names of teams, each with the name that it stands for.
    members : iterable of names or path, optional
        The league's members, as in `Games.select`.
    day_first : bool, optional
        How to read dates such as 03/04/2015, where the file itself does not settle it.
    timezone : str, optional
        The local zone, such as ``"America/Chicago"``, for times that name their own.
    sheet : str or int, optional
        A spreadsheet's tab, by name or from 1. The default is the first.
    layout : str, optional
        The only layout to try. ``"table"`` turns off a source's special rules.

    Returns
    -------
    Games

    Raises
    ------
    InputError
        If a source cannot be read as games. The message names the cause and the line.

    See Also
    --------
    inspect : What was understood of a source.

    Examples
    --------
    >>> import io
    >>> import fastrank as fr
    >>> file = io.StringIO("Victor,Other\\nAsh,Elm\\nElm,Oak FC\\n")
    >>> roles = {"winner": "Victor", "loser": "Other"}
    >>> fr.read(file, columns=roles, aliases={"Oak FC": "Oak"}).teams
    ('Ash', 'Elm', 'Oak')
    """
    reading = read_in_full(source, columns, aliases, day_first, timezone, sheet, layout)
    return reading.games if members is None else reading.games.select(members=members)


def read_in_full(
    source: TableSource | Iterable[TableSource],
    columns: ColumnMap | None = None,
    aliases: Aliases | None = None,
    day_first: bool | None = None,
    timezone: str | None = None,
    sheet: str | int | None = None,
    layout: str | None = None,
) -> Reading:
    mapping = check_mapping(columns)
    if layout is not None:
        checks.choice("layout", layout, LAYOUTS)
    if day_first is not None:
        checks.flag("day_first", day_first)
    if timezone is not None:
        time_zone(str(timezone))
    renamed = {} if aliases is None else read_aliases(aliases)
    sheets: list[Sheet] = []
    listed = _listed(source)
    names = short_names(filter(None, map(_location, listed)))
    for each in listed:
        table = open_table(each, sheet)
        table.short_name = names.get(table.name, "")
        found = recognise(table, mapping, layout)
        found.table.release()
        found.day_first, found.timezone = day_first, timezone and str(timezone)
        naming.join_places(found)
        if found.sides == BY_TEAM:
            team_rows.complete_rows(found)
        if "wins1" in found:
            spread_wins(found)
        split_hosts_marks(found)
        sheets.append(found)
        checks.check_size(0, sum(map(len, sheets)))
    naming.strip_ranks(sheets, renamed)
    for found in sheets:
        _name_teams(found, renamed, alone=len(sheets) == 1)
    reading = _combine(sheets)
    sources = reading.games.sources
    if isinstance(aliases, str | os.PathLike):
        sources += (os.path.expanduser(aliases),)
    return replace(reading, games=replace(reading.games, sources=sources, aliases=renamed))


def _listed(source: Any) -> list[Any]:
    single = isinstance(source, str | bytes) or is_frame(source) or hasattr(source, "read")
    sources = list(source) if isinstance(source, Iterable) and not single else [source]
    if not sources:
        raise InputError("name at least one file of games")
    seen = set()
    for each in sources:
        if isinstance(each, str | os.PathLike):
            if (path := os.path.abspath(each)) in seen:
                raise InputError(f"{each} is given twice")
            seen.add(path)
    return sources


def _location(source: Any) -> str | None:
    if isinstance(source, str | os.PathLike):
        return os.fsdecode(source)
    name = getattr(source, "name", None) if hasattr(source, "read") else None
    return name if isinstance(name, str) else None


def _name_teams(sheet: Sheet, aliases: dict[str, str], alone: bool) -> None:
    numbered = sheet.layout.name_files is not None and not name_teams(sheet)
    if aliases:
        sheet.rename_teams(lambda name: aliases.get(name_key(name), name))
    if numbered and any(map(str.isdecimal, sheet.columns[sheet.sides[0]].texts)):
        advice = "put its file of teams beside it, or give that file as aliases"
        if not alone and sheet.layout.first_row:  # Massey numbers each file's teams afresh
            raise InputError(f"{sheet.table.name} has numbers for teams; {advice}")
        sheet.note(f"teams are shown by number; {advice}")


def _combine(sheets: list[Sheet]) -> Reading:
    spellings: list[str] = []
    parts, turned, rows_before = [], [], 0
    for sheet in sheets:
        arrays, road = interpret(sheet)
        turned.append(road)
        arrays["row"] = sheet.data_rows + rows_before
        rows_before += len(sheet.lines)
        if spellings:
            arrays |= {side: arrays[side] + len(spellings) for side in ("home", "away")}
        for side in sheet.sides:
            spellings += sheet.columns[side].texts
        parts.append(arrays)
    _fill_seasons(sheets, parts)
    conferences = _conferences(sheets, parts)
    rows = Rows.followed_by(*[Rows.of(**arrays) for arrays in parts])
    sizes = list(map(len, sheets))
    ends = np.cumsum(sizes)

    def within(row: int) -> tuple[Sheet, int]:
        index = int(ends.searchsorted(row, "right"))
        return sheets[index], int(row - ends[index] + sizes[index])

    def where(row: int) -> str:
        return Sheet.where(*within(row))

    def noted(row: int) -> str:
        sheet, own = within(row)
        return f"{sheet.name}, {sheet.line(own)}"

    layouts = [name for name in LAYOUTS if any(LAYOUTS[name] is sheet.layout for sheet in sheets)]
    games = build_games(
        spellings,
        rows,
        where,
        conferences=conferences,
        layout=layouts[0] if len(layouts) == 1 else "",
        source_notes=tuple(note for sheet in sheets for note in sheet.notes),
        undated=next((sheet.undated for sheet in sheets if sheet.undated), ""),
        sources=tuple(dict.fromkeys(path for sheet in sheets for path in sheet.sources)),
    )
    games = replace(games, source_notes=(*games.source_notes, *naming.doubts(games.names)))
    stated = ["home_outsider" in arrays for arrays in parts]
    if any(stated):
        games = settle.membership(games, np.repeat(stated, sizes))
    games = settle.postseason_weeks(settle.conferences(games))
    origin = None  # each game's index among the sheets' rows, once some are gone
    if by_team := [index for index, sheet in enumerate(sheets) if sheet.sides == BY_TEAM]:
        listed = np.flatnonzero(np.repeat([sheet.sides == BY_TEAM for sheet in sheets], sizes))
        occasions = [team_rows.occasions(sheets[i], parts[i].get("date")) for i in by_team]
        by_home = ~np.concatenate(turned)[listed]
        games, kept = team_rows.count_once(
            games, listed, by_home, np.concatenate(occasions), where, noted
        )
        origin = np.flatnonzero(kept)
    notes = list(games.source_notes)
    games = replace(games, source_notes=_briefly(notes))
    games, duplicates = settle.duplicates(games, sheets, noted, origin)
    return Reading(games, sheets, duplicates, notes)


def _briefly(notes: list[str]) -> tuple[str, ...]:
    if len(notes) <= _MOST_NOTES:
        return tuple(notes)
    more = counted(len(notes) - _MOST_NOTES + 1, "more note")
    return (*notes[: _MOST_NOTES - 1], f"`fastrank inspect` shows {more} on these files.")


def _conferences(sheets: list[Sheet], parts: list[Arrays]) -> tuple[str, ...]:
    """The conferences in order of name. Adds each side's index among them to the parts."""
    found = [
        (arrays, role, sheet.columns[role])
        for sheet, arrays in zip(sheets, parts, strict=True)
        for role in ("home_conference", "away_conference")
        if role in sheet
    ]
    spelt = {text for *_, column in found for text in column.texts if not is_missing(text)}
    names = dict(sorted((name_key(text), text) for text in spelt))
    place = {key: index for index, key in enumerate(names)}
    for arrays, role, column in found:
        arrays[role] = column.map(lambda text: place.get(name_key(text), -1), np.int32)
    return tuple(names.values())


def _fill_seasons(sheets: list[Sheet], parts: list[Arrays]) -> None:
    """The gaps are sought in all the files together, since a season may be split among them."""
    for by_calendar in (False, True):
        wanting = [
            arrays
            for sheet, arrays in zip(sheets, parts, strict=True)
            if sheet.layout.calendar_seasons == by_calendar
            and "date" in arrays
            and not ("season" in arrays and arrays["season"].all())
        ]
        if wanting:
            dates = [arrays["date"] for arrays in wanting]
            seasons = infer_seasons(np.concatenate(dates), by_calendar=by_calendar)
            pieces = np.split(seasons, np.cumsum(list(map(len, dates)))[:-1])
            for arrays, inferred in zip(wanting, pieces, strict=True):
                given = arrays.get("season")
                arrays["season"] = inferred if given is None else np.where(given, given, inferred)
    if any("season" in arrays and arrays["season"].any() for arrays in parts):
        for sheet, arrays in zip(sheets, parts, strict=True):
            if lacking := len(sheet) - np.count_nonzero(arrays.get("season", 0)):
                sheet.note(f"{counted(lacking, 'game')} with no date, and so in no season")
