"""How much a method's ratings vary when it rates the games again, resampled."""

import functools
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fastrank.games import Games, Rows
from fastrank.games.merged import merged
from fastrank.kernels.methods.resampling import WORD_DRAWS, random_factors
from fastrank.methods.contract import Method, Reweigher
from fastrank.results.ranking import Ranking

from .doubt import Doubt, spread_of
from .sampling import Sampler, Sampling, turns

_Rate = Callable[[Rows], np.ndarray]

_CHUNK_GAMES = 4_000_000  # games times draws
_MODEL_GAMES = 8.0  # what the model's standard error counts for, beside a team's own games
_NUDGE = 1 + 1e-9  # a weight that is not a whole number, so that `records` do not follow it


def standard_errors(
    method: Method, ranking: Ranking, doubt: Doubt, section: np.ndarray, sampling: Sampling
) -> tuple[np.ndarray, np.ndarray]:
    """Of `ranking.strengths`, with their degrees of freedom.

    They are the bootstrap's, steadied by the model's where a team has few games.
    """
    own, sums = ranking.strengths, np.zeros((2, len(section)))
    sampler, games = _resampler(method, ranking)
    for found in sampling.chunks(sampler, min(max(_CHUNK_GAMES // len(games), 1), WORD_DRAWS)):
        sums += (found - own).sum(axis=0), ((found - own) ** 2).sum(axis=0)
    resampled = np.maximum(sums[1] - sums[0] ** 2 / sampling.draws, 0) / (sampling.draws - 1)
    # The share of the strengths' variance that is in doubt is luck's share of the ratings' too.
    whole = spread_of(doubt.mean, section) + doubt.variance[section > 0].mean()
    modelled = doubt.variance / whole * spread_of(own, section)
    played = games.totals(games.evidence, games.evidence)
    # Ratings absorb part of each game's luck, which the bootstrap then cannot see.
    freedom = played * max(1 - 2 * (len(own) - 1) / played.sum(), 0) + _MODEL_GAMES
    return np.sqrt((played * resampled + _MODEL_GAMES * modelled) / freedom), freedom


def _resampler(method: Method, ranking: Ranking) -> tuple[Sampler, Games]:
    """A way to draw, and the games that it draws from: merged ones, if the method allows."""
    games, compact = ranking.games, merged(ranking.games)

    def rate(rows: Rows) -> np.ndarray:
        settings = method.on_threads(ranking.settings, 1)  # the draws fill the cores
        return method.run(games.with_played(rows), settings).strengths

    if method.reweigher is not None:
        quick = method.reweigher(ranking, compact)
        return _by_weights(rate, quick, compact), compact
    if not method.takes_weights or (method.is_users and not _heeds_weights(rate, games.played)):
        return functools.partial(_by_rows, rate, games), games
    if compact is not games and (
        method.ordered or not _alike(rate(_weighted(compact.played, _NUDGE)), ranking.strengths)
    ):
        compact = games
    return _by_weights(rate, None, compact), compact


def _by_weights(rate: _Rate, quick: Reweigher | None, games: Games) -> Sampler:
    """Each game gets a random weight, which keeps every team and every link."""
    turn = turns(games)

    def draw(rng: np.random.Generator, count: int) -> np.ndarray:
        factors = random_factors(games.counts, rng.bit_generator.random_raw(len(turn))[turn], count)
        if quick is not None and (found := quick(factors)) is not None:
            return found
        return np.array([rate(_weighted(games.played, each)) for each in factors.T])

    return draw


def _by_rows(rate: _Rate, games: Games, rng: np.random.Generator, count: int) -> np.ndarray:
    """Each game is played a Poisson number of times, in its own place in the order."""
    rows, found = games.played, []
    for copies in rng.poisson(1, (count, len(rows))):
        unseen = games.totals(1.0 * copies, 1.0 * copies) == 0
        copies[unseen[rows.home] | unseen[rows.away]] = 1  # every team must be rated
        found.append(rate(_repeated(rows, copies)))
    return np.array(found)


def _heeds_weights(rate: _Rate, rows: Rows) -> bool:
    """Whether a weight of 2 really does what playing the game twice does."""
    copies = np.random.default_rng(0).integers(1, 3, len(rows))
    return _alike(rate(_weighted(rows, copies * _NUDGE)), rate(_repeated(rows, copies)))


def _alike(first: np.ndarray, second: np.ndarray) -> bool:
    return bool(np.allclose(first, second, rtol=1e-8, atol=1e-4 * np.ptp(second)))


def _weighted(rows: Rows, factors: np.ndarray | float) -> Rows:
    return replace(rows, weight=rows.weight * factors)


def _repeated(rows: Rows, copies: np.ndarray) -> Rows:
    return rows.take(np.arange(len(rows)).repeat(copies))
