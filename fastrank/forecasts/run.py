"""`forecast`: the public call."""

from collections.abc import Iterable

from fastrank.base import checks
from fastrank.games import Games
from fastrank.methods.contract import Options, require_games
from fastrank.methods.registry import MethodChoice
from fastrank.running.chunks import Cluster
from fastrank.sources.types import TableSource

from .fixes import Fix, fixed_results
from .formats import PlayoffChoice, bracket_of, choose_playoff
from .model import season_odds
from .plan import make_plan
from .playing import Simulator
from .rater import choose_rater
from .result import Forecast
from .season import split_season

MAX_SIMS = 10**9


def forecast(
    games: Games,
    *,
    teams: "TableSource | None" = None,
    until: checks.Day | None = None,
    method: MethodChoice | None = None,
    options: Options | None = None,
    playoff: PlayoffChoice = "auto",
    fix: Fix | Iterable[Fix] = (),
    sims: int = 10_000,
    seed: int = 0,
    threads: int | None = None,
    client: Cluster = None,
    progress: bool | None = None,
) -> Forecast:
    """Play out the rest of a season many times, rating the teams again after every week.

    Parameters
    ----------
    games : Games
        Those with no score, and those after `until`, are the ones to come.
    teams : path or frame, optional
        A table with the columns team, conference, division and title_game. Every other team
        is pooled.
    until : date or str, optional
        The last day whose results are known.
    method : str or callable, optional
        By default `lrmc`; `least_squares` in a low-scoring sport; `colley` without scores.
    options : mapping, optional
        Options for `method`.
    playoff : int, str, Playoff, mapping, path or None
        A season's format such as 2024, a number of teams, a `Playoff` or a JSON file of one.
    fix : str or sequence
        Results to assume, such as "Iowa wins out" or "Iowa beats Nebraska".
    sims : int
        How many seasons to play.
    seed : int
        The same seed gives the same result.
    threads : int, optional
        How many to use; every core by default. The result is the same on any number.
    client : distributed.Client or str, optional
        A Dask client, or a scheduler's address, to run on.
    progress : bool, optional
        Whether a long run shows a bar; by default, only on a terminal.

    Returns
    -------
    Forecast
        Each team's odds.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.synthetic(teams=28).select(until="2000-10-14")
    >>> odds = fr.forecast(games, playoff=4, sims=1000)
    >>> round(odds.to_polars()["playoff"].sum(), 6)
    4.0
    """
    require_games(games)
    sims, seed = checks.whole("sims", sims, 1, MAX_SIMS), checks.seed(seed)
    season = split_season(games.select(until=until), teams)
    chosen = choose_playoff(playoff, season)
    bracket = bracket_of(chosen, season)
    fixed, said = fixed_results(fix, season)
    rater = choose_rater(season, method, options)
    model = season_odds(rater)
    plan = make_plan(rater, model, fixed, bracket, seed)
    counts = Simulator(rater, model, plan).count(sims, threads, client, progress)
    return Forecast(sims, rater, model, chosen, said, plan, counts)
