"""The leading teams' ratings."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fastrank.base import checks

from .canvas import new_plot, team_label

if TYPE_CHECKING:
    from fastrank.comparisons.intervals import RankIntervals
    from fastrank.results.ranking import Ranking

MOST_TEAMS = 400


def plot_ratings(
    ranking: "Ranking", top: int, bars: np.ndarray | None = None, label: str = "rating"
) -> Figure:
    """`bars` are the half-widths of error bars, in the order of `ranking.teams`."""
    figure, axes, count = team_rows(ranking, top)
    spread = None if bars is None else bars[:count]
    axes.errorbar(
        ranking.ratings[:count], range(count), xerr=spread, fmt="o", markersize=4, capsize=2
    )
    axes.set_xlabel(label)
    return figure


def plot_rank_intervals(intervals: "RankIntervals", top: int) -> Figure:
    figure, axes, count = team_rows(intervals.ranking, top)
    axes.hlines(range(count), intervals.low[:count], intervals.high[:count], alpha=0.6)
    axes.plot(intervals.ranking.ranks[:count], range(count), "o", markersize=4)
    axes.set_xlabel(f"rank, with its {intervals.level:.0%} interval")
    return figure


def team_rows(ranking: "Ranking", top: int, row_height: float = 0.24) -> tuple[Figure, Axes, int]:
    """Axes with a labelled row for each leading team, the first on top, and how many there are."""
    ranked = int(np.count_nonzero(ranking.ranks)) or len(ranking)
    count = min(checks.whole("top", top), ranked, MOST_TEAMS)
    figure, axes = new_plot(ranking.title, height=1.5 + row_height * count)
    split = ranking.by_group and ranking.games.groups.any()
    labels = [
        (f"group {ranking.groups[place]}: " if split else "")
        + (f"{ranking.ranks[place]}. " if ranking.ranks[place] else "")
        + team_label(ranking.teams[place], ranking.records[place])
        for place in range(count)
    ]
    axes.set_yticks(range(count), labels, fontsize=9)
    axes.set_ylim(count - 0.3, -0.7)
    return figure, axes, count
