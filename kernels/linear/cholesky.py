"""An approximate Cholesky factor of a Laplacian, by sampling (after Kyng and Sachdeva).

Eliminating a team joins all its neighbours to each other. A random tree with the same expected
weights stands in for those edges, so the graph never grows.
"""

import numpy as np

from ..core.jit import kernel
from .laplacian import Factor
from .pairs import SparseRows


@kernel
def sampled_factor(
    table: SparseRows, excess: np.ndarray, order: np.ndarray, draws: np.ndarray
) -> Factor:
    """Eliminates the teams in `order`. `draws` are uniform numbers, used in a circle."""
    start, opponent, weight = table
    size = len(order)
    turn_of = np.empty(size, np.int64)
    for turn in range(size):
        turn_of[order[turn]] = turn
    # Each edge waits in a linked list of whichever end goes first.
    head, following = np.full(size, -1), np.empty(len(weight), np.int64)
    far, edge_weight, excess = opponent.copy(), weight.copy(), excess.copy()
    for team in range(size):
        for edge in range(np.int64(start[team]), np.int64(start[team + 1])):
            if turn_of[team] < turn_of[far[edge]]:
                following[edge], head[team] = head[team], edge

    inverse, first = np.zeros(size), np.zeros(size + 1, np.uint32)
    neighbour, share = np.empty(len(weight) + size, np.uint32), np.empty(len(weight) + size)
    edges, place = np.empty(size, np.int64), np.full(size, -1)
    # `heavier[k]` sums the weights from the k-th lightest on.
    weights, heavier = np.empty(size), np.empty(size + 1)
    used = 0
    for turn in range(size):
        team, count = order[turn], 0
        edge = head[team]
        while edge >= 0:
            if place[far[edge]] < 0:
                place[far[edge]], edges[count], weights[count] = count, edge, 0.0
                count += 1
            weights[place[far[edge]]] += edge_weight[edge]
            edge = following[edge]
        if used + count > len(share):
            neighbour = np.concatenate((neighbour, neighbour))
            share = np.concatenate((share, share))
        rising = np.argsort(weights[:count], kind="mergesort")
        heavier[count] = 0.0
        for k in range(count - 1, -1, -1):
            heavier[k] = heavier[k + 1] + weights[rising[k]]
        pivot = heavier[0] + excess[team]
        inverse[team] = 1 / pivot if pivot > 0 else 0.0
        for k in range(count):
            other = far[edges[rising[k]]]
            neighbour[used + k], share[used + k] = other, weights[rising[k]] * inverse[team]
            excess[other] += share[used + k] * excess[team]
            place[other] = -1
        for k in range(count - 1):
            target = draws[(used + k) % len(draws)] * heavier[k + 1]
            low, high = k + 1, count - 1
            while low < high:
                middle = (low + high + 1) // 2
                low, high = (middle, high) if heavier[middle] > target else (low, middle - 1)
            near, other = neighbour[used + k], neighbour[used + low]
            if turn_of[near] > turn_of[other]:
                near, other = other, near
            edge = edges[k]
            far[edge], edge_weight[edge] = other, share[used + k] * heavier[k + 1]
            following[edge], head[near] = head[near], edge
        used += count
        first[turn + 1] = used
    return order, inverse, (first, neighbour[:used], share[:used])
