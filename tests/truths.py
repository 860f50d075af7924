"""More leagues whose true strengths are known."""

from dataclasses import replace

import numpy as np

import fastrank as fr


def unscored(games):
    blank = np.full(len(games.rows), np.nan)
    return replace(games, rows=replace(games.rows, home_score=blank, away_score=blank))


def votes(size, count, seed, *, ties=0.0, skew=0.0, spread=0.6):
    """Bradley-Terry votes. `ties` is their share between equals; `skew` makes some teams busier."""
    rng = np.random.default_rng(seed)
    strength = rng.normal(0, spread, size)
    strength -= strength.mean()
    busy = np.exp(skew * rng.normal(size=size))
    pairs = rng.choice(size, (2, 2 * count), p=busy / busy.sum())
    first, second = pairs[:, pairs[0] != pairs[1]][:, :count]
    chance = 1 / (1 + np.exp(strength[second] - strength[first]))
    tie, luck = 4 * ties * chance * (1 - chance), rng.random(len(chance))
    winners, losers = np.where(luck < chance + tie / 2, (first, second), (second, first))
    games = fr.Games.from_results(winners, losers, tie=luck < tie)
    return replace(games, strengths=dict(enumerate(strength)))


def drifting(size, seed, *, seasons=4, weeks=12, carry=0.8):
    """Seasons of random pairings. Strengths change between them, and the last are the truth."""
    rng = np.random.default_rng(seed)
    strength, parts = rng.normal(0, 12, size), []
    for season in range(seasons):
        strength = carry * strength + rng.normal(0, 12 * np.sqrt(1 - carry**2), size)
        for week in range(weeks):
            first, second = rng.permutation(size).reshape(2, -1)
            margin = strength[first] - strength[second] + rng.normal(0, 14, len(first))
            sides = np.where(margin > 0, (first, second), (second, first))
            day = np.datetime64(f"{2000 + season}-09-02") + np.timedelta64(7 * week, "D")
            parts.append((*sides, np.ceil(np.abs(margin)), np.full(len(first), day)))
    winners, losers, margins, days = map(np.concatenate, zip(*parts, strict=True))
    games = fr.Games.from_results(
        winners, losers, winner_score=14 + margins, loser_score=14, date=days
    )
    return replace(games, strengths=dict(enumerate(strength)))
