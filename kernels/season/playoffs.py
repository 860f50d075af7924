"""The end of a simulated season: the playoff field, and the knockout."""

from typing import NamedTuple

import numpy as np

from ..core.jit import vector_kernel
from ..core.vectors import LANES, plain_loops


class Bids(NamedTuple):
    places: np.ndarray
    champions: np.ndarray  # whether the bid is for conference champions only
    within: np.ndarray  # the worst rank that the bid reaches
    open_to: np.ndarray  # by bid and team
    champion_seeds: int


@vector_kernel
def shuffle_level(ordered: np.ndarray, slack: float, lots: np.ndarray, order: np.ndarray) -> None:
    """Put neighbours whose sorted values are within `slack` in the order of their teams' lots."""
    for block in range(len(order)):
        value, lot, team = ordered[block], lots[block], order[block]
        for lane in range(LANES):
            head = 0
            for place in range(1, len(team)):
                if value[place - 1, lane] - value[place, lane] > slack:
                    head = place
                at = place
                while at > head and lot[team[at, lane], lane] > lot[team[at - 1, lane], lane]:
                    team[at, lane], team[at - 1, lane] = team[at - 1, lane], team[at, lane]
                    at -= 1


@vector_kernel
def seed_fields(
    bids: Bids, orders: np.ndarray, titled: np.ndarray, taken: np.ndarray, fields: np.ndarray
) -> None:
    """Fill `fields` with teams, by seed. Places that the bids leave go to the best of the rest.

    `taken` is scratch, by place; it is false before and after.
    """
    plain_loops()
    for block in range(len(orders)):
        order, is_champion, seeds = orders[block], titled[block], fields[block]
        for lane in range(LANES):
            filled = last = 0
            for bid in range(len(bids.places)):
                wanted, place = bids.places[bid], 0
                while wanted and place < bids.within[bid]:
                    team = order[place, lane]
                    if is_champion[team, lane] >= bids.champions[bid] and bids.open_to[bid, team]:
                        filled += not taken[place]
                        taken[place], last = True, max(last, place)
                        wanted -= 1
                    place += 1
            place = 0
            while filled < len(seeds):
                filled += not taken[place]
                taken[place], last = True, max(last, place)
                place += 1
            seed = 0
            for anyone in range(2):  # first the champions that are seeded ahead
                for place in range(last + 1):
                    ahead = seed < bids.champion_seeds and is_champion[order[place, lane], lane]
                    if taken[place] and (anyone or ahead):
                        seeds[seed, lane], taken[place] = order[place, lane], False
                        seed += 1


@vector_kernel
def play_knockouts(
    lines: np.ndarray,
    reseed: bool,
    home_edge: np.ndarray,
    decided: np.ndarray,
    fields: np.ndarray,
    strengths: np.ndarray,
    luck: np.ndarray,
    alive: np.ndarray,
    winners: np.ndarray,
) -> None:
    """For each row of `winners`, play a knockout among the next so many rows of `fields`.

    `lines` has the seeds from 0, down the first round; those past the field are byes. `home_edge`
    is the better seed's in each round. decided[i, j] is 1 or -1 if i really beat j or lost to it.
    `alive` is scratch, like `lines`.
    """
    plain_loops()
    size = fields.shape[1] // winners.shape[1]
    for block in range(len(fields)):
        seeds, strength, lucks = fields[block], strengths[block], luck[block]
        for lane in range(LANES):
            game = 0
            for group in range(winners.shape[1]):
                count, first = len(lines), group * size
                for line in range(count):
                    alive[line] = line if reseed else lines[line]
                for edge in home_edge:
                    count //= 2
                    for line in range(count):
                        a = alive[line if reseed else 2 * line]
                        b = alive[2 * count - 1 - line if reseed else 2 * line + 1]
                        winner, worse = min(a, b), max(a, b)
                        if worse < size:
                            host, visitor = seeds[first + winner, lane], seeds[first + worse, lane]
                            lead = strength[host, lane] - strength[visitor, lane] + edge
                            lead += lucks[game, lane] + 1e9 * decided[host, visitor]
                            winner = winner if lead > 0 else worse
                            game += 1
                        at = line
                        while reseed and at and alive[at - 1] > winner:
                            alive[at] = alive[at - 1]
                            at -= 1
                        alive[at] = winner
                winners[block, group, lane] = seeds[first + alive[0], lane]
