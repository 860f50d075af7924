"""Rank against p, and the games behind one team's rating."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import record_labels
from fastrank.games import Name
from fastrank.sweeps.queries import leaders, telling_ranks
from fastrank.sweeps.table import find_team

from .canvas import new_plot, rank_axis, team_label

if TYPE_CHECKING:
    from fastrank.sweeps.explain import Explanation
    from fastrank.sweeps.leverage import Leverage
    from fastrank.sweeps.sweep import Sweep

_MOST_LINES, _MOST_BARS = 100, 400
_HELPS, _HURTS = "tab:blue", "tab:orange"


def plot_sweep(sweep: "Sweep", top: int, teams: Iterable[Name] | None) -> Figure:
    from scipy.optimize import isotonic_regression

    p, ranks = telling_ranks(sweep)
    shown = _shown_teams(sweep, ranks, top, teams)
    height = max(6, 0.2 * len(shown) + 1.5)
    figure, axes = new_plot(sweep.title, width=9, height=height)
    worst = max(int(ranks[:, shown].max()), 2)
    axes.set(xlabel="p", xmargin=0)
    rank_axis(axes, worst)

    # Labels stand as near the ends of their lines as they can without overlapping.
    shown = shown[np.argsort(ranks[-1, shown], kind="stable")]
    spacing = np.log(worst * 1.15 / 0.9) * 0.16 / (height - 1) * np.arange(len(shown))
    places = isotonic_regression(np.log(ranks[-1, shown]) - spacing).x
    places = np.exp(np.clip(places, 0, np.log(worst * 1.15) - spacing[-1]) + spacing)
    games = sweep.games
    records = record_labels(games.records[shown].tolist())
    for number, (team, record, place) in enumerate(zip(shown, records, places, strict=True)):
        line, colour = ranks[:, team], colormaps["tab10"](number % 10)
        moves = np.flatnonzero(np.diff(line))
        corners = np.unique([0, *moves, *(moves + 1), len(p) - 1])
        dashes = ("-", "--", ":")[number // 10 % 3]
        marker = "o" if len(p) < 20 else ""
        axes.plot(p[corners], line[corners], marker + dashes, color=colour, markersize=3)
        group = f", group {games.groups[team] + 1}" if games.groups.any() else ""
        axes.annotate(
            team_label(games.teams[team], record + group),
            (p[-1], line[-1]),
            (1.03, place),
            textcoords=("axes fraction", "data"),
            arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 0.5, "relpos": (0, 0.5)},
            color=colour,
            fontsize=9,
            verticalalignment="center",
        )
    return figure


def _shown_teams(
    sweep: "Sweep", ranks: np.ndarray, top: int, teams: Iterable[Name] | None
) -> np.ndarray:
    if teams is None:
        shown = leaders(sweep, ranks)[: checks.whole("top", top, 1, _MOST_LINES)]
    else:
        names = [teams] if isinstance(teams, str | int) else teams
        shown = np.unique([find_team(sweep.games, name) for name in names])
    if not 0 < len(shown) <= _MOST_LINES:
        raise InputError(f"a sweep's plot needs 1 to {_MOST_LINES} ranked teams, not {len(shown)}")
    if len(unranked := shown[ranks[0, shown] == 0]):
        raise InputError(f"{sweep.teams[unranked[0]]} has no rank to plot; see min_games")
    return shown


def plot_leverage(leverage: "Leverage", top: int) -> Figure:
    table = leverage.to_polars().head(checks.whole("top", top, 1, _MOST_BARS))
    pairs = table[:, ["loser", "winner"]].rows()
    labels = [f"if {team_label(loser)} beat {team_label(winner)}" for loser, winner in pairs]
    figure, axes = _bar_plot(leverage.title, labels, "change in rating")
    change = table["change"].to_numpy()
    bars = axes.barh(range(len(table)), change, color=[_HELPS if c > 0 else _HURTS for c in change])
    ranks = [f"rank {rank}" if rank else "" for rank in table["rank"]]
    axes.bar_label(bars, ranks, padding=3, fontsize=8)
    axes.margins(x=0.15)
    return figure


def plot_explanation(explanation: "Explanation", top: int) -> Figure:
    table = explanation.for_reading(checks.whole("top", top, 1, _MOST_BARS))
    verbs = {"W": "beat", "L": "lost to", "T": "tied"}
    labels = [
        f"{verbs[result]} {team_label(opponent, f'rank {rank}' if rank else '')}"
        for result, opponent, rank in table[:, ["result", "opponent", "opponent_rank"]].rows()
    ]
    figure, axes = _bar_plot(explanation.title, labels, "flow of votes")
    places = range(len(table))
    axes.barh(places, table["won"], color=_HELPS, label="won")
    axes.barh(places, -table["lost"], color=_HURTS, label="lost")
    axes.plot(table["net"], places, "o", color="black", markersize=4, label="net")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _bar_plot(title: str, labels: list[str], quantity: str) -> tuple[Figure, Axes]:
    figure, axes = new_plot(title, width=9, height=1.8 + 0.26 * len(labels))
    axes.set_yticks(range(len(labels)), labels, fontsize=9)
    axes.set(ylim=(len(labels) - 0.3, -0.7), xlabel=quantity)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.use_sticky_edges = False
    return figure, axes
