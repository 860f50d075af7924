"""The leading teams' posteriors, one ridge each."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from .ratings import team_rows

if TYPE_CHECKING:
    from fastrank.methods.bayesian_ranking import BayesianRanking


def plot_posteriors(ranking: "BayesianRanking", top: int) -> Figure:
    figure, axes, count = team_rows(ranking, top, row_height=0.42)
    curves = np.array([ranking.posterior(team) for team in ranking.teams[:count]])
    curves *= 1.3 / curves.max()
    for place, curve in enumerate(curves):
        axes.fill_between(ranking.bins, place, place - curve, color="tab:blue", alpha=0.35)
        mean = ranking.ratings[place]
        axes.vlines(mean, place, place - np.interp(mean, ranking.bins, curve), color="black", lw=1)
    visible = ranking.bins[curves.max(axis=0) > 0.002]
    axes.set_xlim(visible[0] - ranking.grid.step, visible[-1] + ranking.grid.step)
    axes.set_ylim(count - 0.7, -1.5)
    axes.set_xlabel("rating in points: the posterior and its mean")
    return figure
