"""Ratings and ranks across a grid of p."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import Frame, frame_of, optional_column, team_column
from fastrank.base.wording import counted, described
from fastrank.games import Games, Name
from fastrank.kernels.core.ranks import row_ranks
from fastrank.methods.curves import ACCURACY, Curves
from fastrank.methods.walkers import net_order
from fastrank.results.headings import dated, supposing
from fastrank.results.ranking import group_notes
from fastrank.results.standings import contradicted, unranked_status
from fastrank.solvers.chains.exact import LEAST_LOG, log_slack

from .table import Summarised, find_team

_BLOCK = 2**16
_SURELY_FITS = 2**27  # bytes


@dataclass(frozen=True, eq=False, repr=False)
class SweptRatings(Summarised):
    """`ratings[p, team]` and `ranks[p, team]`, with teams in the order of `teams`."""

    games: Games
    p: np.ndarray
    ratings: np.ndarray
    curves: Curves
    method: str
    settings: Mapping[str, Any]
    errors: np.ndarray | None = None  # standard errors, if walkers were simulated
    remarks: tuple[str, ...] = ()

    @property
    def teams(self) -> tuple[Name, ...]:
        return self.games.teams

    def __getitem__(self, team: Name) -> np.ndarray:
        """A team's rating at each p."""
        return self.ratings[:, find_team(self.games, team)]

    def rank(self, team: Name) -> np.ndarray:
        """A team's rank at each p."""
        return self.ranks[:, find_team(self.games, team)]

    @cached_property
    def ranks(self) -> np.ndarray:
        """Ranks within each group of connected teams; 0 for a provisional or pooled team."""
        groups = self.games.groups
        section = np.where(unranked_status(self.games), -1, groups)
        ranks = np.empty(self.ratings.shape, np.int32)
        for rows, keys, slack in self._orders():
            # Neighbouring rows are in nearly the same order, which a stable sort makes use of.
            first = keys[0].argsort()
            rising = first[keys.take(first, axis=1).argsort(axis=1, kind="stable")]
            ranks[rows] = row_ranks(keys, slack, rising, section, groups.max() + 1)
        ranks.flags.writeable = False
        return ranks

    @cached_property
    def contradicted(self) -> np.ndarray:
        """At each p, how many of the `decided` games the lower-ranked team won."""
        ranks = self.ranks
        changed = np.append(True, (ranks[1:] != ranks[:-1]).any(axis=1))
        rows, step = np.flatnonzero(changed), max(1, _BLOCK // len(self.games))
        blocks = (ranks[rows[at : at + step]] for at in range(0, len(rows), step))
        counts = np.concatenate([contradicted(self.games, block)[0] for block in blocks])
        counts = counts[changed.cumsum() - 1]
        counts.flags.writeable = False
        return counts

    @cached_property
    def decided(self) -> int:
        """The games between ranked teams that had a winner."""
        return int(contradicted(self.games, self.ranks[0])[1])

    def _orders(self) -> Iterator[tuple[Any, np.ndarray, np.ndarray]]:
        """Rows, numbers that order the teams there, and the slack within which those tie."""
        if self.errors is None and (self.curves.last_place or self._underflows):
            # Differences, and shares that underflow, have lost what is needed to tell a tie.
            for rows, logs in self.curves.blocks(self.p):
                yield rows, *self.ordering(logs)
        else:
            step = max(1, _BLOCK // len(self.teams))
            for at in range(0, len(self.p), step):
                ratings = self.ratings[at : at + step]
                yield slice(at, at + step), ratings.copy(), np.abs(ratings) * (ACCURACY / 2)

    def ordering(self, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From rows of `curves`, numbers that are ordered as the ratings are, and their slack."""
        if self.curves.last_place:
            first, last = np.hsplit(logs, 2)
            return net_order(first, last, ACCURACY)
        return logs, log_slack(logs, ACCURACY)

    @property
    def heading(self) -> str:
        return dated("Rank against p", self.games)

    @property
    def title(self) -> str:
        return f"{self.grid_title}, {counted(len(self.games), 'game')}{supposing(self.games)}"

    @property
    def grid_title(self) -> str:
        span = f"{counted(len(self.p), 'value')} of p, {self.p.min():.10g} to {self.p.max():.10g}"
        return f"{described(self.method, self.settings)}: {span}"

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self.games.notes + group_notes(self.games, by_group=True) + self.remarks
        if self.errors is None and self._underflows:
            notes += ("Shares below 1e-304 may show as 0; ranks follow their true values.",)
        return notes

    @cached_property
    def _underflows(self) -> bool:
        if not self.curves.last_place:
            return bool(self.ratings.min() < np.exp(LEAST_LOG))
        return bool(self.curves.exact(np.array([self.p.min(), self.p.max()])).min() < LEAST_LOG)

    def to_polars(self) -> Frame:
        """One row for each p and team."""

        count, size = self.ratings.shape
        require_room(count, size, 60)
        team = np.tile(np.arange(size, dtype=np.uint32), count)
        table: dict[str, Any] = {
            "p": self.p.repeat(size),
            "rank": optional_column(self.ranks.ravel()),
            "team": team_column(self.teams).gather(team),
            "rating": self.ratings.ravel(),
        }
        if self.errors is not None:
            table["error"] = self.errors.ravel()
        if self.games.groups.any():
            table["group"] = self.games.groups[team] + 1
        return frame_of(table)


def require_room(count: int, teams: int, entry_bytes: int = 12) -> None:
    """Refuse a result that memory cannot hold, before any of it is made."""
    needed = count * (teams * entry_bytes + 16)
    if needed > _SURELY_FITS:
        import psutil

        if needed > (free := psutil.virtual_memory().available):
            raise InputError(
                f"{count:,} values of p for {counted(teams, 'team')} need {needed / 1e9:,.1f} GB, "
                f"and {free / 1e9:,.1f} GB of memory is free; use a coarser grid"
            )
