"""Simulated shares beside the exact ones."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from .canvas import new_plot
from .ratings import plot_ratings


def plot_shares(
    title: str, labels: Sequence[str], shares: np.ndarray, bars: np.ndarray, exact: np.ndarray
) -> Figure:
    figure = plot_ratings(title, labels, shares, bars, "share of votes")
    axes = figure.axes[0]
    (marks,) = axes.plot(
        exact[: len(labels)], range(len(labels)), "|", color="tab:red", markersize=11
    )
    axes.legend([axes.containers[0], marks], ["walkers, 95% interval", "exact"], loc="lower right")
    return figure


def plot_error(title: str, steps: np.ndarray, errors: np.ndarray, expected: float) -> Figure:
    """`expected` is the error that the last count of steps should leave."""
    figure, axes = new_plot(title, height=5)
    axes.loglog(steps, errors, "o-", markersize=3, label="measured against the exact shares")
    line = expected * np.sqrt(steps[-1] / steps)
    axes.loglog(steps, line, "--", color="gray", label="expected from the standard errors")
    axes.set(xlabel="steps", ylabel="root mean square error of a share")
    axes.legend()
    return figure
