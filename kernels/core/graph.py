"""The schedule as a graph."""

import numpy as np

from .jit import inline, kernel


@inline
def _root(parent: np.ndarray, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


@kernel
def components(size: int, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, int]:
    """Each node's connected component, numbered by lowest member, and how many there are."""
    label = np.empty(size, np.int32)
    for node in range(size):
        label[node] = node
    count = size
    for edge in range(len(first)):
        a, b = _root(label, first[edge]), _root(label, second[edge])
        if a != b:
            label[max(a, b)] = min(a, b)
            count -= 1
            if count == 1:
                break
    # A parent is never above its child, so it has its final number by the time the child is met.
    count = 0
    for node in range(size):
        if label[node] == node:
            label[node] = count
            count += 1
        else:
            label[node] = label[label[node]]
    return label, count


@kernel
def team_totals(
    size: int, home: np.ndarray, away: np.ndarray, to_home: np.ndarray, to_away: np.ndarray
) -> np.ndarray:
    """For each team, the sum of what its games give to its side."""
    totals = np.zeros(size)
    for game in range(len(home)):
        totals[home[game]] += to_home[game]
        totals[away[game]] += to_away[game]
    return totals
