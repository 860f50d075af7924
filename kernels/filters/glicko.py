"""Glickman's Glicko-2, on its own scale of log odds.

A player's rating period is closed only when it next plays, so that idle players cost nothing and
more games can join a period that is still open.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.jit import subroutine, vector_kernel
from .timeline import Timeline

_TOLERANCE = 1e-6  # Glickman's, in the logarithm of the squared volatility

PLAYER = np.dtype(
    [
        ("rating", "f8"),  # these three as they stood when its period began
        ("variance", "f8"),
        ("volatility", "f8"),
        ("damping", "f8"),  # g of its deviation
        ("information", "f8"),  # 1 / v, summed over its games of the period
        ("surplus", "f8"),  # Delta / v, likewise
        ("period", "i8"),  # -1 before its first game
    ]
)


class GlickoRules(NamedTuple):
    tau: float
    home: float
    period: int  # in weeks
    widest: float  # the variance of a new player, which idleness never takes a player past


@vector_kernel
def run_glicko(rules: GlickoRules, players: np.ndarray, games: Timeline, path: np.ndarray) -> None:
    """Take in the games. Unless it is empty, path[game, side] gets the rating and its variance."""
    period, week = 0, -1
    for game in range(len(games.home)):
        if games.week[game] != week:
            week = games.week[game]
            period = week // rules.period
        sides = players[games.home[game]], players[games.away[game]]
        for player in sides:
            if player["period"] != period:
                _open(rules, player, period)
        gap = sides[0]["rating"] - sides[1]["rating"] + (0.0 if games.neutral[game] else rules.home)
        result, weight = games.result[game], games.weight[game]
        for side in range(2):
            player, damping = sides[side], sides[1 - side]["damping"]
            expected = 1 / (1 + math.exp(-damping * gap))
            player["information"] += weight * damping**2 * expected * (1 - expected)
            player["surplus"] += weight * damping * (result - expected)
            gap, result = -gap, 1 - result
            if len(path):
                path[game, side, 0], path[game, side, 1], _ = _closed(rules, player)


@vector_kernel
def open_all(rules: GlickoRules, players: np.ndarray, period: int) -> None:
    """Bring every player to the start of a period after its last."""
    for number in range(len(players)):
        _open(rules, players[number], period)


@subroutine
def _open(rules: GlickoRules, player: np.void, period: int) -> None:
    if player["period"] >= 0:
        player["rating"], variance, player["volatility"] = _closed(rules, player)
        idle = (period - player["period"] - 1) * player["volatility"] ** 2
        player["variance"] = min(variance + idle, max(variance, rules.widest))
    player["damping"] = 1 / math.sqrt(1 + player["variance"] * (3 / math.pi**2))
    player["information"], player["surplus"], player["period"] = 0.0, 0.0, period


@subroutine
def _closed(rules: GlickoRules, player: np.void) -> tuple[float, float, float]:
    """Its rating, variance and volatility if its period ended now."""
    drift = _squared_volatility(rules.tau, player)
    before = player["variance"] + drift
    variance = before / (1 + before * player["information"])
    return player["rating"] + variance * player["surplus"], variance, math.sqrt(drift)


@subroutine
def _squared_volatility(tau: float, player: np.void) -> float:
    """Step 5 of Glickman's note, by the Illinois method, in x = ln(sigma'^2 / sigma^2)."""
    old, information = player["volatility"] ** 2, max(player["information"], 1e-100)
    known, miss = player["variance"] + 1 / information, (player["surplus"] / information) ** 2

    def excess(x: float, drift: float) -> float:
        return drift * (miss - known - drift) / (2 * (known + drift) ** 2) - x / tau**2

    a, at_a, drift = 0.0, excess(0.0, old), old
    if miss > known:
        b = math.log((miss - known) / old)
        at_b = -b / tau**2
    else:
        b, at_b = 0.0, -1.0
        while at_b < 0:
            b -= tau
            at_b = excess(b, old * math.exp(b))
    # The slope is near -1 / tau^2, so the excess tells how far off the root is.
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * at_a / (at_b - at_a)
        drift = old * math.exp(c)
        at_c = excess(c, drift)
        if abs(at_c) * tau**2 < _TOLERANCE:
            break
        if at_c * at_b <= 0:
            a, at_a = b, at_b
        else:
            at_a /= 2
        b, at_b = c, at_c
    return drift
