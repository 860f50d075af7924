"""How often 90% intervals hold the truth in made-up leagues: the tables of docs/intervals.md.

Run it from the repository's root, as `python -m scripts.interval_coverage`.
"""

import functools
from unittest import mock

import numpy as np

import fastrank as fr
from fastrank.methods.registry import find_method
from tests.truths import drifting, unscored, votes

METHODS = (
    *("least_squares", "lrmc", "random_walk", "colley", "bradley_terry", "pagerank", "rpi"),
    *("bayes", "dynamic", "elo", "glicko2"),
)
LEAGUES = {
    "8 x 7": functools.partial(fr.synthetic, 8, 7),
    "128 x 5": functools.partial(fr.synthetic, 128, 5),
    "128 x 12": functools.partial(fr.synthetic, 128, 12),
    "30 x 160": functools.partial(fr.synthetic, 30, 160),
    "16 x 10, no scores": lambda seed: unscored(fr.synthetic(16, 10, seed)),
    "128 x 12, no scores": lambda seed: unscored(fr.synthetic(128, 12, seed)),
    "votes": lambda seed: votes(60, 9000, seed, ties=0.3, skew=1),
    "drifting": functools.partial(drifting, 60),
}
STEADY = [kind for kind in LEAGUES if kind != "drifting"]
WITH_A_TRUTH = {
    **dict.fromkeys(("least_squares", "bayes", "dynamic"), STEADY[:4]),
    "bradley_terry": ("votes",),
}
TEAMS = 2400  # in each cell
FIRST_SEED = 5000  # the constants were chosen on earlier ones


def ranks_covered(games, method):
    # Ranks do not depend on the ratings' bootstrap, which would take most of the time.
    errors = np.ones((2, len(games.teams)))
    with mock.patch("fastrank.comparisons.intervals.standard_errors", return_value=errors):
        found = fr.rank_intervals(games, method=method, level=0.9, draws=400, threads=1)
    ranked = found.low > 0
    true = np.array([games.strengths[team] for team in found.teams])[ranked]
    ranks = 1 + (-true).argsort().argsort()
    return (found.low[ranked] <= ranks) & (ranks <= found.high[ranked])


def ratings_covered(games, method):
    """The truth is in points where there are scores, and in log odds for votes."""
    found = fr.rank_intervals(games, method=method, level=0.9, draws=96, threads=1)
    scale = np.log if found.ranking.multiplicative else np.asarray
    true = np.array([games.strengths[team] for team in found.teams])
    true += np.median(scale(found.ranking.ratings) - true)  # a league's level is arbitrary
    return (scale(found.rating_low) <= true) & (true <= scale(found.rating_high))


def table(covered, rows):
    print("| Method |", " | ".join(LEAGUES), "|\n| --- |" + " --: |" * len(LEAGUES))
    for method, kinds in rows.items():
        cells = dict.fromkeys(LEAGUES, "")
        for kind in kinds:
            if find_method(method).suits(leagues(kind)[0]):
                held = np.concatenate([covered(games, method) for games in leagues(kind)])
                cells[kind] = f"{100 * held.mean():.0f}"
        print(f"| `{method}` |", " | ".join(cells.values()), "|", flush=True)


@functools.cache
def leagues(kind):
    make = LEAGUES[kind]
    return [make(FIRST_SEED + n) for n in range(TEAMS // len(make(0).teams))]


if __name__ == "__main__":
    table(
        ranks_covered,
        {name: LEAGUES if find_method(name).carries_state else STEADY for name in METHODS},
    )
    table(ratings_covered, WITH_A_TRUTH)
