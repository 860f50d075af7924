"""How sure a rank is."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, optional_column
from fastrank.games import Games
from fastrank.games.field import games_played, repeats
from fastrank.methods.bayesian_ranking import BayesianRanking
from fastrank.methods.contract import Options
from fastrank.methods.registry import MethodChoice, find_method
from fastrank.results.ranking import Ranking
from fastrank.results.report import Table
from fastrank.results.standings import Standings, standings
from fastrank.running.chunks import run_chunks
from fastrank.running.progress import progress_bar

MAX_RANKS = 250_000_000  # draws times teams: 1 GB
_CHUNK_GAMES = 20_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RankIntervals(Table):
    """Arrays follow `teams`; a team with no rank has 0 in each."""

    ranking: Ranking
    low: np.ndarray  # the better end
    high: np.ndarray
    in_top: np.ndarray  # the chance of a place in the top `top`
    level: float

    @property
    def teams(self) -> tuple[Any, ...]:
        return self.ranking.teams

    def for_reading(self, top: int) -> Frame:
        return self.ranking.leading(self.to_polars(), top)

    def plot(self, top: int = 25) -> Figure:
        from fastrank.plots.ratings import plot_rank_intervals

        return plot_rank_intervals(
            self.title,
            self.ranking.labels(top),
            self.ranking.ranks,
            self.low,
            self.high,
            self.level,
        )


def rank_intervals(
    ranking: Ranking | Games,
    *,
    method: MethodChoice | None = None,
    options: Options | None = None,
    top: int = 4,
    level: float = 0.95,
    draws: int = 1000,
    seed: int = 0,
    threads: int | None = None,
    progress: bool | None = None,
) -> RankIntervals:
    """Each team's central interval of ranks, and its chance of a place in the top `top`.

    Parameters
    ----------
    ranking : Ranking or Games
        A ranking that a method made, or the games to rate by `method`.
    method : str or callable, optional
        The method, for games.
    options : mapping, optional
        Options for `method`.
    top : int
        How many places make the top.
    level : float
        The share of draws that an interval holds.
    draws : int
        How many times the teams are ranked again.
    seed : int
        The same seed gives the same result.
    threads : int, optional
        How many to use; every core by default. The result is the same on any number.
    progress : bool, optional
        Whether a long run shows a bar; by default, only on a terminal.

    Returns
    -------
    RankIntervals
        The ranking, with `low`, `high` and `in_top`.

    Examples
    --------
    >>> import fastrank as fr
    >>> found = fr.rank_intervals(fr.colley(fr.synthetic(16)), top=4, draws=200)
    >>> round(float(found.in_top.sum()), 6)
    4.0
    """
    if method is not None:
        games = ranking.games if isinstance(ranking, Ranking) else ranking
        ranking = find_method(method).run(games, options)
    elif options is not None:
        raise InputError("options are those of method, which is not given")
    if not isinstance(ranking, Ranking) or (rated := ranking.noiseless).rated_by is None:
        raise InputError("give a ranking that a method made, or the games and method=")
    if find_method(rated.rated_by).required:
        raise InputError(f"{rated.method} rests on more than the games, so it cannot be resampled")
    top, level = checks.whole("top", top), checks.number("level", level, 0, 1)
    size = len(rated.values)
    draws = checks.whole("draws", draws, 2, min(MAX_RANKS // size, 10**6))
    step = max(1, _CHUNK_GAMES // max(len(rated.games), 500))
    chunks = [range(at, min(at + step, draws)) for at in range(0, draws, step)]
    ranks, places = np.empty((draws, size), np.int32), np.zeros(size)
    with progress_bar("Resampling", draws, progress) as advance:
        done = run_chunks(_draw, (rated, top, checks.seed(seed)), chunks, threads=threads)
        for chunk, (drawn, earned) in zip(chunks, done, strict=True):
            ranks[chunk] = drawn
            places += earned
            advance(len(chunk))
    ranks.sort(axis=0)
    beyond = int(draws * (1 - level) / 2)
    by_node = ranks[beyond], ranks[-1 - beyond], places / draws
    low, high, in_top = (ranking.arranged(values, 0) for values in by_node)
    added: dict[str, Any] = {"rank_low": optional_column(low), "rank_high": optional_column(high)}
    added[f"top_{top}"] = np.where(ranking.ranks > 0, in_top, np.nan)
    source = "posteriors" if isinstance(ranking, BayesianRanking) else "resampled games"
    notes = (*ranking.notes, f"{100 * level:g}% rank intervals, from {draws:,} draws of {source}.")
    table = frame_of(ranking.to_polars().to_dict() | added)
    shown = table, ranking.title, notes, {**ranking.formats, f"top_{top}": ".3f"}
    return RankIntervals(*shown, ranking=ranking, low=low, high=high, in_top=in_top, level=level)


def _draw(shared: tuple[Ranking, int, int], chunk: range) -> tuple[np.ndarray, np.ndarray]:
    ranking, top, seed = shared
    size = len(ranking.values)
    ranks, places = np.empty((len(chunk), size), np.int32), np.zeros(size)
    rng = np.random.default_rng([seed, chunk.start])
    source = _from_posteriors if isinstance(ranking, BayesianRanking) else _from_games
    for row, drawn in zip(ranks, source(ranking, rng), strict=False):
        row[:] = drawn.ranks_by_node(size)
        # Teams tied across the line share the places that are left.
        tie = row + (size + 1) * ranking.games.groups.astype(int) * ranking.by_group
        _, which, tied = np.unique(tie, return_inverse=True, return_counts=True)
        places += np.clip((min(top, size) + 1 - row) / tied[which], 0, 1) * (row > 0)
    return ranks, places


def _from_posteriors(ranking: Any, rng: np.random.Generator) -> Iterator[Standings]:
    while True:
        (drawn,) = ranking.draws(rng, 1)
        yield standings(ranking.games, drawn, np.zeros(len(drawn)), by_group=False)


def _from_games(ranking: Ranking, rng: np.random.Generator) -> Iterator[Standings]:
    assert ranking.rated_by is not None
    method, games = find_method(ranking.rated_by), ranking.games
    rows, count = games.played, repeats(games.played)
    each = 1 / games_played(rows, len(games.teams))
    doubt = (each[rows.home] + each[rows.away]) / 2
    shape, whole = count * np.array([1 + doubt, doubt]), count * (1 + 2 * doubt)
    both_ways = rows.followed_by(rows.reversed())
    while True:
        if method.takes_weights:
            factors = np.maximum(rng.standard_gamma(shape) / whole, 1e-6).ravel()
            drawn = replace(both_ways, weight=both_ways.weight * factors)
        else:
            copies = rng.poisson(count * shape / whole).T
            unseen = games.totals(*[copies.sum(axis=1, dtype=float)] * 2) == 0
            copies[unseen[rows.home] | unseen[rows.away], 0] = 1  # every team must be rated
            order = np.arange(len(both_ways)).reshape(2, -1).T.repeat(copies.ravel())
            drawn = replace(both_ways.take(order), weight=np.ones(len(order)))
        yield method.run(games.with_played(drawn), ranking.settings).standings
