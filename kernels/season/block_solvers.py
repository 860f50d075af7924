"""Three ways to solve a block's rating equations. Each starts from, and overwrites, `block.x`."""

import numpy as np

from ..core.jit import inline, subroutine
from ..core.vectors import (
    Lanes,
    absolute,
    add,
    all_within,
    every,
    if_above,
    larger,
    load,
    multiply_add,
    root,
    smaller,
    store,
)
from .networks import PLAIN, Block, Network, inflow

LARGEST, TINY = 1e30, 1e-37
# Of `Network.unit`. Without it, rounding errors in equal ratings would count as differences.
LEAST_SPREAD = 0.01
_ROUNDING = 5e-7
_MOST_RELAXATIONS = 120  # and one for each team, since giving up then costs more
_MOST_CONSISTENT_PASSES = 20_000
_TINY_GROUP = 30
_DAMPING = (0.25, 1.0, 4.0)  # heavier as the passes go on


@inline
def diagonal(network: Network, block: Block, stage: int, team: int) -> Lanes:
    """1 for a team with nothing to divide by: it has not played, or PageRank finds it unbeaten."""
    total = multiply_add(load(block.outflow, team), network.stretch, network.ridge[stage])
    return if_above(total, 0.0, total, 1.0)


@subroutine
def relax(network: Network, block: Block, stage: int, error: Lanes) -> bool:
    """Successive over-relaxation, until no rating in any lane moves enough to hide `error`."""
    size, omega = len(block.end), np.float32(network.omega[stage])
    for team in range(size):
        store(block.inverse, team, omega / diagonal(network, block, stage, team))
    relative, limit = error * network.spectral_gap[stage], every(0.0)
    if network.form == PLAIN:
        relative, limit = limit, relative
    for _ in range(_MOST_RELAXATIONS + size):
        worst = total = every(0.0)
        for team in range(size):
            old = load(block.x, team)
            received = inflow(network, block, team, load(block.right, team))
            step = multiply_add(received, load(block.inverse, team), old * -omega)
            store(block.x, team, old + step)
            worst = larger(worst, absolute(step) - relative * old)
            total += step
        if not all_within(absolute(total), LARGEST):
            return False
        if all_within(worst, limit):
            return True
    return False


@subroutine
def eliminate(network: Network, block: Block, stage: int) -> None:
    """Exact elimination, fewest opponents first, with no subtraction in the pivots (as in GTH).

    A team that is left with no outflow is the last of its group, and sets the group's scale at 1.
    """
    size = len(block.end)
    slot, flow, ridge = (
        block.slot,
        block.work,
        block.inverse,
    )  # slot[from, to]: a row of flow, or -1
    degree, order, near = block.lists[0], block.lists[1], block.lists[2]
    used = _collect(network, block, slot, degree, flow)
    for team in range(size):
        lost = diagonal(network, block, stage, team) - load(block.outflow, team)
        store(ridge, team, lost if network.stretch > 1 else every(network.ridge[stage]))
        store(block.x, team, load(block.right, team))

    for turn in range(size):
        pivot = 0
        for team in range(size):
            if degree[team] < degree[pivot]:
                pivot = team
        order[turn], degree[pivot] = pivot, size
        count, out = 0, load(ridge, pivot)
        for team in range(size):
            if slot[pivot, team] >= 0:
                near[count] = team
                count += 1
                out += load(flow, slot[pivot, team])
        scale = 1.0 / larger(out, TINY)
        own = if_above(out, 0.0, load(block.x, pivot) * scale, 1.0)
        store(block.x, pivot, own)
        for first in near[:count]:
            add(block.x, first, own * load(flow, slot[pivot, first]))
            share = load(flow, slot[first, pivot]) * scale
            add(ridge, first, share * load(ridge, pivot))
            for second in near[:count]:
                if second == first:
                    continue
                onward = share * load(flow, slot[pivot, second])
                if slot[first, second] < 0:
                    slot[first, second] = used
                    store(flow, used, onward)
                    used += 1
                    degree[first] += 1
                else:
                    add(flow, slot[first, second], onward)
            degree[first] -= 1
            store(flow, slot[first, pivot], share)
        for team in near[:count]:  # the pivot's row now lists what its rating is made of
            slot[pivot, team], slot[team, pivot] = slot[team, pivot], -1

    for turn in range(size - 1, -1, -1):
        pivot = order[turn]
        for team in range(size):
            if slot[pivot, team] >= 0:
                add(block.x, pivot, load(flow, slot[pivot, team]) * load(block.x, team))


