"""One simulated season as games."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from fastrank.games import Games, Rows, Stage
from fastrank.kernels.core.vectors import LANES

from .plan import outcome_rows, play

if TYPE_CHECKING:
    from .result import Forecast


def replay(forecast: "Forecast", number: int) -> Games:
    """The rows are the past games, the games to come week by week, and then the title games."""
    season, plan, lane = forecast.season, forecast.plan, number % LANES
    _, space = play(plan, range(number - lane, number + 1))
    held = np.flatnonzero(plan.conferences.title_game)
    first, second = space.ending.finalists[held, :, lane].T
    before = season.rows
    titles = Rows.of(
        home=first,
        away=second,
        stage=np.full(len(held), Stage.TITLE),
        date=np.full(len(held), before.date.max() + np.timedelta64(7, "D")),
        week=np.full(len(held), before.week.max() + 1 if before.week.min() >= 0 else -1),
        season=np.full(len(held), season.year),
        home_conference=held,
        away_conference=held,
    )
    games = np.append(np.arange(len(season.future)), len(season.future) + held)
    drawn = outcome_rows(forecast.model).take(space.results.outcome[games, lane].astype(int))
    columns = {"result": drawn.result}
    if not np.isnan(season.past.margin).all():
        columns |= {"home_score": drawn.home_score, "away_score": drawn.away_score}
    later = replace(season.future.followed_by(titles), **columns)
    played = season.games(season.past.followed_by(later))
    return replace(played, source_notes=("The later games are simulated.",))
