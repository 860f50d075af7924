"""The logistic that turns any method's ratings into win probabilities.

Ratings explain the games that made them far better than they will explain the next one, so a fit
to those results is overconfident. The fit here is to what a replay of each game should bring,
according to a least-squares model that is shrunk by as much as luck would explain.
"""

import weakref
from dataclasses import dataclass

import numpy as np

from fastrank.games import Games
from fastrank.games.field import games_played, repeats
from fastrank.kernels.linear.projection import gap_moments
from fastrank.solvers.margins import Belief, fit_margins

# The share of a result's variance that one team's strength explains: before any games, how many
# pairs of games that guess is worth, and its limits.
_USUAL_SHARE, _USUAL_SHARE_PAIRS, _SHARE_RANGE = 0.2, 30.0, (0.002, 0.4)
_HOME_PULL = 25.0  # toward no edge, in games
_PROVISIONAL_PULL = 3.0  # in games
_LOGITS_PER_SIGMA = 1.7  # the logistic curve that is closest to the normal one
_LEAST_SLOPE = 0.01  # per typical gap, so that the better rating is always the favourite
_ROUNDING = 1e-9  # smaller typical gaps, beside the ratings' size, are ties


@dataclass(frozen=True, eq=False)
class _Replays:
    """Sums over games of the expected outcome e, in units of its noise, and of the venue v."""

    count: np.ndarray
    totals: np.ndarray  # e and v for each team, signed by its side
    games: float
    ee: float
    ev: float
    vv: float


_KNOWN: weakref.WeakKeyDictionary[Games, _Replays] = weakref.WeakKeyDictionary()


def fitted_strengths(
    games: Games, values: np.ndarray, by_group: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Log odds: strength[k, team] and home[k] for values[k, team], whose differences matter."""
    rows, sums = games.played, _replays(games)
    values = np.ascontiguousarray(values, float)
    size = np.abs(values[:, 0]) + 1e-3
    strength = _centred(values, games.groups if by_group else None)
    if games.field.provisional.any():
        _temper_provisional(games, strength)
    dd, de, dv = gap_moments(strength, rows.home, rows.away, sums.count, sums.totals)

    # Least squares of e on the gap d and on v. A game's worth of doubt keeps a tiny league sane.
    typical = np.sqrt(dd / sums.games)
    tied = typical <= _ROUNDING * size
    typical[tied] = np.inf
    de, dv, dd, vv = de / typical, dv / typical, sums.games + 1, sums.vv + 1
    slope = np.maximum((de * vv - dv * sums.ev) / (dd * vv - dv * dv), _LEAST_SLOPE)
    home = (sums.ev - slope * dv) / vv
    # What the ratings fail to explain is more noise.
    explained = slope * (2 * de - slope * sums.games) + home * (
        2 * (sums.ev - slope * dv) - home * sums.vv
    )
    scale = _LOGITS_PER_SIGMA / np.sqrt(1 + np.maximum(sums.ee - explained, 0) / sums.games)
    strength *= (scale * slope / typical)[:, None]
    return strength, scale * home


def _temper_provisional(games: Games, strength: np.ndarray) -> None:
    """One upset can top a ranking, so a team with few games plays mostly as such teams do."""
    few = games.field.provisional
    played = games_played(games.played, len(few))[few]
    usual = strength[:, few].sum(axis=1, keepdims=True) / (few.sum() + 1)
    strength[:, few] = usual + (strength[:, few] - usual) * played / (played + _PROVISIONAL_PULL)


def _centred(values: np.ndarray, groups: np.ndarray | None) -> np.ndarray:
    if groups is None or not groups.any():
        return values - values.mean(axis=1, keepdims=True)
    sizes = np.bincount(groups)
    by_group = values[:, np.argsort(groups, kind="stable")]
    means = np.add.reduceat(by_group, np.cumsum(sizes) - sizes, axis=1) / sizes
    return values - means.take(groups, axis=1)


def _replays(games: Games) -> _Replays:
    """From the margins, or without scores from the results as 1, 0 and -1. Methods share it."""
    if (known := _KNOWN.get(games)) is not None:
        return known
    rows = games.played
    outcome, count, venue = rows.margin, repeats(rows).copy(), 1.0 - rows.neutral
    if unscored := np.isnan(outcome).any():
        outcome = 2 * rows.result - 1
    at_home = count * venue
    home = (at_home * outcome).sum() / (at_home.sum() + _HOME_PULL)
    share = _share_of_strength(games, outcome - home * venue, count)
    fit = fit_margins(games, outcome, count, Belief(None, 1 / share - 2, 0.0, _HOME_PULL))
    expected = fit.ratings[rows.home] - fit.ratings[rows.away] + fit.home * venue
    if unscored:  # a discriminant's log odds: twice the prediction over the unexplained share
        expected *= 2 / _LOGITS_PER_SIGMA / max((fit.sigma / fit.scale) ** 2, 0.5)
    else:
        expected /= fit.sigma
    weighted = count * expected
    totals = np.stack([games.totals(weighted, -weighted), games.totals(at_home, -at_home)])
    sums = count.sum(), (weighted * expected).sum(), (weighted * venue).sum(), at_home.sum()
    _KNOWN[games] = replays = _Replays(count, totals, *map(float, sums))
    return replays


def _share_of_strength(games: Games, outcome: np.ndarray, count: np.ndarray) -> float:
    """The correlation between two games of one team, which only its strength can cause."""
    weighted = count * outcome
    squared = weighted * outcome
    variance = squared.sum() / count.sum()
    if not variance:
        return _USUAL_SHARE
    played = games.totals(count, count)
    products = games.totals(weighted, -weighted) ** 2 - games.totals(squared, squared)
    seen = (products / played).sum() / variance + _USUAL_SHARE * _USUAL_SHARE_PAIRS
    return float(np.clip(seen / ((played - 1).sum() + _USUAL_SHARE_PAIRS), *_SHARE_RANGE))
