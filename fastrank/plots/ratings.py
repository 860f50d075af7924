"""The leading teams' ratings and ranks. Each has a label; the arrays may go on to other teams."""

import itertools
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from .canvas import new_rows, plain, ranks_across


def plot_ratings(
    title: str,
    labels: Sequence[str],
    ratings: np.ndarray,
    bars: np.ndarray | None = None,
    quantity: str = "",
) -> Figure:
    """`bars` are the half-widths of error bars."""
    (figure, axes), count = new_rows(title, labels), len(labels)
    spread = None if bars is None else bars[:count]
    axes.errorbar(ratings[:count], range(count), xerr=spread, fmt="o", markersize=4, capsize=2)
    axes.set_xlabel(quantity or "rating" + ", with one standard deviation" * (bars is not None))
    return figure


def mark_movement(figure: Figure, heading: str, movement: Sequence[int | None]) -> None:
    """Turns a plot of ratings into the week's, with the places gained at the end of each row."""
    axes = figure.axes[0]
    figure.suptitle(plain(heading), fontsize=12)
    for row, places in enumerate(movement[: len(axes.get_yticks())]):
        if places:
            arrow, colour = ("▲", "tab:blue") if places > 0 else ("▼", "tab:red")
            text, beside = f"{arrow}{abs(places)}", axes.get_yaxis_transform()
            axes.text(1.01, row, text, transform=beside, color=colour, size=9, va="center")


def plot_rank_intervals(
    title: str,
    labels: Sequence[str],
    ranks: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    level: float,
) -> Figure:
    (figure, axes), count = new_rows(title, labels), len(labels)
    axes.hlines(range(count), low[:count], high[:count], alpha=0.6)
    axes.plot(ranks[:count], range(count), "o", markersize=4)
    ranks_across(axes, f"rank, with its {level:.0%} interval")
    return figure


def plot_posteriors(
    title: str, labels: Sequence[str], bins: np.ndarray, curves: np.ndarray, means: np.ndarray
) -> Figure:
    """One ridge for each team."""
    figure, axes = new_rows(title, labels, row_height=0.42)
    curves = curves * (0.95 / curves.max())
    for place, (curve, mean) in enumerate(zip(curves, means, strict=False)):
        axes.fill_between(bins, place, place - curve, color="tab:blue", alpha=0.35)
        axes.vlines(mean, place, place - np.interp(mean, bins, curve), color="black", lw=1)
    visible, step = bins[curves.max(axis=0) > 0.002], bins[1] - bins[0]
    axes.set_xlim(visible[0] - step, visible[-1] + step)
    axes.set_ylim(len(labels) - 0.7, -1.1)
    axes.set_xlabel("rating in points: the posterior and its mean")
    return figure


def plot_comparison(
    title: str, labels: Sequence[str], methods: Sequence[str], ranks: np.ndarray
) -> Figure:
    """`ranks` is [team, method]."""
    figure, axes = new_rows(title, labels, width=9)
    places = np.arange(len(labels))
    axes.hlines(places, ranks.min(axis=1), ranks.max(axis=1), color="0.8", linewidth=1)
    # Each method keeps an offset of its own, so that equal ranks do not hide each other.
    offsets = np.linspace(-0.25, 0.25, len(methods) + 2)[1:-1]
    marks = [
        axes.plot(column, places + offset, marker, markersize=5, alpha=0.85)[0]
        for column, offset, marker in zip(ranks.T, offsets, itertools.cycle("os^Dv<>PX"))
    ]
    ranks_across(axes, "rank")
    figure.legend(
        marks, list(map(plain, methods)), loc="outside right center", frameon=False, fontsize=9
    )
    return figure
