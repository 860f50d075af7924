"""The odds of the games to come, in the form that the kernel takes.

Next week's are the ranking's own. Fitting the odds again in every simulated season would be slow,
so later weeks take their steepness from a few pilot seasons in which that is done.
"""

from dataclasses import dataclass, replace

import numpy as np

from fastrank.games import Games, Rows
from fastrank.kernels.season.weeks import BAND_WIDTH, BANDS, EVEN_BAND, OUTCOMES, QUANTILES
from fastrank.odds.replay import replay_of
from fastrank.results.ranking import Ranking

from .rater import Rater

_PILOT_TEAMS, _MOST_PILOTS = 64, 8  # a small league needs more seasons for the same precision


@dataclass(frozen=True, eq=False)
class SeasonOdds:
    """A game's edge is its week's slope times the gap in standard ratings, plus its head start."""

    slope: np.ndarray  # by week, and then for the games after the regular season
    head_start: np.ndarray  # by game: its venue, and whatever else the gap does not tell
    home: float  # the home edge after the regular season
    close_draws: float
    blind_draws: float
    margins: np.ndarray  # by band, the quantiles of the winner's margin


def season_odds(rater: Rater) -> SeasonOdds:
    margins, rng = winning_margins(rater.ranking.games), np.random.default_rng(0)
    count = min(-(-_PILOT_TEAMS // len(rater.season.teams)), _MOST_PILOTS)
    pilots = [_pilot(rater, margins, rng) for _ in range(count)]
    slope, head_start, home = (np.mean(part, axis=0) for part in zip(*pilots, strict=True))
    odds = rater.ranking.odds
    return SeasonOdds(slope, head_start, float(home), odds.close_draws, odds.blind_draws, margins)


def _pilot(
    rater: Rater, margins: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, float]:
    season, ranking, known = rater.season, rater.ranking, rater.season.past
    slope, head_start = np.zeros(season.weeks + 1), np.zeros(len(season.future))
    for week in range(season.weeks + 1):
        odds, rating = (
            ranking.odds.among(ranking.games.nodes, season.teams),
            rater.standardised(ranking),
        )
        teams = _fully_rated(ranking)
        x, y = rating[teams], odds.edge(teams, teams[:1], np.zeros(1))
        slope[week] = (
            max(np.cov(x, y)[0, 1] / x.var(ddof=1), 0) if len(x) > 1 and x.var() > 1e-12 else 0
        )
        if week < season.weeks:
            now = season.future_week == week
            rows = season.future.take(now)
            sides = rows.home, rows.away, 1 - rows.neutral
            edge, lot = odds.edge(*sides), rng.random(len(rows)) - odds.chance(*sides)
            head_start[now] = edge - slope[week] * (rating[rows.home] - rating[rows.away])
            sign = -np.sign(lot) * (np.abs(lot) >= odds.draw(*sides) / 2)
            band = np.clip(np.floor(sign * edge / BAND_WIDTH) + EVEN_BAND, 0, BANDS - 1).astype(int)
            margin = sign * margins[band, rng.integers(QUANTILES, size=len(rows))]
            known = known.followed_by(with_margins(rows, margin, season.scored))
            ranking = rater.rate(known)
    everyone = np.arange(len(rating))
    return slope, head_start, float(odds.edge(everyone, everyone, np.ones(1)).mean())


def _fully_rated(ranking: Ranking) -> np.ndarray:
    node = ranking.games.field.node
    return np.flatnonzero((node >= 0) & ~ranking.games.field.provisional[node])


def winning_margins(games: Games) -> np.ndarray:
    """For each band of the winner's edge, the quantiles of a normal margin that is above 0."""
    from scipy.special import ndtr, ndtri

    edge = (np.arange(BANDS)[:, None] - EVEN_BAND + 0.5) * BAND_WIDTH
    beyond = ndtr(edge) * (1 - (np.arange(QUANTILES) + 0.5) / QUANTILES)
    margins, played = (edge - ndtri(beyond)) * replay_of(games).noise, games.played.margin
    return np.ceil(margins) if (played == np.rint(played)).all() else margins


def with_margins(rows: Rows, margin: np.ndarray, scored: bool = True) -> Rows:
    """These games, played. Losers score 0."""
    home, away = (np.maximum(side, 0 if scored else np.nan) for side in (margin, -margin))
    return replace(rows, result=(1 + np.sign(margin)) / 2, home_score=home, away_score=away)


def outcome_rows(odds: SeasonOdds) -> Rows:
    """A game between teams 0 and 1 for each outcome that the kernel can draw."""
    hosted, result, band, quantile = np.indices(OUTCOMES).reshape(4, -1)
    rows = Rows.of(home=0 * hosted, away=0 * hosted + 1, neutral=hosted == 0)
    return with_margins(rows, odds.margins[band, quantile] * (result - 1))
