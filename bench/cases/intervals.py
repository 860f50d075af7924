import functools

import numpy as np

import fastrank as fr
from tests.truths import votes

from ..harness import Sides, case, data, fresh

DRAWS = 1000
VOTES = {
    "8,931 votes among 59 models": lambda: fr.read(data("votes/llmfao.csv")),
    "a million votes among 59 models": lambda: votes(59, 10**6, 0, ties=0.3),
}


def ours(games):
    ranking = fr.bradley_terry(fresh(games), prior_games=0)
    return fr.rank_intervals(ranking, draws=DRAWS, threads=1)


def against(peer, sample, league):
    """The peer takes `sample` draws, and returns log strengths[draw, team]."""
    games = VOTES[league]()

    def agree(mine, theirs):
        errors = np.log(mine.rating_high / mine.rating_low) / (2 * 1.96)
        spread = (theirs - theirs.mean(axis=1, keepdims=True)).std(axis=0, ddof=1)
        ratio = mine.ranking.arranged(spread, np.nan) / errors
        np.testing.assert_allclose(np.sqrt(np.mean(ratio**2)), 1, atol=0.15)

    return Sides(functools.partial(ours, games), peer(games, sample), DRAWS, sample, agree=agree)


def kinds_of(games):
    """Identical votes once, with their counts: either side of a vote, and the halves of a win."""
    rows, size = games.played, len(games.teams)
    key = (rows.home * size + rows.away) * 3 + (2 * rows.result).astype(int)
    kinds = np.flatnonzero(counts := np.bincount(key))
    return *np.unravel_index(kinds, (size, size, 3)), counts[kinds]


def evalica_merged(games, sample):
    """Quicker than `evalica.bootstrap`, which copies every vote in every draw."""
    import evalica
    import pandas as pd

    outcomes = [evalica.Winner.Y, evalica.Winner.Draw, evalica.Winner.X]

    def peer():
        rng, index = np.random.default_rng(0), pd.RangeIndex(len(games.teams))
        first, second, halves, counts = kinds_of(games)
        kinds = first.tolist(), second.tolist(), [outcomes[each] for each in halves]
        draws = rng.poisson(counts, (sample, len(counts))).astype(float).tolist()
        fits = (evalica.bradley_terry(*kinds, index, weights) for weights in draws)
        return np.log([fit.scores.sort_index().to_numpy() for fit in fits])

    return peer


def evalica_bootstrap(games, sample):
    import evalica
    import pandas as pd

    rows, outcomes = (
        games.played,
        {0: evalica.Winner.Y, 0.5: evalica.Winner.Draw, 1: evalica.Winner.X},
    )
    columns = rows.home.tolist(), rows.away.tolist(), [outcomes[each] for each in rows.result]
    options = {"n_resamples": sample, "bootstrap_method": "percentile", "random_state": 0}

    def peer():
        index = pd.RangeIndex(len(games.teams))
        found = evalica.bootstrap(evalica.bradley_terry, *columns, index=index, **options)
        return np.log(found.distribution.sort_index(axis=1).to_numpy())

    return peer


def numpy_newton(games, sample):
    """All draws at once, by Newton's method on dense matrices, from the fit to the votes."""
    size = len(games.teams)

    def fit(wins, logs):
        total, step = wins + wins.swapaxes(1, 2), 1
        while np.abs(step).max() > 1e-3:  # what is left is about its square
            strength = np.exp(logs)
            chance = strength / (strength + strength.swapaxes(1, 2))
            weight = total * chance * (1 - chance)
            curvature = np.eye(size) * weight.sum(axis=2, keepdims=True) - weight + 1
            step = np.linalg.solve(curvature, (wins - total * chance).sum(axis=2, keepdims=True))
            logs = logs + step
        return logs

    def peer():
        first, second, halves, counts = kinds_of(games)
        won, tied = np.zeros((2, size, size))
        np.add.at(won, (first, second), counts * (halves == 2))
        np.add.at(won, (second, first), counts * (halves == 0))
        np.add.at(
            tied, (np.minimum(first, second), np.maximum(first, second)), counts * (halves == 1)
        )
        start = fit((won + (tied + tied.T) / 2)[None], np.zeros((1, size, 1)))
        won, tied = (
            np.random.default_rng(0).poisson([won, tied], (sample, 2, size, size)).swapaxes(0, 1)
        )
        return fit(won + (tied + tied.swapaxes(1, 2)) / 2, start)[..., 0]

    return peer


for league in VOTES:
    job = f"bradley_terry with 1,000 bootstrap draws, {league}"
    if "million" not in league:
        case(job, peer="evalica.bootstrap", target=50)(
            functools.partial(against, evalica_bootstrap, 200, league)
        )
    case(job, peer="evalica on merged votes", target=50)(
        functools.partial(against, evalica_merged, 200, league)
    )
    case(job, peer="NumPy")(functools.partial(against, numpy_newton, 200, league))


def growth(method, teams):
    games = fr.synthetic(teams)
    return Sides(lambda: fr.rank_intervals(method(fresh(games)), draws=200, threads=1))


for name in ("colley", "bradley_terry", "bayes"):
    for teams in (1000, 10_000):
        case(f"intervals, 200 draws, {name}, {teams:,} teams")(
            functools.partial(growth, getattr(fr, name), teams)
        )
