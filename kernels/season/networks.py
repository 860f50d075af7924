"""The rating equations of a block of simulated seasons, which grow as games are added.

Each game adds a flow each way between its teams and a source to each. Every method but CWR then
solves, for each team i,

    x_i (stretch * outflow_i + ridge) = source_i + ridge * anchor_i + sum_j flow(j to i) x_j.

Games before the cut-off are the same in every season, so their flows are plain numbers.
"""

from typing import NamedTuple

import numpy as np

from ..core.jit import inline, subroutine
from ..core.vectors import Lanes, Whole, add, load, multiply_add, new_tables, store

# What a rating is: x itself, or the logarithm of x, x times games played, or x times its diagonal.
FORMS = ("plain", "share", "steps", "votes", "consistent")
PLAIN, SHARE, STEPS, VOTES, CONSISTENT = range(len(FORMS))


class Network(NamedTuple):
    """A stage is the cut-off (0), the end of each simulated week, or that of the title games."""

    form: int
    stretch: float
    unit: float  # the size of a large difference in ratings
    past_start: np.ndarray  # the flows into each team before the cut-off, as sparse rows
    past_other: np.ndarray
    past_flow: np.ndarray
    past_totals: np.ndarray  # rows: outflow, source, weight of games, home games less road games
    past_hosted: float  # the sum of the home sides' sources, where they were at home
    room: np.ndarray  # where each team's list of new opponents starts
    ridge: np.ndarray  # by stage
    group: np.ndarray  # by stage and team; -1 for a team that has not played
    omega: np.ndarray  # by stage: the factor of over-relaxation, or 0 to eliminate
    spectral_gap: np.ndarray  # by stage: the change in a pass over the error that it leaves
    hosted: np.ndarray  # by stage: games not on a neutral field
    home_evidence: np.ndarray  # by stage: the curvature in the home edge, or 0 if it is not fitted
    anchor: np.ndarray  # by team: the rating toward which the ridge pulls
    members: int  # the teams, without a pooled one


class Block(NamedTuple):
    other: np.ndarray  # each team's new opponents, from `Network.room` to `end`
    end: np.ndarray
    slot: np.ndarray  # scratch: teams x teams
    lists: np.ndarray  # scratch: three numbers for each team
    state: np.ndarray  # the next two together: all that a solve starts from
    x: np.ndarray
    scalars: np.ndarray  # the rows below
    terms: np.ndarray  # scratch: 5 rows
    flow: np.ndarray  # like `other`
    work: np.ndarray  # scratch, mostly never touched: a row for each pair of teams
    outflow: np.ndarray
    source: np.ndarray
    activity: np.ndarray
    net_home: np.ndarray
    strength: np.ndarray  # ratings in standard deviations from the mean
    right: np.ndarray  # scratch
    inverse: np.ndarray  # scratch


HOSTED_SUM, HOME_EDGE, SPREAD = range(3)


def new_block(network: Network) -> Block:
    size, slots = len(network.room) - 1, int(network.room[-1])
    state, *tables = new_tables(size + 3, 5, slots, size * (size + 3), *[size] * 7)
    return Block(
        np.empty(slots, np.uint32),
        np.empty(size, np.uint32),
        np.empty((size, size), np.int32),
        np.empty((3, size), np.int32),
        state,
        state[:size],
        state[size:],
        *tables,
    )


@subroutine
def forget_new_games(network: Network, block: Block) -> None:
    for team in range(len(block.end)):
        block.end[team] = network.room[team]
        store(block.outflow, team, network.past_totals[0, team])
        store(block.source, team, network.past_totals[1, team])
        store(block.activity, team, network.past_totals[2, team])
        store(block.net_home, team, network.past_totals[3, team])
    store(block.scalars, HOSTED_SUM, network.past_hosted)


@subroutine
def add_game(
    room: np.ndarray, block: Block, home: Whole, away: Whole, weight: Lanes, terms: np.ndarray
) -> None:
    """The rows of `terms` are the flows to the home and away teams, then their sources."""
    for side in range(2):
        team, opponent = (away, home) if side else (home, away)
        slot, end = np.int64(room[team]), np.int64(block.end[team])
        while slot < end and block.other[slot] != opponent:
            slot += 1
        flow = weight * load(terms, side)
        if slot == end:
            block.other[slot] = opponent
            block.end[team] = end + 1
            store(block.flow, slot, flow)
        else:
            add(block.flow, slot, flow)
        add(block.outflow, opponent, flow)
        add(block.source, team, weight * load(terms, 2 + side))
        add(block.activity, team, weight)


@inline
def inflow(network: Network, block: Block, team: int, total: Lanes) -> Lanes:
    for slot in range(network.past_start[team], network.past_start[team + 1]):
        total = multiply_add(
            network.past_flow[slot], load(block.x, network.past_other[slot]), total
        )
    for slot in range(network.room[team], block.end[team]):
        total = multiply_add(load(block.flow, slot), load(block.x, block.other[slot]), total)
    return total
