"""The Bayesian update on a grid of 401 bins. Everything here is measured in bins.

A posterior is smooth, so each team works on a window of a few evenly spaced bins, its nodes, that
follows its posterior: `start`, then every 2^`level` bins. `finish` then uses all 401.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.jit import kernel, subroutine, vector_kernel
from ..core.simd import BLOCK, sum_of_slices

_U = np.uint64
BINS = 401
REACH = 512  # windows may overhang the grid up to here, where the prior is zero
LEVELS = 5
NARROWEST = 0.3  # a smaller deviation no longer says how a mean responds to a pull
_TAIL = 3e-9  # a window holds every node with more than this share of the posterior
_FLOOR = 1e-250  # keeps products clear of zero, and of slow subnormal numbers
_MOST_FACTORS = 32  # multiplied before the product is moved into logarithms
_MOST_REPEATS = 6


class Graph(NamedTuple):
    """One edge for each team, opponent and kind of game; a team's edges are adjacent."""

    first: np.ndarray
    opponent: np.ndarray
    reverse: np.ndarray  # the same games, from the opponent's side
    kind: np.ndarray  # the result and venue
    repeats: np.ndarray
    leave_out: bool  # `mass` has a row for each edge, without that game; else one for each team


class Model(NamedTuple):
    likelihood: np.ndarray  # for each kind and level, with differences 2^level apart side by side
    places: np.ndarray  # [level, difference + REACH], flat: where in a kind's part to find each
    prior: np.ndarray
    prior_precision: float
    prior_slope: np.ndarray  # each team's prior is `prior` times exp(slope * bin)
    quadrature: np.ndarray  # [level, bin]: the weight of a node there


class Beliefs(NamedTuple):
    mass: np.ndarray  # [row, node], flat
    nodes: int
    window: np.ndarray  # [team, (start, level, first node that matters, how many do)]
    moments: np.ndarray  # [team, (mean, deviation)]
    moves: np.ndarray  # [(mean, deviation), team]: how far the team's last update moved them
    stiffness: np.ndarray  # [edge]: the curvature of its message's logarithm, at the team's mean
    anchor: np.ndarray  # [team]: the precision that comes from its prior and the grid's ends


@subroutine
def _evidence(
    team: int,
    start: int,
    level: int,
    graph: Graph,
    model: Model,
    beliefs: Beliefs,
    messages: np.ndarray,
    pitch: int,
    product: np.ndarray,
    logs: np.ndarray,
    curvature: np.ndarray,
) -> None:
    """A team's prior times its messages. Edge e's message is left at `messages[e * pitch]`.

    Unless it is empty, `curvature[e]` gets that message's at the team's mean, up to a factor.
    """
    table, mass, window, width = model.likelihood, beliefs.mass, beliefs.window, len(product)
    places = model.places
    for node in range(width):
        product[node], logs[node] = 1.0, 0.0
    factors, logged = 0.0, False
    middle = _U(min(max(round((beliefs.moments[team, 0] - start) / (1 << level)), 1), width - 2))
    for edge in range(graph.first[team], graph.first[team + 1]):
        other, out = graph.opponent[edge], _U(edge * pitch)
        # The likelihood, averaged over the opponent's nodes.
        low, count, step = window[other, 2], window[other, 3], 1 << window[other, 1]
        gap = (2 * level + 1) * REACH + start - window[other, 0] - low * step
        base = graph.kind[edge] * LEVELS * 2 * REACH
        row = (graph.reverse[edge] if graph.leave_out else other) * beliefs.nodes + low
        for node in range(0, width, BLOCK):
            at = edge * pitch + node
            sum_of_slices(messages, at, table, base + node, places, gap, -step, mass, row, count)
        repeats, here = graph.repeats[edge], out + middle
        if len(curvature):
            beside, square = messages[here - _U(1)] * messages[here + _U(1)], messages[here] ** 2
            curvature[edge] = max((square - beside) / (square + beside), 1e-9)
        if repeats > _MOST_REPEATS or repeats != int(repeats):
            logged = True
            for node in range(width):
                logs[node] += repeats * math.log(messages[out + _U(node)])
            continue
        for _ in range(int(repeats)):
            for node in range(width):
                product[node] = product[node] * messages[out + _U(node)] + _FLOOR
        factors += repeats
        if factors >= _MOST_FACTORS:
            factors, logged = 0.0, True
            for node in range(width):
                logs[node] += math.log(product[node])
                product[node] = 1.0
    if logged:
        peak = -1e300
        for node in range(width):
            logs[node] += math.log(product[node])
            if start + (node << level) < BINS:
                peak = max(peak, logs[node])
        for node in range(width):
            product[node] = math.exp(min(logs[node] - peak, 0.0)) + _FLOOR
    for node in range(width):
        product[node] *= model.prior[_U(start + (node << level))]
    if model.prior_slope[team]:
        factor, ratio = 1.0, math.exp(model.prior_slope[team] * (1 << level))
        for node in range(width):
            product[node] *= factor
            factor *= ratio


