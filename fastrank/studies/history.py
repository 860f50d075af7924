"""The ratings themselves, at every cut-off and at the end of every season."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from fastrank.base.errors import FastrankError, InputError
from fastrank.base.frames import optional_column, rows_of, stacked, team_column
from fastrank.results.ranking import Ranking

from .backtest import Backtest, require_a_season
from .entrants import Candidate
from .folds import Design
from .trials import Trial, options_for, rank

MAX_ROWS = 100_000_000


def history(
    backtest: Backtest, candidates: Sequence[Candidate], years: Sequence[int], client: Any
) -> tuple[pl.DataFrame, dict[int, str]]:
    """The table, and the reason for each season that is not in it."""
    seasons = map(backtest.seasons.__getitem__, years)
    moments = 1 + backtest.design.cuts
    if (
        rows := sum(len(season.names) for season in seasons) * moments * len(candidates)
    ) > MAX_ROWS:
        raise InputError(f"about {rows:,} ratings is past the limit of {MAX_ROWS:,}")
    frames, skipped = [], {}
    for year, parts in backtest.each(_rate, backtest.design, candidates, years, client):
        if reasons := [part for _, part in parts if isinstance(part, str)]:
            skipped[year] = reasons[0]
        else:
            frames += [part for _, part in parts]
    require_a_season(len(frames), skipped)
    return stacked(frames), skipped


def _rate(design: Design, trial: Trial) -> pl.DataFrame | str:
    season = trial.season
    try:
        season.require_games()
        folds = design.folds(season)
        earlier = [fold.known for fold in folds if 0 < len(fold.known) < len(season)]
        rated = []
        for candidate in trial.candidates:
            options = options_for(candidate, trial.earlier)
            rated += [(candidate, rank(candidate, games, options)) for games in [*earlier, season]]
    except FastrankError as error:
        return str(error)
    rankings: list[Ranking] = [ranking for _, ranking in rated]
    moments = pl.DataFrame(
        {
            "method": [candidate.entrant for candidate, _ in rated],
            "options": [candidate.description for candidate, _ in rated],
            "season": optional_column([trial.year] * len(rated)),
            "week": optional_column([int(each.games.rows.week.max()) for each in rankings], -1),
            "date": np.array([ranking.games.rows.date.max() for ranking in rankings]),
            "final": [ranking.games is season for ranking in rankings],
        }
    )
    by_team = {
        "team": team_column([team for ranking in rankings for team in ranking.teams]),
        "rating": np.concatenate([ranking.ratings for ranking in rankings]),
        "rank": optional_column(np.concatenate([ranking.ranks for ranking in rankings])),
        "group": np.concatenate([ranking.groups for ranking in rankings]),
    }
    moments = rows_of(moments, np.repeat(np.arange(len(rated)), list(map(len, rankings))))
    return pl.DataFrame(moments.to_dict() | by_team)
