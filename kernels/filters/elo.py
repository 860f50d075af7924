"""Elo's ratings."""

import math
from typing import NamedTuple

import numpy as np

from ..core.jit import kernel
from .timeline import Timeline

SCALE = 400 / math.log(10)  # points to one unit of log odds
_MOST_REPEATS = 1000  # a game of weight w is taken in as w games in a row
PLAYER = np.dtype([("rating", "f8"), ("season", "i8")])  # the rating less the initial one


class EloRules(NamedTuple):
    k: float
    home: float
    carry: float
    margin: bool


@kernel
def run_elo(rules: EloRules, players: np.ndarray, games: Timeline, path: np.ndarray) -> None:
    """Take in the games. Unless it is empty, path[game, side, 0] gets the rating after each."""
    for game in range(len(games.home)):
        home, away = players[games.home[game]], players[games.away[game]]
        for player in (home, away):
            breaks = games.season[game] - player["season"]
            if breaks > 0:
                player["rating"] *= rules.carry ** float(breaks)
                player["season"] += breaks
        edge, result = 0.0 if games.neutral[game] else rules.home, games.result[game]
        repeats = math.ceil(min(games.weight[game], _MOST_REPEATS))
        for _ in range(repeats):
            gap, k = home["rating"] - away["rating"] + edge, rules.k * games.weight[game] / repeats
            if rules.margin:
                points = max(abs(games.home_score[game] - games.away_score[game]), 1.0)
                k *= math.log1p(points) * 2200 / max(2200 + (2 * result - 1) * gap, 1100.0)
            change = k * (result - 1 / (1 + math.exp(gap * (-1 / SCALE))))
            home["rating"] += change
            away["rating"] -= change
        if len(path):
            path[game, 0, 0], path[game, 1, 0] = home["rating"], away["rating"]
