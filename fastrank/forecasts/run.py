"""`forecast`: the public call."""

from collections.abc import Iterable

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.games.synthetic import synthetic
from fastrank.methods.contract import Options, require_games
from fastrank.methods.dynamic import dynamic
from fastrank.methods.registry import MethodChoice
from fastrank.running.chunks import Cluster
from fastrank.running.compiling import compiling_ahead
from fastrank.sources.types import TableSource

from .committee import Committee
from .competitions import CompetitionChoice
from .counting import count_seasons
from .fixes import Fix, fixed_results
from .playing import Player, Selector, Simulator
from .playoffs import PlayoffChoice, choose_knockout
from .rater import choose_rater
from .rerating import Ranker, WeeklyRatings
from .result import Forecast
from .season import Season, split_season
from .strengths import DrawnStrengths

MAX_SIMS = 10**9


def forecast(
    games: Games,
    *,
    teams: "TableSource | None" = None,
    until: checks.Day | None = None,
    competition: CompetitionChoice = None,
    method: MethodChoice | None = None,
    options: Options | None = None,
    select: MethodChoice | None = None,
    playoff: PlayoffChoice = "auto",
    fix: Fix | Iterable[Fix] = (),
    sims: int = 10_000,
    seed: int = 0,
    threads: int | None = None,
    client: Cluster = None,
    progress: bool | None = None,
) -> Forecast:
    """Play out the rest of a season many times, under the rules of its competition.

    Each simulated season draws true strengths from the posterior of `dynamic`, lets them drift and
    plays the games. The rules then give the standings. Where a field is picked, a model of the
    committee picks it.

    Parameters
    ----------
    games : Games
        Those with no score, and those after `until`, are to come. Earlier seasons are history.
    teams : path or frame, optional
        A table with the columns team, conference, division and title_game. Every other team
        is pooled.
    until : date or str, optional
        The last day whose results are known.
    competition : str, mapping or path, optional
        "college-football", "nfl", "league", "open", or your own rules as a mapping or JSON file.
        By default it is chosen from the games' layout.
    method : str or callable, optional
        Run the published scheme instead: this method rates the teams again after every week, and
        picks the field.
    options : mapping, optional
        Options for `method`, or for `dynamic` without one.
    select : str or callable, optional
        A method that ranks each finished season and picks the field, or "committee".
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
    season = split_season(games.select(until=until), teams, competition)
    knockout = choose_knockout(playoff, season, strict=competition is not None)
    fixed, said = fixed_results(fix, season)
    with compiling_ahead([_rehearse_the_rules], threads):
        rater = choose_rater(season, dynamic if method is None else method, options, threads)
        player = (DrawnStrengths if method is None else WeeklyRatings).of(rater, fixed)
        selector = _selector(season, player, select)
        simulator = Simulator.of(season, player, selector, knockout, seed)
        raters = (rater, selector.rater) if isinstance(selector, Ranker) else (rater,)
        fresh = any(each.method.is_users for each in raters)
        counts = count_seasons(
            simulator, sims, fresh=fresh, threads=threads, client=client, progress=progress
        )
    return Forecast(sims, rater, simulator, said, counts)


def _rehearse_the_rules() -> None:
    """A method with no kernel of its own comes soonest to those of the standings and playoff."""

    def wins(games: Games) -> np.ndarray:
        return games.records[:, 0]

    forecast(synthetic(28), until="2000-10-14", method=wins, playoff=4, sims=1, threads=1)


def _selector(season: Season, player: Player, select: MethodChoice | None) -> Selector | None:
    if not season.competition.committee:
        if select is not None:
            raise InputError(
                f"select has nothing to pick: under {season.competition.name} rules, places are "
                "earned in the standings; competition 'open' ranks by selection"
            )
        return None
    if select is None and isinstance(player, WeeklyRatings):
        return player.ranker
    if select is None or select == "committee":
        return Committee.of(season, player.fixtures)
    stand_in = season.with_margins(
        season.future, np.where(player.fixtures["head_start"] < 0, -1, 1)
    )
    return Ranker.of(choose_rater(season, select, None, 1, stand_in), player.fixtures)
