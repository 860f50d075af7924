"""Fits the constants that `dynamic` ships: `python scripts/fit_dynamic.py FOLDER`.

FOLDER holds the files named in `SOURCES`. For each kind of observation, each league is fitted
around neutral guesses, and the shipped constants are the mean of those fits. Every season here is
before those on which scripts/score_dynamic.py scores that kind.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

import fastrank as fr
from fastrank.solvers.filters.calendar import Calendar
from fastrank.solvers.filters.constants import BELIEFS, OBSERVATIONS, SHIPPED
from fastrank.solvers.filters.fit import Task, fitted_state

COLLEGE = ("cfb_1869_2020.csv", range(1960, 1984))
NFL = ("history/nfl_elo_1920_2020.csv", range(1960, 1984))
SOURCES = {
    "points": [COLLEGE, NFL],
    "goals": [
        ("history/premier_league_2005_2025.csv", range(2005, 2015)),
        ("soccer/results.csv", range(1990, 2015)),
    ],
    "wins": [("history/atp_2000_2023.csv", range(2000, 2010)), COLLEGE, NFL],
}
GUESSES = {
    "noise": 1.0,
    "level_sd": 0.5,
    "level_drift": 0.01,
    "level_carry": 0.93,
    "form_sd": 0.25,
    "form_half_life": 20.0,
    "form_carry": 0.6,
    "home_drift": 0.003,
    "newcomer": -0.4,
    "newcomer_sd": 0.4,
    "matching": 0.05,
    "growth": 0.0,
    "absence": 0.03,
    "comeback": 0.5,
    "outsider_noise": 0.7,
    "rout": 2.5,
    "pace_sd": 0.0,
    "pace_half_life": 100.0,
    "draw": 1.0,
    "sharpness": 1.0,
    "home_bonus": 0.0,
}
# A probit of noise 2 / sqrt(2.8) tells about as much as a game of 2.8 goals.
GOAL_GUESSES = GUESSES | {"noise": 1.2, "pace_sd": 0.1}
# These keep their guesses, since they follow from a league's own units, venues and rules of entry.
OWN = [
    "noise",
    "home_bonus",
    "newcomer",
    "newcomer_sd",
    "matching",
    "growth",
    "absence",
    "comeback",
]


def fitted(games: fr.Games, observation: str, guesses: dict[str, float]) -> dict[str, float]:
    """One league's constants, in the units in which they are shipped."""
    timeline = Calendar.start(games, longest_break=1).through(games.played)[1]
    task = Task(OBSERVATIONS[observation], guesses, {}, None)
    found = fitted_state(task, timeline, len(games.teams), games.field.pooled, True).model.constants
    values = {n: v / found.noise if BELIEFS[n].in_noise else v for n, v in found._asdict().items()}
    own = OWN + ["draw"] * (observation != "goals")
    return values | {name: guesses[name] for name in own}


def mean(name: str, values: np.ndarray) -> float:
    """On the scale on which the constant's prior is normal."""
    if BELIEFS[name].range == "any" or not values.all():
        return values.mean()
    if BELIEFS[name].range == "positive":
        return np.exp(np.log(values).mean())
    return 1 / (1 + np.exp(np.log(1 / values - 1).mean()))


def shipped_constants(read: Callable[[str], fr.Games]) -> dict[str, dict[str, float]]:
    """`read` gives the games of a file in `SOURCES`."""
    shipped = {}
    for observation, sources in SOURCES.items():
        guesses = GOAL_GUESSES if observation == "goals" else GUESSES
        leagues = (
            # That file has every minor college that ever met a major one.
            read(file).select(season=seasons, outsiders="pool" if file == COLLEGE[0] else None)
            for file, seasons in sources
        )
        fits = [fitted(games, observation, guesses) for games in leagues]
        means = {name: mean(name, np.array([fit[name] for fit in fits])) for name in BELIEFS}
        shipped[observation] = {name: float(f"{value:.3g}") for name, value in means.items()}
    return shipped


if __name__ == "__main__":
    constants = shipped_constants(lambda file: fr.read(Path(sys.argv[1], file)))
    SHIPPED.write_text(json.dumps(constants, indent=2) + "\n", encoding="utf-8")
