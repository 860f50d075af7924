"""Whom a committee picks: a Plackett-Luce model of college football's playoff committee.

A team's merit is a weighted sum of what its season shows, plus Gumbel noise. It knows results and
margins, and neither true strengths nor earlier seasons. scripts/fit_committee.py fits the weights.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fastrank.games import Stage
from fastrank.games.field import games_played
from fastrank.kernels.season.committee import GAME, add_head_to_head, add_resumes

from .batch import Batch, Draws, Rated, Titles
from .season import Season


class Weights(NamedTuple):
    wins_above: float  # what a contender would expect of the same schedule
    quality_wins: float  # each counts the square of a contender's chance of failing to win it
    losses: float
    rating: float  # by margins, in deviations
    major: float  # near 1 in a conference whose teams are above average, and near 0 below
    major_title: float
    head_to_head: float
    many_losses: float  # 1 without a title if it lost four games in 13, and 0 if three in 12


WEIGHTS = Weights(0.96, 0.78, -1.18, 1.31, 3.79, 0.69, 0.31, -3.37)
# The rating is a ridge regression on margins. These two are shares of the margins' spread.
_CAP, _HOME_EDGE, _RIDGE = 1.6, 0.11, 1.0
_MAJOR_WIDTH = 0.2  # in deviations of the ratings
_FEW_LOSSES, _MANY_LOSSES = 3 / 12, 4 / 13
_TINY = np.float32(1e-12)


@dataclass(frozen=True, eq=False)
class Committee:
    weights: Weights
    fixtures: np.ndarray
    games: np.ndarray  # GAME: played, to come, and then title games between stand-in teams
    played: int
    ranked: np.ndarray
    cap: float
    totals: np.ndarray  # the losses and capped margins so far, less the whole season's home edges
    count: np.ndarray  # each team's games, without title games to come
    solve: np.ndarray  # from those totals to ratings whose mean is 0
    standing: np.ndarray  # from ratings to the standing of each conference and each independent
    group: np.ndarray  # by team: its row of `standing`
    calls = 0

    @classmethod
    def of(cls, season: Season, fixtures: np.ndarray) -> Self:
        size, past, titles = len(season.teams), season.past, season.title_games
        stand_ins = size + np.arange(2 * len(titles.hosted)).reshape(2, -1)
        games = np.zeros(len(season.rows) + len(titles.hosted), GAME)
        games["home"] = np.append(season.rows.home, stand_ins[0])
        games["away"] = np.append(season.rows.away, stand_ins[1])
        games["hosted"] = np.append(~season.rows.neutral, titles.hosted)
        games["outcome"][: len(past)] = 2 * past.result - 1

        cap, edge = (share * season.spread / season.step for share in (_CAP, _HOME_EDGE))
        regular = season.rows.stage == Stage.REGULAR
        margin = np.append(season.steps_of(past).clip(-cap, cap), np.zeros(len(fixtures)))
        rows = season.rows.take(regular)
        margin = margin[regular] - edge * ~rows.neutral
        totals = np.zeros((3, size))
        totals[2] = np.bincount(rows.home, margin, size) - np.bincount(rows.away, margin, size)
        totals[1] = np.bincount(
            np.append(past.home[past.result == 0], past.away[past.result == 1]), minlength=size
        )
        count = games_played(season.rows, size).astype(np.float32)[:, None]
        meetings = np.zeros((size, size))
        np.add.at(meetings, (rows.home, rows.away), 1)
        meetings += meetings.T
        solve = np.linalg.inv(np.diag(meetings.sum(axis=1) + _RIDGE) - meetings)
        solve -= solve[season.ranked].mean(axis=0)
        standing, group = _standing(season, meetings)
        matrices = solve.astype(np.float32), standing.astype(np.float32)
        ranked = np.flatnonzero(season.ranked)
        return cls(
            WEIGHTS, fixtures, games, len(past), ranked, cap, totals, count, *matrices, group
        )

    def rating(self, batch: Batch) -> Rated:
        totals = batch.totals(self.fixtures, np.arange(len(self.fixtures)), self.totals, self.cap)
        rating = batch.times(self.solve, totals[2])
        own = rating[:, self.ranked]
        rating /= np.sqrt(np.einsum("btl,btl->bl", own, own) / len(self.ranked) + _TINY)[:, None]
        return Rated(rating, totals[1])

    def merit(self, batch: Batch, rated: Rated, titles: Titles) -> np.ndarray:
        """Without the noise."""
        from scipy.special import ndtr

        weights, rating, size = self.weights, rated.rating, len(self.group)
        major = ndtr(batch.times(self.standing, rating) / _MAJOR_WIDTH).take(self.group, axis=1)
        merit = titles.is_champion * np.float32(weights.major_title)
        merit += weights.major
        merit *= major
        merit += weights.rating * rating

        # A title game's teams differ between seasons, so it is played by stand-ins for them.
        teams = np.concatenate([titles.first, titles.second], axis=1)
        finalists = batch.cells(teams, size)
        results = self.games, self.played, batch.margin

        def with_stand_ins(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            wide = np.concatenate([table, table.take(finalists)], axis=1)
            return wide, np.zeros_like(wide)

        def credit(gains: np.ndarray) -> None:
            merit[:] += gains[:, :size]
            merit.put(finalists, merit.take(finalists) + gains[:, size:])

        wide, gains = with_stand_ins(rating)
        scratch = np.empty((6 * wide.shape[1], wide.shape[2]), np.float32)
        of_games = float(weights.wins_above), float(weights.quality_wins), float(weights.losses)
        add_resumes(*results, wide, of_games, scratch, gains)
        credit(gains)
        wide, gains = with_stand_ins(merit)
        add_head_to_head(*results, wide, float(weights.head_to_head), gains)
        credit(gains)

        assert rated.state is not None
        lost = rated.state / self.count
        lost.put(finalists, (rated.state.take(finalists) + 1) / (self.count.take(teams) + 1))
        np.copyto(lost, 0, where=titles.is_champion)
        lost.clip(_FEW_LOSSES, _MANY_LOSSES, out=lost)
        lost -= _FEW_LOSSES
        lost *= weights.many_losses / (_MANY_LOSSES - _FEW_LOSSES)
        merit += lost
        return merit

    def order(self, batch: Batch, merit: np.ndarray, ranked: np.ndarray) -> np.ndarray:
        return batch.sorted(merit + batch.draws(Draws.SELECTION, merit.shape[1]), ranked)[1]


def _standing(season: Season, meetings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A conference stands at its mean rating, and an independent as its opponents' ones do."""
    conference, count = season.league.conference, len(season.league.conferences)
    if not count:
        return np.zeros((1, len(conference))), np.zeros(len(conference), int)
    members = (conference == np.arange(count)[:, None]).astype(float)
    means, alone = members / members.sum(axis=1, keepdims=True), conference < 0
    faced = meetings[alone] @ members.T
    independents = faced / np.maximum(faced.sum(axis=1, keepdims=True), 1) @ means
    return np.vstack([means, independents]), np.where(alone, count + alone.cumsum() - 1, conference)
