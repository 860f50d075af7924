"""Elo's ratings."""

import math
from typing import NamedTuple

import numpy as np

from ..core.jit import subroutine, vector_kernel
from .timeline import Timeline

SCALE = 400 / math.log(10)  # points to one unit of log odds
_MOST_REPEATS = 1000  # a game of weight w is taken in as w games in a row
PLAYER = np.dtype([("rating", "f8"), ("season", "i8")])  # the rating less the initial one


class EloRules(NamedTuple):
    k: float
    home: float
    carry: float
    margin: bool


@vector_kernel
def run_elo(rules: EloRules, players: np.ndarray, games: Timeline, path: np.ndarray) -> None:
    """Take in the games. Unless it is empty, path[game, side, 0] gets the rating after each."""
    for game in range(len(games.home)):
        # Unsigned, so that no index is tested for being negative.
        home, away = players[np.uint32(games.home[game])], players[np.uint32(games.away[game])]
        if rules.carry < 1:
            _regress(home, rules.carry, games.season[game])
            _regress(away, rules.carry, games.season[game])
        k, repeats = rules.k * games.weight[game], 1
        if games.weight[game] > 1:
            repeats = math.ceil(min(games.weight[game], _MOST_REPEATS))
            k /= repeats
        edge, result = 0.0 if games.neutral[game] else rules.home, games.result[game]
        for _ in range(repeats):
            gap = home["rating"] - away["rating"] + edge
            change = k * (result - 1 / (1 + math.exp(gap * (-1 / SCALE))))
            if rules.margin:
                points = max(abs(games.home_score[game] - games.away_score[game]), 1.0)
                change *= math.log1p(points) * 2200 / max(2200 + (2 * result - 1) * gap, 1100.0)
            home["rating"] += change
            away["rating"] -= change
        if len(path):
            path[game, 0, 0], path[game, 1, 0] = home["rating"], away["rating"]


@subroutine
def _regress(player: np.void, carry: float, season: int) -> None:
    if season > player["season"]:
        player["rating"] *= carry ** float(season - player["season"])
        player["season"] = season
