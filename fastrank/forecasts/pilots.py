"""The odds of the games to come, where a method rates the teams again every week.

Next week's are the ranking's own. Fitting the odds again in every simulated season would be slow,
so later weeks take their steepness from a few pilot seasons in which that is done.
"""

from typing import NamedTuple

import numpy as np

from fastrank.odds.replay import replay_of
from fastrank.results.ranking import Ranking

from .batch import lead_and_band
from .rater import Rater

_PILOT_TEAMS, _MOST_PILOTS = 64, 8  # a small league needs more seasons for the same precision


class SeasonOdds(NamedTuple):
    """A game's lead is its week's slope times the gap in standard ratings, plus its head start."""

    slope: np.ndarray  # by week, and then for the games after the regular season
    head_start: np.ndarray  # by game: its venue, and whatever else the gap does not tell
    band: np.ndarray  # by game: leads within this are ties
    home: float  # the home edge after the regular season
    scale: float  # steps of margin for one unit of lead


def season_odds(rater: Rater) -> SeasonOdds:
    season, rng = rater.season, np.random.default_rng(0)
    scale = replay_of(rater.ranking.games).noise / season.step * season.scored
    count = min(-(-_PILOT_TEAMS // len(season.teams)), _MOST_PILOTS)
    pilots = [_pilot(rater, float(scale), rng) for _ in range(count)]
    return SeasonOdds(*(np.mean(part, axis=0) for part in zip(*pilots, strict=True)))


def _pilot(rater: Rater, scale: float, rng: np.random.Generator) -> SeasonOdds:
    season, ranking, future = rater.season, rater.ranking, rater.season.future
    slope, (head_start, band, margin) = np.zeros(season.weeks + 1), np.zeros((3, len(future)))
    for week in range(season.weeks + 1):
        odds, rating = rater.odds(ranking, week), rater.standardised(ranking)
        teams = _fully_rated(rater, ranking)
        if len(teams) > 1 and rating[teams].var() > 1e-12:
            middle = teams[[np.abs(rating[teams]).argmin()]]
            moments = np.cov(rating[teams], odds.edge(teams, middle, np.zeros(1)))
            slope[week] = max(moments[0, 1] / moments[0, 0], 0)
        if week < season.weeks:
            now = season.future_week == week
            rows = future.take(now)
            lead, band[now] = lead_and_band(odds, rows.home, rows.away, 1.0 - rows.neutral)
            head_start[now] = lead - slope[week] * (rating[rows.home] - rating[rows.away])
            lead += rng.normal(size=len(rows))
            margin[now] = np.sign(lead) * np.ceil(
                (np.abs(lead) - band[now]).clip(0) * (scale or 1e-9)
            )
            so_far = season.future_week <= week
            ranking = rater.rate(season.with_margins(future.take(so_far), margin[so_far]))
    teams, venue = np.arange(len(rating)), np.ones(1)
    rivals = np.argsort(rating)[np.abs(np.argsort(np.argsort(rating)) - 1)]  # the next one down
    home = (odds.edge(teams, rivals, venue) - odds.edge(teams, rivals, 0 * venue)).mean()
    return SeasonOdds(slope, head_start, band, float(home), scale)


def _fully_rated(rater: Rater, ranking: Ranking) -> np.ndarray:
    node = rater.nodes(ranking)[: len(rater.season.teams) - rater.season.pooled]
    return np.flatnonzero((node >= 0) & ~ranking.games.field.provisional[node])
