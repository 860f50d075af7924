"""Games as a source gave them, with the user's choices beside them."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base.cached import cached_property
from fastrank.base.errors import InputError
from fastrank.base.frames import optional_column, team_column
from fastrank.base.names import Directory, Name
from fastrank.base.wording import counted

from .rows import Rows, Stage


@dataclass(frozen=True, eq=False, repr=False)
class GameList:
    """The fields of `Games`, from which everything else about them is derived."""

    names: tuple[Name, ...]
    rows: Rows
    conferences: tuple[str, ...] = ()
    membership_known: bool = False
    listed: tuple[int, ...] = ()  # teams to show even if they have no games
    until: np.datetime64 | None = None
    outsiders: str | None = None
    min_games: int | None = None
    half_life: float | None = None  # in days, if old games fade
    source_notes: tuple[str, ...] = ()
    flips: tuple[tuple[Name, Name], ...] = ()  # each reversed result's new winner and loser
    sources: tuple[str, ...] = ()  # the files read, so that no output overwrites one
    aliases: Mapping[str, str] = dataclasses.field(default_factory=dict)  # by `name_key`
    undated: str = ""  # why the source's dates were not taken, if it had any
    layout: str = ""  # the name of the sources' layout, if they share one
    strengths: Mapping[Name, float] | None = None  # the truth, in a synthetic league

    @cached_property
    def listing(self) -> Directory:
        """Finds a team's index in `names`."""
        return Directory(self.names, self.aliases)

    def require_dates(self, purpose: str) -> None:
        undated = np.isnat(self.rows.date) & ~np.isnan(self.rows.result)
        if undated.any() and self.undated:
            raise InputError(f"{purpose} needs dates, but {self.undated}")
        require_all(undated, self.rows, self.names, purpose, "dates")


def require_all(
    missing: np.ndarray, rows: Rows, names: tuple[Name, ...], purpose: str, what: str
) -> None:
    if missing.all() and len(missing):
        raise InputError(f"{purpose} needs {what}, and these games have none")
    if missing.any():
        first = missing.argmax()
        raise InputError(
            f"{purpose} needs {what}, which are missing from {counted(missing.sum(), 'game')}, "
            f"first {names[rows.home[first]]} v {names[rows.away[first]]}"
        )


def game_columns(games: GameList, which: np.ndarray) -> dict[str, Any]:
    """These of `games.rows`, under the headers that `read` knows."""
    import polars as pl

    rows, names = games.rows.take(which), team_column(games.names)
    return {
        "season": optional_column(rows.season.astype(np.int64)),
        "week": optional_column(rows.week.astype(np.int64), -1),
        "date": rows.date,
        "home": names.gather(rows.home),
        "away": names.gather(rows.away),
        **{
            name: getattr(rows, name)
            for name in ("home_score", "away_score", "neutral", "result", "weight")
        },
        "stage": pl.Series([stage.name.lower() for stage in Stage]).gather(rows.stage),
    }
