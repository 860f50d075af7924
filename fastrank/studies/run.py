"""`study`: running every candidate on every season."""

from collections.abc import Iterable, Mapping
from typing import Any

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.games import Games
from fastrank.games.seasons import chosen_seasons
from fastrank.methods.registry import require_games
from fastrank.running.chunks import connected

from .backtest import Backtest
from .entrants import Methods, candidates_of
from .folds import Design, Seasons
from .result import Study


def study(
    games: Games,
    *,
    methods: Methods = "random_walk",
    grid: Mapping[str, Any] | None = None,
    predict: str | None = "week",
    cutoffs: Iterable[checks.Day] | checks.Day | None = None,
    seasons: Iterable[int] | int | None = None,
    tune: Iterable[int] | int | None = None,
    threads: int | None = None,
    client: Any = None,
    progress: bool | None = None,
) -> Study:
    """Score methods on games that they have not seen, season by season.

    `methods` are names, (name, options) pairs or "all". `grid` gives options to every method that
    takes them; "lrmc.a" names one method. A list of values is searched. `carry` makes
    `least_squares` and `bayes` start from the season before.

    `predict` is "week" (each from the weeks before), "postseason", "rest" (all after a cut-off), or
    None for ratings alone. `cutoffs` are dates, or "MM-DD" for that day of every season.

    With `tune`, each method's options are chosen by log loss on those seasons, and reported on
    `seasons` (by default all the others). `client` is a Dask client or a scheduler's address.
    """
    require_games(games)
    design, split = Design.checked(predict, cutoffs), Seasons(games)
    tuning = [] if tune is None else chosen_seasons("tune", tune, split.years)
    reported = [year for year in split.years if year not in tuning]
    if seasons is not None:
        reported = chosen_seasons("seasons", seasons, split.years)
    if both := sorted(set(tuning) & set(reported)):
        raise InputError(f"seasons cannot be both tuned on and reported: {some(both)}")
    if not reported:
        raise InputError("every season is tuned on, so none is left to report")
    if tuning and predict is None:
        raise InputError("tuning needs something to predict")
    design.require_cutoffs_within(split[year] for year in [*tuning, *reported])
    candidates = candidates_of(methods, grid, games)
    if tuning and not any(candidate.varied for candidate in candidates):
        raise InputError("there is nothing to tune: give an option several values")
    backtest = Backtest(split, design, threads, progress)
    with connected(client) as cluster:
        return Study.run(games, backtest, candidates, tuning, reported, cluster)
