"""Putting teams and games in order of small whole numbers."""

import numpy as np

from .jit import kernel


@kernel
def sorted_by(items: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A stable counting sort by `keys[item]`, and where each key's items start."""
    most = 0
    for key in keys:
        most = max(most, key)
    starts, ordered = np.zeros(most + 3, np.int64), np.empty(len(items), np.int64)
    for key in keys:
        starts[key + 2] += 1
    for key in range(most + 2):
        starts[key + 1] += starts[key]
    for item in items:
        ordered[starts[keys[item] + 1]] = item
        starts[keys[item] + 1] += 1
    return ordered, starts[:-1]


@kernel
def by_group(groups: np.ndarray, home: np.ndarray, away: np.ndarray) -> tuple[np.ndarray, ...]:
    """The teams by group, busiest first; where each group starts among them; each team's place in
    its group; the games by group; and where each group starts among those."""
    teams, played = np.empty(len(groups), np.int64), np.zeros(len(groups), np.int64)
    games, game_group = np.empty(len(home), np.int64), np.empty(len(home), np.int64)
    most = 0
    for game in range(len(home)):
        played[home[game]] += 1
        played[away[game]] += 1
        most = max(most, played[home[game]], played[away[game]])
        games[game], game_group[game] = game, groups[home[game]]
    group, place = np.empty(len(groups), np.int64), np.empty(len(groups), np.int64)
    for team in range(len(groups)):
        teams[team], group[team], played[team] = team, groups[team], most - played[team]
    teams, starts = sorted_by(sorted_by(teams, played)[0], group)
    for at in range(len(teams)):
        place[teams[at]] = at - starts[group[teams[at]]]
    games, game_starts = sorted_by(games, game_group)
    return teams, starts, place, games, game_starts
