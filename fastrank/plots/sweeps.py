"""Rank against p, and the games behind one team's rating."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .canvas import new_plot, new_rows, rank_axis, team_label

_HELPS, _HURTS = "tab:blue", "tab:orange"


def plot_sweep(title: str, p: np.ndarray, ranks: np.ndarray, labels: Sequence[str]) -> Figure:
    """`ranks` is [p, team]."""
    from scipy.optimize import isotonic_regression

    height = max(6, 0.2 * len(labels) + 1.5)
    figure, axes = new_plot(title, width=9, height=height)
    worst = max(int(ranks.max()), 2)
    axes.set(xlabel="p", xmargin=0)
    rank_axis(axes, worst)

    # Labels stand as near the ends of their lines as they can without overlapping.
    shown = np.argsort(ranks[-1], kind="stable")
    spacing = np.log(worst * 1.15 / 0.9) * 0.16 / (height - 1) * np.arange(len(shown))
    places = isotonic_regression(np.log(ranks[-1, shown]) - spacing).x
    places = np.exp(np.clip(places, 0, np.log(worst * 1.15) - spacing[-1]) + spacing)
    for number, (team, place) in enumerate(zip(shown, places, strict=True)):
        line, colour = ranks[:, team], colormaps["tab10"](number % 10)
        moves = np.flatnonzero(np.diff(line))
        corners = np.unique([0, *moves, *(moves + 1), len(p) - 1])
        dashes = ("-", "--", ":")[number // 10 % 3]
        marker = "o" if len(p) < 20 else ""
        axes.plot(p[corners], line[corners], marker + dashes, color=colour, markersize=3)
        axes.annotate(
            labels[team],
            (p[-1], line[-1]),
            (1.03, place),
            textcoords=("axes fraction", "data"),
            arrowprops={"arrowstyle": "-", "color": colour, "linewidth": 0.5, "relpos": (0, 0.5)},
            color=colour,
            fontsize=9,
            verticalalignment="center",
        )
    return figure


def plot_leverage(title: str, table: pl.DataFrame) -> Figure:
    pairs = table[:, ["loser", "winner"]].rows()
    labels = [f"if {team_label(loser)} beat {team_label(winner)}" for loser, winner in pairs]
    figure, axes = _bar_plot(title, labels, "change in rating")
    change = table["change"].to_numpy()
    bars = axes.barh(range(len(table)), change, color=[_HELPS if c > 0 else _HURTS for c in change])
    ranks = [f"rank {rank}" if rank else "" for rank in table["rank"]]
    axes.bar_label(bars, ranks, padding=3, fontsize=8)
    axes.margins(x=0.15)
    return figure


def plot_explanation(title: str, table: pl.DataFrame) -> Figure:
    verbs = {"W": "beat", "L": "lost to", "T": "tied"}
    labels = [
        f"{verbs[result]} {team_label(opponent, f'rank {rank}' if rank else '')}"
        for result, opponent, rank in table[:, ["result", "opponent", "opponent_rank"]].rows()
    ]
    figure, axes = _bar_plot(title, labels, "flow of votes")
    places = range(len(table))
    axes.barh(places, table["won"], color=_HELPS, label="won")
    axes.barh(places, -table["lost"], color=_HURTS, label="lost")
    axes.plot(table["net"], places, "o", color="black", markersize=4, label="net")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure


def _bar_plot(title: str, labels: list[str], quantity: str) -> tuple[Figure, Axes]:
    figure, axes = new_rows(title, labels, width=9)
    axes.set_xlabel(quantity)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.use_sticky_edges = False
    return figure, axes
