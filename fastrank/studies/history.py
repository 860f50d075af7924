"""The ratings themselves, at every cut-off and at the end of every season."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import Frame, frame_of, optional_column, stacked, team_column
from fastrank.games.field import POOLED_NAME
from fastrank.results.ranking import Ranking
from fastrank.running.chunks import run_chunks

from .backtest import Backtest
from .entrants import Candidate
from .folds import Fold, merged
from .raters import rater_of
from .tables import labels, named
from .trials import Piece, Setting, Trial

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
    places = {name: place for place, name in enumerate(season.names)}

    def job(_: None, fold: Fold) -> list[Piece]:
        rows = fold.known.rows
        about = {
            "week": int(rows.week.max()),
            "date": rows.date.max(),
            "final": fold.known is season,
        }
        return [
            _standing(rater.ranking(fold), places, about | {"candidate": number})
            for number, rater in enumerate(raters, trial.first)
        ]

    folds = (
        each for each in merged(setting.design.folds(season)) if 0 < len(each.known) < len(season)
    )
    moments = itertools.chain(folds, [Fold.at_the_end(season)])
    done = run_chunks(job, None, moments, threads=setting.threads_for(trial))
    parts = [part for own in zip(*done, strict=True) for part in own]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _standing(ranking: Ranking | None, places: dict[Any, int], about: dict[str, Any]) -> Piece:
    """The teams of this season, by their `places` among its names. The pool is -1."""
    assert ranking is not None
    games, gone = ranking.games, -2
    team = np.array([places.get(name, gone) for name in games.teams])
    team[len(team) - games.field.pooled :] = -1
    team = ranking.arranged(team, gone)
    shown = np.flatnonzero(team != gone)
    own = {"team": team, "rating": ranking.ratings, "rank": ranking.ranks, "group": ranking.groups}
    piece = {name: column[shown] for name, column in own.items()}
    return piece | {name: np.full(len(shown), value) for name, value in about.items()}
