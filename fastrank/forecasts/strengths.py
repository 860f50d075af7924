"""Who wins a game, by default: each season draws true strengths from the dynamic model's posterior.

The kernel carries only how far each team is from its expected strength. Each game's head start and
band of ties are then set so that, over all seasons, it has the model's own chances.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastrank.kernels.filters.model import Constants
from fastrank.kernels.season.games import DRAWN, Drift, play_drifting
from fastrank.methods.dynamic import DynamicRanking
from fastrank.methods.dynamic_odds import DynamicOdds, outlook_of

from .batch import Batch, Draws, Rated, lead_and_band, new_fixtures
from .rater import Rater

_TINY = 1e-12
_JITTER = 1e-7  # two teams that play as the pool have one strength, which Cholesky cannot factor


@dataclass(frozen=True, eq=False)
class DrawnStrengths:
    """Strengths are in units of a game's noise."""

    fixtures: np.ndarray
    week_start: np.ndarray
    root: np.ndarray  # of the covariance of the first draw
    shift: np.ndarray  # its mean, which only fixed results move from 0
    drift: Drift
    expected: np.ndarray  # each team's strength after the regular season
    home: float
    scale: float
    slope = 1.0  # the lead for one unit of rating
    calls = 0

    @classmethod
    def of(cls, rater: Rater, fixed: np.ndarray) -> Self:
        season, rows = rater.season, rater.season.future
        weekly = [rater.odds(rater.ranking, week) for week in range(season.weeks + 1)]
        assert isinstance(rater.ranking, DynamicRanking) and isinstance(weekly[0], DynamicOdds)
        outlook = outlook_of(weekly[0], rater.ranking.observation)
        constants = outlook.constants
        # With goals, the noise is that of the difference of two Poisson counts.
        goals = 2 * np.exp(outlook.league_pace) if outlook.observation == "goals" else None
        noise = constants.noise if goals is None else 2 / np.sqrt(goals)
        scale = (noise if goals is None else np.sqrt(goals)) / season.step
        scale *= outlook.observation != "wins"
        unit = noise / constants.sharpness
        drift, reach, variance = _drift(outlook.parts / unit**2, constants, unit, season.week_gaps)
        covariance = outlook.covariance / unit**2

        lead, band = np.zeros((2, len(rows)))
        for week, odds in enumerate(weekly[:-1]):
            now = season.future_week == week
            sides = rows.home[now], rows.away[now], 1.0 - rows.neutral[now]
            lead[now], band[now] = lead_and_band(odds, *sides)
        pooled = np.maximum(rows.home, rows.away) == len(season.teams) - season.pooled
        slope = 1 / np.hypot(1, pooled * constants.outsider_noise / noise)
        home, away = (season.future_week, rows.home), (season.future_week, rows.away)
        shared = covariance[rows.home, rows.away] * reach[home] * reach[away]
        spread = np.sqrt(1 + slope**2 * (variance[home] + variance[away] - 2 * shared))
        fixtures = new_fixtures(
            season,
            slope=slope,
            head_start=lead * spread,
            band=band * spread,
            scale=scale / slope,
            fixed=fixed,
        )
        loadings = np.stack([slope * reach[home], -slope * reach[away]], axis=1)
        shift, covariance = _given(fixtures, loadings, spread, covariance)
        jitter = (_JITTER * covariance.diagonal().max() + _TINY) * np.eye(len(shift))
        return cls(
            fixtures,
            season.week_start,
            np.linalg.cholesky(covariance + jitter).astype(np.float32),
            shift.astype(np.float32),
            drift,
            (weekly[-1].strength / unit).astype(np.float32),
            float(outlook.home / unit),
            float(scale),
        )

    def play(self, batch: Batch) -> Rated:
        """The regular season; it returns the true strengths after it."""
        size, weeks = len(self.shift), len(self.drift.kept)
        strength = batch.times(self.root, batch.draws(Draws.STRENGTHS, size), lower=True)
        strength += self.shift[:, None]
        news = batch.draws(Draws.NEWS, weeks * size)
        luck, form = batch.draws(Draws.GAMES, len(self.fixtures)), batch.table(size)[0]
        play_drifting(
            self.fixtures, self.week_start, self.drift, news, luck, form, strength, batch.margin
        )
        strength += self.expected[:, None]
        return Rated(strength)


def _drift(
    parts: np.ndarray, constants: Constants, unit: float, gaps: np.ndarray
) -> tuple[Drift, np.ndarray, np.ndarray]:
    """The drift; and by week and team, what is left of the first draw, and the variance.

    Only the sum of level and form decides games. So its path is drawn as a Kalman filter would see
    it, with one piece of news a week, and `hidden` is the variance left in how that sum is split.
    """
    level, shared, form = parts[:, 0, 0], parts[:, 0, 1], parts[:, 1, 1]
    total = np.maximum(level + 2 * shared + form, _TINY)
    share = (shared + form) / total
    hidden = np.maximum(form - share**2 * total, 0)
    kept = 0.5 ** (gaps / constants.form_half_life)
    level_rate, form_variance = (constants.level_drift / unit) ** 2, (constants.form_sd / unit) ** 2
    gains = np.zeros((2, len(gaps), len(total)), np.float32)
    for week, (gap, left) in enumerate(zip(gaps, kept, strict=True)):
        new_level, new_form = gap * level_rate, (1 - left**2) * form_variance
        news = np.sqrt(hidden * (1 - left) ** 2 + new_level + new_form + _TINY)
        level_gain = (hidden * (1 - left) + new_level) / news
        gains[:, week] = news, news - level_gain
        hidden = hidden + new_level - level_gain**2
    weeks = np.append(0, gaps.cumsum())[:, None]
    left = 0.5 ** (weeks / constants.form_half_life)
    variance = level + 2 * left * shared + left**2 * form
    variance += weeks * level_rate + (1 - left**2) * form_variance
    drift = Drift(share.astype(np.float32), kept.astype(np.float32), gains[0], gains[1])
    return drift, 1 - share * (1 - left), variance


def _given(
    fixtures: np.ndarray, loadings: np.ndarray, spread: np.ndarray, covariance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first draw's mean and covariance given the fixed results, matched by moments.

    A team that wins out is probably better than it seemed. `loadings` has the weight of each side's
    first draw in a game's lead, and `spread` that lead's deviation before anything is fixed.
    """
    from scipy.special import log_ndtr

    mean, before, after = np.zeros(len(covariance)), covariance, covariance.copy()
    for game in np.flatnonzero(fixtures["fixed"] != DRAWN):
        fixture, weights = fixtures[game], loadings[game]
        sides, sign = [fixture["home"], fixture["away"]], fixture["fixed"]
        moves = after[:, sides] @ weights
        known = weights @ (before[np.ix_(sides, sides)] - after[np.ix_(sides, sides)]) @ weights
        deviation = np.sqrt(spread[game] ** 2 - known)
        lead = fixture["head_start"] + weights @ mean[sides]
        pull, shrink = -lead / deviation, 1.0  # a tie: the lead was 0
        if sign:
            edge = (sign * lead - fixture["band"]) / deviation
            hazard = np.exp(-(edge**2) / 2 - log_ndtr(edge)) / np.sqrt(2 * np.pi)
            pull, shrink = sign * hazard, hazard * (hazard + edge)
            fixture["scale"] *= (
                deviation * (edge + hazard) * np.sqrt(np.pi / 2)
            )  # an upset is close
        mean += moves * pull / deviation
        after -= np.outer(moves, moves) * (shrink / deviation**2)
    return mean, after
