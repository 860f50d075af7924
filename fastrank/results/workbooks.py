"""A result as a workbook: the table on one sheet, and its titles and notes on another."""

import datetime
import math
import re
from collections.abc import Sequence
from typing import IO, TYPE_CHECKING, Any

from fastrank.base.errors import InputError
from fastrank.base.frames import Frame
from fastrank.base.wording import printable

from .cells import Formats, cells_of, style_of

if TYPE_CHECKING:
    import polars as pl

_MOST_ROWS = 2**20 - 1
_MEASURED_ROWS, _WIDEST = 1000, 60
_FIRST_DAY = datetime.date(1900, 3, 1)  # spreadsheets have no earlier dates, or disagree on them


def write_workbook(file: IO[bytes], frame: Frame, formats: Formats, about: Sequence[str]) -> None:
    """Numbers keep their full precision, and are shown as in the text table."""
    import xlsxwriter
    from rich.cells import cell_len

    if len(frame) > _MOST_ROWS:
        raise InputError(f"{len(frame):,} rows do not fit on a sheet; write CSV or Parquet instead")
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, notes = book.add_worksheet("Table"), book.add_worksheet("Notes")
        for place, column in enumerate(frame.iter_columns()):
            side = {"align": "right" if column.dtype.is_numeric() else "left", "indent": 1}
            style = book.add_format(side | {"num_format": _number_format(column, formats)})
            _write(sheet, 0, place, column.name, book.add_format(side | {"bold": 1, "bottom": 1}))
            for row, value in enumerate(column, 1):
                _write(sheet, row, place, value, style)
            cells = column.name, *cells_of(column.head(_MEASURED_ROWS), formats)
            sheet.set_column(place, place, min(max(map(cell_len, cells)) + 3, _WIDEST))
        sheet.freeze_panes(1, 0)
        notes.set_column(0, 0, 2 * _WIDEST)
        wrapped = book.add_format({"text_wrap": True})
        for row, line in enumerate(filter(None, about)):
            _write(notes, row, 0, line, wrapped)


def _write(sheet: Any, row: int, place: int, value: Any, style: Any) -> None:
    endless = isinstance(value, float) and not math.isfinite(value)
    too_early = type(value) is datetime.date and value < _FIRST_DAY
    if isinstance(value, str) and value.startswith("<r>"):
        # In one piece, older releases of XlsxWriter take it for their own markup.
        sheet.write_rich_string(row, place, "<", "r", printable(value[2:]), style)
    elif isinstance(value, str) or endless or too_early:
        # A plain `write` would take some names for formulas or links.
        sheet.write_string(row, place, printable(value), style)
    elif value is not None:
        sheet.write(row, place, value, style)


def _number_format(column: "pl.Series", formats: Formats) -> str:
    """A spreadsheet's spelling of the column's Python format, such as "+.1f"."""
    if column.dtype.is_temporal():
        return "yyyy-mm-dd"
    if column.dtype.to_python() is bool:
        return '"yes";;"no"'
    style = style_of(column, formats)
    if not style or not (parts := re.fullmatch(r"(\+?)(,?)(?:d|\.(\d+)([f%]))?", style)):
        return "General"
    signed, grouped, decimals, kind = parts.groups()
    digits = f"{'#,##' * bool(grouped)}0.{'0' * int(decimals or 0)}".rstrip(".")
    digits += "%" * (kind == "%")
    return f"+{digits};-{digits};{digits}" if signed else digits
