"""A pass's sums and predictions as tables."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from fastrank.base.frames import Frame, frame_of, optional_column, rows_of, stacked
from fastrank.games.field import repeats
from fastrank.games.listing import game_columns
from fastrank.walkers.estimates import Z_95

from .backtest import Backtest, Pass
from .entrants import Contender
from .predictions import Predictions
from .scores import BINS, EXTRAS, FIGURES, each_loss, win_and_loss

_ABOUT_A_GAME = ("season", "week", "date", "home", "away", "neutral", "result")


def labels(contenders: Sequence[Contender]) -> Frame:
    """Each contender's method and options, with a column for every number that was searched."""
    table: dict[str, Any] = {
        "method": [each.entrant for each in contenders],
        "options": [each.description for each in contenders],
    }
    for name in dict.fromkeys(name for each in contenders for name in each.varied):
        values = [each.options[name] if name in each.varied else None for each in contenders]
        if all(value is None or type(value) in (int, float) for value in values):
            table[name] = pl.Series(values, dtype=pl.Float64, strict=False)
    return frame_of(table)


def named(names: Frame, index: np.ndarray) -> dict[str, Any]:
    """The method and options in these rows of `labels`."""
    return {name: names[name].gather(index) for name in ("method", "options")}


def figure_table(found: Pass, cutoffs: Sequence[str], by_season: bool) -> Frame:
    """One row for each contender and cut-off at which a game was scored, in each season or all."""
    total = found.total.figures()
    figures = np.stack(list(found.by_season.values())) if by_season else total[None]
    season, contender, slot = scored = np.nonzero(figures[..., 0])
    about = rows_of(labels(found.contenders), contender).to_dict()
    years = np.array(list(found.by_season))[season]
    table: dict[str, Any] = {"season": optional_column(years)} if by_season else {}
    table["method"] = about["method"]
    for place, name in enumerate(FIGURES):
        if name not in EXTRAS or not np.isnan(total[..., place]).all():
            table[name] = figures[..., place][scored]
    table["games"] = pl.Series(figures[..., 0][scored].round().astype(np.int64))
    return frame_of(table | about | _cutoff_column(cutoffs, slot))


def _cutoff_column(cutoffs: Sequence[str], slot: np.ndarray) -> dict[str, Any]:
    return {"cutoff": pl.Series(cutoffs).gather(slot)} if cutoffs else {}


def reliability_table(found: Pass) -> Frame:
    games, expected, won = np.moveaxis(found.total.bins.sum(axis=1), 1, 0)
    contender, band = filled = np.nonzero(games)
    table = {
        "chance_from": (BINS + band) / (2 * BINS),
        "chance_to": (BINS + band + 1) / (2 * BINS),
        "games": games[filled].astype(np.int64),
        "predicted": expected[filled] / games[filled],
        "observed": won[filled] / games[filled],
    }
    return frame_of(named(labels(found.contenders), contender) | table)


def prediction_table(
    backtest: Backtest, names: Frame, predictions: Mapping[int, Predictions]
) -> Frame:
    frames = []
    for year, each in predictions.items():
        season = backtest.seasons[year]
        contender, place = np.indices(each.chance.shape).reshape(2, -1)
        about, (win, loss) = game_columns(season, each.game[place]), win_and_loss(each)
        table = {
            **{name: about[name] for name in _ABOUT_A_GAME},
            **_cutoff_column(backtest.design.cutoffs, each.slot[place]),
            "home_chance": each.chance.ravel(),
            "row": season.rows.row[each.game[place]].astype(np.int64),
            "margin": each.margin.ravel(),
            "home_win": win.ravel(),
            "draw": each.draw.ravel(),
            "away_win": loss.ravel(),
        }
        frames.append(frame_of(named(names, contender) | table))
    return stacked(frames)


def difference_table(
    backtest: Backtest, names: Frame, predictions: Mapping[int, Predictions]
) -> Frame:
    """Every pair's mean difference on the same games, with a 95% interval."""
    a, b = np.array(list(itertools.permutations(range(len(names)), 2)), int).reshape(-1, 2).T
    table = named(names, a)
    table["versus"], table["versus_options"] = named(names, b).values()
    for name, sums in _moments(backtest, predictions).items():
        games, size, sizes = sums[0, 0], sums[0, 1], sums[1, 1]
        x, y = a + 2, b + 2
        mean = (sums[0, x] - sums[0, y]) / (size or np.nan)
        squares = sums[x, x] + sums[y, y] - 2 * sums[x, y]
        squares += mean**2 * sizes - 2 * mean * (sums[1, x] - sums[1, y])
        freedom = games / (games - 1) if games > 1 else np.nan
        reach = Z_95 * np.sqrt(np.maximum(squares, 0) * freedom) / (size or np.nan)
        table |= {name: mean, f"{name}_low": mean - reach, f"{name}_high": mean + reach}
    return frame_of(table)


def _moments(backtest: Backtest, predictions: Mapping[int, Predictions]) -> dict[str, np.ndarray]:
    """For each figure, the sums over games of the products of (1, n, each contender's loss).

    A game that is predicted from n cut-offs is one observation, of size n.
    """
    sums: dict[str, Any] = {}
    for year, each in predictions.items():
        rows, each = backtest.seasons[year].rows, each.take(np.argsort(each.game, kind="stable"))
        games, starts, size = np.unique(each.game, return_index=True, return_counts=True)
        for name, loss, counts in each_loss(each, rows.take(each.game), backtest.setting.three_way):
            terms = np.vstack([np.ones(len(games)), size, np.add.reduceat(loss, starts, axis=1)])
            weight = repeats(rows)[games] * counts[starts]
            sums[name] = sums.get(name, 0) + np.einsum("ag,bg", terms * weight, terms)
    return sums
