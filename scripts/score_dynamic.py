"""Prints the accuracy table of docs/ratings-through-time.md.

`python scripts/score_dynamic.py FOLDER [LEAGUE ...]`, where FOLDER holds the files in `LEAGUES`.
Each figure is the log loss of a study a week ahead. `dynamic` has no options, and its two rivals
have the best of a grid on the earlier seasons named here.
"""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fastrank as fr


class League(NamedTuple):
    files: str
    tuned: tuple[int, int] | None  # with one season, the rivals are tuned on the games scored
    scored: tuple[int, int]
    k: list[float]
    home: list[float]
    ridge: list[float]
    collapse: float = 24
    three_way: bool = False


LEAGUES = {
    "college": League("cfbd/*.csv", (2009, 2012), (2013, 2022), [15, 20, 30], [45, 65], [2.5, 3.5]),
    "nfl": League("history/nfl_1999*", (2003, 2009), (2010, 2020), [15, 20, 30], [45, 65], [6, 12]),
    "premier": League(
        "history/premier*", (2008, 2014), (2015, 2024), [15, 20, 30], [55, 75], [10, 25], 2, True
    ),
    "atp": League("history/atp*", (2006, 2009), (2010, 2023), [20, 26, 32, 40], [0], []),
    "basketball": League(
        "kaggle/WRegular*", (2017, 2018), (2019, 2025), [15, 20, 30], [55, 80], [2, 4]
    ),
    "baseball": League(
        "retrosheet/GL1984.TXT", None, (1984, 1984), [2, 3, 5], [15, 25], [60, 200], 4
    ),
    "soccer": League(
        "soccer/results.csv", (2011, 2014), (2015, 2025), [20, 30, 45], [70, 100], [4, 10], 3, True
    ),
}


def years(span: tuple[int, int]) -> range:
    return range(span[0], span[1] + 1)


def log_losses(folder: Path, league: League) -> tuple[int, dict[str, float]]:
    """The games scored, and each method's log loss. Ties count only in a three-way one."""
    games = fr.read(sorted(folder.glob(league.files)))
    elo = {"k": league.k, "home": league.home, "carry": [0.65, 0.8, 0.9, 1]}
    rivals = [("elo", elo)]
    if league.ridge:
        ridge = {"ridge": league.ridge, "collapse": [False, league.collapse]}
        ridge |= {"carry": [0.75, 0.9, 1]} if league.tuned else {}
        rivals = [("elo", elo | {"margin": [False, True]}), ("least_squares", ridge)]
    tune = league.tuned and years(league.tuned)
    losses = {}
    for name, grid in [("dynamic", {}), *rivals]:
        options = {"grid": grid, "tune": tune} if grid else {}
        table = fr.study(
            games, methods=[name], seasons=years(league.scored), **options
        ).predictions()
        result = table["result"].to_numpy()
        if league.three_way:
            chances = table["away_win", "draw", "home_win"].to_numpy()
            chance = chances[np.arange(len(result)), (2 * result).astype(int)]
            chance[chance == 0] = 1 / 3  # a rival that has seen no draw yet this season
        else:
            chance = np.abs(1 - result - table["home_chance"].to_numpy())[result != 0.5]
        losses[name] = float(-np.log(chance).mean())
    return len(chance), losses


if __name__ == "__main__":
    for name in sys.argv[2:] or LEAGUES:
        count, losses = log_losses(Path(sys.argv[1]), LEAGUES[name])
        figures = ", ".join(f"{method} {loss:.4f}" for method, loss in losses.items())
        print(f"{name}, {count:,} games: {figures}", flush=True)
