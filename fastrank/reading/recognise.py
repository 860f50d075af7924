"""Which layout a table has, and which of its columns plays each role."""

import functools
import re
from collections.abc import Mapping
from typing import NoReturn

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.sources.columns import header_key, numbered
from fastrank.sources.delimited import RawTable, TextTable
from fastrank.sources.side_tables import header_row

from .layouts import LAYOUTS, ROLES
from .other_rows import drop_other_rows
from .sheets import SCORES_OF, Layout, Sheet

ColumnMap = Mapping[str, str | int | None]
Places = dict[str, int]  # each role's column, from 0

_BARE_SCORES = ("score", "pts", "points", "goals", "g", "runs")
_DATED_LINE = re.compile(r"\d+[-/]\w+[-/]\d+\s.*\s\d+\s")
_OUTCOMES = {"home_score", "winner_score", "score1", "score", "result", "winner"}


def check_mapping(columns: ColumnMap | None) -> dict[str, str | int | None]:
    if not isinstance(columns, Mapping | None):
        raise InputError("columns maps roles to headers, as {'winner': 'Victor', 'loser': 'Other'}")
    for role, header in (columns or {}).items():
        if role not in ROLES:
            raise InputError(
                f"columns maps a role to a header, and {role!r} is no role; "
                f"the roles are {', '.join(ROLES)}"
            )
        if not isinstance(header, str | None):
            checks.whole(f"the position of {role}", header)
    return dict(columns or {})


def recognise(table: RawTable, mapping: ColumnMap, only: str | None) -> Sheet:
    """The first layout that fits, at the first row where it does."""
    layouts = [LAYOUTS[name] for name in ([only] if only else sorted(LAYOUTS, key="table".__eq__))]
    for row, cells in enumerate(table.head):
        keys = _keys(cells)
        for layout in layouts:
            if layout.patterns or layout.first_row:
                if not mapping and (sheet := _without_header(table, layout, row)) is not None:
                    return sheet
            elif set(_spellings(layout.marks)) <= set(keys) and (
                places := _places(layout, keys, mapping)
            ):
                named = any(isinstance(header, str) for header in mapping.values())
                headed = named or not mapping or _is_header(keys) or table.is_labelled
                return _sheet(table, layout, places, mapping, row, cells if headed else None)
    _refuse(table, mapping, only)


def _keys(cells: list[str]) -> list[str]:
    """An unnamed column is "#", unless it is a margin or an index on the left."""
    keys = [header_key(cell) or "#" for cell in cells]
    margin = next((place for place, key in enumerate(keys) if key != "#"), 0)
    return numbered([""] * margin + keys[margin:])


@functools.cache
def _spellings(headers: str) -> tuple[str, ...]:
    return tuple(headers.casefold().replace("_", "").split())


def _is_header(keys: list[str]) -> bool:
    return any(not set(keys).isdisjoint(_spellings(headers)) for headers in ROLES.values())


def _without_header(table: RawTable, layout: Layout, row: int) -> Sheet | None:
    places = {role: int(place) - 1 for role, place in layout.columns.items()}
    if layout.first_row:
        cells = table.head[row]
        fits = layout.first_row.match(",".join(cells)) and len(cells) > max(places.values())
        return _sheet(table, layout, places, {}, row, None) if fits else None
    if not isinstance(table, TextTable):
        return None
    if not any(pattern.fullmatch(table.first_lines[row].strip()) for pattern in layout.patterns):
        return None
    columns, lines = table.matches(layout.patterns, row, layout.title)
    by_role = {role: columns[place] for role, place in places.items()}
    headers = dict.fromkeys(places, "")
    return _tidied(Sheet(table, layout, places, headers, by_role, lines, ("home", "away")), row)


def _places(layout: Layout, keys: list[str], mapping: ColumnMap) -> Places | None:
    """Where each role is, if this row is a header that names two teams."""
    index = {key: place for place, key in enumerate(keys)}
    given: Places = {}
    for role, header in mapping.items():
        if header is not None:
            place = _find(header, index)
            if place is None:
                return None
            given[role] = place
    places = dict(given)
    for role, headers in layout.columns.items():
        found = (index[key] for key in _spellings(str(headers)) if key in index)
        if role not in mapping and (free := [p for p in found if p not in given.values()]):
            places[role] = free[0]
    pairs = [pair for pair in SCORES_OF if set(pair) <= places.keys()]
    # Names on one side and numbers on the other would make every team two teams.
    pairs = [
        (a, b)
        for a, b in pairs
        if given.keys() & {a, b} or keys[places[a]].endswith("id") == keys[places[b]].endswith("id")
    ]
    if not pairs:
        return None
    sides = max(pairs, key=lambda pair: (len(given.keys() & pair), SCORES_OF[pair][0] in places))
    unwanted = {role for pair in SCORES_OF if pair != sides for role in (*pair, *SCORES_OF[pair])}
    unwanted -= {*SCORES_OF[sides], "home" if sides[0] == "winner" else "winner"}
    places = {role: place for role, place in places.items() if role not in unwanted}
    for bare in _BARE_SCORES:  # Team, Pts, Team, Pts
        if f"{bare}#2" in index and places.keys().isdisjoint(SCORES_OF[sides]):
            in_order = SCORES_OF[sides][:: 1 if places[sides[0]] < places[sides[1]] else -1]
            places |= dict(zip(in_order, (index[bare], index[f"{bare}#2"]), strict=True))
    if SCORES_OF[sides][0] in places:
        places = {r: p for r, p in places.items() if r not in ("score", "result") or r in given}
    return places


