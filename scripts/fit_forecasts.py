"""Fit the forecast's shipped constants, and print its calibration on other seasons.

    python scripts/fit_forecasts.py FOLDER [--write]

FOLDER holds cfbd/2002.csv to cfbd/2022.csv. `--write` replaces fastrank/forecasts/constants.json.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import expit

import fastrank as fr
from fastrank.forecasts import model
from fastrank.forecasts.rules import RULES, choose_rater
from fastrank.forecasts.season import split_season
from fastrank.kernels.season.weeks import BANDS
from fastrank.odds.model import fit_logistic
from fastrank.results.report import text_table

FITTED, HELD_OUT = range(2002, 2014), range(2014, 2023)
PATIENCES = (1, 2, 3, 4, 6, 8, 12, 16, 24)


def histories(folder, years, method):
    games = [fr.read(folder / "cfbd" / f"{year}.csv") for year in years]
    return [model.history_of(choose_rater(split_season(g, None), method, None)) for g in games]


def log_loss(edge, result):
    return float(np.mean(np.logaddexp(0, edge) - result * edge))


def fit(folder):
    constants = {"seasons": f"{FITTED[0]}-{FITTED[-1]}", "methods": {}}
    for method in RULES:
        games = model.History(
            *map(np.concatenate, zip(*histories(folder, FITTED, method), strict=True))
        )
        fits = []
        for patience in PATIENCES:
            known = model.features(games, patience)
            beta = fit_logistic(
                known, games.result, np.ones(len(known)), np.zeros(3), np.full(3, 10.0)
            )
            fits.append((log_loss(known @ beta, games.result), patience, beta, known @ beta))
        _, patience, beta, edge = min(fits, key=lambda each: each[0])
        named = zip(("slope", "home", "outsider"), beta.round(3).tolist(), strict=True)
        constants["methods"][method] = {**dict(named), "patience": patience}
        if method == "lrmc":
            band = model.band_of(edge, games.result)
            groups = [np.abs(games.margin[band == index]) for index in range(BANDS)]
            constants["margins"] = [model.quantiles(m, None).astype(int).tolist() for m in groups]
    return constants


def predictions(history, method):
    """Each game's chance from a model fitted to the weeks before it, as a forecast would give."""
    chances, results = [], []
    for week in range(1, history.week.max() + 1):
        fitted = model.fit_model(history.take(history.week < week), method)
        games = history.take(history.week == week)
        chances.append(expit(fitted.edge(games) - fitted.tie_width))
        results.append(games.result == 1)
    return np.concatenate(chances), np.concatenate(results)


def reliability(chance, won):
    """By the favourite's chance."""
    games = pl.DataFrame({"forecast": np.maximum(chance, 1 - chance), "won": won == (chance > 0.5)})
    low = (pl.col("forecast") * 10).floor().cast(int) * 10
    table = games.group_by(low.alias("from %")).agg(pl.len().alias("games"), pl.all().mean())
    return table.sort("from %")


def calibrate(folder):
    for method in RULES:
        pairs = [predictions(each, method) for each in histories(folder, HELD_OUT, method)]
        chance, won = map(np.concatenate, zip(*pairs, strict=True))
        loss = -np.log(np.where(won, chance, 1 - chance)).mean()
        print(f"{method}: {len(won):,} games, log loss {loss:.4f}")
        print(text_table(reliability(chance, won), {"forecast": ".1%", "won": ".1%"}), end="\n\n")


def calibrate_wins(folder):
    """How far real wins fall from those forecast in mid-October, in forecast deviations."""
    misses, deviations = [], []
    for year in HELD_OUT:
        if year != 2020:  # many games were cancelled after that October
            games = fr.read(folder / "cfbd" / f"{year}.csv")
            real = fr.forecast(games, sims=1).to_polars().select("team", real="wins")
            table = fr.forecast(games, until=f"{year}-10-18").to_polars().join(real, on="team")
            misses += list(table["real"] - table["wins"])
            deviations += list(table["wins_sd"])
    miss, deviation = np.sqrt(np.mean(np.square([misses, deviations]), axis=1))
    print(f"wins of {len(misses):,} teams: forecast deviation {deviation:.2f}, real {miss:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    if arguments.write:
        text = json.dumps(fit(arguments.folder))
        for opening in (
            '"methods"',
            '"margins"',
            *(f'"{name}"' for name in RULES),
            "[1",
            "[2",
            "[3",
        ):
            text = text.replace(opening, f"\n{opening}")
        model.CONSTANTS.write_text(text.replace(" \n", "\n") + "\n")
    calibrate(arguments.folder)
    calibrate_wins(arguments.folder)
