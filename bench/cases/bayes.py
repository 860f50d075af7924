import functools

import numpy as np

import fastrank as fr
from tests.leagues import acc5
from tests.reference.bayes import dense

from ..harness import Sides, case, data, fresh, real_season


def whole_call(method, games, threads=1):
    ranking = method(fresh(games), threads=threads)
    return ranking.ratings, ranking.sd, ranking


def beside_choix(load):
    """The same probit model and prior. The peer fits one Gaussian, with no 401-bin posteriors."""
    games = load()
    rows = games.played
    pairs = np.where(rows.result == 1, [rows.home, rows.away], [rows.away, rows.home])
    pairs = pairs.T[rows.result != 0.5].tolist()

    def peer():
        import choix

        return 13 * choix.ep_pairwise(len(games.teams), pairs, (13 / 14) ** 2, model="probit")[0]

    def agree(ours, means):
        assert np.abs(ours[2].values - means).max() < 0.3

    return Sides(lambda: whole_call(fr.bayes, games), peer, agree=agree)


def beside_dense_grid(method, span):
    games = real_season()
    rows = games.played
    listed = list(zip(rows.home, rows.away, rows.result, rows.neutral, rows.weight, strict=True))

    def agree(ours, theirs):
        assert np.abs(ours[2].values - theirs[1] @ theirs[0]).max() < 1e-4

    return Sides(
        lambda: whole_call(method, games),
        lambda: dense(len(games.teams), listed, span, method is fr.bayes, tolerance=1e-5),
        agree=agree,
    )


def alone(load, threads):
    games = load()
    return Sides(lambda: whole_call(fr.bayes, games, threads))


for job, target, load in [
    ("a season", 100, real_season),
    ("five teams", None, acc5),
    ("baseball", None, lambda: fr.read(data("retrosheet/GL1984.TXT"))),
]:
    case(f"bayes, {job}", peer="choix ep_pairwise", target=target)(
        functools.partial(beside_choix, load)
    )
for name, span in [("bayes", 70), ("sortacus", 36)]:
    case(f"{name}, a season", peer="dense 401-bin NumPy")(
        functools.partial(beside_dense_grid, getattr(fr, name), span)
    )
for job, threads, load in [
    ("basketball", 1, lambda: fr.read(data("massey/2019games.txt"))),
    ("tennis", 1, lambda: fr.read(data("tennis/atp_matches_2023.csv"))),
    ("international soccer", 1, lambda: fr.read(data("soccer/results.csv"))),
    ("10,000 teams", 1, lambda: fr.synthetic(10_000)),
    ("10,000 teams, two threads", 2, lambda: fr.synthetic(10_000)),
    ("100,000 teams", 2, lambda: fr.synthetic(100_000)),
]:
    case(f"bayes, {job}", threads=threads)(functools.partial(alone, load, threads))
