"""Methods compared, log loss against an option, and teams' histories."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import polars as pl
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .canvas import new_plot, new_rows, plain, rank_axis, team_label


def _pooled_losses(table: pl.DataFrame, *keys: str) -> dict[tuple[Any, ...], float]:
    """Log loss over all the cut-offs."""
    sums: dict[tuple[Any, ...], Any] = {}
    for *key, loss, games in table[:, [*keys, "log_loss", "games"]].iter_rows():
        sums[tuple(key)] = sums.get(tuple(key), 0) + np.array([loss * games, games])
    return {key: float(total / games) for key, (total, games) in sums.items()}


def plot_methods(
    title: str, summary: pl.DataFrame, gaps_to: Callable[[str], Mapping[str, Any]]
) -> Figure:
    pooled = _pooled_losses(summary, "method")
    losses, methods = zip(
        *sorted((loss, method) for (method,), loss in pooled.items()), strict=True
    )
    gaps = gaps_to(methods[0])
    figure, axes = new_rows(title, list(map(plain, methods)))
    bars = [np.ptp(gaps.get(method, 0)) / 2 for method in methods]
    axes.errorbar(losses, range(len(methods)), xerr=bars, fmt="o", capsize=3)
    axes.axvline(losses[0], color="gray", linestyle=":")
    axes.set_xlabel("log loss (lower is better), with 95% intervals on the gap to the best")
    return figure


def plot_grid(title: str, table: pl.DataFrame, option: str, tuned: bool) -> Figure:
    curves: dict[str, dict[float, float]] = {}
    for (method, _, value), loss in _pooled_losses(table, "method", "options", option).items():
        if value is not None:
            curve = curves.setdefault(method, {})
            curve[value] = min(loss, curve.get(value, loss))
    figure, axes = new_plot(title, height=5)
    for method, curve in curves.items():
        loss, best = min((loss, value) for value, loss in curve.items())
        label = plain(f"{method}: best at {option} = {best:.4g}")
        (line,) = axes.plot(*zip(*sorted(curve.items()), strict=True), label=label)
        axes.plot(best, loss, "o", color=line.get_color())
    seasons = " on the tuning seasons" if tuned else ""
    axes.set(xlabel=option, ylabel=f"log loss{seasons} (lower is better)")
    axes.legend()
    return figure


def plot_fits(title: str, table: pl.DataFrame, option: str) -> Figure:
    """A dot at every value that ties for a season's smallest share of contradicted results."""
    best: dict[str, dict[int, tuple[float, list[float]]]] = {}
    for method, season, value, share in table[:, ["method", "season", option, "share"]].iter_rows():
        if value is not None and share is not None:
            least, values = best.setdefault(method, {}).get(season or 0, (share, []))
            if share <= least:
                best[method][season or 0] = share, [*values, value] if share == least else [value]
    figure, axes = new_plot(title, width=9, height=5)
    for method, seasons in best.items():
        points = [(season, value) for season, (_, values) in seasons.items() for value in values]
        axes.plot(*zip(*points, strict=True), "o", markersize=4, label=plain(method))
    axes.set(xlabel="season", ylabel=f"{option} that contradicts the fewest results")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    return figure


def plot_history(title: str, table: pl.DataFrame, over_seasons: bool) -> Figure:
    known = [name for name in ("date", "week") if not table[name].null_count()]
    when = "season" if over_seasons or not known else known[0]
    lines: dict[str, list[tuple[Any, float]]] = {}
    for row in table.iter_rows(named=True):
        label = team_label(row["team"]) + plain(f", {row['method']} {row['options']}".rstrip())
        lines.setdefault(label, []).append((row[when] or 0, row["rank"] or np.nan))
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
