"""Methods compared, log loss against an option, and teams' histories."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl
from matplotlib.figure import Figure

from .. import checks
from ..errors import InputError
from ..games import Name
from ..games.names import Directory
from ..studies.scores import FIGURES
from .canvas import new_plot, plain, rank_axis, team_label

if TYPE_CHECKING:
    from ..studies.result import Study

_POOLED_LOSS = (pl.col("log_loss") * pl.col("games")).sum() / pl.col("games").sum()


def plot_methods(study: "Study") -> Figure:
    table = study.summary().group_by("method").agg(_POOLED_LOSS).sort("log_loss", "method")
    pairs = study.differences().filter(pl.col("versus") == table["method"][0])
    reach = dict(pairs.select("method", pl.col("log_loss_high") - pl.col("log_loss")).iter_rows())
    figure, axes = new_plot(study.title, height=1.8 + 0.3 * len(table))
    bars = [reach.get(method) or 0 for method in table["method"]]
    axes.errorbar(table["log_loss"], range(len(table)), xerr=bars, fmt="o", capsize=3)
    axes.axvline(table["log_loss"][0], color="gray", linestyle=":")
    axes.set_yticks(range(len(table)), [plain(method) for method in table["method"]])
    axes.set_ylim(len(table) - 0.5, -0.5)
    axes.set_xlabel("log loss (lower is better), with 95% intervals on the gap to the best")
    return figure


def plot_grid(study: "Study", option: str) -> Figure:
    table = study.grid()
    searched = [c for c in table.columns if c not in ("method", "options", "cutoff", *FIGURES)]
    if not searched:
        raise InputError("no number was searched, so there is no grid to plot")
    checks.choice("the option to plot", option, searched)
    table = table.group_by("method", "options", option, maintain_order=True).agg(_POOLED_LOSS)
    figure, axes = new_plot(study.title, height=5)
    for (method,), rows in table.drop_nulls(option).group_by("method", maintain_order=True):
        curve = rows.group_by(option).agg(pl.col("log_loss").min()).sort(option)
        best, loss = curve.sort("log_loss").row(0)
        label = plain(f"{method}: best at {option} = {best:.4g}")
        (line,) = axes.plot(curve[option], curve["log_loss"], label=label)
        axes.plot(best, loss, "o", color=line.get_color())
    seasons = " on the tuning seasons" if study.tuned_on else ""
    axes.set(xlabel=option, ylabel=f"log loss{seasons} (lower is better)")
    axes.legend()
    return figure


def plot_history(study: "Study", teams: Sequence[Name]) -> Figure:
    if not teams:
        raise InputError("name at least one team whose history to plot")
    table = study.ratings()
    names = table["team"].unique().sort().to_list()
    chosen = [names[Directory(names)[team]] for team in teams]
    over_seasons = len(study.seasons) > 1
    table = table.filter(pl.col("team").is_in(chosen) & (pl.col("final") | (not over_seasons)))
    figure, axes = new_plot(study.title, width=9, height=5)
    lines = table.group_by("team", "method", "options", maintain_order=True)
    drawn, labels = [], []
    for (team, method, options), rows in lines:
        dated = rows["date"].is_not_null().all()
        when = rows["season"] if over_seasons else rows["date"] if dated else range(len(rows))
        drawn += axes.plot(when, rows["rank"].cast(float), "o-", markersize=3)
        which = plain(f", {method} {options}".rstrip()) if len(study.featured) > 1 else ""
        labels.append(team_label(team) + which)
    rank_axis(axes, max(table["rank"].drop_nulls(), default=1))
    axes.legend(drawn, labels)
    return figure
