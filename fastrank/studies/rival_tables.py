"""Reading a user's own predictions, and finding the game that each row is about."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.games import Games, Rows
from fastrank.reading import values
from fastrank.reading.dates import read_days
from fastrank.reading.layouts import LAYOUTS, ROLES
from fastrank.reading.sheets import Sheet
from fastrank.sources import TableSource
from fastrank.sources.columns import header_key
from fastrank.sources.raw_tables import open_table
from fastrank.sources.side_tables import header_row

Tables: TypeAlias = TableSource | list[TableSource]
RivalSource: TypeAlias = Tables | tuple[Tables, Mapping[str, str]]
Columns = dict[str, np.ndarray]

_CHANCE = "a chance from 0 to 1", lambda value: 0 <= value <= 1
_DECIMAL = "decimal odds above 1", lambda value: value > 1
_MONEYLINE = "a moneyline, such as +150 or -110", lambda value: abs(value) >= 100
# What a column may hold: what its numbers must be.
PREDICTIONS = {
    **dict.fromkeys(("home_chance", "home_win", "draw", "away_win"), _CHANCE),
    **dict.fromkeys(("home_odds", "draw_odds", "away_odds"), _DECIMAL),
    **dict.fromkeys(("home_moneyline", "draw_moneyline", "away_moneyline"), _MONEYLINE),
    **dict.fromkeys(("margin", "spread"), ("a number", lambda value: True)),
}
_PREDICTION_HEADERS = {role: role for role in PREDICTIONS} | {
    "home_chance": "home_chance chance",
    "margin": "margin home_expected_margin spread_line",
}
_KEY_HEADERS = {
    "row": "row",
    "home": f"{ROLES['home']} {ROLES['team1']}",
    "away": f"{ROLES['away']} {ROLES['team2']}",
    "date": f"{ROLES['date']} gameday",
    "season": ROLES["season"],
    "week": ROLES["week"],
}


def read_rival(source: RivalSource, games: Games) -> tuple[Columns, list[str]]:
    """Its columns by role, with teams as indices into `games.names` or -1; and notes."""
    named: Mapping[str, str] = {}
    if isinstance(source, tuple):
        if len(source) != 2 or not isinstance(source[1], Mapping):
            raise InputError("a rival's table goes with a mapping of role to header")
        source, named = source
    for role in named:
        checks.choice("a rival's role", role, [*PREDICTIONS, *_KEY_HEADERS])
    sheets = [_sheet(each, named) for each in (source if isinstance(source, list) else [source])]
    if not sheets:
        raise InputError("a rival needs a table")
    parts = [_parsed(sheet, games) for sheet in sheets]
    roles = [role for role in parts[0] if any(role in sheet for sheet in sheets)]
    notes = [note for sheet in sheets for note in sheet.notes]
    return {role: np.concatenate([part[role] for part in parts]) for role in roles}, notes


def _sheet(source: TableSource, named: Mapping[str, str]) -> Sheet:
    """Where the user names a column of predictions, no other is looked for."""
    table = open_table(source)
    start = header_row(table)
    header = table.head[start]
    keys = list(map(header_key, header))
    usual = _KEY_HEADERS | ({} if named.keys() & PREDICTIONS else _PREDICTION_HEADERS)
    spellings = {role: headers.split() for role, headers in usual.items()}
    places = {}
    for role, headers in (spellings | {role: [str(named[role])] for role in named}).items():
        if found := [key for key in map(header_key, headers) if key in keys]:
            places[role] = keys.index(found[0])
        elif role in named:
            hint = checks.suggestion(named[role], header)
            raise InputError(f"{table.name} has no column {named[role]!r}{hint}")
    if not places.keys() & PREDICTIONS:
        raise InputError(
            f"none of the columns of {table.name} ({some(header, 12)}) is known to hold "
            f"predictions; say which of them is {', '.join(PREDICTIONS)}"
        )
    indices = sorted(set(places.values()))
    cells, lines = table.cells(indices, start + 1, len(header))
    columns = {role: cells[indices.index(place)] for role, place in places.items()}
    spelled = {role: header[place] for role, place in places.items()}
    return Sheet(table, LAYOUTS["table"], places, spelled, columns, lines, ("home", "away"))


def _parsed(sheet: Sheet, games: Games) -> Columns:
    """Every role, blank where the sheet lacks it."""

    def team(name: str) -> int:
        return -1 if (index := games.listing.get(name)) is None else index

    columns = {
        "row": sheet.parse("row", int, "a whole number", -1, np.int64),
        "home": sheet.parse("home", team, "a team", -1, np.int64),
        "away": sheet.parse("away", team, "a team", -1, np.int64),
        "date": read_days(sheet) if "date" in sheet else np.full(len(sheet), "NaT", "M8[D]"),
        "season": sheet.parse("season", values.season, "a season", 0, np.int64),
        "week": sheet.parse("week", values.week, "a week", -1, np.int64),
    }
    for role, (wanted, holds) in PREDICTIONS.items():
        columns[role] = sheet.parse(role, partial(_number, holds), wanted)
    return columns


def _number(holds: Callable[[float], bool], text: str) -> float:
    if not holds(value := values.number(text)):
        raise ValueError(text)
    return value


def matched(columns: Columns, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """For each game, the table's row or -1, and whether that has the teams the other way round."""
    size, straight = len(next(iter(columns.values()))), np.zeros(len(rows), bool)
    if "row" in columns:
        return _pairs([rows.row], [columns["row"]])[0], straight
    beside = rows.row.max() < size  # it may be the games' own table, or run alongside that
    if not {"home", "away"} <= columns.keys():
        if not beside:
            raise InputError(
                f"it has {size:,} rows, fewer than the games' source, so it needs the column row, "
                "or home and away"
            )
        return rows.row.astype(np.int64), straight
    teams, (own, theirs, dated) = [columns["home"], columns["away"]], _times(columns, rows)
    beside = beside and np.array_equal([rows.home, rows.away], np.take(teams, rows.row, axis=1))
    if beside and (np.abs(own - theirs[rows.row]) <= dated).all():
        return rows.row.astype(np.int64), straight
    found, swapped, seeking = np.full(len(rows), -1), straight, ~straight
    # A night game's date depends on the time zone. Within a season, the same teams the other way
    # round are the return match, unless the field is neutral.
    for shift, swap in itertools.product((0, 1, -1) if dated else (0,), (False, True)):
        sides = [rows.away, rows.home] if swap else [rows.home, rows.away]
        place, listed = _pairs([*sides, own + shift], [*teams, theirs])
        fits = seeking & (rows.neutral | dated | (not swap)) & ~np.isin(place, found)
        found, swapped = np.where(fits, place, found), np.where(fits, swap, swapped)
        seeking = seeking & ~listed
    return found, swapped


