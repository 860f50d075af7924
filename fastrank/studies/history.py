"""The ratings themselves, at every cut-off and at the end of every season."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import Frame, frame_of, optional_column, stacked, team_column
from fastrank.games import Games
from fastrank.games.field import POOLED_NAME
from fastrank.results.ranking import Ranking

from .backtest import Backtest, Setting
from .entrants import Candidate
from .folds import Fold
from .raters import rater_of
from .tables import labels, named
from .trials import Piece, Trial

MAX_ROWS = 100_000_000


def history(
    backtest: Backtest,
    candidates: Sequence[Candidate],
    years: Sequence[int],
    client: Any,
    skipped: dict[int, str],
) -> Frame:
    teams = sum(len(backtest.seasons[year].names) for year in years)
    if (rows := teams * (1 + backtest.design.cuts) * len(candidates)) > MAX_ROWS:
        raise InputError(f"about {rows:,} ratings is past the limit of {MAX_ROWS:,}")
    frames, names = [], labels(candidates)
    for year, pieces in backtest.each(_ratings, candidates, years, client, skipped):
        found = {name: np.concatenate([piece[name] for piece in pieces]) for name in pieces[0]}
        season = backtest.seasons[year]
        teams_named = season.names + (POOLED_NAME,) * bool((found["team"] < 0).any())
        table = {
            "season": optional_column(np.full(len(found["team"]), year)),
            "week": optional_column(found["week"], -1),
            "date": found["date"],
            "final": found["final"],
            "team": team_column(teams_named).gather(found["team"] % len(teams_named)),
            "rating": found["rating"],
            "rank": optional_column(found["rank"]),
            "group": found["group"],
        }
        frames.append(frame_of(named(names, found["candidate"]) | table))
    return stacked(frames)


def _ratings(setting: Setting, trial: Trial) -> Piece:
    season = trial.season
    season.require_games()
    raters = [rater_of(candidate, trial) for candidate in trial.candidates]
    parts: list[list[Piece]] = [[] for _ in raters]
    places = {name: place for place, name in enumerate(season.names)}
    for fold in _moments(setting, season):
        rows = fold.known.rows
        about = {
            "week": int(rows.week.max()),
            "date": rows.date.max(),
            "final": fold.known is season,
        }
        for number, rater in enumerate(raters):
            ranking = rater.ranking(fold)
            assert ranking is not None
            part = _standing(ranking, places)
            every = about | {"candidate": trial.first + number}
            size = len(part["team"])
            parts[number].append(part | {k: np.full(size, value) for k, value in every.items()})
    ordered = [part for own in parts for part in own]
    return {name: np.concatenate([part[name] for part in ordered]) for name in ordered[0]}


def _moments(setting: Setting, season: Games) -> Iterator[Fold]:
    last = None
    for fold in setting.design.folds(season):
        if fold.known is not last and 0 < len(fold.known) < len(season):
            yield fold
        last = fold.known
    yield Fold.at_the_end(season)


def _standing(ranking: Ranking, places: dict[Any, int]) -> Piece:
    """The teams of this season, by their `places` among its names. The pool is -1."""
    games, gone = ranking.games, -2
    team = np.array([places.get(name, gone) for name in games.teams])
    team[len(team) - games.field.pooled :] = -1
    team = ranking.arranged(team, gone)
    columns = {"team": team, "rating": ranking.ratings, "rank": ranking.ranks}
    return {
        name: each[team != gone] for name, each in (columns | {"group": ranking.groups}).items()
    }
