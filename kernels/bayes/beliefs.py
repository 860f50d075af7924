"""The Bayesian update: a team's prior times a message from each game."""

import math
from typing import Any

import numpy as np

from ..core.jit import inline, subroutine, vector_kernel
from ..core.simd import BLOCK, block_sum, load, prefetch, ramp, store, zeros
from .state import BEFORE, ELSEWHERE, Beliefs, Graph, Model
from .windows import FLOOR, inside, refit, width

_U = np.uint64
_MOST_REPEATS = 6  # more are multiplied as logarithms
_MOST_WINDOWS = 12  # tried in one update
_AHEAD = 8  # edges between asking memory for a row and reading it


@vector_kernel
def update(begin: int, end: int, turn: int, graph: Graph, model: Model, beliefs: Beliefs) -> None:
    """Pass number `turn` over the teams of some whole chunks."""
    room, degree = beliefs.density.shape[1], 0
    for index in range(begin, end):
        if graph.first[index + 1] > graph.first[index] + degree:
            degree = graph.first[index + 1] - np.int64(graph.first[index])
    messages, logs, mass = np.empty(degree * room), np.empty(room), np.empty(room)
    for index in range(begin, end):
        team, window = beliefs.teams[index], beliefs.windows[turn & 1, index]
        for _ in range(_MOST_WINDOWS):
            start, level, nodes = team.start, team.level, width(team, room)
            density = beliefs.density[index][:nodes]
            _messages(index, turn, nodes, graph, model, beliefs, messages, mass)
            _posterior(index, graph, model, team, messages, density, logs)
            low, high, usable = refit(team, density, room, model)
            if usable or (start == team.start and level == team.level):
                break
        window.start, window.spacing = start, model.spacing[level]
        window.low, window.count = low, high - low + 1
        window.moved = window.tilt = 0.0
        _summarise(index, window, level, graph, model, beliefs, messages, density, mass)
        _reply(index, turn, nodes, level, graph, model, beliefs, messages, mass)


