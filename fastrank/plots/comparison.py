"""The leading teams' ranks under several methods."""

import itertools
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .canvas import new_rows, plain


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
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel("rank")
    figure.legend(
        marks, list(map(plain, methods)), loc="outside right center", frameon=False, fontsize=9
    )
    return figure
