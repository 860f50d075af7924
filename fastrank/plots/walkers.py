"""Simulated shares beside the exact ones."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure

from fastrank.walkers.estimates import Z_95, shares_of

from .canvas import new_plot
from .ratings import plot_ratings

if TYPE_CHECKING:
    from fastrank.walkers import Simulation


def plot_shares(simulation: "Simulation", top: int) -> Figure:
    figure = plot_ratings(simulation, top, Z_95 * simulation.errors, "share of votes")
    axes = figure.axes[0]
    places = axes.get_yticks()
    exact = simulation.columns()["exact"][: len(places)]
    (marks,) = axes.plot(exact, places, "|", color="tab:red", markersize=11)
    axes.legend([axes.containers[0], marks], ["walkers, 95% interval", "exact"], loc="lower right")
    return figure


def plot_error(simulation: "Simulation") -> Figure:
    """The run's own batches, added up one at a time."""
    chain, exact = simulation.exact.chain, simulation.exact.values
    total = np.zeros(len(exact), np.int64)
    steps, errors = [], []
    for batch in simulation.walk.visits:
        total += batch
        steps.append(total.sum())
        errors.append(_root_mean_square(shares_of(chain, total) - exact))
    expected = _root_mean_square(simulation.errors) * np.sqrt(steps[-1] / np.array(steps))
    figure, axes = new_plot(simulation.title, height=5)
    axes.loglog(steps, errors, "o-", markersize=3, label="measured against the exact shares")
    axes.loglog(steps, expected, "--", color="gray", label="expected from the standard errors")
    axes.set(xlabel="steps", ylabel="root mean square error of a share")
    axes.legend()
    return figure


def _root_mean_square(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2)))
