"""A forecast's odds and final ranks, next week's swings, and a bracket's rounds."""

import re

import numpy as np
import polars as pl
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from fastrank.base import checks

from .canvas import MOST_ROWS, new_rows, ranks_across, style_axes, team_label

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
    ranks_across(ranks, "final rank: median and 90% range")
    ranks.tick_params(labelleft=False)
    style_axes(ranks)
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
    elif "points" in table.columns and "playoff" not in table.columns:
        for name in [name for name in table.columns if re.fullmatch(r"top_\d+", name)][-1:]:
            axes.barh(places, table[name], color="#a6cee3", label=name.replace("_", " "))
        axes.barh(places, table["first"], color="C0", label="first")
    else:
        name = next(n for n in ("playoff", "conference_title", "first") if n in table.columns)
        label = "ranked first" if name == "first" else name.replace("_", " ")
        axes.barh(places, table[name], label=label)
    for name, colour in (("champion", "C1"), ("relegated", "C3")):
        if name in table.columns:
            axes.barh(places, table[name], height=0.35, color=colour, label=name)
    _odds_across(axes, "odds")


def _odds_across(axes: Axes, label: str) -> None:
    axes.set(xlim=(0, 1), xlabel=label)
    axes.xaxis.set_major_formatter(PercentFormatter(1))


def plot_swings(title: str, table: pl.DataFrame, top: int) -> Figure:
    """Games that cannot swing come last in the table."""
    table = table.head(min(checks.whole("top", top, 1, MOST_ROWS), table["swing"].count()))
    home, away = table["home"].to_numpy(), table["away"].to_numpy()
    places, odds = np.arange(len(table)), table[:, ["if_home_wins", "if_away_wins"]].to_numpy().T
    if table["team"].n_unique() > 1:  # each team's own game, so that team is named first
        visits = table["team"].to_numpy() == away
        home, away = np.where(visits, (away, home), (home, away))
        odds = np.where(visits, odds[::-1], odds)
    labels = [f"{team_label(a)} v {team_label(b)}" for a, b in zip(home, away, strict=True)]
    figure, axes = new_rows(title, labels)
    axes.hlines(places, odds[0], odds[1], "0.7", linewidth=2)
    axes.plot(odds[0], places, "o", label="if the first-named team wins")
    axes.plot(odds[1], places, "s", label="if it loses")
    axes.plot(table["odds"], places, "|", color="0.2", markersize=10, label="now")
    whose = set(map(team_label, table["team"]))
    axes.set_xlabel(f"odds of {whose.pop() if len(whose) == 1 else 'the first-named team'}")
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
    _odds_across(axes, "odds of reaching the round")
    figure.legend(**_LEGEND | {"ncols": 7, "columnspacing": 1, "handlelength": 1})
    return figure
