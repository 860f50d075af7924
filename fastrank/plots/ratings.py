"""The leading teams' ratings."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from .. import checks
from .canvas import new_plot, team_label

if TYPE_CHECKING:
    from ..ranking import Ranking

MOST_TEAMS = 400


def plot_ratings(
    ranking: "Ranking", top: int, bars: np.ndarray | None = None, label: str = "rating"
) -> Figure:
    """`bars` are the half-widths of error bars, in the order of `ranking.teams`."""
    count = min(checks.whole("top", top, 1, MOST_TEAMS), int(np.count_nonzero(ranking.ranks)))
    figure, axes = new_plot(ranking.title, height=1.5 + 0.24 * count)
    places = np.arange(count)
    spread = None if bars is None else bars[:count]
    axes.errorbar(ranking.ratings[:count], places, xerr=spread, fmt="o", markersize=4, capsize=2)
    split = ranking.by_group and ranking.games.groups.any()
    labels = [
        (f"group {ranking.groups[place]}: " if split else "")
        + f"{ranking.ranks[place]}. {team_label(ranking.teams[place], ranking.records[place])}"
        for place in range(count)
    ]
    axes.set_yticks(places, labels, fontsize=9)
    axes.set_ylim(count - 0.3, -0.7)
    axes.set_xlabel(label)
    return figure
