"""Teams' ratings through time."""

import numpy as np
from matplotlib.figure import Figure

from fastrank.base.frames import Frame

from .canvas import new_plot, team_label


def plot_history(title: str, history: Frame) -> Figure:
    """`history` has each team's rows together and in order: date or game, team, rating and sd."""
    figure, axes = new_plot(title, width=9, height=5)
    time_name = "game" if "game" in history.columns else "date"
    time, team, rating, sd = (
        history[name].to_numpy() for name in (time_name, "team", "rating", "sd")
    )
    lines, labels = [], []
    for rows in np.split(np.arange(len(team)), np.flatnonzero(team[1:] != team[:-1]) + 1):
        (line,) = axes.plot(time[rows], rating[rows], marker="o" * (len(rows) < 30), markersize=3)
        low, high = rating[rows] - sd[rows], rating[rows] + sd[rows]
        axes.fill_between(time[rows], low, high, color=line.get_color(), alpha=0.15, linewidth=0)
        lines.append(line)
        labels.append(team_label(team[rows[0]]))
    bands = "" if np.isnan(sd).all() else ", with one standard deviation"
    axes.set(xlabel=time_name, ylabel="rating" + bands)
    figure.legend(lines, labels, loc="outside right center", frameon=False, fontsize=9)
    return figure
