"""Slow, plain versions of the parts of intervals."""

from collections import Counter

import numpy as np


def kinds(rows):
    """The weight of each kind of game. On a neutral field, the order of the teams is no matter."""
    found = Counter()
    columns = rows.home, rows.away, rows.result, rows.neutral, rows.weight
    for home, away, result, neutral, weight in zip(*columns, strict=True):
        kind = (away, home, 1 - result) if neutral and away < home else (home, away, result)
        found[*kind, neutral] += weight
    return found


def nearest_range(drawn, own, level):
    ranges = [[own, own]]
    while True:
        low, high = ranges[-1]
        better, worse = drawn[drawn < low], drawn[drawn > high]
        if not len(better) + len(worse):
            break
        ranges.append([better.max(), high] if len(better) > len(worse) else [low, worse.min()])
    return min(
        ranges, key=lambda ends: abs(np.mean((ends[0] <= drawn) & (drawn <= ends[1])) - level)
    )


def variances(games, weight, pull):
    """Of independent strengths that stray from their mean as much as the posterior's do."""
    size = len(games.teams)
    sides = np.eye(size)[games.played.home] - np.eye(size)[games.played.away]
    covariance = np.linalg.inv(sides.T * weight @ sides + pull * np.eye(size))
    centre = np.eye(size) - 1 / size
    return np.diag(centre @ covariance @ centre) * size / (size - 1)
