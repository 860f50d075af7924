import functools

import numpy as np

import fastrank as fr
from fastrank.benchmarks.peers import choix_means, decided_pairs
from tests.leagues import acc5
from tests.reference.bayes import dense

from ..harness import Sides, case, data, fresh, real_season


def whole_call(method, games, threads=1):
    ranking = method(fresh(games), threads=threads)
    return ranking.ratings, ranking.sd, ranking


def beside_choix(load):
    """The same probit model and prior. The peer fits one Gaussian, with no 401-bin posteriors."""
    games = load()
    pairs = decided_pairs(games)

    def peer():
        return choix_means(len(games.teams), pairs, 14, 13)

    def agree(ours, means):
        assert np.abs(ours[2].values - means).max() < 0.3

    return Sides(lambda: whole_call(fr.bayes, games), peer, agree=agree)


def beside_dense_grid(method, bins):
    """The same update to the same 1e-4, with every posterior on the bins."""
    games = real_season()
    rows = games.played
    listed = list(zip(rows.home, rows.away, rows.result, rows.neutral, rows.weight, strict=True))

    def ours():
        ranking = method(fresh(games), threads=1)
        return ranking.posteriors, ranking

    def agree(ours, theirs):
        assert np.abs(ours[1].values - theirs @ bins).max() < 1e-4

    return Sides(
        ours,
        lambda: dense(len(games.teams), listed, bins, method is fr.bayes, tolerance=1e-5),
        agree=agree,
    )


def normal_means(games):
    """Expectation propagation, which takes every posterior as normal. A tie is half of each."""
    from scipy.special import erfcx

    rows, size = games.played, len(games.teams)
    pairs = np.array([np.append(rows.home, rows.away), np.append(rows.away, rows.home)])
    weight = np.append(rows.result, 1 - rows.result) * np.tile(rows.weight, 2)
    cells, which = np.unique(
        (pairs[0] * np.int64(size) + pairs[1])[weight > 0], return_inverse=True
    )
    pairs, weight = np.array(np.divmod(cells, size)), np.bincount(which, weight[weight > 0])
    site_precision, site_shift = np.zeros((2, *pairs.shape))
    precision, mean, before = np.full(size, 14.0**-2), np.zeros(size), np.inf
    while np.abs(mean - before).max() > 1e-3:
        variance = 1 / (precision[pairs] - site_precision)
        cavity = ((precision * mean)[pairs] - site_shift) * variance
        spread = np.sqrt(13**2 + variance.sum(axis=0))
        lead = (cavity[0] - cavity[1]) / spread
        hazard = np.sqrt(2 / np.pi) / erfcx(-lead / np.sqrt(2))
        curvature = hazard * (hazard + lead) / spread**2
        site_precision = curvature / (1 - variance * curvature)
        pull = [[1], [-1]] * hazard / spread
        site_shift = site_precision * cavity + pull * (1 + variance * site_precision)
        precision = 14.0**-2 + np.bincount(pairs.ravel(), (weight * site_precision).ravel())
        before, mean = mean, np.bincount(pairs.ravel(), (weight * site_shift).ravel()) / precision
        mean -= mean.mean()  # which passes alone would take very long to do
    return mean


def beside_normal_posteriors(load, threads=1):
    games = load()

    def agree(ours, means):
        assert np.quantile(np.abs(ours[2].values - means), 0.9) < 0.3

    return Sides(
        lambda: whole_call(fr.bayes, games, threads), lambda: normal_means(games), agree=agree
    )


def beside_one_thread(teams):
    games = fr.synthetic(teams)
    return Sides(
        lambda: whole_call(fr.bayes, games, 2)[0],
        lambda: whole_call(fr.bayes, games, 1)[0],
        agree=np.testing.assert_array_equal,
    )


for job, target, load in [("a season", 100, real_season), ("five teams", None, acc5)]:
    case(f"bayes, {job}", peer="choix ep_pairwise", target=target)(
        functools.partial(beside_choix, load)
    )
for name, bins in [("bayes", np.linspace(-90, 90, 91)), ("sortacus", np.linspace(-36, 36, 401))]:
    case(f"{name} with its posteriors, a season", peer=f"NumPy on {len(bins)} bins")(
        functools.partial(beside_dense_grid, getattr(fr, name), bins)
    )
for job, threads, load in [
    ("a season", 1, real_season),
    ("five teams", 1, acc5),
    ("baseball", 1, lambda: fr.read(data("retrosheet/GL1984.TXT"))),
    ("basketball", 1, lambda: fr.read(data("massey/2019games.txt"))),
    ("tennis", 1, lambda: fr.read(data("tennis/atp_matches_2023.csv"))),
    ("international soccer", 1, lambda: fr.read(data("soccer/results.csv"))),
    ("a million votes among 100", 1, lambda: fr.synthetic(100, 20_000)),
    ("100,000 teams", 2, lambda: fr.synthetic(100_000)),
]:
    case(f"bayes, {job}", peer="NumPy normal posteriors, good to 0.3 not 1e-4", threads=threads)(
        functools.partial(beside_normal_posteriors, load, threads)
    )
for teams in 2000, 10_000, 100_000:
    case(f"bayes, {teams:,} teams", peer="itself on one thread", target=1.7, threads=2)(
        functools.partial(beside_one_thread, teams)
    )
