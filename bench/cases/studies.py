import functools
import tempfile

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

import fastrank as fr
from fastrank.benchmarks.peers import win_matrix
from fastrank.methods.registry import all_methods
from fastrank.odds.replay import replay_of
from fastrank.studies.folds import Design
from fastrank.studies.seasons import Seasons
from tests.leagues import seasons

from ..harness import Sides, case, data, real_season

GRID = np.linspace(0.5, 0.99, 1001)


def all_seasons():
    return fr.read(sorted(data("cfbd").glob("*.csv")))


def one_season_methods(games):
    return [name for name, m in all_methods().items() if m.suits(games) and not m.carries_state]


def solved_one_by_one(wins, groups, grid):
    first = np.unique(groups, return_index=True)[1]
    members, ones = groups == groups[first][:, None], np.zeros(len(wins))
    ones[first] = 1
    still, slope = (m - np.diag(m.sum(axis=0)) for m in (wins.T, wins - wins.T))
    still[first], slope[first] = members, 0
    return np.array([np.linalg.solve(still + p * slope, ones) for p in grid])


def numpy_study(weeks, grid):
    """Games right, log loss and Brier score for each p. Only the dense solves are in a loop."""
    from scipy.special import ndtr

    totals = np.zeros((3, len(grid)))
    for wins, groups, replay, weight, (home, away, venue), result in weeks:
        logs = np.log(solved_one_by_one(wins, groups, grid))
        members = groups == np.unique(groups)[:, None]
        logs -= (logs @ members.T / members.sum(axis=1))[:, groups]
        level = replay.strength @ weight
        x, y = logs - (logs @ weight)[:, None], replay.strength - level
        variance, covariance = x**2 @ weight + 1e-24, x @ (y * weight)
        slope = np.maximum(covariance / variance, 0.01 * replay.noise / np.sqrt(variance))
        slope[variance < 1e-20] = 1
        left = y**2 @ weight - slope * (2 * covariance - slope * variance)
        line = np.where(weight > 0, level + slope[:, None] * x, replay.strength)
        line = np.hstack([line, np.full((len(grid), 1), replay.prior.newcomer)])  # for node -1
        gap = line[:, home] - line[:, away] + replay.home * venue
        chance = ndtr(gap / np.sqrt(replay.noise**2 + 2 * left)[:, None]).clip(1e-12, 1 - 1e-12)
        totals[0] += (0.5 + np.sign((chance - 0.5).round(9)) * (result - 0.5)).sum(axis=1)
        totals[1] -= np.log(chance) @ result + np.log1p(-chance) @ (1 - result)
        totals[2] += ((chance - result) ** 2).sum(axis=1)
    return totals


def weeks_of(season):
    """What the loop needs for each week, made beforehand and not timed, the replay included."""
    rows = season.rows
    for fold in Design("week").folds(season):
        known, coming = fold.known, rows.take(fold.unseen)
        if len(known) and len(coming):
            wins = win_matrix(known).toarray()
            weight = known.totals(known.evidence, known.evidence)
            weight[len(weight) - known.field.pooled :] = 0
            sides = known.nodes[coming.home], known.nodes[coming.away], 1 - coming.neutral
            yield wins, known.groups, replay_of(known), weight / weight.sum(), sides, coming.result


def every_week(threads):
    games, step = all_seasons(), 20
    split = Seasons(games)
    weeks = {year: list(weeks_of(split[year])) for year in split.years}
    count, years = sum(map(len, weeks.values())), split.years[5::10]
    sample = [week for year in years for week in weeks[year]]
    del weeks

    def peer():
        with threadpool_limits(1):  # its best: a second thread slows solves this small
            return numpy_study(sample, GRID[::step])

    def agree(table, theirs):
        table = table.filter(pl.col("season").is_in(years))
        played, right, loss, brier = (
            table[name].to_numpy().reshape(len(years), -1)[:, ::step]
            for name in ("games", "correct", "log_loss", "brier")
        )
        ours = np.array([right, loss * played, brier * played]).sum(axis=1)
        # The peer skips each season's first week, when every chance is 1/2.
        blind = played[:, 0].sum() - sum(len(week[-1]) for week in sample)
        ours -= blind * np.array([[0.5], [np.log(2)], [0.25]])
        np.testing.assert_allclose(ours, theirs, rtol=1e-6)

    return Sides(
        lambda: fr.study(games, grid={"p": GRID}, threads=threads).grid(by_season=True),
        peer,
        count * len(GRID),
        len(sample) * len(GRID[::step]),
        agree=agree,
    )


for threads, name in [(1, ""), (2, ", two threads")]:
    case(
        f"40 seasons x every week x 1,001 p{name}",
        peer="a NumPy loop on one thread",
        target=50,
        threads=threads,
    )(functools.partial(every_week, threads))


def two_threads(method, years):
    games = all_seasons()
    run = functools.partial(fr.study, games, methods=method, seasons=years)
    run(threads=2)  # starts the worker, as an earlier study would have

    def agree(one, two):
        assert one.equals(two)

    return Sides(lambda: run(threads=2).summary(), lambda: run(threads=1).summary(), agree=agree)


for name, years in [("random_walk", None), ("least_squares", None), ("bayes", range(2003, 2023))]:
    job = f"{name} predicts each week of {len(years or range(40))} seasons"
    case(job, peer="one thread", target=1.7, threads=2)(functools.partial(two_threads, name, years))


@case("a season of 1,200 games a team", peer="120 games a team, for each game", target=1)
def long_season():
    long, short = fr.synthetic(128, 1200), fr.synthetic(128, 120)
    return Sides(
        lambda: fr.study(long, threads=1), lambda: fr.study(short, threads=1), len(long), len(short)
    )


@case("the walkers predict each week of soccer since 1872", limit=3, threads=2)
def soccer():
    games = fr.read(data("soccer/results.csv"))
    return Sides(lambda: fr.study(games).summary())


@case("a stored study of 40 seasons x 1,001 p loads")
def stored():
    games, folder = all_seasons(), tempfile.TemporaryDirectory()
    fr.study(games, grid={"p": GRID}, store=folder.name)
    return Sides(lambda: fr.study(games, grid={"p": GRID}, store=folder.name).summary())


@case("15 methods rate each season of 1869-2020", limit=10, threads=2)
def every_method():
    games = fr.read(data("cfb_1869_2020.csv"))
    return Sides(lambda: fr.study(games, methods=one_season_methods(games), predict=None).ratings())


@case("15 methods predict each week of a season", threads=2)
def one_season():
    games = real_season()
    return Sides(lambda: fr.study(games, methods=one_season_methods(games)).summary())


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
