"""The Bayesian grid, in its two forms."""

from dataclasses import replace

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.odds.model import Prior
from fastrank.running.chunks import thread_count
from fastrank.solvers.beliefs.model import PRIOR_DEVIATIONS, Grid, graph_of
from fastrank.solvers.beliefs.solve import solve

from .bayesian_ranking import BayesianRanking
from .contract import method
from .priors import PriorSource, carried_over, prior_notes

_GREATEST_UPSET = 10  # in noises; soon after, the likelihood's floor stops it pulling at all
_FURTHEST_PRIOR = 10  # in deviations; it keeps the priors within the range of a double


@method(takes_weights=True)
def bayes(
    games: Games,
    *,
    prior_sd: float = 14.0,
    noise: float = 13.0,
    home: float = 0.0,
    prior: PriorSource | None = None,
    carry: float | None = None,
    threads: int | None = None,
) -> BayesianRanking:
    """Posterior mean strength in points, by belief propagation on 401 bins.

    P(i beats j) = Phi((r_i - r_j + home) / noise). A team's posterior is its normal prior times,
    for each game, that likelihood averaged over the opponent's distribution without that game.

    Parameters
    ----------
    games : Games
        The results to rate.
    prior_sd : float
        The prior's standard deviation, in points.
    noise : float
        The standard deviation of one game.
    home : float
        The home edge, in points.
    prior : Ranking, mapping or path, optional
        An earlier ranking in points, a mapping of team to points, or a file with the columns
        team and rating.
    carry : float, optional
        The share of `prior` that is kept; 0.75 by default.
    threads : int, optional
        How many to use; every core by default. The result is the same on any number.

    Returns
    -------
    BayesianRanking
        Posterior means, with `sd`, `bins` and `posteriors`.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> ranking = fr.bayes(games)
    >>> round(ranking["Ash"], 1), ranking.sd.round(1).tolist()
    (8.5, [12.0, 10.8, 12.0])
    """
    spread = checks.number("prior_sd", prior_sd, 1e-6, 1e6)
    start = carried_over(prior, carry)
    means = start.of(games.teams)
    furthest = np.abs(means).max()
    if furthest > _FURTHEST_PRIOR * spread:
        raise InputError(
            f"a prior of {furthest:g} needs a prior_sd of {furthest / _FURTHEST_PRIOR:g} or more"
        )
    grid = _grid(PRIOR_DEVIATIONS * spread + furthest, means, spread, noise, home)
    return _rank(games, grid, start, threads, leave_out=True)


@method(takes_weights=True)
def sortacus(
    games: Games,
    *,
    prior_sd: float = 14.0,
    noise: float = 13.0,
    home: float = 0.0,
    span: float = 36.0,
    threads: int | None = None,
) -> BayesianRanking:
    """The published form of `bayes`, which uses the opponents' whole posteriors.

    Each game is counted twice, since it is already in the opponent's posterior.

    Parameters
    ----------
    games : Games
        The results to rate.
    prior_sd : float
        The prior's standard deviation, in points.
    noise : float
        The standard deviation of one game.
    home : float
        The home edge, in points.
    span : float
        The bins run from -`span` to `span`.
    threads : int, optional
        How many to use; every core by default. The result is the same on any number.

    Returns
    -------
    BayesianRanking
        Posterior means, with `sd`, `bins` and `posteriors`.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> round(fr.sortacus(games)["Ash"], 1)
    6.8
    """
    spread = checks.number("prior_sd", prior_sd, 1e-6, 1e6)
    span = checks.within("span", span, spread / 10, 20 * spread)
    grid = _grid(span, np.zeros(len(games.teams)), spread, noise, home)
    return _rank(games, grid, Prior(), threads, leave_out=False)


def _grid(span: float, means: np.ndarray, spread: float, noise: float, home: float) -> Grid:
    # Below this, the chance of a win would jump from one bin to the next.
    noise = checks.within("noise", noise, span / 100, 1e9)
    return Grid(span, means, spread, noise, checks.within("home", home, -3 * noise, 3 * noise))


def _rank(
    games: Games, grid: Grid, start: Prior, threads: int | None, *, leave_out: bool
) -> BayesianRanking:
    graph = graph_of(games, leave_out=leave_out, venues=grid.home != 0)
    solution = solve(graph, grid, thread_count(threads))
    _require_no_miracle(games, grid, solution.mean)
    return BayesianRanking(
        games,
        solution.mean,
        iterations=solution.passes,
        residual=solution.error,
        accuracy=grid.error_scale * 1e-5,
        prior=replace(start, variance=grid.prior_sd**2),
        remarks=prior_notes(start, games),
        grid=grid,
        solution=solution,
    )


def _require_no_miracle(games: Games, grid: Grid, mean: np.ndarray) -> None:
    if np.ptp(mean) + abs(grid.home) < _GREATEST_UPSET * grid.noise:
        return
    rows = games.played
    lead = mean[rows.home] - mean[rows.away] + grid.home * ~rows.neutral
    upset = np.abs(lead) * (rows.result != (lead > 0)) / grid.noise
    if upset[worst := upset.argmax()] > _GREATEST_UPSET:
        game = f"{games.teams[rows.home[worst]]} v {games.teams[rows.away[worst]]}"
        raise InputError(f"the result of {game} is all but impossible at this noise; raise noise")
