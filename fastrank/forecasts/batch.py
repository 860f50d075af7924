"""A batch of simulated seasons, as the tables [block, row, lane] that the kernels work on."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fastrank.games import Rows, Stage
from fastrank.kernels.core.vectors import LANES, new_tables
from fastrank.kernels.season.games import FIXTURE, add_up, draw_values, multiply
from fastrank.kernels.season.standings import sort_teams
from fastrank.odds.model import Odds

from .season import Season

_LEAST_CHANCE = 1e-9


class Draws(enum.IntEnum):
    """Each purpose has its own stretch of a season's random stream."""

    GAMES = enum.auto()
    STRENGTHS = enum.auto()
    NEWS = enum.auto()
    TIES = enum.auto()
    TITLES = enum.auto()
    SELECTION = enum.auto()
    LOTS = enum.auto()
    KNOCKOUTS = enum.auto()
    FINAL = enum.auto()


@cache
def _quantiles(purpose: Draws) -> np.ndarray:
    """A selection's noise is Gumbel, and all else is standard normal.

    News takes most draws and matters least, so its table is small enough for the fastest cache.
    """
    from scipy.special import ndtri

    count = 2**11 if purpose == Draws.NEWS else 2**16
    shares = (np.arange(count) + 0.5) / count
    if purpose == Draws.SELECTION:
        return -np.log(-np.log(shares)).astype(np.float32)
    return (ndtri(shares) / ndtri(shares).std()).astype(np.float32)


@lru_cache(maxsize=8)
def _network(starts: tuple[int, ...]) -> np.ndarray:
    """The pairs of places that Batcher's merge exchange compares, to sort each run."""
    pairs = [np.empty((0, 2), int)]
    for low, high in pairwise(starts):
        bit = top = 1 << max(high - low - 1, 1).bit_length() - 1
        while bit:
            bound, wanted, gap = top, 0, bit
            while gap:
                at = np.arange(high - low - gap)
                pairs.append(low + at[at & bit == wanted, None] + [0, gap])
                gap, bound, wanted = bound - bit, bound // 2, bit
            bit //= 2
    return np.concatenate(pairs).astype(np.uint32)


class Rated(NamedTuple):
    rating: np.ndarray
    state: np.ndarray | None = None  # whatever else its maker needs to go on from here


class Titles(NamedTuple):
    """The title games that are simulated, whose margins follow the others' in `Batch.margin`."""

    first: np.ndarray  # the host, if there is one
    second: np.ndarray
    is_champion: np.ndarray  # by team


@dataclass(eq=False)
class Batch:
    seed: int
    seasons: range  # it starts at a multiple of LANES
    games: int  # to come, title games included
    spare: Sequence[np.ndarray] = ()  # the tables of the batch before: fresh memory is slow

    def __post_init__(self) -> None:
        self.blocks = -(-len(self.seasons) // LANES)
        self.tables: list[np.ndarray] = []
        self.margin = self.table(self.games + 1)  # in steps; games that were played read the last
        self.margin[:, -1] = 0

    def table(self, rows: int) -> np.ndarray:
        shape, turn = (self.blocks, rows, LANES), len(self.tables)
        if turn < len(self.spare) and self.spare[turn].shape == shape:
            self.tables.append(self.spare[turn])
        else:
            self.tables.append(new_tables(self.blocks * rows)[0].reshape(shape))
        return self.tables[-1]

    def filled(self, values: np.ndarray) -> np.ndarray:
        """A table in which every season has these values."""
        table = self.table(len(values))
        table[:] = values[:, None]
        return table

    def draws(self, purpose: Draws, rows: int) -> np.ndarray:
        table, keys = self.table(rows), np.empty(LANES, np.uint64)
        draw_values(
            np.uint64(self.seed),
            self.seasons.start,
            purpose << 32,
            _quantiles(purpose),
            keys,
            table,
        )
        return table

    def times(self, matrix: np.ndarray, table: np.ndarray, lower: bool = False) -> np.ndarray:
        """The matrix, which may be lower triangular, times each season's column."""
        rows, columns = matrix.shape
        product = self.table(rows)
        multiply(matrix, np.arange(rows) + 1 if lower else np.full(rows, columns), table, product)
        return product

    def totals(
        self, fixtures: np.ndarray, games: np.ndarray, start: np.ndarray, cap: float = np.inf
    ) -> np.ndarray:
        """Each team's wins, losses and capped margins: those of `start`, and in these games."""
        size = start.shape[1]
        totals = self.table(3 * size).reshape(3, self.blocks, size, LANES)
        add_up(fixtures, games, float(cap), start.astype(np.float32), self.margin, totals)
        return totals

    def sorted(
        self, values: np.ndarray, teams: np.ndarray, start: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The values of each run of these teams, highest first; and the teams in that order."""
        ordered, order = self.table(len(teams)), self.table(len(teams))
        network = _network((0, len(teams)) if start is None else tuple(start.tolist()))
        sort_teams(values, teams, network, ordered, order)
        return ordered, order.astype(np.int32).view(np.uint32)

    def cells(self, teams: np.ndarray, rows: int) -> np.ndarray:
        """Where each season's teams are in a flattened table of so many rows."""
        cells = teams * np.intp(LANES)
        cells += np.arange(self.blocks)[:, None, None] * (rows * LANES) + np.arange(LANES)
        return cells

    def rows(self, season: Season, number: int, stage: int, titles: Titles | None) -> Rows:
        """One season's simulated games: those of so many weeks, and past the last, title games."""
        block, lane = divmod(number, LANES)
        rows = season.future.take(season.future_week < stage)
        if titles and stage > season.weeks:
            (held, hosted, _), before = season.title_games, season.rows
            games = Rows.of(
                home=titles.first[block, :, lane],
                away=titles.second[block, :, lane],
                neutral=~hosted,
                stage=np.full(len(held), Stage.TITLE),
                date=np.full(len(held), before.date.max() + np.timedelta64(7, "D")),
                week=np.full(len(held), before.week.max() + 1 if before.week.min() >= 0 else -1),
                season=np.full(len(held), season.year),
                home_conference=held,
                away_conference=held,
            )
            rows = rows.followed_by(games)
        return season.with_margins(rows, self.margin[block, : len(rows), lane])


def new_fixtures(season: Season, **columns: np.ndarray | float) -> np.ndarray:
    fixtures = np.empty(len(season.future), FIXTURE)
    for name, values in {"home": season.future.home, "away": season.future.away, **columns}.items():
        fixtures[name] = values
    return fixtures


def lead_and_band(odds: Odds, *sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the band of ties of a normal lead, of variance 1, that has these odds."""
    from scipy.special import ndtri

    chance, draw = odds.chance(*sides), odds.draw(*sides)
    win, loss = (
        ndtri((share - draw / 2).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE))
        for share in (chance, 1 - chance)
    )
    return (win - loss) / 2, np.where(draw > 0, -(win + loss) / 2, 0).clip(0)
