"""Results as data: CSV, JSON and Parquet; and the format that each suffix stands for."""

import io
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


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in SUFFIXES:
        known = ", ".join(filter(None, SUFFIXES))
        raise InputError(f"cannot write {path}: its suffix must be one of {known}")
    return SUFFIXES[suffix]


def frame_bytes(frame: Frame, format: str) -> bytes:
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
