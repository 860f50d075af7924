"""Scores and paired intervals, one game at a time."""

import math

import numpy as np


def scores(chances, results):
    """Games right, mean log loss and mean Brier score."""
    right = log_loss = brier = 0
    for chance, result in zip(chances, results, strict=True):
        if math.isclose(chance, 0.5, abs_tol=1e-9):
            right += 0.5
        else:
            right += result if chance > 0.5 else 1 - result
        log_loss -= result * math.log(chance) + (1 - result) * math.log(1 - chance)
        brier += (chance - result) ** 2
    return right, log_loss / len(results), brier / len(results)


def paired_interval(first, second):
    gaps = np.subtract(first, second)
    reach = 1.96 * gaps.std(ddof=1) / math.sqrt(len(gaps))
    return gaps.mean(), gaps.mean() - reach, gaps.mean() + reach


def three_way(chances, result):
    """The log loss and the ranked probability score of chances of a win, a draw and a loss."""
    happened = [result == 1, result == 0.5, result == 0]
    gaps = [sum(chances[:end]) - sum(happened[:end]) for end in (1, 2)]
    return -math.log(max(chances[happened.index(True)], 0.001)), sum(gap**2 for gap in gaps) / 2


def contradicted(results, rank):
    """Wins over a team ranked higher, and all wins, in (home, away, result)."""
    wins = [(h, a) if result == 1 else (a, h) for h, a, result in results if result != 0.5]
    ranked = [(rank(winner), rank(loser)) for winner, loser in wins if rank(winner) and rank(loser)]
    return sum(winner > loser for winner, loser in ranked), len(ranked)
