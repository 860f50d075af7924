"""Large schedules that are hard on a solver, as arrays of winners and losers."""

import numpy as np

import fastrank as fr


def games_of(pairs, **columns):
    return fr.Games.from_results(*pairs, **columns).select(min_games=0)


def decided(first, second, seed=0, noise=1.0):
    """Each pair's winner and loser, by random strengths and luck."""
    rng = np.random.default_rng(seed)
    strength = rng.normal(size=max(first.max(), second.max()) + 1)
    won = strength[first] - strength[second] + noise * rng.normal(size=len(first)) > 0
    return np.where(won, first, second), np.where(won, second, first)


def ladder(size, reach=1):
    """Each team beats the next `reach` teams."""
    winners = np.concatenate([np.arange(size - gap) for gap in range(1, reach + 1)])
    return winners, np.concatenate([np.arange(gap, size) for gap in range(1, reach + 1)])


def downhill(first, second, height):
    """The higher team wins. If neighbours differ by 1, shares go as (p / (1 - p))**height."""
    won = height[first] > height[second]
    return np.where(won, first, second), np.where(won, second, first)


def grid(*sides):
    cells = np.arange(np.prod(sides)).reshape(sides)
    lines = [np.moveaxis(cells, axis, 0) for axis in range(len(sides))]
    first = np.concatenate([line[:-1].ravel() for line in lines])
    return first, np.concatenate([line[1:].ravel() for line in lines])


def mixed(size, rounds, seed=0):
    """A ring, and `rounds` - 2 rounds between its even and its odd teams."""
    rng = np.random.default_rng(seed)
    even, ring = np.arange(0, size, 2), np.arange(size)
    odd = [rng.permutation(even + 1) for _ in range(rounds - 2)]
    return np.concatenate([ring, *[even] * len(odd)]), np.concatenate([(ring + 1) % size, *odd])


def joined(parts, size, rounds):
    """Well-mixed leagues in a row, with one game between the weakest teams of neighbours."""
    leagues = [np.array(decided(*mixed(size, rounds, k), k)) + k * size for k in range(parts)]
    weakest = np.array([np.bincount(losers).argmax() for _, losers in leagues])
    return tuple(np.concatenate([*leagues, [weakest[:-1], weakest[1:]]], axis=1))
