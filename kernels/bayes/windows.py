"""Placing a team's window where its posterior is."""

import math
from typing import Any

import numpy as np

from ..core.jit import subroutine
from ..core.simd import BLOCK
from .state import Model

FLOOR = 1e-300  # keeps densities clear of zero
_U = np.uint64
_BULK = 1e-3  # of the peak: the nodes whose curvature sets the spacing
_ROUGH_TAIL, _ROUGH_CURVATURE = 1e-2, 3.0  # a window beyond these is of no use even for one pass
_MOST_COARSENINGS = 4  # so that no window swings for ever between two spacings
_FURTHEST_REACH = 300.0  # nodes
_END_TOLERANCE = 1000  # in tails; a high difference at an end far exceeds the error that it shows


@subroutine
def refit(team: Any, density: np.ndarray, room: int, model: Model) -> tuple[int, int, bool]:
    """Plan the team's next window from the posterior on this one, which peaks at 1.

    Returns the first and last nodes that matter, and whether this window will do for now.
    """
    last, level, start = len(density) - 1, team.level, team.start
    spacing, tail = model.spacing[level], model.tail[level]
    bottom, top = inside(start, spacing, last, model.end)
    low, high = bottom, top
    while density[_U(low)] < tail:
        low += 1
    while density[_U(high)] < tail:
        high -= 1
    ratio = 1.0
    for node in range(max(min(low, last - 1), 1), min(max(high, 1), last - 1) + 1):
        here = max(density[_U(node)], 1e-100)
        if here > _BULK or low == high:
            ratio = min(ratio, density[_U(node - 1)] * density[_U(node + 1)] / (here * here))
    least = model.prior_precision * spacing * spacing
    known = max(-math.log(ratio + FLOOR), least)
    # A game's likelihood, too, must be smooth from node to node.
    curvature = known + model.noise_precision * spacing * spacing
    widest = spacing * math.sqrt(model.most_curvature[level] / curvature)

    below = above = 0.9  # how far the posterior may reach past `low` and `high`, in nodes
    spill = 0.0
    if start + low * spacing == -model.end:
        widest = min(widest, _widest_at_end(density, low, high, spacing, tail, model))
    elif low == 0:
        below, spill = _reach(density[0], density[1], density[2], tail, least), density[0]
    if start + high * spacing == model.end:
        widest = min(widest, _widest_at_end(density, high, low, spacing, tail, model))
    elif high == last:
        above = _reach(density[last], density[last - 1], density[last - 2], tail, least)
        spill = max(spill, density[last])

    fine = spacing <= widest or level == 0
    team.resolved = fine and below < 1 and above < 1
    lowest = max(start + (low - below) * spacing, -model.end)
    highest = min(start + (high + above) * spacing, model.end)
    if spill < _ROUGH_TAIL and team.coarsenings < _MOST_COARSENINGS:
        while level + 1 < len(model.spacing) and model.spacing[level + 1] < 0.95 * widest:
            level += 1
        team.coarsenings += level > team.level
    while level > 0 and model.spacing[level] > widest:
        level -= 1
    needed = _nodes_between(lowest, highest, model.spacing[level])[1]
    if not team.resolved or level != team.level or needed <= len(density) - BLOCK:
        team.nodes = min(max(needed, 1), 2 * room)
        first, needed = _nodes_between(lowest, highest, model.spacing[level])
        while needed > room and level + 1 < len(model.spacing):
            level += 1
            first, needed = _nodes_between(lowest, highest, model.spacing[level])
        team.level = level
        team.start = (first - (width(team, room) - needed) // 2) * model.spacing[level]
    return low, high, spill < _ROUGH_TAIL and known < _ROUGH_CURVATURE


@subroutine
def _nodes_between(lowest: float, highest: float, spacing: int) -> tuple[int, int]:
    """The first, in spacings from 0, and how many."""
    first = math.ceil(lowest / spacing)
    return first, math.floor(highest / spacing) + 1 - first


@subroutine
def inside(start: int, spacing: int, last: int, end: int) -> tuple[int, int]:
    """The first and last nodes of a window that are within the prior's ends."""
    if -end <= start and start + last * spacing <= end:
        return 0, last
    return max((-end - start) // spacing, 0), min((end - start) // spacing, last)


@subroutine
def width(team: Any, room: int) -> int:
    """The nodes in the team's window: whole blocks of them."""
    return min(-(-team.nodes // BLOCK) * BLOCK, room)


@subroutine
def _reach(edge: float, second: float, third: float, tail: float, least_curvature: float) -> float:
    """How many nodes past an edge a parabola through the logarithms falls to `tail`."""
    slope = math.log(second / edge)
    curvature = max(slope - math.log(third / second), least_curvature)
    slope += curvature / 2
    root = math.sqrt(slope * slope + 2 * curvature * math.log(edge / tail))
    return min((root - slope) / curvature, _FURTHEST_REACH)


@subroutine
def _widest_at_end(
    density: np.ndarray, end: int, far: int, spacing: int, tail: float, model: Model
) -> float:
    """The spacing at which the weights of an end are exact enough, from the next difference."""
    order, inward = min(model.end_weights.shape[1], abs(far - end)), 1 if far > end else -1
    difference, binomial = 0.0, 1.0
    for node in range(order + 1):
        difference += binomial * density[end + inward * node]
        binomial *= (node - order) / (node + 1)
    widest = spacing * (_END_TOLERANCE * tail / (abs(difference) + FLOOR)) ** (1 / (order + 1))
    return max(widest, float(model.bin_width))
