"""A pass's sums and predictions as tables."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from fastrank.base.frames import rows_of, stacked
from fastrank.games.field import repeats
from fastrank.games.listing import game_columns
from fastrank.kernels.methods.scoring import losses
from fastrank.walkers.estimates import Z_95

from .backtest import Backtest, Pass
from .entrants import Candidate
from .scores import BINS, FIGURES, LOSSES

_ABOUT_A_GAME = ("season", "week", "date", "home", "away", "neutral", "result")


def labels(candidates: Sequence[Candidate]) -> pl.DataFrame:
    """Each candidate's method and options, with a column for every number that was searched."""
    table: dict[str, Any] = {
        "method": [candidate.entrant for candidate in candidates],
        "options": [candidate.description for candidate in candidates],
    }
    for name in dict.fromkeys(name for candidate in candidates for name in candidate.varied):
        values = [c.options[name] if name in c.varied else None for c in candidates]
        if all(value is None or type(value) in (int, float) for value in values):
            table[name] = pl.Series(values, dtype=pl.Float64, strict=False)
    return pl.DataFrame(table)


def _named(candidates: Sequence[Candidate], index: np.ndarray) -> dict[str, Any]:
    return rows_of(labels(candidates)[:, :2], index).to_dict()


def figure_table(named: pl.DataFrame, figures: np.ndarray, cutoffs: Sequence[str]) -> pl.DataFrame:
    """One row for each candidate and cut-off at which a game was scored."""
    candidate, slot = np.nonzero(figures[..., 0])
    about = rows_of(named, candidate).to_dict()
    table = {"method": about["method"]} | dict(
        zip(FIGURES, figures[candidate, slot].T, strict=True)
    )
    table["games"] = pl.Series(figures[candidate, slot, 0].round().astype(np.int64))
    return pl.DataFrame(table | about | _cutoff_column(cutoffs, slot))


def _cutoff_column(cutoffs: Sequence[str], slot: np.ndarray) -> dict[str, Any]:
    return {"cutoff": pl.Series(cutoffs).gather(slot)} if cutoffs else {}


def reliability_table(found: Pass) -> pl.DataFrame:
    games, expected, won = np.moveaxis(found.total.bins.sum(axis=1), 1, 0)
    candidate, band = filled = np.nonzero(games)
    table = {
        "chance_from": (BINS + band) / (2 * BINS),
        "chance_to": (BINS + band + 1) / (2 * BINS),
        "games": games[filled].astype(np.int64),
        "predicted": expected[filled] / games[filled],
        "observed": won[filled] / games[filled],
    }
    return pl.DataFrame(_named(found.candidates, candidate) | table)


def prediction_table(backtest: Backtest, found: Pass) -> pl.DataFrame:
    frames = []
    for year, (unseen, chances) in found.predictions.items():
        season, (candidate, game) = backtest.seasons[year], np.indices(chances.shape).reshape(2, -1)
        row, slot = unseen[:, game]
        about = game_columns(season, row)
        table = {
            **{name: about[name] for name in _ABOUT_A_GAME},
            **_cutoff_column(backtest.design.cutoffs, slot),
            "home_chance": chances.ravel(),
        }
        frames.append(pl.DataFrame(_named(found.candidates, candidate) | table))
    return stacked(frames)


def difference_table(backtest: Backtest, found: Pass) -> pl.DataFrame:
    """Every pair's mean difference on the same games, with a 95% interval."""
    count = len(found.candidates)
    pairs = np.array(list(itertools.permutations(range(count), 2)), int).reshape(-1, 2)
    # Sums over games of 1, n, n^2, and of x, x n and x x' for each loss x. A game that is predicted
    # from several cut-offs is one observation, of size n.
    sizes, firsts = np.zeros(3), np.zeros((2, len(LOSSES), count))
    seconds = np.zeros((len(LOSSES), count, count))
    for year, ((row, _), chances) in found.predictions.items():
        rows = backtest.seasons[year].rows
        order = np.argsort(row, kind="stable")
        games, starts, size = np.unique(row[order], return_index=True, return_counts=True)
        loss = np.add.reduceat(losses(chances, rows.result[row])[..., order], starts, 2)
        times = repeats(rows)[games]
        sizes += [times.sum(), times @ size, times @ size**2]
        firsts += [(loss * times).sum(axis=2), (loss * (times * size)).sum(axis=2)]
        seconds += np.einsum("lag,lbg->lab", loss * times, loss)
    a, b = pairs.T
    mean = (firsts[0][:, a] - firsts[0][:, b]) / sizes[1]
    squares = seconds[:, a, a] + seconds[:, b, b] - 2 * seconds[:, a, b]
    squares += mean**2 * sizes[2] - 2 * mean * (firsts[1][:, a] - firsts[1][:, b])
    freedom = sizes[0] / (sizes[0] - 1) if sizes[0] > 1 else np.nan
    reach = Z_95 * np.sqrt(np.maximum(squares, 0) * freedom) / sizes[1]
    table = _named(found.candidates, a)
    table["versus"], table["versus_options"] = _named(found.candidates, b).values()
    for name, centre, half in zip(LOSSES, mean, reach, strict=True):
        table |= {name: centre, f"{name}_low": centre - half, f"{name}_high": centre + half}
    return pl.DataFrame(table, nan_to_null=True)
