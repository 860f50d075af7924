"""`study`: running every candidate on every season."""

import os
from collections.abc import Iterable, Mapping, Sequence

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.games import Games
from fastrank.games.seasons import chosen_seasons
from fastrank.methods.contract import Options, require_games
from fastrank.methods.registry import Methods
from fastrank.running.chunks import Cluster, connected

from .backtest import Backtest
from .entrants import Candidate, candidates_of
from .folds import Design
from .history import history
from .predictions import Predictions
from .result import Study
from .rival_tables import RivalSource
from .rivals import Rival, rivals_of, with_rivals
from .seasons import Seasons
from .store import Store
from .trials import Setting


def study(
    games: Games,
    *,
    methods: Methods = "random_walk",
    grid: Options | None = None,
    predict: str | None = "week",
    cutoffs: Iterable[checks.Day] | checks.Day | None = None,
    seasons: Iterable[int] | int | None = None,
    tune: Iterable[int] | int | None = None,
    rivals: Mapping[str, RivalSource] | None = None,
    store: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    client: Cluster = None,
    progress: bool | None = None,
) -> Study:
    """Score methods on games that they have not seen, season by season.

    Parameters
    ----------
    games : Games
        One or more seasons.
    methods
        Names, "all", functions, or pairs of a method and its options.
    grid : mapping, optional
        Options for every method that takes them; "lrmc.a" names one method. A list of values
        is searched. `carry` makes a method with a `prior` start from the season before.
    predict : {"week", "postseason", "rest", None}
        Each week from the weeks before; the postseason; all after a cut-off; or nothing, for
        ratings alone.
    cutoffs : dates, optional
        Dates, or "MM-DD" for that day of every season.
    seasons : int or ints, optional
        The seasons to report; by default all that are not tuned on.
    tune : int or ints, optional
        The seasons on which each method's options are chosen, by log loss.
    rivals : mapping, optional
        Other predictions to score on the same games: each name with a frame or file, or with a
        pair of that and its columns, such as `(frame, {"margin": "line"})`. The roles are
        home_chance; home_win, draw and away_win; home_odds, draw_odds and away_odds; the same
        three with moneyline; margin; and spread. A row's game is known by row, or by home, away
        and date or season, or else by its place.
    store : path, optional
        A folder that keeps each finished piece, so that the same study goes on from there, or
        loads at once. Changed games, options or methods are worked out anew.
    threads : int, optional
        How many to use; every core by default. The result is the same on any number.
    client : distributed.Client or str, optional
        A Dask client, or a scheduler's address, to run on.
    progress : bool, optional
        Whether a long run shows a bar; by default, only on a terminal.

    Returns
    -------
    Study
        The scores.

    Examples
    --------
    >>> import fastrank as fr
    >>> found = fr.study(fr.synthetic(teams=32), methods=["colley", "least_squares"])
    >>> found.summary()["method", "games"].rows()
    [('colley', 192), ('least_squares', 192)]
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
    if rivals and predict is None:
        raise InputError("rivals need something to predict")
    design.require_cutoffs_within(split[year] for year in [*tuning, *reported])
    candidates = candidates_of(methods, grid, games, threads)
    if tuning and not any(candidate.varied for candidate in candidates):
        raise InputError("there is nothing to tune: give an option several values")
    others = rivals_of(rivals, split, {candidate.entrant for candidate in candidates})
    setting = Setting(design, split.often_drawn(reported))
    kept = None if store is None else Store(store)
    backtest = Backtest(split, setting, kept, threads, progress)
    with connected(client) as cluster:
        return _run(backtest, candidates, others, tuning, reported, cluster)


def _run(
    backtest: Backtest,
    candidates: Sequence[Candidate],
    rivals: Sequence[Rival],
    tuning: Sequence[int],
    years: Sequence[int],
    client: Cluster,
) -> Study:
    featured, search, report, tables = candidates, None, None, {}
    skipped: dict[int, str] = {}
    predictions: dict[int, Predictions] = {}
    remarks: list[str] = []
    if backtest.design.predict is None:
        tables["ratings"] = history(backtest, candidates, years, client, skipped)
    elif any(candidate.varied for candidate in candidates):
        search = backtest.search(candidates, tuning or years, client, skipped)
        best = search.best_of_each()
        featured = [candidates[place] for place in best]
        # With nothing to compare, the search has all that is printed. A user's function must not
        # be left for later, when it may have changed.
        if len(best) == 1 and not (tuning or rivals or featured[0].method.is_users):
            report = search.only(best)
    if report is None and not tables:
        left = [year for year in years if year not in skipped]
        predictions = backtest.predict(featured, left, client, skipped)
        if rivals:
            predictions, remarks = with_rivals(backtest, predictions, rivals, skipped)
        report = backtest.score([*featured, *rivals], predictions)
    return Study(
        backtest=backtest,
        candidates=candidates,
        featured=featured,
        seasons=tuple(year for year in years if year not in skipped),
        tuned_on=tuple(year for year in tuning if year not in skipped),
        skipped=dict(sorted(skipped.items())),
        search=search,
        report=report,
        remarks=remarks,
        _predictions=predictions,
        _tables=tables,
    )
