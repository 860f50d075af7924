"""One source's games as columns of text, each with its role, and the layout that says so."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.names import name_key
from fastrank.base.wording import some
from fastrank.games.build import refuse
from fastrank.sources.columns import Column, is_missing
from fastrank.sources.delimited import RawTable

from .roles import Sides
from .values import FLAGS

Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Layout:
    title: str
    # Each role's headers, as in `roles`; or its position from 1, where there is no header row.
    columns: Mapping[str, str | int]
    marks: str = ""  # the headers by which it is known
    first_row: re.Pattern[str] | None = None  # or its first cells, joined by commas
    patterns: tuple[re.Pattern[str], ...] = ()  # or its lines, if it is not delimited
    day_first: bool | None = None
    calendar_seasons: bool = False
    football: bool = False  # no pair meets twice in a day, so such a row is a repeat
    knows_called_off: bool = False  # `mend` says which games of 0-0 were not played
    harmless: str = ""  # a pattern for the keys of headers that only repeat what others say
    # Names that the file lacks: the files beside it that may hold them.
    name_files: Callable[[str], list[str]] | None = None
    # Rewrites the columns, or settles some of `Rows`, where the roles alone do not say enough.
    mend: Callable[["Sheet"], None] | None = field(default=None, repr=False)

    @property
    def is_generic(self) -> bool:
        return not (self.marks or self.first_row or self.patterns)


@dataclass
class Sheet:
    table: RawTable
    layout: Layout
    places: dict[str, int]  # each role's column, from 0
    headers: dict[str, str]  # each role's header, as the file spells it
    columns: dict[str, Column]
    lines: Sequence[int]  # of all the table's data rows
    sides: Sides  # the roles of the two teams
    mapped: frozenset[str] = frozenset()  # the roles that the user assigned
    day_first: bool | None = None
    timezone: str | None = None
    known: Arrays = field(default_factory=dict)  # columns of `Rows` already settled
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
    def name(self) -> str:
        """What notes call the source."""
        return self.table.short_name or self.table.name

    @property
    def data_rows(self) -> np.ndarray:
        """Each row's index among the table's data rows."""
        return np.arange(len(self), dtype=np.int32) if self.kept is None else self.kept

    def line(self, row: int) -> str:
        return f"{self.table.unit} {self.lines[row if self.kept is None else self.kept[row]]}"

    def where(self, row: int) -> str:
        return f"{self.table.name}, {self.line(row)}"

    def which(self, rows: np.ndarray) -> str:
        """The first few lines of these rows, given as indices or as a mask."""
        rows = np.unique(self.data_rows[rows])
        more = f" and {len(rows) - 3:,} more" * (len(rows) > 3)
        return f"{self.table.unit} {some([self.lines[row] for row in rows[:3].tolist()])}{more}"

    def header(self, role: str) -> str:
        return self.headers.get(role) or role

    def how_to_ignore(self, role: str, what: str = "it") -> str:
        return f"ignore {what} with --column {role}= or columns={{{role!r}: None}}"

    def require(self, role: str, beside: str) -> None:
        if role not in self:
            raise InputError(f"{self.table.name}: {beside} needs a column for {role} too")

    def note(self, text: str) -> None:
        self.notes.append(f"{self.name}: {text}.")

    def note_rows(self, rows: np.ndarray, text: str, quoting: str = "") -> None:
        """A note with the lines of this mask, if it has any, and the first one's cell in a role."""
        if rows.any():
            cell = f" {self.columns[quoting][int(rows.argmax())][:60]!r}" if quoting else ""
            self.note(f"{text}{cell} ({self.which(rows)})")

    def skip(self, rows: np.ndarray, what: str) -> None:
        if rows.any():
            self.note_rows(rows, f"skipped {what}")
            self.take(~rows)

    def filled_with(self, text: str) -> Column:
        return Column([text], np.zeros(len(self), np.int32))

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
                self.header(role),
                column.spread(np.array([v is None for v in values])),
            )
            self.refuse(bad, lambda i: f"{header} is {column[i][:60]!r}, not {wanted}")
        return column.spread(np.array(values, dtype))

    def flags(self, role: str, blank: int = False) -> np.ndarray:
        return self.parse(role, lambda t: FLAGS[t.lower()], "true or false", blank, type(blank))

    def text_codes(self, *roles: str) -> list[np.ndarray]:
        """A number for each cell of these columns, the same where cells would be one name."""
        seen: dict[str, int] = {}
        columns = (self.columns[role] for role in roles)
        return [its.map(lambda t: seen.setdefault(name_key(t), len(seen)), int) for its in columns]

    def move(self, role: str, to: str) -> None:
        self.columns[to], self.headers[to] = self.columns.pop(role), self.header(role)

    def rename_teams(self, change: Callable[[str], str]) -> None:
        """Also where a cell names a winner or a host."""
        if "result" in self or "forfeit" in self:  # which may hold codes instead
            teams = {name_key(name) for side in self.sides for name in self.columns[side].texts}
            for role in ("result", "forfeit"):
                self.rewrite(role, lambda text: change(text) if name_key(text) in teams else text)
        for role in {*self.sides, "winner", "loser", "home"}:
            self.rewrite(role, change)

    def rewrite(self, role: str, change: Callable[[str], str]) -> None:
        if role in self:
            column = self.columns[role]
            self.columns[role] = Column([change(text) for text in column.texts], column.codes)

    def take(self, rows: np.ndarray) -> None:
        """Go on with these rows alone, given as indices or as a mask."""
        self.columns = {role: column.take(rows) for role, column in self.columns.items()}
        self.kept = self.data_rows[rows]
