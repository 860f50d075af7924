"""One source's games as columns of text, each with its role."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..games.build import refuse
from ..games.names import name_key
from ..tables import counted, some
from .columns import Column, header_key, is_missing
from .delimited import Grid

if TYPE_CHECKING:
    from .layouts import Layout


@dataclass
class Sheet:
    grid: Grid
    layout: "Layout"
    places: dict[str, int]  # each role's column, from 0
    headers: dict[str, str]  # each role's header, as the file spells it
    columns: dict[str, Column]
    lines: Sequence[int] | np.ndarray
    sides: tuple[str, str]  # the roles of the two teams
    mapped: frozenset[str] = frozenset()  # the roles that the user assigned
    day_first: bool | None = None
    timezone: str | None = None
    known: dict[str, np.ndarray] = field(default_factory=dict)  # columns of `Rows` already settled
    notes: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    undated: str = ""  # why dates were left out

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def where(self, row: int) -> str:
        return f"{self.grid.name}, {self.grid.unit} {self.lines[row]}"

    def note(self, text: str) -> None:
        self.notes.append(f"{self.grid.name}: {text}.")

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
        values = np.full(len(column.texts), blank, dtype)
        bad = np.zeros(len(column.texts), bool)
        for index, text in enumerate(column.texts):
            if not is_missing(text):
                try:
                    values[index] = convert(text)
                except (ValueError, KeyError, OverflowError):
                    bad[index] = True
        if bad.any():
            header = self.headers[role] or role
            self.refuse(
                column.spread(bad), lambda i: f"{header} is {column[i][:60]!r}, not {wanted}"
            )
        return column.spread(values)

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

    def drop_other_rows(self, titles: int) -> None:
        """Leave out empty rows, repeated headers and remarks, and say so of all but the first."""
        skipped = [counted(titles, "title row")] if titles else []
        first, second = (self.columns[side] for side in self.sides)
        names = {header_key(self.headers[side]) for side in self.sides} - {""}
        keys = names | {"", "tbd", "tba"}
        longest = max(map(len, keys)) + 8
        suspect = [
            [
                text.startswith("#") or (len(text) < longest and header_key(text) in keys)
                for text in column.texts
            ]
            for column in (first, second)
        ]
        if any(map(any, suspect)):
            rows = np.flatnonzero(
                first.spread(np.array(suspect[0])) | second.spread(np.array(suspect[1]))
            )
            cells = {role: column.take(rows) for role, column in self.columns.items()}
            empty, header, remark = self._sort_out(cells, names)
            if header.any():
                skipped.append(counted(header.sum(), "repeated header"))
            if remark.any():
                lines = some([self.lines[row] for row in rows[remark][:3].tolist()])
                more = ", ..." if remark.sum() > 3 else ""
                skipped.append(
                    f"{counted(remark.sum(), 'row')} with no game ({self.grid.unit} {lines}{more})"
                )
            self._drop(rows[empty | header | remark])
        if skipped:
            self.note(f"skipped {' and '.join(skipped)}")
        if not len(self):
            raise InputError(f"{self.grid.name} has a header but no games")

    def _sort_out(self, cells: dict[str, Column], names: set[str]) -> tuple[np.ndarray, ...]:
        """Which rows are empty, which are the header again, and which are remarks."""

        def repeats(role: str) -> np.ndarray:
            key = header_key(self.headers[role])
            return cells[role].map(lambda text: header_key(text) == key)

        first, second = (cells[side] for side in self.sides)
        filled = sum(column.map(bool, int) for column in cells.values())
        header = (
            (filled > 0) & np.logical_and.reduce([repeats(role) for role in cells]) & bool(names)
        )
        scored = np.zeros(len(header), bool)
        for role in cells:
            if role.endswith("score"):
                scored |= cells[role].map(str.isdecimal)
        unnamed = [
            side.map(lambda text: text.lower() in ("", "tbd", "tba")) for side in (first, second)
        ]
        comment = first.map(lambda text: text.startswith("#")) & unnamed[1]
        remark = (unnamed[0] & unnamed[1]) | comment | ((filled == 1) & (len(cells) > 3))
        return np.asarray(filled == 0), header, remark & ~scored & (filled > 0) & ~header

    def _drop(self, rows: np.ndarray) -> None:
        if len(rows):
            kept = np.ones(len(self), bool)
            kept[rows] = False
            lines = self.lines
            lines = (
                np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.array(lines)
            )
            self.columns = {role: column.take(kept) for role, column in self.columns.items()}
            self.lines = lines[kept]
