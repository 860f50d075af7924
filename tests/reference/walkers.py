"""A chain's step matrix, its errors in theory, and walkers who move one at a time."""

import random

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


def fork_chances(thresholds, onward, fork, teams):
    """The chance of each next team from a fork, through all the forks that follow it."""
    chances, forks = np.zeros(teams), len(thresholds)
    edges = [-(2**31), *thresholds[fork].tolist(), 2**31]
    for way, to in enumerate(onward[fork].tolist()):
        assert edges[way] <= edges[way + 1]
        assert to > fork
        share = (edges[way + 1] - edges[way]) / 2**32
        if to >= forks:
            chances[to - forks] += share
        else:
            chances += share * fork_chances(thresholds, onward, to, teams)
    return chances


def ways_taken(thresholds, draws):
    """How many walkers take each way. After four shared bytes, there is one for each walker."""
    low, middle, shared, _ = (byte % 256 for byte in draws[:4])
    counts = [0] * (len(thresholds) + 1)
    for walker, own in enumerate(draws[4:]):
        second = (shared + 112 * walker + 128) % 256
        draw = own * 2**24 + second * 2**16 + (65535 - 256 * middle - low)
        counts[sum(draw >= threshold for threshold in thresholds)] += 1
    return counts


def step_shares_and_errors(matrix, steps):
    """The long-run shares, and their standard deviations after so many steps (Kemeny and Snell)."""
    size = len(matrix)
    shares = np.linalg.solve((np.eye(size) - matrix + 1).T, np.ones(size))
    fundamental = np.linalg.inv(np.eye(size) - matrix + shares)
    return shares, np.sqrt(shares * (2 * fundamental.diagonal() - 1 - shares) / steps)


def relaxation_time(matrix):
    return -1 / np.log(np.sort(np.abs(np.linalg.eigvals(matrix)))[-2])


def splitmix64(state):
    while True:
        state = z = (state + 0x9E3779B97F4A7C15) & MASK
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            z = (z ^ z >> shift) * factor & MASK
        yield z ^ z >> 31
