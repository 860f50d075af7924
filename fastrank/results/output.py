"""Results as CSV, JSON and Parquet."""

import io
from typing import IO

import polars as pl

FORMATS = ("table", "csv", "json", "parquet")
_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def write_frame(frame: pl.DataFrame, format: str, file: IO[bytes]) -> None:
    # Polars would turn a closed pipe or a full disk into errors of its own, so it writes to memory.
    content = io.BytesIO()
    if format == "csv":
        _inert(frame).write_csv(content)
    elif format == "json":
        frame.write_json(content)
        content.write(b"\n")
    else:
        frame.write_parquet(content)
    file.write(content.getbuffer())


def _inert(frame: pl.DataFrame) -> pl.DataFrame:
    """Text that no spreadsheet runs as a formula and no terminal takes for a command."""
    controls = [chr(code) for code in (*range(32), *range(127, 160))]

    def defused(text: pl.Expr) -> pl.Expr:
        spelled = [ascii(control)[1:-1] for control in controls]
        return text.str.replace(_FORMULA_START, "'$1").str.replace_many(controls, spelled)

    header = pl.DataFrame({"name": frame.columns}).select(defused(pl.col("name")))["name"]
    frame = frame.with_columns(defused(pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String)))
    return frame.rename(dict(zip(frame.columns, header, strict=True)))
