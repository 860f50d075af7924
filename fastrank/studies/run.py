"""`study`: running every candidate on every season."""

from collections.abc import Iterable

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.games import Games
from fastrank.games.seasons import chosen_seasons
from fastrank.methods.contract import Options, require_games
from fastrank.methods.registry import Methods
from fastrank.running.chunks import Cluster, connected

from .backtest import Backtest
from .entrants import candidates_of
from .folds import Design, Seasons
from .result import Study


def study(
    games: Games,
    *,
    methods: Methods = "random_walk",
    grid: Options | None = None,
    predict: str | None = "week",
    cutoffs: Iterable[checks.Day] | checks.Day | None = None,
    seasons: Iterable[int] | int | None = None,
    tune: Iterable[int] | int | None = None,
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
    design.require_cutoffs_within(split[year] for year in [*tuning, *reported])
    candidates = candidates_of(methods, grid, games)
    if tuning and not any(candidate.varied for candidate in candidates):
        raise InputError("there is nothing to tune: give an option several values")
    backtest = Backtest(split, design, threads, progress)
    with connected(client) as cluster:
        return Study.run(games, backtest, candidates, tuning, reported, cluster)
