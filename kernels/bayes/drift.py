"""Between passes of the Bayesian update: where the means are heading, and taking them there.

Near its fixed point a game acts as a spring between two means, and a prior as an anchor. A pass
moves a league's common level very slowly; solving for the springs moves it at once.
"""

import math

import numpy as np

from ..core.jit import inline, kernel, vector_kernel
from .beliefs import NARROWEST, REACH, Beliefs, Graph

_U = np.uint64


@kernel
def springs(
    graph: Graph, stiffness: np.ndarray, moves: np.ndarray, turn: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each edge's spring, and each team's pull from opponents whose `turn` was not earlier."""
    spring, pull = np.empty(len(stiffness)), np.empty(len(turn))
    for team in range(len(turn)):
        total = 0.0
        for edge in range(graph.first[team], graph.first[team + 1]):
            other = graph.opponent[edge]
            spring[edge] = (stiffness[edge] + stiffness[graph.reverse[edge]]) / 2
            spring[edge] *= graph.repeats[edge]
            total += spring[edge] * moves[other] * (turn[other] >= turn[team])
        pull[team] = total
    return spring, pull


@inline
def _scale(beliefs: Beliefs, team: int) -> float:
    return max(beliefs.moments[team, 1], NARROWEST)


@vector_kernel
def shift(graph: Graph, beliefs: Beliefs, by: np.ndarray, turn: np.ndarray) -> None:
    """Move each mean: far by moving its window, and up to a deviation by tilting its mass.

    A row for an opponent whose `turn` is later is passed over, as it is written before it is read.
    """
    nodes, mass, window, moments = beliefs.nodes, beliefs.mass, beliefs.window, beliefs.moments
    tilts, factors, offsets = np.empty(len(by)), np.empty(nodes), np.empty(nodes)
    for team in range(len(by)):
        start, step, scale = window[team, 0], 1 << window[team, 1], _scale(beliefs, team)
        if abs(by[team]) > scale:
            hops = int(min(max(by[team], -start), REACH - nodes * step - start) / step)
            window[team, 0] += hops * step
        moved = window[team, 0] - start
        tilts[team] = min(max(by[team] - moved, -scale), scale)
        moments[team, 0] += moved + tilts[team]
    for team in range(len(by)):
        start, level, low, count = window[team]
        for node in range(nodes):
            factors[node], offsets[node] = 1.0, start + (node << level) - moments[team, 0]
        slope = tilts[team] / _scale(beliefs, team) ** 2
        factor, ratio = math.exp(slope * offsets[low]), math.exp(slope * (1 << level))
        for node in range(low, low + count):
            factors[_U(node)] = factor
            factor *= ratio
        if not graph.leave_out:
            for node in range(nodes):
                mass[_U(team * nodes + node)] *= factors[node]
            continue
        for edge in range(graph.first[team], graph.first[team + 1]):
            if turn[graph.opponent[edge]] > turn[team]:
                continue
            # This row lacks one game, so it lacks that opponent's part of the tilt too.
            lacking = -beliefs.stiffness[edge] * tilts[graph.opponent[edge]]
            lacking *= min(graph.repeats[edge], 1)
            for node in range(nodes):
                power = lacking * offsets[node]
                mass[_U(edge * nodes + node)] *= factors[node] * (1 + power * (1 + power / 2))