def _times(columns: Columns, rows: Rows) -> tuple[np.ndarray, np.ndarray, bool]:
    """When the games were played, when the rows say they were, and whether that is in days."""
    if "date" in columns and not np.isnat(rows.date).any() and not np.isnat(columns["date"]).all():
        return rows.date.view(np.int64), columns["date"].view(np.int64), True
    own, theirs = np.zeros(len(rows), np.int64), np.zeros(len(columns["home"]), np.int64)
    for name, known in [("season", rows.season > 0), ("week", rows.week >= 0)]:
        if name in columns and known.all():
            own, theirs = own * 2**16 + getattr(rows, name), theirs * 2**16 + columns[name]
    return own, theirs, False


def _pairs(
    own: Sequence[np.ndarray], theirs: Sequence[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """For each of our keys: the place of theirs if both have it just once, and if they have it."""
    size = len(own[0])
    key = np.zeros(size + len(theirs[0]), np.int64)
    for mine, other in zip(own, theirs, strict=True):
        distinct, code = np.unique(np.append(mine, other), return_inverse=True)
        key = np.unique(key * len(distinct) + code, return_inverse=True)[1]
    mine, other = key[:size], key[size:]
    place = np.full(len(key), -1)
    place[other] = np.arange(len(other))
    ours, others = (np.bincount(each, minlength=len(key))[mine] for each in (mine, other))
    return np.where((ours == 1) & (others == 1), place[mine], -1), others > 0
