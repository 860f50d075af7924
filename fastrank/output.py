"""Results as CSV, JSON and Parquet, and files that appear whole or not at all."""

import contextlib
import io
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, cast

import polars as pl

from .errors import InputError

FORMATS = ("table", "csv", "json", "parquet")
_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def write_frame(frame: pl.DataFrame, format: str, file: IO[bytes]) -> None:
    if format == "csv":
        _inert(frame).write_csv(file)
    elif format == "json":
        frame.write_json(cast(io.IOBase, file))
        file.write(b"\n")
    else:
        frame.write_parquet(file)


def _inert(frame: pl.DataFrame) -> pl.DataFrame:
    """Text that no spreadsheet runs as a formula and no terminal takes for a command."""
    controls = [chr(code) for code in (*range(32), *range(127, 160))]

    def defused(text: pl.Expr) -> pl.Expr:
        spelled = [ascii(control)[1:-1] for control in controls]
        return text.str.replace(_FORMULA_START, "'$1").str.replace_many(controls, spelled)

    header = pl.DataFrame({"name": frame.columns}).select(defused(pl.col("name")))["name"]
    frame = frame.with_columns(defused(pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String)))
    return frame.rename(dict(zip(frame.columns, header, strict=True)))


def check_target(path: Path, inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
    """Refuse, before any work is done, a place that cannot or must not be written."""
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and any(os.path.exists(read) and path.samefile(read) for read in inputs):
        raise InputError(f"cannot write {path}: it is one of the input files")


@contextlib.contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete."""
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".fastrank-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from None
    finally:
        draft.unlink(missing_ok=True)
