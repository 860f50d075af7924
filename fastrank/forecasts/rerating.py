"""The published scheme: a method rates each simulated season again, after every week.

A method that declares its terms is rated inside a kernel. Any other is called.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fastrank.base.errors import ConvergenceError
from fastrank.games import Rows
from fastrank.kernels.core.vectors import LANES
from fastrank.kernels.season.games import WIDEST_MARGIN, play_week
from fastrank.kernels.season.networks import Network, new_block
from fastrank.kernels.season.playoffs import shuffle_level
from fastrank.kernels.season.rerating import FINAL_TOLERANCE, Schedule, rate_seasons

from .batch import Batch, Draws, Rated, Titles, new_fixtures
from .equations import network_of, term_table, weights_of
from .pilots import season_odds
from .rater import Rater


@dataclass(frozen=True, eq=False)
class Ranker:
    """Rates simulated seasons by a method, in deviations. As a selector, it picks by them."""

    rater: Rater
    fixtures: np.ndarray
    equations: tuple[Network, Schedule] | None = None
    start: np.ndarray | None = None  # the kernel's state at the cut-off

    @classmethod
    def of(cls, rater: Rater, fixtures: np.ndarray) -> Self:
        season, terms = rater.season, rater.terms
        if terms is None:
            return cls(rater, fixtures)
        hosted, steps = np.indices((2, 2 * WIDEST_MARGIN + 1)).reshape(2, -1)
        steps = steps - WIDEST_MARGIN
        pairs = Rows.of(home=0 * hosted, away=0 * hosted + 1, neutral=hosted == 0)
        table = term_table(terms, season.with_margins(pairs, steps))
        weights, titles = weights_of(season, rater.ranking.games.half_life), season.title_games
        usual = (steps != 0) & (np.abs(steps) * season.step <= 2 * season.spread)
        network = network_of(rater, terms, weights, table[usual])
        schedule = Schedule(
            fixtures,
            np.append(season.week_start, len(fixtures) + len(titles.hosted)),
            np.append(~season.future.neutral, titles.hosted).astype(np.uint32),
            np.append(weights.future, np.ones(len(titles.hosted))),
            table.astype(np.float32).reshape(2, -1, 4),
        )
        start = np.append(np.ones(len(season.teams)), [0, 0, network.unit])
        ranker = cls(rater, fixtures, (network, schedule), start)
        batch = Batch(0, range(1), 0)
        for _ in range(2 * bool(len(season.past))):  # the first finds the tolerance's unit
            ranker = replace(ranker, start=ranker.rate(batch, 0, 0).state[0, :, 0])  # type: ignore[index]
        return ranker

    @property
    def calls(self) -> int:
        """Of the method, for each season."""
        return 0 if self.equations else 2

    def rating(self, batch: Batch) -> Rated:
        weeks = self.rater.season.weeks
        return self.rate(batch, weeks, weeks)

    def merit(self, batch: Batch, rated: Rated, titles: Titles) -> np.ndarray:
        """The ratings after the title games."""
        if not titles.first.size:
            return rated.rating
        stage = self.rater.season.weeks + 1
        return self.rate(batch, stage, stage, rated.state, titles).rating

    def order(self, batch: Batch, merit: np.ndarray, ranked: np.ndarray) -> np.ndarray:
        values, order = batch.sorted(merit, ranked)
        shuffle_level(values, FINAL_TOLERANCE, batch.draws(Draws.LOTS, merit.shape[1]), order)
        return order

    def rate(
        self,
        batch: Batch,
        first: int,
        last: int,
        state: np.ndarray | None = None,
        titles: Titles | None = None,
    ) -> Rated:
        """The ratings after stage `last`. The weeks after stage `first` are played on the way."""
        size = len(self.rater.season.teams)
        rating = batch.table(size)
        luck = batch.draws(Draws.GAMES, len(self.fixtures) * (first < last))
        if self.equations is None or self.start is None:
            return Rated(self._call(batch, first, last, titles, luck, rating))
        network, schedule = self.equations
        state = batch.filled(self.start) if state is None else state
        pairs = (titles.first * size + titles.second).astype(np.float32) if titles else rating
        tables = luck, batch.margin, pairs, state, rating
        if not rate_seasons(network, schedule, new_block(network), first, last, *tables):
            raise ConvergenceError(
                "a simulated season could not be rated to the stated accuracy; "
                "try less extreme options, or another method"
            )
        return Rated(rating, state)

    def _call(
        self,
        batch: Batch,
        first: int,
        last: int,
        titles: Titles | None,
        luck: np.ndarray,
        rating: np.ndarray,
    ) -> np.ndarray:
        rater, start = self.rater, self.rater.season.week_start
        rating[:] = rater.standardised(rater.ranking)[:, None]
        for stage in range(max(first, 1), last + 1):
            if stage > first:
                play_week(self.fixtures, start[stage - 1], start[stage], rating, luck, batch.margin)
            for number in range(len(batch.seasons)):
                block, lane = divmod(number, LANES)
                later = batch.rows(rater.season, number, stage, titles)
                rating[block, :, lane] = rater.standardised(rater.rate(later))
        return rating


@dataclass(frozen=True, eq=False)
class WeeklyRatings:
    """Plays each week by the ratings after the one before."""

    ranker: Ranker
    fixtures: np.ndarray
    slope: float  # after the regular season, as are the next two
    home: float
    scale: float

    @classmethod
    def of(cls, rater: Rater, fixed: np.ndarray) -> Self:
        season, odds = rater.season, season_odds(rater)
        fixtures = new_fixtures(
            season,
            slope=odds.slope[season.future_week],
            head_start=odds.head_start,
            band=odds.band,
            scale=odds.scale,
            fixed=fixed,
        )
        ranker = Ranker.of(rater, fixtures)
        return cls(ranker, fixtures, float(odds.slope[season.weeks]), odds.home, odds.scale)

    @property
    def calls(self) -> int:
        return self.ranker.calls and self.ranker.rater.season.weeks

    def play(self, batch: Batch) -> Rated:
        return self.ranker.rate(batch, 0, self.ranker.rater.season.weeks)