def _find(header: str | int, index: Places) -> int | None:
    if isinstance(header, str):
        name, mark, count = header.rpartition("#")
        repeated = f"{header_key(name)}#{count}"
        return index.get(repeated if mark and repeated in index else header_key(header) or "#")
    return int(header) - 1 if header <= len(index) else None


def _sheet(
    table: RawTable,
    layout: Layout,
    places: Places,
    mapping: ColumnMap,
    row: int,
    header: list[str] | None,
) -> Sheet:
    sides = next(pair for pair in SCORES_OF if set(pair) <= places.keys())
    if header is not None:
        _check_outcome(table, places, sides, header)
    if unused := [role for role in mapping if mapping[role] is not None and role not in places]:
        raise InputError(f"{table.name}: {some(unused)} cannot be used with {' and '.join(sides)}")
    indices = sorted(set(places.values()))
    width = len(header or max(table.head[row:], key=len))
    columns, lines = table.cells(indices, row + (header is not None), width)
    headers = {role: header[place] if header else "" for role, place in places.items()}
    by_role = {role: columns[indices.index(place)] for role, place in places.items()}
    sheet = Sheet(table, layout, places, headers, by_role, lines, sides, frozenset(mapping))
    return _tidied(sheet, row)


def _tidied(sheet: Sheet, first_row: int) -> Sheet:
    sheet.notes += sheet.table.notes
    sheet.sources += filter(None, [sheet.table.path])
    for row, cells in enumerate(sheet.table.head[:first_row]):
        if _is_like_a_game(cells, sheet, first_row):
            cause = "this looks like a game, but it is damaged or stands above the header"
            raise sheet.table.error(sheet.table.first_line + row, cause)
    drop_other_rows(sheet, titles=sum(map(any, sheet.table.head[:first_row])))
    return sheet


def _is_like_a_game(cells: list[str], sheet: Sheet, first_row: int) -> bool:
    if sheet.layout.patterns:
        return bool(_DATED_LINE.match(",".join(cells)))
    filled = [cell for cell in cells if cell]
    full = len(filled) >= max(4, 0.7 * sum(map(bool, sheet.table.head[first_row])))
    return full and sum(map(str.isdecimal, filled)) >= 2


def _check_outcome(
    table: RawTable, places: Places, sides: tuple[str, str], header: list[str]
) -> None:
    """Games whose scores went unrecognised must not pass for a list of fixtures."""
    first, second = SCORES_OF[sides]
    spare = [name for place, name in enumerate(header) if name and place not in places.values()]
    if (first in places) != (second in places) or (spare and _OUTCOMES.isdisjoint(places)):
        missing = [role for role in (first, second) if role not in places]
        raise InputError(
            f"{table.name}: found no column for {' and '.join(missing)} among "
            f"{some(list(filter(None, header)), 30)}. {_how_to_map(missing)}"
        )


def _refuse(table: RawTable, mapping: ColumnMap, only: str | None) -> NoReturn:
    header = table.head[header_row(table)]
    found = some([repr(cell[:40]) for cell in header], 30)
    index = {key: place for place, key in enumerate(_keys(header))}
    for name in mapping.values():
        if name is not None and _find(name, index) is None:
            raise InputError(f"{table.name} has no column {name!r}; its columns are {found}")
    raise InputError(
        f"{table.name} is not in {f'the {only}' if only else 'a known'} layout; "
        f"its columns are {found}. {_how_to_map(['winner', 'loser'])} "
        "Or map home, away, home_score and away_score; with no header row, give positions from 1."
    )


def _how_to_map(roles: list[str]) -> str:
    options = " ".join(f"--column {role}=HEADER" for role in roles)
    entries = ", ".join(f"{role!r}: HEADER" for role in roles)
    return f"Map them with {options}, or columns={{{entries}}}."