@subroutine
def _normalise(mass: np.ndarray, start: int, level: int) -> tuple[float, float, float]:
    """Scale to a sum of 1, and return the mean, the deviation and the sum that it had."""
    total = mean = spread = 0.0
    for node in range(len(mass)):
        total += mass[node]
        mean += mass[node] * node
    mean /= total
    for node in range(len(mass)):
        mass[node] *= 1 / total
        spread += mass[node] * (node - mean) ** 2
    return start + mean * (1 << level), math.sqrt(spread) * (1 << level), total


@subroutine
def _refit(posterior: np.ndarray, start: int, level: int) -> tuple[int, int, int, int]:
    """The window that suits this posterior (often the same one), and the nodes that matter."""
    nodes, total = len(posterior), 0.0
    for node in range(nodes):
        total += posterior[node]
    low, high = 0, nodes - 1
    while low < high and posterior[low] < _TAIL * total:
        low += 1
    while high > low and posterior[high] < _TAIL * total:
        high -= 1
    middle = start + ((low + high) << level) // 2
    if (low == 0 and start > 0) or (high == nodes - 1 and start + (high << level) < BINS - 1):
        level += 1
    elif level > 0 and high - low + 2 < nodes // 2 - 3:
        level -= 1
    else:
        return start, level, low, high
    start = (middle >> level) - nodes // 2 + 1
    return min(max(start, 0), (REACH >> level) - nodes) << level, level, low, high


@vector_kernel
def update(teams: np.ndarray, graph: Graph, model: Model, beliefs: Beliefs) -> None:
    """Update these teams in turn, each from the newest beliefs about its opponents."""
    nodes, mass, window, moments = beliefs.nodes, beliefs.mass, beliefs.window, beliefs.moments
    posterior, logs, stiffness = np.empty(nodes), np.empty(nodes), beliefs.stiffness
    given = graph, model, beliefs
    messages, pitch = (mass, nodes) if graph.leave_out else (np.empty(nodes), 0)
    for team in teams:
        start, level, low, high = window[team, 0], window[team, 1], 0, 0
        for attempt in range(3 * LEVELS):
            _evidence(team, start, level, *given, messages, pitch, posterior, logs, stiffness)
            better_start, better_level, low, high = _refit(posterior, start, level)
            if better_level == level or attempt == 3 * LEVELS - 1:
                break
            start, level = better_start, better_level
        window[team, 0], window[team, 1] = start, level
        count = (high - low + 2) // 2 * 2
        window[team, 2], window[team, 3] = min(low, nodes - count), count
        last = (BINS - 1 - start) >> level
        bottom, top = posterior[0] * (start == 0), posterior[min(last, nodes - 1)] * (last < nodes)
        for node in range(nodes):
            weight = model.quadrature[_U(level), _U(start + (node << level))]
            posterior[node] *= weight * (low <= node <= high)
        mean, deviation, total = _normalise(posterior, start, level)
        beliefs.moves[0, team] = mean - moments[team, 0]
        beliefs.moves[1, team] = deviation - moments[team, 1]
        moments[team, 0], moments[team, 1] = mean, deviation
        pressed = (bottom * mean + top * (BINS - 1 - mean)) / (total * (1 << level))
        precision = 1 / max(deviation, NARROWEST) ** 2
        beliefs.anchor[team] = model.prior_precision + pressed * precision
        # The rest of the precision is the games', by Stein's identity; curvatures share it out.
        curved = 0.0
        for edge in range(graph.first[team], graph.first[team + 1]):
            curved += stiffness[edge] * graph.repeats[edge]
        for edge in range(graph.first[team], graph.first[team + 1]):
            stiffness[edge] *= max(precision - beliefs.anchor[team], 0) / curved
        if not graph.leave_out:
            for node in range(nodes):
                mass[team * nodes + node] = posterior[node]
            continue
        # Each message, divided out of the posterior, leaves what the opponent is to be sent.
        for edge in range(graph.first[team], graph.first[team + 1]):
            row, total = _U(edge * nodes), 0.0
            if graph.repeats[edge] < 1:
                for node in range(nodes):
                    mass[row + _U(node)] **= graph.repeats[edge]
            for node in range(nodes):
                mass[row + _U(node)] = posterior[node] / mass[row + _U(node)]
                total += mass[row + _U(node)]
            if not 1e-3 < total < 1e3:  # any scale will do that keeps products in range
                for node in range(nodes):
                    mass[row + _U(node)] /= total


@kernel
def finish(
    teams: np.ndarray,
    graph: Graph,
    model: Model,
    beliefs: Beliefs,
    posteriors: np.ndarray,
    moments: np.ndarray,
) -> None:
    """Each team's posterior on every bin, with its mean and deviation."""
    message, whole, logs = np.empty(REACH), np.empty(REACH), np.empty(REACH)
    zero = len(teams) * 0  # not a literal, for which the callees would be compiled again
    for team in teams:
        # One node past those that matter, less than a billionth of the posterior is left.
        start, level, low, count = beliefs.window[team]
        stop = min(start + ((low + count) << level), BINS)
        start = max(start + ((low - 1) << level), 0)
        posterior = whole[: -((start - stop) // BLOCK) * BLOCK]
        _evidence(
            team, start, zero, graph, model, beliefs, message, zero, posterior, logs, logs[:0]
        )
        moments[team, 0], moments[team, 1], _ = _normalise(posterior, start, zero)
        for at in range(BINS):
            posteriors[team, at] = posterior[at - start] if 0 <= at - start < len(posterior) else 0
