"""Which layout a table has, and its columns as a sheet."""

import functools
import re
from collections.abc import Mapping

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.sources.delimited import RawTable, TextTable

from . import refusals, values
from .layouts import LAYOUTS
from .other_rows import drop_other_rows
from .places import ColumnMap, Places, find_places, header_keys
from .roles import HOSTED, MAPPABLE, ROLES, Sides, spellings
from .sheets import Layout, Sheet
from .tallies import read_matrix

_DATED_LINE = re.compile(r"\d+[-/]\w+[-/]\d+\s.*\s\d+\s")


def check_mapping(columns: ColumnMap | None) -> dict[str, str | int | None]:
    if not isinstance(columns, Mapping | None):
        raise InputError("columns maps roles to headers, as {'winner': 'Victor', 'loser': 'Other'}")
    for role, header in (columns or {}).items():
        if role not in MAPPABLE:
            raise InputError(
                f"columns maps a role to a header, and {role!r} is no role; "
                f"the roles are {', '.join(MAPPABLE)}"
            )
        if not isinstance(header, str | None):
            checks.whole(f"the position of {role}", header)
    return dict(columns or {})


def recognise(table: RawTable, mapping: ColumnMap, only: str | None) -> Sheet:
    """The first layout that fits, at the first row where it does."""
    layouts = [LAYOUTS[only]] if only else sorted(LAYOUTS.values(), key=lambda its: its.is_generic)
    by_position = bool(mapping) and all(isinstance(place, int | None) for place in mapping.values())
    by_position &= any(mapping.values()) and not table.is_labelled
    for row, cells in enumerate(table.head):
        keys = header_keys(cells)
        sample = functools.cache(functools.partial(table.sample, row + 1))
        header = cells if not by_position or _is_header(keys) else None
        if header is None:
            cells = keys = [""] * len(cells)
        present = set(keys)
        for layout in layouts:
            if layout.patterns or layout.first_row:
                if not mapping and (sheet := _without_header(table, layout, row)) is not None:
                    return sheet
            elif layout is LAYOUTS["matrix"]:
                continue
            elif present.issuperset(spellings(layout.marks)) and (
                found := find_places(layout, cells, keys, mapping, sample)
            ):
                return _sheet(table, layout, *found, mapping, row, header)
    if not mapping and only in (None, "matrix") and (sheet := read_matrix(table)) is not None:
        return _finished(sheet)
    refusals.refuse(table, mapping, only)


def _is_header(keys: list[str]) -> bool:
    """A row of data may hold one word that is also a header, such as draw."""
    known = {key for headers in ROLES.values() for key in spellings(headers)}.intersection(keys)
    known -= {"tie", "draw", "neutral", "final", "postponed", "cancelled", "forfeit", "played"}
    return len(known) > any(map(values.is_number, keys))


def _without_header(table: RawTable, layout: Layout, row: int) -> Sheet | None:
    places = {role: int(place) - 1 for role, place in layout.columns.items()}
    if layout.first_row:
        cells = table.head[row]
        fits = layout.first_row.match(",".join(cells)) and len(cells) > max(places.values())
        return _sheet(table, layout, places, HOSTED, {}, row, None) if fits else None
    if not isinstance(table, TextTable):
        return None
    if not any(pattern.fullmatch(table.first_lines[row].strip()) for pattern in layout.patterns):
        return None
    columns, lines = table.matches(layout.patterns, row, layout.title)
    by_role = {role: columns[place] for role, place in places.items()}
    headers = dict.fromkeys(places, "")
    return _tidied(Sheet(table, layout, places, headers, by_role, lines, HOSTED), row)


def _sheet(
    table: RawTable,
    layout: Layout,
    places: Places,
    sides: Sides,
    mapping: ColumnMap,
    row: int,
    header: list[str] | None,
) -> Sheet:
    if header is not None:
        refusals.check_header(table, places, sides, row, mapping)
    if unused := [role for role in mapping if mapping[role] is not None and role not in places]:
        raise InputError(f"{table.name}: {some(unused)} cannot be used with {' and '.join(sides)}")
    indices = sorted(set(places.values()))
    width = len(header or max(table.head[row:], key=len))
    columns, lines = table.cells(indices, row + (header is not None), width)
    headers = {role: header[place] if header else "" for role, place in places.items()}
    by_role = {role: columns[indices.index(place)] for role, place in places.items()}
    sheet = Sheet(table, layout, places, headers, by_role, lines, sides, frozenset(mapping))
    refusals.note_left_out(sheet, header or [], mapping)
    return _tidied(sheet, row)


def _tidied(sheet: Sheet, first_row: int) -> Sheet:
    for row, cells in enumerate(sheet.table.head[:first_row]):
        if _is_like_a_game(cells, sheet, first_row):
            cause = "this looks like a game, but it is damaged or stands above the header"
            raise sheet.table.error(sheet.table.first_line + row, cause)
    drop_other_rows(_finished(sheet), titles=sum(map(any, sheet.table.head[:first_row])))
    return sheet


def _finished(sheet: Sheet) -> Sheet:
    sheet.notes[:0] = [f"{sheet.name}: {note}." for note in sheet.table.notes]
    sheet.sources += filter(None, [sheet.table.path])
    return sheet


def _is_like_a_game(cells: list[str], sheet: Sheet, first_row: int) -> bool:
    if sheet.layout.patterns:
        return bool(_DATED_LINE.match(",".join(cells)))
    filled = [cell for cell in cells if cell]
    full = len(filled) >= max(4, 0.7 * sum(map(bool, sheet.table.head[first_row])))
    return full and sum(map(str.isdecimal, filled)) >= 2