@inline
def _collect(
    network: Network, block: Block, slot: np.ndarray, degree: np.ndarray, flow: np.ndarray
) -> int:
    """Merge old and new games into one row of `flow` for each pair; returns the rows used."""
    used = 0
    for team in range(len(degree)):
        for other in range(len(degree)):
            slot[other, team] = -1
        first = used
        for at in range(network.past_start[team], network.past_start[team + 1]):
            slot[network.past_other[at], team] = used
            store(flow, used, network.past_flow[at])
            used += 1
        for at in range(network.room[team], block.end[team]):
            if slot[block.other[at], team] < 0:
                slot[block.other[at], team] = used
                store(flow, used, 0.0)
                used += 1
            add(flow, slot[block.other[at], team], load(block.flow, at))
        degree[team] = used - first
    return used


@subroutine
def settle(network: Network, block: Block, stage: int, tolerance: float) -> bool:
    """CWR's fixed point, on ratings with a mean of 1 in each group.

    As in the public method, each pass keeps some of the old ratings, which stops the swings.
    A group whose teams all earn the same is rated level.
    """
    size, group, surplus = len(block.end), network.group[stage], block.right
    groups = 0
    for team in range(size):
        groups = max(groups, group[team] + 1)
    least, total, swing = block.work[:size], block.work[size:], block.inverse
    members = block.lists[0]
    for at in range(groups):
        members[at] = 0
    for team in range(size):
        if group[team] >= 0:
            members[group[team]] += team < network.members
    # A tiny group has several fixed points. The public method's is the one that equal ratings lead
    # to, so those are the start, and the passes are damped as its are.
    afresh = False
    for at in range(groups):
        afresh |= 0 < members[at] <= _TINY_GROUP
    for team in range(size if afresh else 0):
        store(block.x, team, team < network.members)
    before = every(TINY)
    for turn in range(_MOST_CONSISTENT_PASSES):
        for at in range(groups):
            store(least, at, LARGEST)
            store(total, at, 0.0)
            store(swing, at, 0.0)
        for team in range(size):
            if group[team] >= 0:
                earned = inflow(network, block, team, every(0.0))
                add(swing, group[team], earned)
                earned += load(block.source, team)
                store(surplus, team, earned)
                if team < network.members:
                    store(least, group[team], smaller(earned, load(least, group[team])))
        for team in range(size):
            if group[team] >= 0:
                above = larger(load(surplus, team) - load(least, group[team]), 0.0)
                store(surplus, team, above)
                add(total, group[team], above)
        for at in range(groups):
            store(least, at, load(total, at) - _ROUNDING * load(swing, at))  # above 0 unless level
            kept = load(swing, at) * _DAMPING[min(turn // 300, 2)] + 1e-20
            if afresh:
                kept += load(swing, at) * 0.25 + load(total, at) * 0.125
            scale = 1.0 / (load(total, at) + kept)
            store(total, at, scale * members[at])
            store(swing, at, scale * kept - 1.0)
        change, squares = every(0.0), every(0.0)
        for team in range(size):
            if group[team] >= 0:
                step = load(surplus, team) * load(total, group[team])
                step = multiply_add(load(block.x, team), load(swing, group[team]), step)
                add(block.x, team, step)
                change = larger(change, absolute(step) - _ROUNDING * load(block.x, team))
                squares += (load(block.x, team) - 1.0) * (load(block.x, team) - 1.0)
        # Last week's spread is no guide: level teams have none, and one game can part them.
        error = larger(root(squares / size), LEAST_SPREAD) * tolerance
        # A change that shrinks slowly leaves a larger error behind it.
        if all_within(change, 0.4 * error * smaller(larger(1.0 - change / before, 0.005), 0.3)):
            for team in range(size):
                if group[team] >= 0:
                    uneven, even = load(least, group[team]), team < network.members
                    store(block.x, team, if_above(uneven, 0.0, load(block.x, team), even))
            return True
        before = change + TINY
    return False
