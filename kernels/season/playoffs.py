"""The end of a simulated season: the final order, the playoff field, and the bracket."""

import math
from typing import NamedTuple

import numpy as np

from ..core.generator import uniform
from ..core.jit import inline, subroutine
from ..core.vectors import LANES, if_above, larger, load, smaller, store

_LOTS, _GAMES = 2 << 32, 3 << 32  # where these draws start in a season's stream


class Bracket(NamedTuple):
    size: int
    bid_count: np.ndarray
    bid_champions: np.ndarray  # whether the bid is for conference champions only
    bid_within: np.ndarray  # the worst rank that the bid reaches
    bid_open: np.ndarray  # by bid and team
    champion_seeds: int
    lines: np.ndarray  # seeds from 0, down the first round; those past `size` are byes
    hosted_rounds: int


@subroutine
def final_order(
    strength: np.ndarray,
    ranked: np.ndarray,
    keys: np.ndarray,
    slack: float,
    value: np.ndarray,
    team: np.ndarray,
    order: np.ndarray,
) -> None:
    """Fill `order[lane, place]`. Neighbours within `slack` are put in order by lot.

    `value` and `team` are scratch. Batcher's merge exchange compares the same places in any data,
    so it sorts all lanes at once.
    """
    size = len(ranked)
    for place in range(size):
        store(value, place, load(strength, ranked[place]))
        store(team, place, ranked[place])
    top = 1
    while 2 * top < size:
        top *= 2
    bit = top
    while bit:
        bound, wanted, gap = top, 0, bit
        while gap:
            for at in range(size - gap):
                if at & bit == wanted:
                    a, b = load(value, at), load(value, at + gap)
                    first, second = load(team, at), load(team, at + gap)
                    store(value, at, larger(a, b))
                    store(value, at + gap, smaller(a, b))
                    store(team, at, if_above(b, a, second, first))
                    store(team, at + gap, if_above(b, a, first, second))
            gap, bound, wanted = bound - bit, bound // 2, bit
        bit //= 2
    for lane in range(LANES):
        head = 0
        for place in range(size):
            order[lane, place] = team[place, lane]
            if place == 0 or value[place - 1, lane] - value[place, lane] > slack:
                head = place
            else:  # one step of a Fisher-Yates shuffle
                swap = head + int(uniform(keys[lane], _LOTS + place) * (place - head + 1))
                order[lane, place], order[lane, swap] = order[lane, swap], order[lane, place]


@subroutine
def seed_fields(
    bracket: Bracket,
    order: np.ndarray,
    is_champion: np.ndarray,
    taken: np.ndarray,
    seeds: np.ndarray,
) -> None:
    """Fill `seeds[lane]` with teams. Places that the bids leave go to the best of the rest.

    `taken` is scratch, by place; it is false before and after.
    """
    size = order.shape[1]
    for lane in range(len(order)):
        filled = last = 0
        for bid in range(len(bracket.bid_count)):
            wanted, anyone = bracket.bid_count[bid], not bracket.bid_champions[bid]
            for place in range(min(size, bracket.bid_within[bid])):
                team = order[lane, place]
                if (anyone or is_champion[lane, team]) and bracket.bid_open[bid, team]:
                    filled += not taken[place]
                    taken[place], last = True, max(last, place)
                    wanted -= 1
                    if wanted == 0:
                        break
        place = 0
        while filled < bracket.size:
            filled += not taken[place]
            taken[place], last = True, max(last, place)
            place += 1
        seed = 0
        for place in range(last + 1):
            if seed == bracket.champion_seeds:
                break
            if taken[place] and is_champion[lane, order[lane, place]]:
                seeds[lane, seed], taken[place] = order[lane, place], False
                seed += 1
        for place in range(last + 1):
            if taken[place]:
                seeds[lane, seed], taken[place] = order[lane, place], False
                seed += 1


@inline
def _beats(edge: float, draw: float) -> bool:
    return 2 * draw < math.erfc(-edge * 0.5**0.5)


@subroutine
def play_brackets(
    bracket: Bracket,
    seeds: np.ndarray,
    strength: np.ndarray,
    slope: float,
    home_edge: float,
    keys: np.ndarray,
    alive: np.ndarray,
    winners: np.ndarray,
) -> None:
    """`alive` is scratch, like `bracket.lines`."""
    for lane in range(LANES):
        count, stage, game = len(alive), 0, 0
        for line in range(count):
            alive[line] = bracket.lines[line]
        while count > 1:
            count //= 2
            for line in range(count):
                a, b = alive[2 * line], alive[2 * line + 1]
                better, worse = min(a, b), max(a, b)
                alive[line] = better
                if worse < bracket.size:
                    gap = strength[seeds[lane, better], lane] - strength[seeds[lane, worse], lane]
                    edge = slope * gap + home_edge * (stage < bracket.hosted_rounds)
                    alive[line] = (
                        better if _beats(edge, uniform(keys[lane], _GAMES + game)) else worse
                    )
                    game += 1
            stage += 1
        winners[lane] = seeds[lane, alive[0]]
