"""Methods compared, log loss against an option, and teams' histories."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import rows_of
from fastrank.base.names import Directory
from fastrank.games import Name
from fastrank.studies.scores import FIGURES

from .canvas import new_plot, plain, rank_axis, team_label

if TYPE_CHECKING:
    from fastrank.studies.result import Study


def _pooled_losses(table: pl.DataFrame, *keys: str) -> dict[tuple[Any, ...], float]:
    """Log loss over all the cut-offs."""
    sums: dict[tuple[Any, ...], Any] = {}
    for *key, loss, games in table[:, [*keys, "log_loss", "games"]].iter_rows():
        sums[tuple(key)] = sums.get(tuple(key), 0) + np.array([loss * games, games])
    return {key: float(total / games) for key, (total, games) in sums.items()}


def plot_methods(study: "Study") -> Figure:
    pooled = _pooled_losses(study.summary(), "method")
    losses, methods = zip(
        *sorted((loss, method) for (method,), loss in pooled.items()), strict=True
    )
    gaps = study.gaps_to(methods[0])
    figure, axes = new_plot(study.title, height=1.8 + 0.3 * len(methods))
    bars = [np.ptp(gaps.get(method, 0)) / 2 for method in methods]
    axes.errorbar(losses, range(len(methods)), xerr=bars, fmt="o", capsize=3)
    axes.axvline(losses[0], color="gray", linestyle=":")
    axes.set_yticks(range(len(methods)), [plain(method) for method in methods])
    axes.set_ylim(len(methods) - 0.5, -0.5)
    axes.set_xlabel("log loss (lower is better), with 95% intervals on the gap to the best")
    return figure


def plot_grid(study: "Study", option: str) -> Figure:
    table = study.grid()
    searched = [c for c in table.columns if c not in ("method", "options", "cutoff", *FIGURES)]
    if not searched:
        raise InputError("no number was searched, so there is no grid to plot")
    checks.choice("the option to plot", option, searched)
    curves: dict[str, dict[float, float]] = {}
    for (method, _, value), loss in _pooled_losses(table, "method", "options", option).items():
        if value is not None:
            curve = curves.setdefault(method, {})
            curve[value] = min(loss, curve.get(value, loss))
    figure, axes = new_plot(study.title, height=5)
    for method, curve in curves.items():
        loss, best = min((loss, value) for value, loss in curve.items())
        label = plain(f"{method}: best at {option} = {best:.4g}")
        (line,) = axes.plot(*zip(*sorted(curve.items()), strict=True), label=label)
        axes.plot(best, loss, "o", color=line.get_color())
    seasons = " on the tuning seasons" if study.tuned_on else ""
    axes.set(xlabel=option, ylabel=f"log loss{seasons} (lower is better)")
    axes.legend()
    return figure


def plot_history(study: "Study", teams: Sequence[Name]) -> Figure:
    if not teams:
        raise InputError("name at least one team whose history to plot")
    table, over_seasons = study.ratings(), len(study.seasons) > 1
    names = Directory(list(dict.fromkeys(table["team"])), study.games.aliases)
    shown = np.isin(table["team"].to_numpy(), [names.names[names[team]] for team in teams])
    table = rows_of(table, np.flatnonzero(shown & (table["final"].to_numpy() | (not over_seasons))))
    known = [name for name in ("date", "week") if not table[name].null_count()]
    when = "season" if over_seasons or not known else known[0]
    lines: dict[str, list[tuple[Any, float]]] = {}
    for row in table.iter_rows(named=True):
        label = team_label(row["team"]) + plain(f", {row['method']} {row['options']}".rstrip())
        lines.setdefault(label, []).append((row[when] or 0, row["rank"] or np.nan))
    title = "Rank at the end of each season" if over_seasons else "Rank through the season"
    figure, axes = new_plot(title, width=9, height=5)
    drawn = [axes.plot(*zip(*line, strict=True), "o-", markersize=3)[0] for line in lines.values()]
    rank_axis(axes, max(filter(None, table["rank"]), default=1))
    axes.set_xlabel(when)
    if when == "date":
        axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(drawn, list(lines))
    return figure
