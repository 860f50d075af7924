"""Rank against p, and the games behind one team's rating."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .canvas import new_plot, new_rows, plain, rank_axis, team_label

_LETTERS_ACROSS = 135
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


def plot_leaders(
    title: str,
    seasons: Sequence[int],
    leaders: Sequence[Sequence[tuple[float, str]]],
    last_p: float,
    best_p: np.ndarray,
) -> Figure:
    """A bar for each season, in a part for each (first p, leader)."""
    figure, axes = new_rows(title, list(map(str, seasons)), width=10, row_height=0.34)
    for row, spans in enumerate(leaders):
        starts, names = zip(*spans, strict=True)
        widths, teams = np.diff([*starts, last_p]), list(dict.fromkeys(names))
        colours = [colormaps["Pastel1"]((teams.index(name) + 1) % 8) for name in names]
        axes.barh(row, widths, 0.86, starts, color=colours, edgecolor="white")
        letters = _LETTERS_ACROSS * widths / (widths.sum() or 1)
        for start, width, name, room in zip(starts, widths, names, letters, strict=True):
            if len(name) <= room:
                axes.text(start + width / 2, row, plain(name), ha="center", size=8)
            elif start == starts[-1]:  # there is room past the end of the bar
                axes.text(last_p, row, f" {team_label(name)}", size=8)
            elif room >= 4:
                axes.text(start, row, plain(name[: int(room) - 2]) + "...", size=8)
    marks = best_p, np.arange(len(seasons)) + 0.28
    axes.plot(*marks, "^", color="black", ms=5, clip_on=False, label="fewest results contradicted")
    axes.set(xlabel="p")
    axes.grid(False)
    figure.legend(loc="outside lower center", frameon=False)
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
    figure, axes = _bar_plot(title, labels, "share of all voters")
    places = range(len(table))
    won = "won: the opponent's voters who side with this team"
    lost = "lost: its own voters who side with the opponent, as a share 1 - p do even after a win"
    axes.barh(places, table["won"], color=_HELPS, label=won)
    axes.barh(places, -table["lost"], color=_HURTS, label=lost)
    axes.plot(table["net"], places, "o", color="black", markersize=4, label="net: won less lost")
    figure.legend(loc="outside lower center", frameon=False, fontsize=9)
    return figure


def _bar_plot(title: str, labels: list[str], quantity: str) -> tuple[Figure, Axes]:
    figure, axes = new_rows(title, labels, width=9)
    axes.set_xlabel(quantity)
    axes.axvline(0, color="black", linewidth=0.8)
    axes.use_sticky_edges = False
    return figure, axes
