"""Questions put to a sweep."""

from typing import TYPE_CHECKING, Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import team_column
from fastrank.base.wording import record_labels
from fastrank.games import Name
from fastrank.results.report import Table

from .table import find_team

if TYPE_CHECKING:
    import polars as pl

    from .sweep import Sweep

_SHOWN_RANKS = 5
_STYLES = dict.fromkeys(("p", "from_p", "to_p"), ".10g")


def telling_ranks(sweep: "Sweep") -> tuple[np.ndarray, np.ndarray]:
    """The grid in rising order, and the ranks there.

    Where every team ties, as at p = 1/2, each is first. That would be every team's best rank, so
    those values are left out unless there are no others.
    """
    p, ranks = sweep.p, sweep.ranks
    telling = ranks.max(axis=1) > 1
    rows = np.flatnonzero(telling | ~telling.any())
    rows = rows[np.argsort(p[rows], kind="stable")]
    if (np.diff(rows) == 1).all():
        return p[rows], ranks[rows[0] : rows[-1] + 1]
    return p[rows], ranks[rows]


def leaders(sweep: "Sweep", ranks: np.ndarray) -> np.ndarray:
    """The ranked teams by group, then by best rank, then by mean rank."""
    order = np.lexsort((ranks.mean(axis=0), ranks.min(axis=0), sweep.games.groups))
    return order[ranks[0, order] > 0]


def summary(sweep: "Sweep") -> Table:
    p, ranks = telling_ranks(sweep)
    teams = leaders(sweep, ranks)
    columns = {"best": ranks.min(axis=0)[teams], "worst": ranks.max(axis=0)[teams]}
    for row in np.linspace(0, len(p) - 1, _SHOWN_RANKS).round().astype(int):
        columns[f"p={p[row]:.6g}"] = ranks[row, teams]
    return Table(_by_team(sweep, teams, columns), _title(sweep, p), sweep.notes)


def in_top(sweep: "Sweep", k: int) -> Table:
    k = checks.whole("k", k)
    p, ranks = telling_ranks(sweep)
    teams = leaders(sweep, ranks)
    teams = teams[ranks.min(axis=0)[teams] <= k]
    inside = np.pad(k >= ranks[:, teams].T, ((0, 0), (1, 1)))
    team, edge = np.nonzero(inside[:, 1:] != inside[:, :-1])
    frame = _by_team(sweep, teams[team[::2]], {"from_p": p[edge[::2]], "to_p": p[edge[1::2] - 1]})
    return Table(frame, f"In the top {k}. {_title(sweep, p)}", sweep.notes, _STYLES)


def swaps(sweep: "Sweep", a: Name, b: Name) -> Table:
    import polars as pl
    from scipy.optimize import brentq

    games = sweep.games
    pair = [find_team(games, a), find_team(games, b)]
    names = [games.teams[team] for team in pair]
    if pair[0] == pair[1]:
        raise InputError(f"{names[0]} cannot swap with itself")
    if games.groups[pair[0]] != games.groups[pair[1]]:
        raise InputError(f"no chain of games connects {names[0]} and {names[1]}")
    columns = pair + [team + len(games.teams) for team in pair] * sweep.curves.last_place

    def lead(p: float) -> float:
        keys, _ = sweep.ordering(sweep.curves.exact(np.array([p]))[:, columns])
        return float(keys[0, 0] - keys[0, 1])

    p = np.unique(sweep.p)
    side = np.empty(len(p))
    for rows, logs in sweep.curves.blocks(p):
        keys, slack = sweep.ordering(logs[:, columns])
        gap = keys[:, 0] - keys[:, 1]
        side[rows] = np.sign(gap) * (np.abs(gap) > slack.sum(axis=1))
    p, side = p[side != 0], side[side != 0]
    turns = np.flatnonzero(side[1:] != side[:-1])
    ahead, both = (side[turns] < 0).astype(int), team_column(names)
    frame = pl.DataFrame(
        {
            "p": np.array([brentq(lead, p[turn], p[turn + 1], xtol=1e-13) for turn in turns]),
            "ahead_below": both.gather(ahead),
            "ahead_above": both.gather(1 - ahead),
        }
    )
    notes = sweep.notes
    if not len(side):
        notes += (f"{names[0]} and {names[1]} are level at every p of the grid.",)
    elif not len(turns):
        notes += (f"{names[int(side[0] < 0)]} is never behind on this grid.",)
    if sweep.errors is not None:
        notes += ("Swaps are those of the exact ratings, not of the simulated ones.",)
    return Table(frame, f"Where {names[0]} and {names[1]} swap. {sweep.title}", notes, _STYLES)


def _by_team(sweep: "Sweep", teams: np.ndarray, columns: dict[str, Any]) -> "pl.DataFrame":
    import polars as pl

    games = sweep.games
    records = pl.Series(record_labels(games.records[teams].tolist()), dtype=pl.String)
    groups = {"group": games.groups[teams] + 1} if games.groups.any() else {}
    names = team_column(games.teams).gather(teams)
    return pl.DataFrame({"team": names, "record": records, **columns, **groups})


def _title(sweep: "Sweep", telling: np.ndarray) -> str:
    if not len(level := np.setdiff1d(sweep.p, telling)):
        return sweep.title
    return f"{sweep.title}; without p={level[0]:.10g}, where all teams tie"
