"""Sparse teams x teams matrices, from what each game gives to its two sides."""

import numpy as np

from fastrank.games import Games, Rows
from fastrank.kernels.linear.pairs import SparseRows, pair_table, reached


def by_pair(
    games: Games, to_home: np.ndarray, to_away: np.ndarray, *, keep_zeros: bool = True
) -> SparseRows:
    """Entry (i, j) sums what i got from games with j. With `keep_zeros` all tables line up."""
    rows = games.played
    return sparse_rows(len(games.teams), rows.home, rows.away, to_home, to_away, keep_zeros)


def sparse_rows(
    size: int,
    home: np.ndarray,
    away: np.ndarray,
    to_home: np.ndarray,
    to_away: np.ndarray,
    keep_zeros: bool = True,
) -> SparseRows:
    """`by_pair`, for any pairs of teams."""
    home, away, to_home, to_away = map(_fixed, (home, away, to_home, to_away))
    return pair_table(size, home, away, to_home, to_away, keep_zeros)


def _fixed(values: np.ndarray) -> np.ndarray:
    """A read-only view, like the columns of games, so that the kernel is compiled only once."""
    if values.flags.writeable:
        values = values.view()
        values.flags.writeable = False
    return values


def won_and_lost(rows: Rows, weight: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """The weight of each game that the home team won, and that it lost; a tie is half of each."""
    won = weight * rows.result
    return won, weight - won


def one_way_groups(games: Games, table: SparseRows, transposed: SparseRows) -> np.ndarray:
    """For each group, whether positive entries fail to lead from every team to every other."""
    groups = games.groups
    return np.bincount(groups, ~(reached(table, groups) & reached(transposed, groups))) > 0


def centred(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Values (teams on the last axis) less the mean of their group."""
    if not groups.any():
        return values - values.sum(axis=-1, keepdims=True) / len(groups)
    return values - group_sums(values, groups) / np.bincount(groups)[groups]


def group_sums(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each team (on the last axis), the sum over its group."""
    if not groups.any():
        return values.sum(axis=-1, keepdims=True)
    if values.ndim == 1:
        return np.bincount(groups, values)[groups]
    sizes, order = np.bincount(groups), np.argsort(groups, kind="stable")
    return np.add.reduceat(values[..., order], sizes.cumsum() - sizes, axis=-1)[..., groups]


def between_members(games: Games) -> np.ndarray:
    """The games' weights, with 0 for a game against the pooled outsiders."""
    rows = games.played
    if not games.field.pooled:
        return rows.weight
    return rows.weight * (np.maximum(rows.home, rows.away) < len(games.teams) - 1)
