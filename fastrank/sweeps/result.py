"""`Sweep`, and the questions that it answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, team_column
from fastrank.base.wording import record_labels
from fastrank.games import Name
from fastrank.results.report import Table

from .ratings import SweptRatings
from .table import find_team

_SHOWN_RANKS, _MOST_LINES = 5, 100
_STYLES = dict.fromkeys(("p", "from_p", "to_p"), ".10g")


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(SweptRatings):
    """Ratings and ranks across a grid of p.

    Attributes
    ----------
    p, teams
        The grid, and the teams in the order of the columns.
    ratings, ranks : ndarray
        As [p, team].

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.sweep(games, p=[0.25, 0.75]).rank("Ash").tolist()
    [3, 1]
    """

    def summary(self) -> Table:
        """Each ranked team's best and worst rank, and its rank at the ends and in between."""
        p, ranks = self._telling_ranks()
        teams = self._leaders(ranks)
        columns = {"best": ranks.min(axis=0)[teams], "worst": ranks.max(axis=0)[teams]}
        for row in np.linspace(0, len(p) - 1, _SHOWN_RANKS).round().astype(int):
            columns[f"p={p[row]:.6g}"] = ranks[row, teams]
        return Table(self._by_team(teams, columns), self._title(p), self.notes)

    def in_top(self, k: int) -> Table:
        """The ranges of the grid in which each team is among the best `k`."""
        k = checks.whole("k", k)
        p, ranks = self._telling_ranks()
        teams = self._leaders(ranks)
        teams = teams[ranks.min(axis=0)[teams] <= k]
        inside = np.pad(k >= ranks[:, teams].T, ((0, 0), (1, 1)))
        team, edge = np.nonzero(inside[:, 1:] != inside[:, :-1])
        frame = self._by_team(teams[team[::2]], {"from_p": p[edge[::2]], "to_p": p[edge[1::2] - 1]})
        return Table(frame, f"In the top {k}. {self._title(p)}", self.notes, _STYLES)

    def swaps(self, a: Name, b: Name) -> Table:
        """Each p at which two teams change places, found exactly between points of the grid."""
        from scipy.optimize import brentq

        games = self.games
        pair = [find_team(games, a), find_team(games, b)]
        names = [games.teams[team] for team in pair]
        if pair[0] == pair[1]:
            raise InputError(f"{names[0]} cannot swap with itself")
        if games.groups[pair[0]] != games.groups[pair[1]]:
            raise InputError(f"no chain of games connects {names[0]} and {names[1]}")
        columns = pair + [team + len(games.teams) for team in pair] * self.curves.last_place

        def lead(p: float) -> float:
            keys, _ = self.ordering(self.curves.exact(np.array([p]))[:, columns])
            return float(keys[0, 0] - keys[0, 1])

        p = np.unique(self.p)
        side = np.empty(len(p))
        for rows, logs in self.curves.blocks(p):
            keys, slack = self.ordering(logs[:, columns])
            gap = keys[:, 0] - keys[:, 1]
            side[rows] = np.sign(gap) * (np.abs(gap) > slack.sum(axis=1))
        p, side = p[side != 0], side[side != 0]
        turns = np.flatnonzero(side[1:] != side[:-1])
        ahead, both = (side[turns] < 0).astype(int), team_column(names)
        frame = frame_of(
            {
                "p": np.array([brentq(lead, p[turn], p[turn + 1], xtol=1e-13) for turn in turns]),
                "ahead_below": both.gather(ahead),
                "ahead_above": both.gather(1 - ahead),
            }
        )
        notes = self.notes
        if not len(side):
            notes += (f"{names[0]} and {names[1]} are level at every p of the grid.",)
        elif not len(turns):
            notes += (f"{names[int(side[0] < 0)]} is never behind on this grid.",)
        if self.errors is not None:
            notes += ("Swaps are those of the exact ratings, not of the simulated ones.",)
        return Table(frame, f"Where {names[0]} and {names[1]} swap. {self.title}", notes, _STYLES)

    def plot(self, top: int = 12, *, teams: Iterable[Name] | None = None) -> Figure:
        """Rank against p, for the `top` teams by best rank, or for the named `teams`."""
        from fastrank.plots.canvas import team_label
        from fastrank.plots.sweeps import plot_sweep

        games, (p, ranks) = self.games, self._telling_ranks()
        if teams is None:
            shown = self._leaders(ranks)[: checks.whole("top", top, 1, _MOST_LINES)]
        else:
            names = [teams] if isinstance(teams, str | int) else teams
            shown = np.unique([find_team(self.games, name) for name in names])
        if not 0 < len(shown) <= _MOST_LINES:
            raise InputError(
                f"a sweep's plot needs 1 to {_MOST_LINES} ranked teams, not {len(shown)}"
            )
        if len(unranked := shown[ranks[0, shown] == 0]):
            raise InputError(f"{self.teams[unranked[0]]} has no rank to plot; see min_games")
        groups = [
            f", group {group + 1}" * bool(games.groups.any()) for group in games.groups[shown]
        ]
        records = map(str.__add__, record_labels(games.records[shown].tolist()), groups)
        labels = list(map(team_label, [games.teams[team] for team in shown], records))
        return plot_sweep(self.title, p, ranks[:, shown], labels)

    def text(self, top: int | None = None) -> str:
        return self.summary().text(top)

    def _telling_ranks(self) -> tuple[np.ndarray, np.ndarray]:
        """The grid in rising order, and the ranks there.

        Where every team ties, as at p = 1/2, each is first. That would be every team's best rank,
        so those values are left out unless there are no others.
        """
        p, ranks = self.p, self.ranks
        telling = ranks.max(axis=1) > 1
        rows = np.flatnonzero(telling | ~telling.any())
        rows = rows[np.argsort(p[rows], kind="stable")]
        if (np.diff(rows) == 1).all():
            return p[rows], ranks[rows[0] : rows[-1] + 1]
        return p[rows], ranks[rows]

    def _leaders(self, ranks: np.ndarray) -> np.ndarray:
        """The ranked teams by group, then by best rank, then by mean rank."""
        order = np.lexsort((ranks.mean(axis=0), ranks.min(axis=0), self.games.groups))
        return order[ranks[0, order] > 0]

    def _by_team(self, teams: np.ndarray, columns: dict[str, Any]) -> Frame:
        import polars as pl

        games = self.games
        records = pl.Series(record_labels(games.records[teams].tolist()), dtype=pl.String)
        groups = {"group": games.groups[teams] + 1} if games.groups.any() else {}
        names = team_column(games.teams).gather(teams)
        return frame_of({"team": names, "record": records, **columns, **groups})

    def _title(self, telling: np.ndarray) -> str:
        if not len(level := np.setdiff1d(self.p, telling)):
            return self.title
        return f"{self.title}; without p={level[0]:.10g}, where all teams tie"
