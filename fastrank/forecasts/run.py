"""`forecast`: the public call."""

from collections.abc import Iterable, Mapping
from typing import Any

from fastrank.base import checks
from fastrank.games import Games
from fastrank.methods.registry import require_games

from .fixes import Fix, fixed_results
from .formats import PlayoffChoice, bracket_of, choose_playoff
from .model import fit_model, history_of
from .plan import count_seasons, make_plan
from .result import Forecast
from .rules import choose_rater
from .season import split_season

MAX_SIMS = 10**9


def forecast(
    games: Games,
    *,
    teams: Any = None,
    until: checks.Day | None = None,
    method: str | None = None,
    options: Mapping[str, Any] | None = None,
    playoff: PlayoffChoice = "auto",
    fix: Fix | Iterable[Fix] = (),
    sims: int = 10_000,
    seed: int = 0,
    threads: int | None = None,
    client: Any = None,
    progress: bool | None = None,
) -> Forecast:
    """Play out the rest of a season `sims` times, rating the teams again after every week.

    Games with no score, and those after `until`, are the ones to come. `teams` is a file or frame
    with the columns team, conference, division and title_game; every other team is pooled.
    `method` takes `options`; it defaults to `lrmc`, or to `least_squares` in a low-scoring sport,
    or to `colley` without scores. `playoff` is a season's format such as 2024, a number of teams, a
    `Playoff`, a JSON file of one, or None. `fix` holds results such as "Iowa wins out" or "Iowa
    beats Nebraska". `client` is a Dask client or a scheduler's address.
    """
    require_games(games)
    sims, seed = checks.whole("sims", sims, 1, MAX_SIMS), checks.seed(seed)
    season = split_season(games.select(until=until), teams)
    chosen = choose_playoff(playoff, season)
    bracket = bracket_of(chosen, season)
    fixed, said = fixed_results(fix, season)
    rater = choose_rater(season, method, options)
    model = fit_model(history_of(rater), rater.method.name)
    plan = make_plan(rater, model, fixed, bracket, seed)
    counts = count_seasons(plan, sims, threads, client, progress)
    return Forecast(sims, rater, model, chosen, said, plan, counts)
