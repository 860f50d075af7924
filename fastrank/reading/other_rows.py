"""Rows below the header that are not games."""

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.wording import counted, some
from fastrank.sources.columns import Column, header_key

from .sheets import Sheet

_NO_TEAM = frozenset(["", "tbd", "tba", "total", "totals"])


def drop_other_rows(sheet: Sheet, titles: int) -> None:
    """Leave out empty rows, repeated headers and remarks, and say so of all but the first."""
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
            lines = some([sheet.lines[row] for row in rows[remark].tolist()], 3)
            count = counted(remark.sum(), "row")
            skipped.append(f"{count} with no game ({sheet.table.unit} {lines})")
        kept = np.ones(len(sheet), bool)
        kept[rows[(filled == 0) | header | remark]] = False
        sheet.take(kept)
    if skipped:
        sheet.note(f"skipped {' and '.join(skipped)}")
    if not len(sheet):
        raise InputError(f"{sheet.table.name} has a header but no games")


def _suspects(sheet: Sheet) -> np.ndarray:
    """The rows in which a team is blank or is a header. Most files have none."""
    marks = {sheet.headers[side].lower() for side in sheet.sides} | _NO_TEAM
    found = np.zeros(len(sheet), bool)
    for side in sheet.sides:
        column = sheet.columns[side]
        if not marks.isdisjoint(map(str.lower, column.texts)):
            found |= column.map(lambda text: text.lower() in marks)
    return np.flatnonzero(found)


def _repeated_headers(sheet: Sheet, cells: dict[str, Column], rows: np.ndarray) -> np.ndarray:
    def holds(role: str, header_of: str) -> np.ndarray:
        key = header_key(sheet.headers[header_of])
        return cells[role].map(lambda text: header_key(text) == key)

    first, second = sheet.sides
    if not sheet.headers[first]:
        return np.zeros(len(rows), bool)
    if (turned := holds(first, second) & holds(second, first)).any():
        place = sheet.where(rows[turned.argmax()])
        raise InputError(f"{place}: the header is repeated with its columns in another order")
    return np.logical_and.reduce([holds(role, role) for role in cells])


def _remarks(
    sheet: Sheet, cells: dict[str, Column], rows: np.ndarray, filled: np.ndarray
) -> np.ndarray:
    """Notes, games whose teams are not known yet, and a last row of totals."""
    first, second = (cells[side] for side in sheet.sides)
    a, b = (side.map(lambda text: text.lower() in _NO_TEAM) for side in (first, second))
    comment = first.map(lambda text: text.startswith("#")) & ~second.map(bool)
    lone = (filled == 1) & (len(cells) > 3)
    scores = [column.map(str.isdecimal) for role, column in cells.items() if role.endswith("score")]
    scored = np.any(scores, axis=0)
    # Only empty rows follow the totals.
    trailing = np.cumsum(filled[::-1] > 0)[::-1] == 1
    totals = a & b & trailing & (len(sheet) - rows == len(rows) - np.arange(len(rows)))
    return ((((a & b) | comment | lone) & ~scored) | totals) & (filled > 0)
