"""The model of one game: who wins and by how much, from the ratings before it."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from fastrank.games import Rows
from fastrank.kernels.season.weeks import BAND_WIDTH, BANDS, EVEN_BAND, QUANTILES
from fastrank.odds.model import fit_logistic

from .rules import Rater
from .season import Season

CONSTANTS = Path(__file__).with_name("constants.json")  # by scripts/fit_forecasts.py
# How far another league's slope, home edge, outsiders' handicap and tie width may be from those.
_PRIOR_SD = np.array([0.4, 0.15, 0.7, 1.0])
_SHIPPED_MARGINS = 20.0  # in each band, the shipped margins weigh as much as this many games
_MOST_REFITS = 30


class History(NamedTuple):
    """Played games, with what was known before each one's week."""

    gap: np.ndarray  # the home side's strength less the visitor's
    experience: np.ndarray  # games for each team so far
    hosted: np.ndarray
    outsider: np.ndarray  # 1 if only the visitor is unranked, -1 if only the home side is
    result: np.ndarray
    margin: np.ndarray
    week: np.ndarray

    def take(self, which: np.ndarray) -> "History":
        return History(*(column[which] for column in self))


@dataclass(frozen=True, eq=False)
class GameModel:
    """The home side's log-odds are slope x trust x gap + home + outsider; see `trust`."""

    slope: float
    home: float
    outsider: float
    tie_width: float  # log-odds within which a game is tied
    patience: float
    margins: np.ndarray  # by band, the quantiles of the winner's margin

    def edge(self, games: History) -> np.ndarray:
        return features(games, self.patience) @ [self.slope, self.home, self.outsider]


def trust(experience: np.ndarray, patience: float) -> np.ndarray:
    """Early ratings are mostly noise: they count half after `patience` games."""
    return experience / (experience + patience)


def features(games: History, patience: float) -> np.ndarray:
    gap = games.gap * trust(games.experience, patience)
    return np.stack([gap, games.hosted, games.outsider], axis=1)


def outsider_sign(season: Season, rows: Rows) -> np.ndarray:
    return season.ranked[rows.home].astype(float) - season.ranked[rows.away]


def experience_after(season: Season, rows: Rows) -> np.ndarray:
    """The mean number of games of the ranked teams, after none of these games, one, and so on."""
    sides = season.ranked[rows.home].astype(int) + season.ranked[rows.away]
    return np.append(0, sides.cumsum()) / season.ranked.sum()


def history_of(rater: Rater) -> History:
    season, rows = rater.season, rater.season.past
    weeks, week = np.unique(season.past_week, return_inverse=True)
    week = week * min(len(weeks), _MOST_REFITS) // len(weeks)
    gap, experience = np.zeros(len(rows)), np.zeros(len(rows))
    for turn in range(1, week.max() + 1):
        before, now = rows.take(week < turn), week == turn
        strength = rater.strengths(season.games(before))
        gap[now] = strength[rows.home[now]] - strength[rows.away[now]]
        experience[now] = experience_after(season, before)[-1] + rater.head_start
    hosted = 1.0 - rows.neutral
    return History(
        gap, experience, hosted, outsider_sign(season, rows), rows.result, rows.margin, week
    )


@functools.cache
def shipped() -> dict[str, Any]:
    return json.loads(CONSTANTS.read_text())


def fit_model(games: History, method: str) -> GameModel:
    """An ordered logistic regression (win, tie, loss), drawn toward the shipped constants."""
    constants = shipped()["methods"][method]
    patience = constants["patience"]
    known = features(games, patience)
    # Each game is two half-observations: whether the home side won, and whether it did not lose.
    width = np.repeat([-1.0, 1.0], len(known))
    outcome = np.concatenate([games.result == 1, games.result > 0]).astype(float)
    prior = np.array([constants["slope"], constants["home"], constants["outsider"], 0.0])
    slope, home, outsider, tie_width = fit_logistic(
        np.column_stack([np.tile(known, (2, 1)), width]),
        outcome,
        np.full(len(width), 0.5),
        prior,
        _PRIOR_SD,
    ).tolist()
    slope, tie_width = max(slope, 0.0), tie_width if (games.result == 0.5).any() else 0.0
    margins = _margins(games, known @ [slope, home, outsider])
    return GameModel(slope, home, outsider, tie_width, patience, margins)


def band_of(edge: np.ndarray, result: np.ndarray) -> np.ndarray:
    """Games are alike if their winners had like odds."""
    band = np.floor(np.where(result == 1, edge, -edge) / BAND_WIDTH) + EVEN_BAND
    return np.clip(band, 0, BANDS - 1).astype(int)


def quantiles(margins: np.ndarray, weights: np.ndarray) -> np.ndarray:
    levels = (np.arange(QUANTILES) + 0.5) / QUANTILES
    return np.quantile(margins, levels, weights=weights, method="inverted_cdf")


def _margins(games: History, edge: np.ndarray) -> np.ndarray:
    """This season's margins in each band, with the shipped ones scaled to this sport's scores."""
    won = np.abs(games.margin) > 0
    margin, band = np.abs(games.margin[won]), band_of(edge, games.result)[won]
    usual = np.array(shipped()["margins"], float)
    if not won.any():
        return usual
    usual *= margin.sum() / usual.mean(axis=1)[band].sum()
    if (margin == np.rint(margin)).all():
        usual = np.maximum(np.rint(usual), 1)
    for index in range(BANDS):
        own = margin[band == index]
        weights = np.repeat([1.0, _SHIPPED_MARGINS / QUANTILES], [len(own), QUANTILES])
        usual[index] = quantiles(np.concatenate([own, usual[index]]), weights)
    return usual
