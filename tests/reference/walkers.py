"""A chain's step matrix, one plain walker, and the two generators, in Python integers."""

import random
from collections import Counter

import numpy as np

MASK = 2**64 - 1


def step_matrix(size, games):
    """`games` are (home, away, weight toward home, weight toward away)."""
    matrix = np.zeros((size, size))
    for home, away, to_home, to_away in games:
        for team in (home, away):
            matrix[team, home] += to_home
            matrix[team, away] += to_away
    return matrix / matrix.sum(axis=1, keepdims=True)


def walk_shares(results, p, steps, seed):
    """One voter, as the paper tells it. `results` are (winner, loser)."""
    rng, team, visits = random.Random(seed), results[0][0], {}
    for _ in range(steps):
        winner, loser = rng.choice([game for game in results if team in game])
        team = winner if rng.random() < p else loser
        visits[team] = visits.get(team, 0) + 1
    return {team: count / steps for team, count in visits.items()}


def alias_chances(first, slots, size):
    matrix = np.zeros((size, size))
    for row in range(size):
        own = slots[first[row] : first[row + 1]]
        for threshold, below, above in own:
            matrix[row, below] += threshold / 2**32 / len(own)
            matrix[row, above] += (1 - threshold / 2**32) / len(own)
    return matrix


def cell_chances(cells, row, teams):
    """The chance of each next team from a row, through all of its extra rows."""
    chances = np.zeros(teams)
    for onward, count in Counter((cells[row] // cells.shape[1]).tolist()).items():
        reached = np.eye(teams)[onward] if onward < teams else cell_chances(cells, onward, teams)
        chances += count / cells.shape[1] * reached
    return chances


def cell_visits(cells, width, teams, at, draws):
    """Every team that the walkers pass, one look-up at a time."""
    visits, at = np.zeros(teams, int), list(at)
    for index, draw in enumerate(draws.tolist()):
        walker = index % len(at)
        at[walker] = int(cells[at[walker] ^ draw])
        if at[walker] // width < teams:
            visits[at[walker] // width] += 1
    return visits


def splitmix64(state):
    while True:
        state = z = (state + 0x9E3779B97F4A7C15) & MASK
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            z = (z ^ z >> shift) * factor & MASK
        yield z ^ z >> 31


def xoshiro256pp(s):
    def rotl(x, k):
        return (x << k | x >> 64 - k) & MASK

    while True:
        yield (rotl((s[0] + s[3]) & MASK, 23) + s[0]) & MASK
        t = s[1] << 17 & MASK
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= t
        s[3] = rotl(s[3], 45)
