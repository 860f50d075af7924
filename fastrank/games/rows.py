"""Games as read-only columns, with teams as integers."""

import enum
from dataclasses import dataclass, replace
from typing import Any

import numpy as np


class Stage(enum.IntEnum):
    REGULAR = 0
    TITLE = 1  # a conference title game
    POSTSEASON = 2


# Each column's type, and its value where the source does not give one.
_COLUMNS: dict[str, tuple[Any, Any]] = {
    "home": (np.int32, 0),
    "away": (np.int32, 0),
    "result": (np.float64, np.nan),
    "home_score": (np.float64, np.nan),
    "away_score": (np.float64, np.nan),
    "neutral": (np.bool_, True),
    "weight": (np.float64, 1.0),
    "date": ("datetime64[D]", np.datetime64("NaT", "D")),
    "season": (np.int16, 0),
    "week": (np.int16, -1),
    "stage": (np.int8, Stage.REGULAR),
    "conference_game": (np.int8, -1),
    "home_conference": (np.int32, -1),
    "away_conference": (np.int32, -1),
    "home_outsider": (np.bool_, False),
    "away_outsider": (np.bool_, False),
    "row": (np.int32, 0),
}
_TYPES = {name: np.dtype(dtype) for name, (dtype, _) in _COLUMNS.items()}


@dataclass(frozen=True, eq=False)
class Rows:
    """One entry for each game. On a neutral field `home` is simply the first team named."""

    home: np.ndarray
    away: np.ndarray
    result: np.ndarray  # 1 home win, 1/2 tie, 0 away win, NaN unplayed
    home_score: np.ndarray  # NaN where unknown
    away_score: np.ndarray
    neutral: np.ndarray
    weight: np.ndarray
    date: np.ndarray  # the local day of play; NaT where unknown
    season: np.ndarray  # 0 where unknown
    week: np.ndarray  # -1 where unknown
    stage: np.ndarray
    conference_game: np.ndarray  # 1, 0, or -1 where unknown
    # Conferences and membership change between seasons, so they are kept with each game.
    home_conference: np.ndarray  # an index into `Games.conferences`, or -1
    away_conference: np.ndarray
    home_outsider: np.ndarray
    away_outsider: np.ndarray
    row: np.ndarray  # the index among its source's data rows, counted on across several sources

    def __post_init__(self) -> None:
        shape = (len(self.home),)
        for name, dtype in _TYPES.items():
            column = np.ascontiguousarray(getattr(self, name), dtype).view()
            if column.shape != shape:
                raise ValueError(f"column {name} does not have one value for each game")
            column.setflags(write=False)
            object.__setattr__(self, name, column)

    @classmethod
    def of(cls, **given: np.ndarray) -> "Rows":
        """Rows from the columns that a source has; the rest are unknown."""
        size = len(given["home"])
        if "row" not in given:
            given["row"] = np.arange(size, dtype=np.int32)
        absent = {
            name: np.full(size, blank, dtype) if blank else np.zeros(size, dtype)
            for name, (dtype, blank) in _COLUMNS.items()
            if name not in given
        }
        return cls(**given, **absent)

    def __len__(self) -> int:
        return len(self.home)

    def take(self, which: np.ndarray) -> "Rows":
        """The rows at these indices, or where this mask is true."""
        if which.dtype == np.bool_:
            if which.all():
                return self
            which = np.flatnonzero(which)
        return self._with({name: getattr(self, name)[which] for name in _COLUMNS})

    def _with(self, columns: dict[str, np.ndarray]) -> "Rows":
        """Other columns that are new and of the right types, so that none needs checking."""
        for column in columns.values():
            column.setflags(write=False)
        rows = object.__new__(Rows)
        vars(rows).update(vars(self), **columns)
        return rows

    def followed_by(self, *others: "Rows") -> "Rows":
        if not others:
            return self
        parts = (self, *others)
        return Rows(**{n: np.concatenate([getattr(part, n) for part in parts]) for n in _COLUMNS})

    def reversed(self, which: np.ndarray | bool = True) -> "Rows":
        """These games with the other result, and their scores exchanged."""
        return replace(
            self,
            result=np.where(which, 1 - self.result, self.result),
            home_score=np.where(which, self.away_score, self.home_score),
            away_score=np.where(which, self.home_score, self.away_score),
        )

    def unplayed(self, which: np.ndarray) -> "Rows":
        """The same rows, with these games' results forgotten."""
        names = ("result", "home_score", "away_score")
        return replace(self, **{n: np.where(which, np.nan, getattr(self, n)) for n in names})

    def renumbered(self, new_index: np.ndarray) -> "Rows":
        """The same games with team `i` called `new_index[i]`."""
        if np.array_equal(new_index, np.arange(len(new_index))):
            return self
        index = new_index.astype(np.int32)
        return self._with({"home": index.take(self.home), "away": index.take(self.away)})

    @property
    def margin(self) -> np.ndarray:
        return self.home_score - self.away_score
