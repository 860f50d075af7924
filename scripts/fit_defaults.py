"""Fits the constants that fastrank ships: `python scripts/fit_defaults.py FOLDER`.

FOLDER holds CollegeFootballData.com game exports named 1983.csv to 2012.csv.
"""

import itertools
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import fastrank as fr
from fastrank.games import Games, Rows, Stage
from fastrank.methods.cwr import CwrConstants

LRMC_SEASONS = range(1983, 2002)  # before the bowls that the methods are checked on
CWR_SEASONS = range(1999, 2004)  # as Fainmesser, Fershtman and Gandal did
RIDGE_SEASONS = range(2001, 2013)  # the first only gives a prior

LOSS_WEIGHTS = (0.25, 0.5, 1, 1.5, 2, 2.5, 3, 4, 6, 10)
GAMMAS = (2, 2.5, 3, 3.5, 4, 5, 6, 8, 12)
HOME_WEIGHTS = (0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3)
# 135 bowls cannot settle four constants, so each home weight's logarithm has a normal prior.
HOME_DOUBT = 0.5
RIDGES = (1, 1.5, 2, 2.5, 3, 4, 5)


def read(folder: Path, seasons: Iterable[int]) -> list[Games]:
    return [fr.read(folder / f"{season}.csv") for season in seasons]


def log_losses(ranking: fr.Ranking, season: Games, rows: Rows) -> np.ndarray:
    """For games of `season` between two of its members."""
    rows = rows.take(np.maximum(rows.home, rows.away) < len(season.teams) - season.field.pooled)
    home, away = ([season.teams[team] for team in side] for side in (rows.home, rows.away))
    chances = fr.predict(
        ranking, home, away, venue=np.where(rows.neutral, "neutral", "home")
    ).chances
    return -rows.result * np.log(chances) - (1 - rows.result) * np.log1p(-chances)


def fit_lrmc_variants(folder: Path) -> dict[str, dict[str, float]]:
    games = fr.read([folder / f"{season}.csv" for season in LRMC_SEASONS]).select(postseason=False)
    return {name: fr.fit_lrmc(games, method=name).options for name in ("mlrmc", "ln_mlrmc")}


def fit_cwr(folder: Path, home_weights: tuple[float, ...]) -> tuple[float, CwrConstants]:
    """The least log loss on the bowls, among constants whose gamma exceeds every rating."""
    seasons = [(games.select(postseason=False), games) for games in read(folder, CWR_SEASONS)]
    bowls = [games.played.take(games.played.stage == Stage.POSTSEASON) for _, games in seasons]

    def loss(constants: CwrConstants) -> float:
        losses = []
        for (regular, whole), rows in zip(seasons, bowls, strict=True):
            ranking = fr.cwr(regular, **constants._asdict())
            if ranking.values.max() * np.count_nonzero(ranking.ranks) >= constants.gamma:
                return np.inf
            losses.append(log_losses(ranking, whole, rows))
        doubt = (np.log([constants.home_win, constants.home_loss]) ** 2).sum() / 2 / HOME_DOUBT**2
        every = np.concatenate(losses)
        return float((every.sum() + doubt) / len(every))

    grid = itertools.product(LOSS_WEIGHTS, GAMMAS, home_weights, home_weights)
    return min((loss(constants), constants) for constants in itertools.starmap(CwrConstants, grid))


def fit_ridge(folder: Path) -> tuple[float, float]:
    """The least log loss a week ahead, each season starting from the one before."""
    first, *seasons = read(folder, RIDGE_SEASONS)
    losses: dict[float, list[np.ndarray]] = {ridge: [] for ridge in RIDGES}
    priors = {ridge: fr.least_squares(first, ridge=ridge) for ridge in RIDGES}
    for season in seasons:
        dates = season.played.date
        for day in np.arange(dates.min(), dates.max(), np.timedelta64(7, "D")):
            before = season.select(until=day)
            week = season.played.take((dates > day) & (dates <= day + np.timedelta64(7, "D")))
            for ridge, prior in priors.items():
                ranking = fr.least_squares(before, prior=prior, ridge=ridge)
                losses[ridge].append(log_losses(ranking, season, week))
        priors = {r: fr.least_squares(season, prior=prior, ridge=r) for r, prior in priors.items()}
    return min((float(np.concatenate(losses[ridge]).mean()), ridge) for ridge in RIDGES)


def main(folder: Path) -> None:
    for name, options in fit_lrmc_variants(folder).items():
        print(f"{name}: a={options['a']:.4f}, b={options['b']:.4f}")
    print("cwr, losses: log loss {:.4f} at {}".format(*fit_cwr(folder, (1,))))
    print("cwr, full: log loss {:.4f} at {}".format(*fit_cwr(folder, HOME_WEIGHTS)))
    print("least_squares with a prior: log loss {:.4f} at ridge={}".format(*fit_ridge(folder)))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
