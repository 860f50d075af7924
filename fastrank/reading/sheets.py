"""One source's games as columns of text, each with its role, and the layout that says so."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fastrank.base.names import name_key
from fastrank.games.build import refuse
from fastrank.sources.columns import Column, is_missing
from fastrank.sources.delimited import RawTable

from .values import FLAGS

# The ways in which a row may name its two teams, each with the roles of their scores.
SCORES_OF = {
    ("home", "away"): ("home_score", "away_score"),
    ("winner", "loser"): ("winner_score", "loser_score"),
    ("team1", "team2"): ("score1", "score2"),
}


@dataclass(frozen=True)
class Layout:
    title: str
    # Each role's headers, with spaces between them and _ for a space or mark within one; or its
    # position from 1, where there is no header row.
    columns: Mapping[str, str | int]
    marks: str = ""  # the headers by which it is known
    first_row: re.Pattern[str] | None = None  # or its first cells, joined by commas
    patterns: tuple[re.Pattern[str], ...] = ()  # or its lines, if it is not delimited
    day_first: bool | None = None
    calendar_seasons: bool = False
    football: bool = False  # no pair meets twice in a day, so such a row is a repeat
    # Names that the file lacks: the files beside it that may hold them.
    name_files: Callable[[str], list[str]] | None = None
    # Rewrites the columns, or settles some of `Rows`, where the roles alone do not say enough.
    mend: Callable[["Sheet"], None] | None = field(default=None, repr=False)


@dataclass
class Sheet:
    table: RawTable
    layout: Layout
    places: dict[str, int]  # each role's column, from 0
    headers: dict[str, str]  # each role's header, as the file spells it
    columns: dict[str, Column]
    lines: Sequence[int]  # of all the table's data rows
    sides: tuple[str, str]  # the roles of the two teams
    mapped: frozenset[str] = frozenset()  # the roles that the user assigned
    day_first: bool | None = None
    timezone: str | None = None
    known: dict[str, np.ndarray] = field(default_factory=dict)  # columns of `Rows` already settled
    called_off: np.ndarray | bool = False  # rows that are unplayed, whatever their scores
    notes: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    undated: str = ""  # why dates were left out
    kept: np.ndarray | None = None  # which of the data rows the columns hold; None for all

    def __len__(self) -> int:
        return len(self.lines if self.kept is None else self.kept)

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    @property
    def data_rows(self) -> np.ndarray:
        """Each row's index among the table's data rows."""
        return np.arange(len(self), dtype=np.int32) if self.kept is None else self.kept

    def line(self, row: int) -> str:
        return f"{self.table.unit} {self.lines[row if self.kept is None else self.kept[row]]}"

    def where(self, row: int) -> str:
        return f"{self.table.name}, {self.line(row)}"

    def note(self, text: str) -> None:
        self.notes.append(f"{self.table.name}: {text}.")

    def refuse(self, bad: np.ndarray, cause: Callable[[int], str]) -> None:
        refuse(bad, self.where, cause)

    def test(self, role: str, holds: Callable[[str], Any]) -> np.ndarray:
        """For each row, whether this is true of its cell; false if there is no such column."""
        if role not in self:
            return np.zeros(len(self), bool)
        return self.columns[role].map(lambda text: bool(holds(text)))

    def parse(
        self,
        role: str,
        convert: Callable[[str], Any],
        wanted: str,
        blank: Any = math.nan,
        dtype: Any = float,
    ) -> np.ndarray:
        """Each row's value. `convert` raises ValueError or KeyError for text not as `wanted`."""
        if role not in self:
            return np.full(len(self), blank, dtype)
        column = self.columns[role]
        values = []
        for text in column.texts:
            try:
                values.append(blank if is_missing(text) else convert(text))
            except (ValueError, KeyError, OverflowError):
                values.append(None)
        if None in values:
            header, bad = (
                self.headers[role] or role,
                column.spread(np.array([v is None for v in values])),
            )
            self.refuse(bad, lambda i: f"{header} is {column[i][:60]!r}, not {wanted}")
        return column.spread(np.array(values, dtype))

    def flags(self, role: str, blank: int = False) -> np.ndarray:
        return self.parse(role, lambda t: FLAGS[t.lower()], "true or false", blank, type(blank))

    def same_text(self, role: str, other: str) -> np.ndarray:
        """For each row, whether two cells differ at most in case and spaces."""
        seen: dict[str, int] = {}
        a, b = (
            self.columns[name].map(lambda text: seen.setdefault(name_key(text), len(seen)), int)
            for name in (role, other)
        )
        return a == b

    def rewrite(self, role: str, change: Callable[[str], str]) -> None:
        if role in self:
            column = self.columns[role]
            self.columns[role] = Column([change(text) for text in column.texts], column.codes)

    def take(self, rows: np.ndarray) -> None:
        """Go on with these rows alone, given as indices or as a mask."""
        self.columns = {role: column.take(rows) for role, column in self.columns.items()}
        self.kept = self.data_rows[rows]
