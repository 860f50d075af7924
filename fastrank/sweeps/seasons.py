"""`SeasonSweeps`: a sweep of each season on its own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, stacked
from fastrank.base.wording import counted
from fastrank.results.headings import heading, supposing
from fastrank.results.report import Report, Table

from .ratings import require_room
from .result import Sweep, least_contradicting
from .table import Summarised


@dataclass(frozen=True, eq=False, repr=False)
class SeasonSweeps(Summarised):
    """One sweep for each season, all on the same grid of p.

    Attributes
    ----------
    sweeps : mapping
        Each season's `Sweep`; `result[season]` gives it too.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Ash"], season=[2023, 2024])
    >>> fr.sweep(games, by_season=True).summary().to_polars()["leaders"].to_list()
    ['Ash', 'Elm']
    """

    sweeps: Mapping[int, Sweep]

    def __getitem__(self, season: int) -> Sweep:
        if season not in self.sweeps:
            raise InputError(f"there is no sweep of {season!r}; the seasons are {self._span}")
        return self.sweeps[season]

    def summary(self) -> Table:
        """Each season's leaders as p rises, and the p that contradicts the fewest results."""
        sweeps = self.sweeps.values()
        best = [sweep.best_row for sweep in sweeps]
        upsets = np.array([each.contradicted[row] for each, row in zip(sweeps, best, strict=True)])
        decided = np.array([sweep.decided for sweep in sweeps])
        columns = {
            "season": list(self.sweeps),
            "best_p": self._first.p[best],
            "contradicted": upsets,
            "decided": decided,
            "share": upsets / np.where(decided, decided, np.nan),
            "leaders": [
                ", ".join(
                    name + f" from {start:.10g}" * (k > 0) for k, (start, name) in enumerate(each)
                )
                for each in self._leaders
            ],
        }
        return self._table(frame_of(columns), self.title)

    def in_top(self, k: int) -> Table:
        """In each season, the ranges of the grid in which each team is among the best `k`."""
        frame = self._stacked(lambda sweep: sweep.in_top(k))
        return self._table(frame, f"In the top {k}. {self.title}")

    def fit(self) -> Table:
        """The results that the ranking contradicts, for each season and p."""
        title = f"Results contradicted. {self.title}"
        return self._table(self._stacked(Sweep.fit), title)

    def to_polars(self) -> Frame:
        """One row for each season, p and team."""
        require_room(len(self._first.p), sum(len(each.teams) for each in self.sweeps.values()), 128)
        return self._stacked(lambda sweep: sweep)

    def text(self, top: int | None = None) -> str:
        return super().text(top or len(self.sweeps))

    def plot(self) -> Figure:
        """Each season's leader against p, and the p that contradicts the fewest results."""
        from fastrank.plots.sweeps import plot_leaders

        p, best = self._first.p, [sweep.best_row for sweep in self.sweeps.values()]
        return plot_leaders(self.caption, list(self.sweeps), self._leaders, p.max(), p[best])

    @property
    def heading(self) -> str:
        return heading("Each season's leader against p", self._first.games, self._span)

    @property
    def title(self) -> str:
        first, seasons = self._first, counted(len(self.sweeps), "season")
        return f"{first.grid_title}, {seasons}, {self._span}{supposing(first.games)}"

    @cached_property
    def notes(self) -> tuple[str, ...]:
        sweeps = self.sweeps.values()
        total = np.sum([sweep.contradicted for sweep in sweeps], axis=0)
        telling = np.any([sweep.telling for sweep in sweeps], axis=0)
        row = least_contradicting(self._first.p, total, telling)
        return (
            *self._first.games.source_notes,
            *(f"{year}: {note}" for year, each in self.sweeps.items() for note in each.remarks),
            f"Over all the seasons, p={self._first.p[row]:.10g} contradicts the fewest results: "
            f"{total[row]:,} of {sum(sweep.decided for sweep in sweeps):,}. "
            "That measures the fit to past games; a study measures prediction.",
            "Sweep one season to see who is unranked in it.",
        )

    @property
    def _first(self) -> Sweep:
        return next(iter(self.sweeps.values()))

    @property
    def _span(self) -> str:
        return " to ".join(map(str, sorted({min(self.sweeps), max(self.sweeps)})))

    @cached_property
    def _leaders(self) -> list[list[tuple[float, str]]]:
        return [sweep.leaders() for sweep in self.sweeps.values()]

    def _stacked(self, table: Callable[[Sweep], Report]) -> Frame:
        """The seasons' tables end to end, with a group column if any of them has one."""
        parts = {season: table(each).to_polars().to_dict() for season, each in self.sweeps.items()}
        grouped, frames = any("group" in part for part in parts.values()), []
        for season, part in parts.items():
            ones = np.ones(len(next(iter(part.values()))), np.int32)
            group = {"group": ones} if grouped and "group" not in part else {}
            frames.append(frame_of({"season": season * ones, **part, **group}))
        return stacked(frames)
