"""Fits the model of the playoff committee: `python -m scripts.fit_committee FOLDER`.

FOLDER has cfbd/2014.csv to 2022.csv, cfbfastr/cfb_schedules_2023.csv and 2024, and
outcomes/cfp_top25_2014_2024.csv (season, rank, team). The features come from the forecast's own
code, so the fit cannot drift from it.
"""

import csv
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.special import softmax

import fastrank as fr
from fastrank.forecasts.committee import Committee, Weights
from fastrank.forecasts.playing import Ending
from fastrank.games import Games

SEASONS = [year for year in range(2014, 2025) if year != 2020]  # its schedules hardly crossed
ALIASES = {"UT San Antonio": "UTSA"}
FIELD = 12
PULL = 0.05  # of the weights toward 0
ROUNDS = 3  # head to head is among teams of like merit, so it depends on the other weights


def college_file(folder: Path, year: int) -> Path:
    return folder / (f"cfbd/{year}.csv" if year < 2023 else f"cfbfastr/cfb_schedules_{year}.csv")


@dataclass(frozen=True)
class SelectionDay:
    committee: Committee
    ending: Ending
    top: np.ndarray  # the real top 25

    @classmethod
    def of(cls, folder: Path, year: int) -> "SelectionDay":
        games: Games = fr.read(college_file(folder, year), aliases=ALIASES).select(postseason=False)
        simulator = fr.forecast(games, sims=1).simulator
        assert isinstance(simulator.selector, Committee)
        with (folder / "outcomes/cfp_top25_2014_2024.csv").open(encoding="utf-8") as file:
            names = [row["team"] for row in csv.DictReader(file) if int(row["season"]) == year]
        top = np.array([simulator.season.directory[name] for name in names])
        return cls(simulator.selector, simulator.play(range(1)), top)

    def merit(self, weights: Iterable[float]) -> np.ndarray:
        committee, batch = replace(self.committee, weights=Weights(*weights)), self.ending.batch
        return committee.merit(batch, committee.rating(batch), self.ending.titles)[0, :, 0]

    def features(self, weights: np.ndarray) -> np.ndarray:
        """[team, weight]. Merit is linear in each weight, but head to head needs the others."""
        units, at = np.eye(len(weights)), Weights._fields.index("head_to_head")
        columns, others = list(map(self.merit, units)), weights * (1 - units[at])
        columns[at] = self.merit(others + units[at]) - self.merit(others)
        return np.column_stack(columns)

    def order(self, weights: Weights) -> np.ndarray:
        ranked = self.committee.ranked
        return ranked[np.argsort(-self.merit(weights)[ranked])]


def fit(days: list[SelectionDay]) -> Weights:
    """The Plackett-Luce likelihood of each top 25, maximised by Newton's method.

    The last weight, of many losses, is fitted to the first twelve places alone: the committee often
    ranks such a team, but has never put one there.
    """
    weights = np.zeros(len(Weights._fields))
    for _ in range(ROUNDS):
        features = [day.features(weights).astype(float) for day in days]
        step = np.ones(1)
        while np.abs(step).max() > 1e-6:
            slope, curvature = -PULL * weights, PULL * np.eye(len(weights))
            for day, x in zip(days, features, strict=True):
                left = np.zeros((len(day.top), len(x)))  # who is still unranked, at each rank
                left[:, day.committee.ranked] = 1
                left[:, day.top] = np.triu(left[:, day.top])
                for rank, team in enumerate(day.top):
                    seen = x * np.append(np.ones(len(weights) - 1), rank < FIELD)
                    chances = softmax(np.where(left[rank], seen @ weights, -np.inf))
                    apart = seen - chances @ seen
                    slope += apart[team]
                    curvature += (apart.T * chances) @ apart
            step = np.linalg.solve(curvature, slope)
            weights = weights + step / max(1, np.abs(step).max())
    return Weights(*weights.round(2).tolist())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(fit([SelectionDay.of(Path(sys.argv[1]), year) for year in SEASONS]))
