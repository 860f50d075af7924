"""Grassmann-Taksar-Heyman elimination of many chains on one schedule, one to each vector lane.

The chains share a pattern of rates, so a good order is found once, and only the rates that it fills
in are touched. As in `elimination`, nothing is subtracted.
"""

from typing import Any

import numpy as np

from ..core.jit import inline, kernel, vector_kernel
from ..core.simd import BLOCK, load, store, zeros
from .elimination import SAFE

# The teams in the order of their turns. Each turn has a span of links, `start[turn]` onward, to the
# teams that are `later`; and `link[team, turn]` is that turn's link to the team, or -1.
Plan = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


@kernel
def least_degree_plan(size: int, home: np.ndarray, away: np.ndarray) -> Plan:
    """Each turn goes to the team with the fewest neighbours, which then become each other's."""
    near, degree = np.zeros((size, (size + 31) & ~31), np.uint8), np.zeros(size, np.int64)
    for game in range(len(home)):
        for team, other in ((home[game], away[game]), (away[game], home[game])):
            degree[team] += 1 - np.int64(near[team, other])
            near[team, other] = near[team, team] = 1
    order, start = np.zeros(size, np.int64), np.zeros(size + 1, np.int64)
    later, link, links = np.zeros(size * size // 2, np.int64), np.empty((size, size), np.int64), 0
    for turn in range(size):
        pivot = 0
        for team in range(size):
            if degree[team] < degree[pivot]:
                pivot = team
        order[turn], degree[pivot], own = pivot, size, near[pivot]
        own[pivot] = 0
        for team in range(size):
            link[team, turn] = links if own[team] else -1
            if own[team]:
                later[links], row, count = team, near[team], np.int32(0)
                links += 1
                row[pivot] = 0
                for other in range(len(row)):
                    row[other] |= own[other]
                    count = np.int32(count + row[other])
                degree[team] = count - 1
        start[turn + 1] = links
    return order, start, later, link


@vector_kernel
def solve_lanes(
    plan: Plan,
    groups: np.ndarray,
    home: np.ndarray,
    away: np.ndarray,
    to_home: np.ndarray,
    to_away: np.ndarray,
    shares: np.ndarray,
) -> bool:
    """Fill `shares[chain, team]` for up to `BLOCK` chains. False if a number is out of range."""
    order, start, later, link = plan
    size, chains, safe = len(order), len(to_home), True
    turn_of = np.zeros(size, np.int64)
    for turn in range(size):
        turn_of[order[turn]] = turn
    # For each link, the rates from the earlier team and to it. Spare lanes repeat the last chain.
    onward, back = np.zeros(start[size] * BLOCK), np.zeros(start[size] * BLOCK)
    for game in range(len(home)):
        first = turn_of[home[game]] < turn_of[away[game]]
        at = (
            link[away[game], turn_of[home[game]]]
            if first
            else link[home[game], turn_of[away[game]]]
        )
        for lane in range(BLOCK):
            here, there = to_home[min(lane, chains - 1), game], to_away[min(lane, chains - 1), game]
            onward[at * BLOCK + lane] += there if first else here
            back[at * BLOCK + lane] += here if first else there
            safe &= (min(here, there) > SAFE) & (here + there < 1 / SAFE**0.25)

    # A team's row takes in the turns before its own. Its onward rates then become chances.
    row, stay = np.zeros(size * BLOCK), np.zeros(size * BLOCK)
    for turn in range(size):
        for before in range(turn):
            at = link[order[turn], before]
            if at >= 0:
                rate = _collect(back, at, row, order[before])
                for each in range(start[before], start[before + 1]):
                    target = later[each] * BLOCK
                    store(row, target, load(row, target) + rate * load(onward, each * BLOCK))
        store(row, order[turn] * BLOCK, zeros())
        leaving = zeros()
        for each in range(start[turn], start[turn + 1]):
            leaving += _collect(onward, each, row, later[each])
        wait = 1.0 / leaving
        store(stay, turn * BLOCK, wait)
        for each in range(start[turn], start[turn + 1]):
            store(onward, each * BLOCK, load(onward, each * BLOCK) * wait)

    totals = np.zeros(size * BLOCK)
    for turn in range(size - 1, -1, -1):
        share = zeros()
        for each in range(start[turn], start[turn + 1]):
            share += load(row, later[each] * BLOCK) * load(back, each * BLOCK)
        is_last = start[turn] == start[turn + 1]  # of its group
        share = share + 1.0 if is_last else share * load(stay, turn * BLOCK)
        store(row, order[turn] * BLOCK, share)
        total = groups[order[turn]] * BLOCK
        store(totals, total, load(totals, total) + share)
    for team in range(size):
        for chain in range(chains):
            shares[chain, team] = row[team * BLOCK + chain] / totals[groups[team] * BLOCK + chain]
            safe &= shares[chain, team] > SAFE
    return safe


@inline
def _collect(rates: np.ndarray, at: int, row: np.ndarray, team: int) -> Any:
    """Move what the row holds for a team into a link's rate, and return that."""
    rate = load(rates, at * BLOCK) + load(row, team * BLOCK)
    store(rates, at * BLOCK, rate)
    store(row, team * BLOCK, zeros())
    return rate
