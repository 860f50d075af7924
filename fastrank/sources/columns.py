"""A column as its distinct texts and a code for each row, so that each text is parsed once."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

# What pandas and Polars call a column whose header was blank or repeated.
_LIBRARY_NAMING = re.compile(r"^Unnamed: \d+$|_duplicated_\d+$|(?<=\D)\.\d$")
_NO_VALUE = "na n/a #n/a nan nat null none - -- -:- \u2013 \u2014 ? tbd tba"
_MISSING = frozenset(["", *_NO_VALUE.split()])


@dataclass(frozen=True)
class Column:
    texts: list[str]  # stripped; a blank is ""; every one is used, and two may be equal
    codes: np.ndarray

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Column":
        place = {text: code for code, text in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(place.__getitem__, cells), np.int32, len(cells))
        return cls([text.strip() for text in place], codes)

    @classmethod
    def from_categorical(cls, series: pl.Series) -> "Column":
        """From a series that `as_categories` made."""
        assert isinstance(series.dtype, pl.Categorical)
        if series.null_count() == len(series):
            return cls([""] if len(series) else [], np.zeros(len(series), np.int32))
        categories = series.dtype.categories.to_series()
        texts, holes = categories.to_list(), categories.has_nulls()  # which threads may leave
        codes = series.to_physical()
        if codes.null_count():
            codes = codes.fill_null(len(texts))
            texts.append("")
        # NumPy joins the chunks sooner than Polars does.
        joined = np.concatenate([chunk.to_numpy() for chunk in codes.get_chunks()])
        if holes:
            texts = [text or "" for text in texts]
        column = cls(list(map(str.strip, texts)), joined.view(np.int32))
        return column.take(np.arange(len(series))) if holes else column

    def __getitem__(self, row: int) -> str:
        return self.texts[self.codes[row]]

    def map(self, convert: Callable[[str], Any], dtype: Any = bool) -> np.ndarray:
        return self.spread(np.array([convert(text) for text in self.texts], dtype))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """For each row, the value that stands for its text."""
        return values.take(self.codes)

    def where(self, condition: np.ndarray, other: "Column") -> "Column":
        """This column's cells where the condition holds, and the other's elsewhere."""
        codes = np.where(condition, self.codes, other.codes + len(self.texts))
        return Column(self.texts + other.texts, codes).take(np.arange(len(codes)))

    def take(self, rows: np.ndarray) -> "Column":
        codes = self.codes[rows]
        used = np.zeros(len(self.texts), bool)
        used[codes] = True
        texts = [self.texts[index] for index in np.flatnonzero(used).tolist()]
        return Column(texts, (np.cumsum(used, dtype=np.int32) - 1)[codes])


def as_categories(index: int) -> pl.Expr:
    """A frame's column as text, with categories that no other column shares."""
    own = pl.Categorical(pl.Categories.random())
    return pl.nth(index).cast(pl.String).cast(own).alias(str(index))


def as_text(value: object) -> str:
    """One missing value turns a column of integers into floats, so 3.0 is "3"."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value).strip()


def is_missing(text: str) -> bool:
    """Whether a cell that is not a name says nothing."""
    return text.lower() in _MISSING


def header_key(header: str) -> str:
    """Home Team, home_team and homeTeam have the same key."""
    return "".join(filter(str.isalnum, _LIBRARY_NAMING.sub("", header).casefold()))


def numbered(names: Iterable[str], joint: str = "#") -> list[str]:
    """The names, with a repeated `pts` as `pts#2`."""
    counts: dict[str, int] = {}
    unique = []
    for name in names:
        counts[name] = counts.get(name, 0) + 1
        unique.append(name if counts[name] == 1 else f"{name}{joint}{counts[name]}")
    return unique
