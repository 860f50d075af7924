"""The table of polls and computer ranks that a user gives to `bcs`."""

import math
import re
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.unknown import require_known
from fastrank.base.wording import some
from fastrank.games import Games

_POLL = r"(?:ap|coaches|harris|poll(?:_?\d+|_[^\W_]+)?)"
POLL_RANKS = rf"(?!poll_(?:avg|pct|points)$){_POLL}(?:_rank)?"
POLL_POINTS, POLL_SHARES = rf"{_POLL}_points", rf"{_POLL}_pct"
COMPUTER_RANKS = r"(?!computer_(?:avg|pct)$)computer(?:\d+|_\w+)?"


class PollTable:
    """Numeric columns by name, one value for each row; it remembers which were asked for."""

    def __init__(self, source: Any, games: Games) -> None:
        from fastrank.sources.side_tables import read_table

        self._frame = read_table(source)
        self._used = {"team", "line"}
        if "team" not in self._frame.columns or not len(self._frame):
            raise InputError("the polls table needs a column named team, and a row for each team")
        self.names = self._frame["team"].to_list()
        self.nodes = self._find(games)

    def where(self, row: int | np.integer) -> str:
        return f"the polls table, line {self._frame['line'][int(row)]} ({self.names[row]})"

    def matching(self, pattern: str) -> list[str]:
        return [name for name in self._frame.columns if re.fullmatch(pattern, name)]

    def column(self, name: str, low: float, high: float = 1e9) -> np.ndarray:
        """NaN for a blank cell, and throughout if there is no such column."""
        values = np.full(len(self.names), np.nan)
        if name not in self._frame.columns:
            return values
        self._used.add(name)
        for row, cell in enumerate(self._frame[name]):
            if cell is not None and cell.casefold() not in ("nr", "na", "nan", "-"):
                values[row] = checks.within(
                    f"{self.where(row)}: {name}", checks.as_number(cell), low, high
                )
        return values

    def columns(self, pattern: str, low: float, high: float = 1e9) -> np.ndarray:
        """The matching columns, one to a row of the result."""
        found = [self.column(name, low, high) for name in self.matching(pattern)]
        return np.reshape(found, (len(found), len(self.names)))

    def complete(self, values: np.ndarray, needed: str) -> np.ndarray:
        """The values, unless one is missing."""
        for row, value in enumerate(values.tolist()):
            if math.isnan(value):
                raise InputError(f"{self.where(row)} needs {needed}")
        return values

    @property
    def notes(self) -> tuple[str, ...]:
        unused = [name for name in self._frame.columns if name not in self._used]
        return (f"Columns of the polls table not used: {some(unused, 12)}.",) if unused else ()

    def _find(self, games: Games) -> np.ndarray:
        rows: dict[int, int] = {}
        require_known("the polls table lists teams that are not rated", self.names, games.directory)
        for row, name in enumerate(self.names):
            if rows.setdefault(games.directory[name], row) != row:
                raise InputError(f"{self.where(row)}: this team is listed twice")
        return np.array(list(rows))
