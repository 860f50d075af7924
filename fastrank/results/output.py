"""Results as data: CSV, JSON, Parquet and workbooks."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

from fastrank.base.errors import InputError
from fastrank.base.frames import Frame
from fastrank.base.wording import UNPRINTABLE, printable
from fastrank.sources.forks import is_forked

SUFFIXES = {
    "": "table",
    ".txt": "table",
    ".csv": "csv",
    ".json": "json",
    ".parquet": "parquet",
    ".md": "markdown",
    ".html": "html",
    ".xlsx": "xlsx",
}
FORMATS = tuple(dict.fromkeys(SUFFIXES.values()))
_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"
_MOST_SHEET_ROWS = 2**20 - 1


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        known = ", ".join(filter(None, SUFFIXES))
        raise InputError(
            f"cannot write {path}: its suffix must be one of {known}, or the format be given"
        )
    return SUFFIXES[suffix]


def frame_bytes(frame: Frame, format: str, about: Sequence[str] = ()) -> bytes:
    """In memory, since a library would turn a closed pipe or a full disk into errors of its own."""
    if format in ("csv", "parquet") and is_forked():
        advice = "return the result to the parent, or start workers by spawn"
        raise InputError(f"Polars cannot write {format} in a forked process; {advice}")
    content = io.BytesIO()
    if format == "csv":
        _inert(frame).write_csv(content)
    elif format == "json":
        frame.write_json(content)
        content.write(b"\n")
    elif format == "xlsx":
        _write_workbook(frame, about, content)
    else:
        frame.write_parquet(content)
    return content.getvalue()


def _inert(frame: Frame) -> Frame:
    """Text that no spreadsheet runs as a formula and no terminal takes for a command."""
    import polars as pl

    def defused(text: pl.Expr) -> pl.Expr:
        spelled = list(map(printable, UNPRINTABLE))
        return text.str.replace(_FORMULA_START, "'$1").str.replace_many(list(UNPRINTABLE), spelled)

    header = pl.DataFrame({"name": frame.columns}).select(defused(pl.col("name")))["name"]
    frame = frame.with_columns(defused(pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String)))
    return frame.rename(dict(zip(frame.columns, header, strict=True)))


def _write_workbook(frame: Frame, about: Sequence[str], content: io.BytesIO) -> None:
    import xlsxwriter

    if len(frame) > _MOST_SHEET_ROWS:
        raise InputError(f"{len(frame):,} rows do not fit on a sheet; write CSV or Parquet instead")
    with xlsxwriter.Workbook(
        content, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}
    ) as book:
        sheet, notes = book.add_worksheet("Table"), book.add_worksheet("Notes")
        bold = book.add_format({"bold": True})
        for column, series in enumerate(frame.iter_columns()):
            sheet.write_string(0, column, printable(series.name), bold)
            for row, value in enumerate(series, 1):
                # A plain `write` would take some names for formulas or links.
                if isinstance(value, str) or (
                    isinstance(value, float) and not math.isfinite(value)
                ):
                    sheet.write_string(row, column, printable(value))
                else:
                    sheet.write(row, column, value)
        sheet.freeze_panes(1, 0)
        sheet.autofit()
        for row, line in enumerate(filter(None, about)):
            notes.write_string(row, 0, printable(line))
