"""How sure a rank and a rating are."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, optional_column
from fastrank.games import Games
from fastrank.games.merged import merged
from fastrank.kernels.core.ranks import row_ranks
from fastrank.kernels.methods.resampling import nearest_ranges
from fastrank.methods.contract import Method, Options
from fastrank.methods.registry import MethodChoice, find_method
from fastrank.results.headings import dated
from fastrank.results.ranking import Ranking
from fastrank.results.report import Table
from fastrank.running.progress import progress_bar

from .bootstrap import standard_errors
from .doubt import Doubt, best_half_life, in_order, replay_doubt, rescaled
from .sampling import Sampler, Sampling

MAX_RANKS = 250_000_000  # draws times teams: 1 GB
_CHUNK_RANKS, _LEAST_CHUNK = 30_000, 16


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class RankIntervals(Table):
    """Arrays follow `teams`; a team with no rank has 0 in `low`, `high` and `in_top`."""

    ranking: Ranking
    low: np.ndarray  # the better end
    high: np.ndarray
    rating_low: np.ndarray  # NaN for a team with no games
    rating_high: np.ndarray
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
            self.caption,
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
    """Intervals for each team's true rank and rating, and its chance of the top `top`.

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
        How often an interval should hold the truth.
    draws : int
        How many times the strengths are drawn, and the games resampled.
    seed : int
        The same seed gives the same result.
    threads : int, optional
        How many to use; every core by default. The result is the same on any number.
    progress : bool, optional
        Whether a long run shows a bar; by default, only on a terminal.

    Returns
    -------
    RankIntervals
        The ranking, with `low`, `high`, `in_top`, `rating_low` and `rating_high`.

    Examples
    --------
    >>> import fastrank as fr
    >>> found = fr.rank_intervals(fr.colley(fr.synthetic(16)), top=4, draws=200)
    >>> round(float(found.in_top.sum()), 6)
    4.0
    """
    from scipy.special import stdtrit

    if method is not None:
        games = ranking.games if isinstance(ranking, Ranking) else ranking
        chosen = find_method(method)
        ranking = chosen.run(games, chosen.on_threads(options or {}, threads))
    elif options is not None:
        raise InputError("options are those of method, which is not given")
    if not isinstance(ranking, Ranking) or (rated := ranking.noiseless).rated_by is None:
        raise InputError("give a ranking that a method made, or the games and method=")
    if (rater := find_method(rated.rated_by)).required:
        raise InputError(f"{rated.method} rests on more than the games, so it cannot be resampled")
    top, level = checks.whole("top", top), checks.number("level", level, 0, 1)
    size, seed = len(rated.values), checks.seed(seed)
    draws = checks.whole("draws", draws, 2, min(MAX_RANKS // size, 10**6))
    ranks = rated.standings.ranks_by_node(size)
    if not ranks.any():
        raise InputError("no team has a rank, so none has an interval; lower min_games")
    section = _sections(rated, ranks)
    sd = _posterior_sd(rated)
    source = "the strengths and of resampled games" if sd is None else "posteriors"
    with progress_bar("Drawing", draws * (2 if sd is None else 1), progress) as advance:
        sampling = Sampling(draws, seed, threads, advance)
        if sd is None:
            doubt = _model(rater, rated, section, seed)
            sd, freedom = standard_errors(rater, rated, doubt, section, sampling)
            strengths: Sampler = in_order(doubt, ranks, section).draws
        else:
            own, freedom = Doubt(rated.strengths, sd**2), np.full(size, np.inf)
            strengths = getattr(rated, "draws", own.draws)
            if not _knows_more(rater, rated):
                model = in_order(_model(rater, rated, section, seed), ranks, section)
                strengths = rescaled(strengths, own, model, section)
        drawn = _drawn_ranks(strengths, section, sampling)

    by_node = *nearest_ranges(drawn, ranks, level), (drawn <= top).mean(axis=1)
    low, high, in_top = (ranking.arranged(values * (ranks > 0), 0) for values in by_node)
    reach = ranking.arranged(sd * stdtrit(freedom, (1 + level) / 2), np.nan)
    ratings = ranking.arranged(rated.values[rated.standings.equal_to], np.nan)
    ends = [ratings * np.exp(x) if rated.multiplicative else ratings + x for x in (-reach, reach)]
    added: dict[str, Any] = {"rank_low": optional_column(low), "rank_high": optional_column(high)}
    added[f"top_{top}"] = np.where(ranking.ranks > 0, in_top, np.nan)
    added |= {"rating_low": ends[0], "rating_high": ends[1]}
    note = f"The {100 * level:g}% intervals come from {draws:,} draws of {source}."
    return RankIntervals(
        frame_of(ranking.to_polars().to_dict() | added),
        ranking.title,
        (*ranking.notes, note),
        {**ranking.formats, f"top_{top}": ".3f"},
        heading=dated("How sure the ranks are", ranking.games),
        ranking=ranking,
        low=low,
        high=high,
        rating_low=ends[0],
        rating_high=ends[1],
        in_top=in_top,
        level=level,
    )


def _sections(ranking: Ranking, ranks: np.ndarray) -> np.ndarray:
    """Teams that are ranked against each other share a number from 1; the unranked have 0."""
    groups = ranking.games.groups * ranking.by_group
    section = np.zeros(len(ranks), np.int64)
    section[ranks > 0] = 1 + np.unique(groups[ranks > 0], return_inverse=True)[1]
    return section


def _follows_seasons(method: Method, ranking: Ranking) -> bool:
    return method.carries_state and len(ranking.games.seasons) > 1


def _knows_more(method: Method, ranking: Ranking) -> bool:
    """Whether a posterior rests on more than the model sees: a prior, or margins through time."""
    odds = ranking.odds
    return bool(odds.prior.points) or (odds.in_points and _follows_seasons(method, ranking))


def _model(method: Method, ranking: Ranking, section: np.ndarray, seed: int) -> Doubt:
    games = ranking.games
    if _follows_seasons(method, ranking) and not np.isnat(games.played.date).any():
        games = games.faded(best_half_life(games))
    return replay_doubt(merged(games), section, np.random.default_rng(seed))


def _posterior_sd(ranking: Ranking) -> np.ndarray | None:
    """The column `sd`, if the ranking has one, in the order of `games.teams`."""
    sd = ranking.columns().get("sd")
    return None if sd is None else sd[ranking.standings.order.argsort()[: len(ranking.values)]]


def _drawn_ranks(strengths: Sampler, section: np.ndarray, sampling: Sampling) -> np.ndarray:
    """Ranks[team, draw], with each team's in rising order."""

    def ranks(rng: np.random.Generator, count: int) -> np.ndarray:
        keys = np.ascontiguousarray(strengths(rng, count), float)
        return row_ranks(keys, np.zeros(keys.shape), keys.argsort(), section - 1, section.max())

    drawn, at = np.empty((len(section), sampling.draws), np.int32), 0
    for found in sampling.chunks(ranks, max(_CHUNK_RANKS // len(section), _LEAST_CHUNK)):
        drawn[:, at : at + len(found)] = found.T
        at += len(found)
    drawn.sort()
    return drawn
