"""The leading teams' ranks under several methods."""

import itertools
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fastrank.base import checks

from .canvas import new_plot, plain, team_label
from .ratings import MOST_TEAMS

if TYPE_CHECKING:
    from fastrank.comparisons.compare import Comparison


def plot_comparison(comparison: "Comparison", top: int) -> Figure:
    table = comparison.to_polars().head(checks.whole("top", top, 1, MOST_TEAMS))
    count = len(table)
    ranks, places = comparison.ranks[:count], np.arange(count)
    figure, axes = new_plot(comparison.title, width=9, height=2 + 0.26 * count)
    axes.hlines(places, ranks.min(axis=1), ranks.max(axis=1), color="0.8", linewidth=1)
    # Each method keeps a lane of its own, so that equal ranks do not hide each other.
    lanes = np.linspace(-0.25, 0.25, ranks.shape[1] + 2)[1:-1]
    marks = [
        axes.plot(column, places + lane, marker, markersize=5, alpha=0.85)[0]
        for column, lane, marker in zip(ranks.T, lanes, itertools.cycle("os^Dv<>PX"))
    ]
    labels = [
        (f"group {row['group']}: " if "group" in row else "")
        + f"{row['rank']}. {team_label(row['team'], row['record'])}"
        for row in table.iter_rows(named=True)
    ]
    axes.set_yticks(places, labels, fontsize=9)
    axes.set_ylim(count - 0.3, -0.7)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("rank")
    names = [plain(name) for name in comparison.methods]
    figure.legend(marks, names, loc="outside right center", frameon=False, fontsize=9)
    return figure
