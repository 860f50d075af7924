import functools

import numpy as np
from threadpoolctl import threadpool_limits

import fastrank as fr
from fastrank.games.seasons import calendar_weeks
from tests.leagues import seasons

from ..harness import Sides, case, data, real_season

GRID = np.linspace(0.5, 0.99, 1001)


def all_seasons():
    return fr.read(sorted(data("cfbd").glob("*.csv")))


def numpy_loop(weeks, grid):
    """For each week and p: one dense solve, then the week's games right, log loss and Brier score.

    It is spared the fit of a logistic, and takes the shares' ratio as the odds.
    """
    totals = np.zeros((len(grid), 3))
    for wins, groups, home, away, result in weeks:
        first = np.unique(groups, return_index=True)[1]
        members, ones = groups == groups[first][:, None], np.zeros(len(wins))
        ones[first] = 1
        for row, p in zip(totals, grid, strict=True):
            rates = p * wins + (1 - p) * wins.T
            rates[np.diag_indices(len(wins))] = -rates.sum(axis=0)
            rates[first] = members
            shares = np.linalg.solve(rates, ones)
            chance = np.clip(shares[home] / (shares[home] + shares[away]), 1e-12, 1 - 1e-12)
            likelihood = result * np.log(chance) + (1 - result) * np.log1p(-chance)
            row += (
                ((chance > 0.5) == result).sum(),
                -likelihood.sum(),
                ((chance - result) ** 2).sum(),
            )
    return totals


def weeks_of(season):
    """What the loop needs for each week but the first, made beforehand and not timed."""
    week = calendar_weeks(season.played.date)
    for number in np.unique(week)[1:]:
        known = season.select(until=season.played.date[week < number].max())
        rows, coming = known.played, season.rows.take(season.field.source_row[week == number])
        wins = np.zeros((len(known.teams),) * 2)
        np.add.at(wins, (rows.home, rows.away), rows.result)
        np.add.at(wins, (rows.away, rows.home), 1 - rows.result)
        home, away = known.field.node[coming.home], known.field.node[coming.away]
        rated = (home >= 0) & (away >= 0)
        yield wins, known.groups, home[rated], away[rated], coming.result[rated]


def every_week(threads):
    games = all_seasons()
    weeks = [week for year in games.seasons for week in weeks_of(games.select(season=year))]
    sample = weeks[::7]
    count = len(weeks)
    del weeks

    def peer():
        with threadpool_limits(1):  # its best: a second thread slows solves this small
            return numpy_loop(sample, GRID[::40])

    return Sides(
        lambda: fr.study(games, grid={"p": GRID}, threads=threads).grid(),
        peer,
        count * len(GRID),
        len(sample) * len(GRID[::40]),
    )


for threads, name in [(1, ""), (2, ", two threads")]:
    case(
        f"40 seasons x every week x 1,001 p{name}",
        peer="a NumPy loop on one thread",
        target=25,
        threads=threads,
    )(functools.partial(every_week, threads))


@case("15 methods rate each season of 1869-2020", limit=10, threads=2)
def every_method():
    games = fr.read(data("cfb_1869_2020.csv"))
    return Sides(lambda: fr.study(games, methods="all", predict=None).ratings())


@case("15 methods predict each week of a season", threads=2)
def one_season():
    games = real_season()
    return Sides(lambda: fr.study(games, methods="all").summary())


@case("colley predicts each week of 28 basketball seasons", threads=2)
def basketball():
    games = fr.read(data("kaggle/WRegularSeasonCompactResults.csv"))
    return Sides(lambda: fr.study(games, methods="colley").summary())


def many_seasons(count):
    games = seasons(count, teams=128, games_per_team=12)
    return Sides(lambda: fr.study(games, grid={"p": GRID[::10]}, threads=1).grid())


for count in (4, 40):
    case(f"{count} synthetic seasons x every week x 101 p")(functools.partial(many_seasons, count))


def intervals(method):
    games = real_season()
    return Sides(lambda: fr.rank_intervals(method(games), threads=1))


for name in ("random_walk", "bayes"):
    case(f"rank intervals, 1,000 draws, {name}")(functools.partial(intervals, getattr(fr, name)))
