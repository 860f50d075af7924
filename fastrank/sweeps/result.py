"""`Sweep`, and the questions that it answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, team_column
from fastrank.base.wording import record_labels
from fastrank.games import Name
from fastrank.results.report import Table

from .ratings import SweptRatings
from .table import STYLES, find_team

_SHOWN_RANKS, _MOST_LINES, _MOST_NAMED = 5, 100, 3


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(SweptRatings):
    """Ratings and ranks across a grid of p.

    Attributes
    ----------
    p, teams
        The grid, and the teams in the order of the columns.
    ratings, ranks : ndarray
        As [p, team].
    contradicted : ndarray
        At each p, how many of the `decided` games the lower-ranked team won.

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
        teams = self._by_best_rank(ranks)
        columns = {"best": ranks.min(axis=0)[teams], "worst": ranks.max(axis=0)[teams]}
        for row in np.linspace(0, len(p) - 1, _SHOWN_RANKS).round().astype(int):
            columns[f"p={p[row]:.6g}"] = ranks[row, teams]
        return self._table(self._by_team(teams, columns), self._title(p))

    def in_top(self, k: int) -> Table:
        """The ranges of the grid in which each team is among the best `k`."""
        k = checks.whole("k", k)
        p, ranks = self._telling_ranks()
        teams = self._by_best_rank(ranks)
        teams = teams[ranks.min(axis=0)[teams] <= k]
        inside = np.pad(k >= ranks[:, teams].T, ((0, 0), (1, 1)))
        team, edge = np.nonzero(inside[:, 1:] != inside[:, :-1])
        frame = self._by_team(teams[team[::2]], {"from_p": p[edge[::2]], "to_p": p[edge[1::2] - 1]})
        return self._table(frame, f"In the top {k}. {self._title(p)}")

    def fit(self) -> Table:
        """The results that the ranking contradicts at each p, from the fewest to the most."""
        rows = np.flatnonzero(self.telling)
        best, upsets = self.p[self.best_row], self.contradicted
        rows = rows[np.lexsort((np.abs(self.p[rows] - best), upsets[rows]))]
        share = upsets[rows] / (self.decided or np.nan)
        frame = frame_of({"p": self.p[rows], "contradicted": upsets[rows], "share": share})
        title = f"Results contradicted, of {self.decided:,}. {self._title(self.p[rows])}"
        return self._table(frame, title)

    @property
    def best_p(self) -> float:
        """The p that contradicts the fewest results; of several, the middle one."""
        return float(self.p[self.best_row])

    @cached_property
    def best_row(self) -> int:
        """The place of `best_p` in `p`."""
        return least_contradicting(self.p, self.contradicted, self.telling)

    def leaders(self) -> list[tuple[float, str]]:
        """Who is first in the largest group with a ranked team, and from which p, as p rises."""
        p, ranks = self._telling_ranks()
        groups, ranked = self.games.groups, ranks[0] > 0
        first = (ranks == 1) & (groups == groups.min(initial=len(groups), where=ranked))
        spans = []
        for row in np.flatnonzero(np.append(True, (first[1:] != first[:-1]).any(axis=1))):
            names = [str(self.teams[team]) for team in np.flatnonzero(first[row])]
            many = f"{len(names)} teams tied" if len(names) > _MOST_NAMED else ""
            spans.append((float(p[row]), many or " = ".join(names) or "nobody"))
        return spans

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
        title = f"Where {names[0]} and {names[1]} swap. {self.title}"
        return Table(frame, title, notes, STYLES, self.heading)

    def plot(self, top: int = 12, *, teams: Iterable[Name] | None = None) -> Figure:
        """Rank against p, for the `top` teams by best rank, or for the named `teams`."""
        from fastrank.plots.canvas import team_label
        from fastrank.plots.sweeps import plot_sweep

        games, (p, ranks) = self.games, self._telling_ranks()
        if teams is None:
            shown = self._by_best_rank(ranks)[: checks.whole("top", top, 1, _MOST_LINES)]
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
        return plot_sweep(self.caption, p, ranks[:, shown], labels)

    def text(self, top: int | None = None) -> str:
        return self.summary().text(top)

    @cached_property
    def telling(self) -> np.ndarray:
        """Whether each p counts in the tables and the plot.

        Where every team ties, as at p = 1/2, each is first and no result is contradicted. Those
        values are left out unless there are no others.
        """
        telling = self.ranks.max(axis=1) > 1
        return telling | ~telling.any()

    def _telling_ranks(self) -> tuple[np.ndarray, np.ndarray]:
        """The grid in rising order, and the ranks there."""
        p, ranks, rows = self.p, self.ranks, np.flatnonzero(self.telling)
        rows = rows[np.argsort(p[rows], kind="stable")]
        if (np.diff(rows) == 1).all():
            return p[rows], ranks[rows[0] : rows[-1] + 1]
        return p[rows], ranks[rows]

    def _by_best_rank(self, ranks: np.ndarray) -> np.ndarray:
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


def least_contradicting(p: np.ndarray, counts: np.ndarray, telling: np.ndarray) -> int:
    """The place of the middle p among the telling ones that contradict the fewest results."""
    rows = np.flatnonzero(telling & (counts == counts[telling].min()))
    return int(rows[np.argsort(p[rows])[(len(rows) - 1) // 2]])
