"""Any source as a table of text cells, of which only the wanted columns are loaded."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from fastrank.base.checks import check_size
from fastrank.base.errors import InputError
from fastrank.base.paths import is_url
from fastrank.base.wording import some

from . import files
from .columns import Column, as_categories, as_text
from .delimited import HEAD_ROWS, Cells, RawTable, TextTable
from .forks import is_forked
from .records import JSON_START, RecordTable
from .types import TableSource

_SPREADSHEET_MARKS = (files.ZIP_MARK, b"\xd0\xcf\x11\xe0")
_READ_PARQUET = """
import pickle, sys, polars as pl
frame = pl.read_parquet(sys.stdin.buffer.read())
plain = frame.select(name for name, kind in frame.schema.items() if not kind.is_nested())
pickle.dump(plain.cast(pl.String).to_dict(as_series=False), sys.stdout.buffer)
"""


def open_table(source: TableSource, sheet: str | int | None = None) -> RawTable:
    if isinstance(source, pl.LazyFrame) and is_forked():
        raise InputError("Polars cannot run a lazy frame in a forked process; collect it first")
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        table: RawTable = _PolarsTable("the frame", source)
    elif is_frame(source):
        table = _PandasTable(source)
    elif isinstance(source, str | os.PathLike):
        location = os.fsdecode(source)
        name = "standard input" if location == "-" else location
        table = _from_bytes(files.load(location, name), name, sheet)
        if location != "-" and not is_url(location):
            table.path = os.path.expanduser(location)
    elif hasattr(source, "read"):
        path = getattr(source, "name", None)
        name = path if isinstance(path, str) else "the open file"
        table = _from_bytes(files.load(source, name), name, sheet)
    else:
        kind = type(source).__name__
        raise InputError(f"cannot read a {kind}: give a path, a URL, or a pandas or Polars frame")
    if sheet is not None and not isinstance(table, _SheetTable):
        raise InputError(f"sheet is for spreadsheets, and {table.name} is not one")
    if not any(map(any, table.head)):
        raise InputError(f"{table.name} is empty{table.elsewhere}")
    return table


def is_frame(source: object) -> bool:
    is_pandas = hasattr(source, "iloc") and hasattr(source, "columns")
    return is_pandas or isinstance(source, pl.DataFrame | pl.LazyFrame)


def _from_bytes(data: bytes, name: str, sheet: str | int | None) -> RawTable:
    if data.startswith(_SPREADSHEET_MARKS):
        return _SheetTable(name, data, sheet)
    if data.startswith(b"PAR1") and b"\0" in data:
        frame = _parquet_apart(data, name) if is_forked() else pl.scan_parquet(io.BytesIO(data))
        return _PolarsTable(name, frame)
    text = files.as_utf8(data, name)
    return RecordTable(name, text) if JSON_START.match(text) else TextTable(name, text)


def _parquet_apart(data: bytes, name: str) -> pl.DataFrame:
    """Parquet as read by a fresh process, which has the threads that a forked one lacks."""
    import pickle
    import subprocess

    done = subprocess.run(
        [sys.executable, "-P", "-c", _READ_PARQUET], input=data, capture_output=True
    )
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError(f"cannot read {name}: {cause}")
    return pl.DataFrame(pickle.loads(done.stdout))


class _PolarsTable(RawTable):
    is_labelled = True

    def __init__(self, name: str, frame: pl.DataFrame | pl.LazyFrame) -> None:
        self.name, self._frame = name, frame
        self.head = [[header.strip() for header in self._ask(frame.collect_schema).names()]]

    def sample(self, start: int) -> list[list[str]]:
        top = self._frame.head(HEAD_ROWS)
        top = self._ask(top.collect) if isinstance(top, pl.LazyFrame) else top
        return [list(map(as_text, series.to_list())) for series in top]

    def cells(self, indices: Sequence[int], start: int, width: int) -> Cells:
        if isinstance(self._frame, pl.DataFrame) and is_forked():  # no query can run
            chosen = (self._frame.to_series(index).to_list() for index in indices)
            columns = [Column.of(list(map(as_text, values))) for values in chosen]
            return Cells(columns, range(1, len(self._frame) + 1))
        lazy = self._frame.lazy()
        size = self._ask(lazy.select(pl.len()).collect).item()
        check_size(0, size, self.name)
        frame = self._ask(lazy.select(map(as_categories, indices)).collect)
        return Cells([Column.from_categorical(series) for series in frame], range(1, size + 1))

    def release(self) -> None:
        del self._frame

    def _ask(self, call: Any) -> Any:
        try:
            return call()
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise InputError(f"cannot read {self.name}: {error}".partition("\n")[0]) from None


class _PandasTable(RawTable):
    is_labelled = True

    def __init__(self, frame: Any) -> None:
        named = [name for name in frame.index.names if name and name not in frame.columns]
        # A matrix has the names of its rows in the index.
        square = len(frame) > 1 and all(isinstance(n, str) and n in frame for n in frame.index[:2])
        self.name = "the frame"
        self._frame = frame.reset_index(named or None) if named or square else frame
        self.head = [[str(header).strip() for header in self._frame.columns]]

    def sample(self, start: int) -> list[list[str]]:
        top = self._frame.head(HEAD_ROWS).to_numpy(object, na_value=None)
        return [list(map(as_text, values)) for values in top.T.tolist()]

    def cells(self, indices: Sequence[int], start: int, width: int) -> Cells:
        check_size(0, len(self._frame), self.name)
        return Cells([self._column(index) for index in indices], range(1, len(self._frame) + 1))

    def _column(self, index: int) -> Column:
        try:
            codes, values = self._frame.iloc[:, index].factorize()
        except TypeError:
            raise InputError(f"the frame's {self.head[0][index]!r} is not plain values") from None
        texts = list(map(as_text, values.tolist()))
        if (codes < 0).any():
            codes = np.where(codes < 0, len(texts), codes)
            texts.append("")
        return Column(texts, codes.astype(np.int32))


class _SheetTable(_PolarsTable):
    is_labelled = False

    def __init__(self, name: str, data: bytes, sheet: str | int | None) -> None:
        try:
            import fastexcel
        except ImportError:
            raise InputError(f"reading {name} needs fastexcel: pip install fastexcel") from None
        try:
            book = fastexcel.read_excel(data)
            chosen = _chosen_sheet(book.sheet_names, sheet, name)
            loaded = book.load_sheet(chosen, header_row=None, skip_rows=0, dtypes="string")
        except fastexcel.FastExcelError:
            raise InputError(f"{name} is a binary file, and not a readable spreadsheet") from None
        frame = loaded.to_polars()
        self.name, self._frame = name, frame
        self.head = [[(cell or "").strip() for cell in row] for row in frame.head(HEAD_ROWS).rows()]
        if sheet is None and len(book.sheet_names) > 1:
            self.notes = (f"read the sheet {chosen!r} of {some(book.sheet_names)}",)
            others = some([repr(title) for title in book.sheet_names[1:]], 20)
            self.elsewhere = f" in its first tab, {chosen!r}; --sheet or sheet= chooses {others}"

    sample = RawTable.sample

    def cells(self, indices: Sequence[int], start: int, width: int) -> Cells:
        columns, lines = super().cells(indices, start, width)
        below = np.arange(start, len(lines))
        return Cells([column.take(below) for column in columns], lines[start:])


def _chosen_sheet(names: list[str], sheet: str | int | None, name: str) -> str:
    places = {str(place + 1): title for place, title in enumerate(names)}
    places |= {title.casefold(): title for title in names}
    chosen = places.get("1" if sheet is None else str(sheet).casefold())
    if chosen is None:
        raise InputError(f"{name} has no sheet {sheet!r}; its sheets are {some(names, 20)}")
    return chosen
