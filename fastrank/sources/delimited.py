"""Text as a table: its separator, its first rows, and whole columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from operator import itemgetter
from typing import NamedTuple

import numpy as np
import polars as pl

from fastrank.base.checks import check_size
from fastrank.base.errors import InputError

from .columns import Column, as_categories
from .files import MAX_LINE_BYTES, check_lines
from .forks import is_forked

HEAD_ROWS = 40  # a header must stand among these
_SEPARATORS = "\t;,|"
_COUNTING_BLOCK = 2**18
# Below this the csv module is done before Polars has started its threads.
_POLARS_FROM_BYTES = 2**18


class Cells(NamedTuple):
    columns: list[Column]
    lines: Sequence[int]  # for each row, the number by which a person finds it


class RawTable:
    """Rows of text cells."""

    name: str  # as it was given, for errors
    short_name = ""  # without its folders, for notes
    head: list[list[str]]  # the first rows, stripped
    path: str | None = None
    notes: tuple[str, ...] = ()
    elsewhere = ""  # where else to look, if the table is not what was wanted
    unit = "row"
    is_labelled = False  # true for a frame, whose head is its column names
    first_line = 1  # the number of the head's first row
    ends_cleanly = True  # false for text whose last line has no ending

    def sample(self, start: int) -> list[list[str]]:
        """The first few cells of each column, from row `start` down."""
        return [list(cells[1:]) for cells in zip_longest(*self.head[start - 1 :], fillvalue="")]

    def cells(self, indices: Sequence[int], start: int, width: int) -> Cells:
        """These columns, in rising order, from row `start` down. No row may exceed `width`."""
        raise NotImplementedError

    def release(self) -> None:
        """Free the contents, once the cells are out."""

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {line}: {cause}")


class TextTable(RawTable):
    unit = "line"

    def __init__(self, name: str, text: bytes) -> None:
        check_lines(text, name)
        self.name, self._text = name, text
        self.ends_cleanly = text.endswith(b"\n")
        self._line_count = _count_lines(text)
        check_size(0, self._line_count - 1, name)
        word = re.search(rb"[^\s,;]", text)
        self._blank_lines = text.count(b"\n", 0, word.start() if word else len(text))
        self.first_line = self._blank_lines + 1
        self.first_lines = list(islice(self.lines(self._blank_lines), HEAD_ROWS))
        self._separator = max(_SEPARATORS, key=self._regularity)
        rows = (self._split(line, self._separator) for line in self.first_lines)
        self.head = [list(map(str.strip, row)) for row in rows]

    def release(self) -> None:
        del self._text

    def lines(self, skip: int = 0) -> Iterator[str]:
        return map(bytes.decode, islice(io.BytesIO(self._text), skip, None))

    def cells(self, indices: Sequence[int], start: int, width: int) -> Cells:
        skip = self._blank_lines + start
        wanted = [*indices, width]  # anything in the extra column is an error
        columns, lines = self._one_row_a_line(wanted, skip) or self._any_rows(wanted, skip)
        extra = columns.pop()
        if any(extra.texts):
            raise self.error(
                lines[int(extra.map(bool).argmax())],
                f"more than {width} cells; put a cell that holds {self._separator!r} in quotes",
            )
        self._check_last_line()
        return Cells(columns, lines)

    def matches(self, patterns: Sequence[re.Pattern[str]], start: int, kind: str) -> Cells:
        """The groups of the first pattern that fits each line, from row `start` down."""
        rows, lines = [], []
        skip = self._blank_lines + start
        for number, line in enumerate(self.lines(skip), skip + 1):
            if text := line.strip():
                match = next(filter(None, (pattern.fullmatch(text) for pattern in patterns)), None)
                if match is None:
                    cut = "" if line.endswith("\n") else "; the file seems to be cut short"
                    raise self.error(number, f"not a game in the {kind} layout{cut}")
                rows.append(match.groups(""))
                lines.append(number)
        return Cells([Column.of(cells) for cells in zip(*rows, strict=True)], lines)

    def _one_row_a_line(self, indices: list[int], skip: int) -> Cells | None:
        """The usual, strictly quoted case of a large file, which Polars reads; None for others."""
        loosely_quoted = any(f'{self._separator} "' in line for line in self.first_lines)
        if len(self._text) < _POLARS_FROM_BYTES or loosely_quoted or is_forked():
            return None
        quoted = b'"' in self._text
        try:
            scan = pl.scan_csv(
                self._text,
                has_header=False,
                skip_lines=skip,
                separator=self._separator,
                quote_char='"' if quoted else None,
                schema={str(index): pl.String for index in range(indices[-1] + 1)},
                truncate_ragged_lines=True,
                missing_columns="insert",
                extra_columns="ignore",
            )
            frame = scan.select(map(as_categories, indices)).collect()
        except pl.exceptions.PolarsError:
            return None
        if len(frame) != self._line_count - skip:
            return None
        columns = [Column.from_categorical(series) for series in frame]
        if quoted and any(text.startswith('"') for column in columns for text in column.texts):
            return None
        return Cells(columns, range(skip + 1, self._line_count + 1))

    def _any_rows(self, indices: list[int], skip: int) -> Cells:
        """Also takes line breaks inside quotes, and quotes as people type them."""
        reader = csv.reader(self.lines(skip), delimiter=self._separator, skipinitialspace=True)
        width, line = indices[-1], skip + 1
        pick = itemgetter(*indices)
        rows, lines = [], []
        try:
            for row in reader:
                after = skip + reader.line_num + 1
                if after > line + 1 and any(self._swallows_a_row(cell, width) for cell in row):
                    raise csv.Error
                if len(row) == width:
                    row.append("")
                else:
                    row = [*row[:width], *[""] * (width - len(row)), "".join(row[width:])]
                rows.append(pick(row))
                lines.append(line)
                line = after
        except csv.Error:
            raise self.error(line, "a quote is never closed") from None
        columns = zip(*rows, strict=True) if rows else [()] * len(indices)
        return Cells(list(map(Column.of, columns)), lines)

    def _swallows_a_row(self, cell: str, width: int) -> bool:
        return any(line.count(self._separator) >= width - 1 for line in cell.split("\n")[1:])

    def _check_last_line(self) -> None:
        """A last line with no line ending must not stop short of the line before it."""
        if self.ends_cleanly:
            return
        ending = self._text[-2 * MAX_LINE_BYTES - 2 :].split(b"\n")[-2:]
        before, last = ending[0], ending[-1]
        ours, theirs = (self._split(line.decode(), self._separator) for line in (last, before))
        in_quotes = last.count(b'"') % 2 and ours and last.endswith(f'"{ours[-1]}'.encode())
        if in_quotes or (last.strip() and not last.startswith(b"#") and len(ours) < len(theirs)):
            raise self.error(self._line_count, "the last line is incomplete; the file is cut short")

    def _regularity(self, separator: str) -> tuple[int, int]:
        """How many of the first lines have the same number of cells, and that number."""
        widths = Counter(
            len(self._split(line, separator)) if '"' in line else line.count(separator) + 1
            for line in self.first_lines
            if separator in line
        )
        found = ((count, width) for width, count in widths.items() if width > 1)
        return max(found, default=(0, separator == ","))

    @staticmethod
    def _split(line: str, separator: str) -> list[str]:
        line = line.replace("\r", "").rstrip("\n")
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _count_lines(text: bytes) -> int:
    codes = np.frombuffer(text, np.uint8)
    blocks = (codes[at : at + _COUNTING_BLOCK] for at in range(0, len(codes), _COUNTING_BLOCK))
    breaks = sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)
    return breaks + (not text.endswith(b"\n"))
