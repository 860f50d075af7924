"""`study`: running every candidate on every season."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from .. import checks
from ..errors import InputError
from ..games import Games
from ..parallel import connected
from ..registry import require_games
from ..tables import some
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
    tuning = _years("tune", tune, split) or ()
    reported = _years("seasons", seasons, split) or [y for y in split.years if y not in tuning]
    if both := sorted(set(tuning) & set(reported)):
        raise InputError(f"seasons cannot be both tuned on and reported: {some(both)}")
    if not reported:
        raise InputError("every season is tuned on, so none is left to report")
    if tuning and predict is None:
        raise InputError("tuning needs something to predict")
    candidates = candidates_of(methods, grid)
    if tuning and not any(candidate.varied for candidate in candidates):
        raise InputError("there is nothing to tune: give an option several values")
    backtest = Backtest(split, design, threads, progress)
    with connected(client) as cluster:
        return Study.run(games, backtest, candidates, tuning, reported, cluster)


def _years(name: str, asked: Any, split: Seasons) -> list[int] | None:
    if asked is None:
        return None
    listed = asked if isinstance(asked, Iterable) and not isinstance(asked, str) else [asked]
    years = sorted({checks.whole(name, year, 1, 9999) for year in itertools.islice(listed, 10**4)})
    if not years:
        raise InputError(f"{name} names no season")
    if absent := [year for year in years if year not in split.years]:
        span = f"{split.years[0]} to {split.years[-1]}"
        raise InputError(f"{name}: there are no games in {some(absent)}; the games cover {span}")
    return years
