"""Rows below the header that are not games."""

import re

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.wording import counted
from fastrank.sources.columns import Column, header_key

from .sheets import Sheet

_NO_TEAM = frozenset(["", "tbd", "tba", "total", "totals"])
_BYE = re.compile(r"\W*bye(?: week| ?\d+)?\W*", re.IGNORECASE)


def drop_other_rows(sheet: Sheet, titles: int) -> None:
    """Leave out empty rows, repeated headers, remarks and byes, and say so of all but the first."""
    skipped = [counted(titles, "title row")] if titles else []
    rows = _suspects(sheet)
    if len(rows):
        cells = {role: column.take(rows) for role, column in sheet.columns.items()}
        filled = np.sum([column.map(bool) for column in cells.values()], axis=0)
        header = _repeated_headers(sheet, cells, rows) & (filled > 0)
        remark = _remarks(sheet, cells, rows, filled) & ~header
        if header.any():
            skipped.append(counted(header.sum(), "repeated header"))
        if remark.any():
            skipped.append(
                f"{counted(remark.sum(), 'row')} with no game ({sheet.which(rows[remark])})"
            )
        bye = np.any([column.map(_is_bye) for column in cells.values()], axis=0) & ~remark
        if bye.any():
            skipped.append(f"{counted(bye.sum(), 'bye')} ({sheet.which(rows[bye])})")
        kept = np.ones(len(sheet), bool)
        kept[rows[(filled == 0) | header | remark | bye]] = False
        sheet.take(kept)
    if skipped:
        sheet.note(f"skipped {' and '.join(skipped)}")
    if not len(sheet):
        raise InputError(f"{sheet.table.name} has a header but no games")


def _is_bye(text: str) -> bool:
    return bool(_BYE.fullmatch(text))


def _named_sides(sheet: Sheet) -> tuple[str, str]:
    """A row that is paired by its game's id names one team only."""
    return sheet.sides if sheet.sides[1] in sheet else (sheet.sides[0], sheet.sides[0])


def _suspects(sheet: Sheet) -> np.ndarray:
    """The rows in which a team is blank, a header or a bye. Most files have none."""
    sides = _named_sides(sheet)
    marks = {sheet.headers[side].lower() for side in sides} | _NO_TEAM
    pattern, found = "|".join(map(re.escape, sorted(marks))), np.zeros(len(sheet), bool)
    for side in sides:
        column = sheet.columns[side]
        whole = "\n".join(["", *column.texts, ""]).lower()
        if "bye" in whole or re.search(f"\n(?:{pattern})\n", whole):
            found |= column.map(lambda text: text.lower() in marks or _is_bye(text))
    return np.flatnonzero(found)


def _repeated_headers(sheet: Sheet, cells: dict[str, Column], rows: np.ndarray) -> np.ndarray:
    def holds(role: str, header_of: str) -> np.ndarray:
        key = header_key(sheet.headers[header_of])
        return cells[role].map(lambda text: header_key(text) == key)

    first, second = _named_sides(sheet)
    if not sheet.headers[first]:
        return np.zeros(len(rows), bool)
    if first != second and (turned := holds(first, second) & holds(second, first)).any():
        place = sheet.where(rows[turned.argmax()])
        raise InputError(f"{place}: the header is repeated with its columns in another order")
    return np.logical_and.reduce([holds(role, role) for role in cells])


def _remarks(
    sheet: Sheet, cells: dict[str, Column], rows: np.ndarray, filled: np.ndarray
) -> np.ndarray:
    """Notes, games whose teams are not known yet, and a last row of totals."""
    first, second = (cells[side] for side in _named_sides(sheet))
    a, b = (side.map(lambda text: text.lower() in _NO_TEAM) for side in (first, second))
    comment = first.map(lambda text: text.startswith("#")) & ~second.map(bool)
    lone = (filled == 1) & (len(cells) > 3)
    scores = [column.map(str.isdecimal) for role, column in cells.items() if role.endswith("score")]
    scored = np.any(scores, axis=0)
    # Only empty rows follow the totals.
    trailing = np.cumsum(filled[::-1] > 0)[::-1] == 1
    totals = a & b & trailing & (len(sheet) - rows == len(rows) - np.arange(len(rows)))
    return ((((a & b) | comment | lone) & ~scored) | totals) & (filled > 0)
