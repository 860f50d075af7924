"""Ratings through time. Peers get their input ready, in their own form, before the clock starts."""

import functools
import subprocess
import sys

import numpy as np

import fastrank as fr
from fastrank.games.seasons import calendar_weeks

from ..harness import Sides, case, data, fresh

_TEN_MILLION = """
import resource, numpy as np, fastrank as fr
from fastrank.games import Rows
rng, players, count = np.random.default_rng(0), 100_000, 10**7
home = rng.integers(0, players, count, np.int32)
away = (home + rng.integers(1, players, count, np.int32)) % players
skill = rng.normal(0, 0.5, players).astype(np.float32)
won = skill[home] - skill[away] > rng.standard_normal(count, np.float32)
day = (np.arange(count) // 10_000).astype("datetime64[D]")
games = fr.Games(tuple(range(players)), Rows.of(home=home, away=away, result=won, date=day))
fr.dynamic(games, **{constants}).sd
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


@functools.cache
def tennis():
    return fr.read(data("history/atp_2000_2023.csv"))


def winners_and_losers(games):
    rows = games.played
    return np.where(rows.result == 1, [rows.home, rows.away], [rows.away, rows.home]).T


def whole_call(method, games, **options):
    ranking = method(fresh(games), **options)
    return ranking.ratings, ranking


def in_much_the_same_order(ours, theirs):
    busy = (ours[-1].games.records.sum(axis=1) >= 50) & ~ours[-1].inactive
    assert np.corrcoef(ours[-1].values[busy], np.asarray(theirs)[busy])[0, 1] > 0.8


@case("elo, tennis", peer="a plain Python loop", target=10)
def elo():
    games = tennis()
    pairs = winners_and_losers(games).tolist()

    def loop():
        rating = [1500.0] * len(games.teams)
        for winner, loser in pairs:
            change = 32 / (1 + 10 ** ((rating[winner] - rating[loser]) / 400))
            rating[winner] += change
            rating[loser] -= change
        return rating

    def agree(ours, theirs):
        assert np.abs(ours[-1].values - theirs).max() < 1e-6

    return Sides(lambda: whole_call(fr.elo, games), loop, agree=agree)


@case("glicko2, tennis", peer="riix", target=25)
def glicko2():
    """riix's batched update is Glickman's, and is quicker than its default."""
    games = tennis()
    pairs, week = winners_and_losers(games), calendar_weeks(games.played.date)
    weeks, starts = np.unique(week - week[0], return_index=True)
    periods = [(each, np.ones(len(each))) for each in np.split(pairs, starts[1:])]

    def peer():
        from riix.models.glicko2 import Glicko2

        model = Glicko2(list(games.teams), update_method="batched")
        for period, step in zip(periods, weeks.tolist(), strict=True):
            model.update(*period, step)
        return model.mus

    return Sides(lambda: whole_call(fr.glicko2, games), peer, agree=in_much_the_same_order)


@case("dynamic with given constants, tennis", peer="elote TrueSkill", target=10)
def given_constants():
    games = tennis()
    pairs, constants = winners_and_losers(games).tolist(), fr.dynamic(games).constants

    def peer():
        from elote import TrueSkillCompetitor

        players = [TrueSkillCompetitor() for _ in games.teams]
        for winner, loser in pairs:
            players[winner].beat(players[loser])
        return [player.mu for player in players]

    def ours():
        return whole_call(fr.dynamic, games, **constants)

    return Sides(ours, peer, agree=in_much_the_same_order)


@case("dynamic fitted and smoothed, tennis", peer="whr", target=20)
def smoothed():
    """whr takes most of a minute on them all, so it gets six seasons, at less cost a match."""
    games, sample = tennis(), tennis().select(season=range(2000, 2006))
    days = (sample.played.date - sample.played.date[0]).astype(int).tolist()
    pairs = winners_and_losers(sample).tolist()
    listed = [[str(a), str(b), "B", day] for (a, b), day in zip(pairs, days, strict=True)]

    def peer():
        import whr

        base = whr.Base(w2=14)
        base.create_games(listed)
        base.iterate_until_converge(verbose=False)
        return base.get_ordered_ratings()

    def ours():
        return fr.dynamic(fresh(games), threads=1).history(smoothed=True)

    return Sides(ours, peer, our_work=len(games), peer_work=len(sample))


@case("rank -m dynamic, ten college seasons", peer="plain rank", target=1 / 3, threads=2)
def command():
    files = [data(f"cfbd/{year}.csv") for year in range(2013, 2023)]
    rank = functools.partial(subprocess.run, capture_output=True, check=True)
    words = [sys.executable, "-m", "fastrank", "rank", *files]
    return Sides(lambda: rank([*words, "-m", "dynamic"]), lambda: rank(words))


@case("dynamic with given constants, ten million games among 100,000 players")
def many_games():
    """In a process of its own, which makes the games too."""
    words = [sys.executable, "-c", _TEN_MILLION.format(constants=fr.dynamic(tennis()).constants)]
    run = functools.cache(lambda: subprocess.run(words, capture_output=True, check=True))
    return Sides(run.__wrapped__, peak=lambda: int(run().stdout))