@subroutine
def _messages(
    index: int,
    turn: int,
    nodes: int,
    graph: Graph,
    model: Model,
    beliefs: Beliefs,
    messages: np.ndarray,
    tilted: np.ndarray,
) -> None:
    """Each game's likelihood at the team's nodes, averaged over the opponent's cavity."""
    team, cavities, room = beliefs.teams[index], beliefs.cavities, beliefs.density.shape[1]
    places, rows = model.places[team.level], graph.rows[turn & 1]
    spacing, reach, out = model.spacing[team.level], len(places) // 2, 0
    for edge in range(graph.first[index], graph.first[index + 1]):
        other, fresh = graph.opponent[edge], graph.order[edge] == BEFORE
        written = (turn + 1 - fresh) & 1
        window, row = beliefs.windows[_U(written), other], 1 + 2 * other + written
        if graph.leave_out:
            row = rows[edge]
            if edge + _AHEAD < len(rows):
                prefetch(cavities, rows[edge + _AHEAD] * room)
        row *= room * (fresh | (turn > 0))  # row 0 is an opponent that has not yet updated
        low, stop, step = window.low, window.low + window.count, window.spacing
        slope = 0.0
        if not fresh:
            # The opponent has leapt since. Its cavity lacks this game, and so this team's pull.
            lacking = beliefs.stiffness[edge] * min(graph.repeats[edge], 1.0) * graph.leave_out
            unseen = team.leap + team.mean_change * (graph.order[edge] == ELSEWHERE)
            slope = min(max((window.tilt - lacking * (unseen - window.moved)) * step, -1.0), 1.0)
        for node in range(low // BLOCK * BLOCK, stop, BLOCK):
            cavity = load(cavities, row + node)
            if slope:
                cavity *= _nearly_exp((ramp() + (node - (low + stop) / 2)) * slope)
            store(tilted, node, cavity)
        base = graph.kind[edge] * model.kind_size
        for node in range(0, nodes, BLOCK):
            gap = reach + team.start + node * spacing - window.start - low * step
            message = zeros() + FLOOR
            for source in range(low, stop):
                at = places[_U(min(max(gap, 0), 2 * reach))]
                message += load(model.likelihood, base + at) * tilted[_U(source)]
                gap -= step
            store(messages, out + node, message)
        out += nodes


@inline
def _nearly_exp(x: Any) -> Any:
    """Never negative, and right to the third order."""
    power = 1 + x * (1 / 4 + x * (1 / 32 + x * (1 / 384)))
    power *= power
    return power * power


@subroutine
def _posterior(
    index: int,
    graph: Graph,
    model: Model,
    team: Any,
    messages: np.ndarray,
    density: np.ndarray,
    logs: np.ndarray,
) -> None:
    """The prior times the messages, scaled to a peak of 1. Logarithms take over near underflow."""
    nodes, spacing = len(density), model.spacing[team.level]
    middle, (bottom, top) = nodes // 2, inside(team.start, spacing, nodes - 1, model.end)
    for node in range(0, nodes, BLOCK):
        store(density, node, zeros() + 1)
        store(logs, node, zeros())
    least, logged, out = model.tail[team.level], False, 0
    for edge in range(graph.first[index], graph.first[index + 1]):
        repeats, typical = graph.repeats[edge], messages[_U(out + middle)]
        if repeats > _MOST_REPEATS or repeats != int(repeats) or typical < 1e-9:
            logged = True
            for node in range(nodes):
                logs[node] += repeats * math.log(messages[_U(out + node)])
        else:
            for _ in range(int(repeats)):
                least *= typical
                for node in range(0, nodes, BLOCK):
                    store(density, node, load(density, node) * load(messages, out + node) + FLOOR)
            if not 1e-120 < least < 1e40:
                least, logged = model.tail[team.level], True
                for node in range(nodes):
                    logs[node] += math.log(density[node])
                    density[node] = 1.0
        out += nodes

    # The prior's logarithm is slope * k - curvature * k^2 / 2 at node k, and a constant.
    curvature = model.prior_precision * spacing**2
    slope = (model.prior_mean[index] - team.start) / spacing * curvature
    if logged or abs(slope) * nodes + curvature * nodes**2 > 300:
        peak = -np.inf
        for node in range(nodes):
            logs[node] += math.log(density[node]) + node * (slope - curvature * node / 2)
            if bottom <= node <= top:
                peak = max(peak, logs[node])
        for node in range(nodes):
            density[node] = math.exp(min(logs[node] - peak, 100.0)) + FLOOR
        return
    prior, ratio, shrink, peak = 1.0, math.exp(slope - curvature / 2), math.exp(-curvature), 0.0
    for node in range(nodes):
        density[node] *= prior
        prior, ratio = prior * ratio, ratio * shrink
        if bottom <= node <= top:
            peak = max(peak, density[node])
    for node in range(0, nodes, BLOCK):
        store(density, node, load(density, node) * (1 / peak) + FLOOR)


@subroutine
def _summarise(
    index: int,
    window: Any,
    level: int,
    graph: Graph,
    model: Model,
    beliefs: Beliefs,
    messages: np.ndarray,
    density: np.ndarray,
    mass: np.ndarray,
) -> None:
    """Each node's share of the posterior, its mean and deviation, and what holds it there."""
    team, nodes, spacing = beliefs.teams[index], len(density), window.spacing
    low, high = window.low, window.low + window.count - 1
    for node in range(nodes):
        mass[node] = density[node] * (low <= node <= high)
    at_bottom = density[low] * (window.start + low * spacing == -model.end)
    at_top = density[high] * (window.start + high * spacing == model.end)
    if at_bottom or at_top:
        for node in range(min(model.end_weights.shape[1], high - low + 1)):
            weight = model.end_weights[level, node]
            mass[low + node] += density[low + node] * weight * (at_bottom > 0)
            mass[high - node] += density[high - node] * weight * (at_top > 0)
    total = centre = spread = 0.0
    for node in range(0, nodes, BLOCK):
        total += block_sum(load(mass, node))
        centre += block_sum(load(mass, node) * (ramp() + node))
    centre /= total
    for node in range(0, nodes, BLOCK):
        share, offset = load(mass, node) * (1 / total), ramp() + (node - centre)
        store(mass, node, share)
        spread += block_sum(share * offset * offset)
    mean, sd = window.start + centre * spacing, math.sqrt(spread) * spacing
    team.mean_change, team.sd_change = mean - team.mean, sd - team.sd
    team.mean, team.sd, team.leap = mean, sd, 0.0

    precision = 1 / max(sd, 0.3 * spacing) ** 2  # a smaller deviation says nothing of a pull
    pressed = (at_bottom * (mean + model.end) + at_top * (model.end - mean)) / (total * spacing)
    beliefs.anchor[index] = model.prior_precision + pressed * precision
    # The rest of the precision is the games', by Stein's identity; curvatures share it out.
    here, curved = min(max(round(centre), 1), nodes - 2), 0.0
    for edge in range(graph.first[index], graph.first[index + 1]):
        message = messages[_U(here)]
        beside = messages[_U(here - 1)] / message * messages[_U(here + 1)]
        beliefs.stiffness[edge] = max((message - beside) / (message + beside), 1e-15)
        curved += beliefs.stiffness[edge] * graph.repeats[edge]
        here += nodes
    for edge in range(graph.first[index], graph.first[index + 1]):
        beliefs.stiffness[edge] *= max(precision - beliefs.anchor[index], 0) / curved


@subroutine
def _reply(
    index: int,
    turn: int,
    nodes: int,
    level: int,
    graph: Graph,
    model: Model,
    beliefs: Beliefs,
    messages: np.ndarray,
    mass: np.ndarray,
) -> None:
    """Each message, divided out of the posterior, leaves the cavity that the opponent is sent."""
    cavities, room, doubt, out = beliefs.cavities, beliefs.density.shape[1], 0.0, 0
    for edge in range(graph.first[index], graph.first[index + 1]):
        weight = graph.repeats[edge]
        if weight < 1:
            # So weak a power leaves mass where the message is as small as what it omits.
            for node in range(nodes):
                message = messages[_U(out + node)]
                doubt += weight * mass[node] * min(model.tail[level] / message, 1)
                messages[_U(out + node)] = message**weight
        if graph.leave_out:
            row, total = graph.rows[_U(turn & 1), edge] * room, 0.0
            for node in range(0, nodes, BLOCK):
                cavity = load(mass, node) / load(messages, out + node)
                store(cavities, row + node, cavity)
                total += block_sum(cavity)
            if total > 100:  # any scale near 1 will do
                for node in range(row, row + nodes, BLOCK):
                    store(cavities, node, load(cavities, node) * (1 / total))
        out += nodes
    team = beliefs.teams[index]
    team.doubt = doubt
    if not graph.leave_out:
        for node in range(0, nodes, BLOCK):
            store(cavities, (1 + 2 * index + (turn & 1)) * room + node, load(mass, node))
