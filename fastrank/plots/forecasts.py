"""A forecast's odds and final ranks, next week's swings, and a bracket's rounds."""

import re

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from fastrank.base import checks

from .canvas import MOST_ROWS, new_rows, team_label

_LEGEND = {"loc": "outside lower center", "ncols": 5, "frameon": False, "fontsize": 9}


def plot_forecast(title: str, table: pl.DataFrame, top: int) -> Figure:
    table = table.head(checks.whole("top", top, 1, MOST_ROWS))
    labels = [team_label(*row) for row in table[:, ["team", "record"]].iter_rows()]
    figure, odds = new_rows(title, labels, width=10)
    grid = figure.add_gridspec(1, 2, width_ratios=(3, 2))
    odds.set_subplotspec(grid[0])
    ranks = figure.add_subplot(grid[1], sharey=odds)
    places = np.arange(len(table))
    _draw_odds(odds, table)

    ranks.hlines(places, table["rank_best"], table["rank_worst"], "0.6", linewidth=2)
    ranks.plot(table["rank_median"], places, "o", color="0.2", markersize=4)
    ranks.set_xlabel("final rank: median and 90% range")
    ranks.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    ranks.tick_params(labelleft=False)
    ranks.spines[["top", "right"]].set_visible(False)
    ranks.grid(alpha=0.25, linewidth=0.6)
    figure.legend(**_LEGEND)
    return figure


def _draw_odds(axes: Axes, table: pl.DataFrame) -> None:
    places = np.arange(len(table))
    if "playoff_with_title" in table.columns:
        with_title = table["playoff_with_title"]
        axes.barh(places, with_title, label="playoff as conference champion")
        without = table["playoff_without_title"]
        axes.barh(
            places, without, left=with_title, color="#a6cee3", label="playoff without the title"
        )
    elif "relegated" in table.columns and "playoff" not in table.columns:
        for name in [name for name in table.columns if re.fullmatch(r"top_\d+", name)][-1:]:
            axes.barh(places, table[name], color="#a6cee3", label=name.replace("_", " "))
        axes.barh(places, table["first"], color="C0", label="first")
        axes.barh(places, table["relegated"], height=0.35, color="C3", label="relegated")
    else:
        name = next(n for n in ("playoff", "conference_title", "first") if n in table.columns)
        label = "ranked first" if name == "first" else name.replace("_", " ")
        axes.barh(places, table[name], label=label)
    if "champion" in table.columns:
        axes.barh(places, table["champion"], height=0.35, color="C1", label="champion")
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel("odds")


def plot_swings(title: str, table: pl.DataFrame, top: int) -> Figure:
    """Games that cannot swing come last in the table."""
    table = table.head(min(checks.whole("top", top, 1, MOST_ROWS), table["swing"].count()))
    places, several = np.arange(len(table)), table["team"].n_unique() > 1
    labels = [
        f"{team_label(team)}: " * several + f"{team_label(home)} v {team_label(away)}"
        for team, home, away in table[:, ["team", "home", "away"]].iter_rows()
    ]
    figure, axes = new_rows(title, labels)
    axes.hlines(places, table["if_away_wins"], table["if_home_wins"], "0.7", linewidth=2)
    axes.plot(table["if_home_wins"], places, "o", label="first-named team wins")
    axes.plot(table["if_away_wins"], places, "s", label="second-named team wins")
    axes.plot(table["odds"], places, "|", color="0.2", markersize=10, label="now")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(**_LEGEND)
    return figure


def plot_rounds(title: str, table: pl.DataFrame, top: int) -> Figure:
    """Each round's bar lies over those of the rounds before."""
    table = table.head(checks.whole("top", top, 1, MOST_ROWS))
    figure, axes = new_rows(title, [team_label(team) for team in table["team"]])
    rounds = [name for name in table.columns if name not in ("team", "seed")]
    colours = colormaps["Blues"](np.linspace(0.2, 1, len(rounds)))
    for name, colour in zip(rounds, colours, strict=True):
        axes.barh(np.arange(len(table)), table[name], color=colour, label=name.replace("_", " "))
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(**_LEGEND)
    return figure
