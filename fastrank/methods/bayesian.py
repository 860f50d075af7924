"""The Bayesian grid, in its two forms."""

import os
from collections.abc import Mapping

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games, Name
from fastrank.odds.model import Odds
from fastrank.results.ranking import Ranking
from fastrank.running.chunks import thread_count
from fastrank.solvers.beliefs.model import PRIOR_DEVIATIONS, Grid, graph_of
from fastrank.solvers.beliefs.solve import solve

from .bayesian_ranking import BayesianRanking
from .priors import Prior, carried_over
from .registry import method

_GREATEST_UPSET = 10  # in noises; soon after, the likelihood's floor stops it pulling at all
_FURTHEST_PRIOR = 10  # in deviations; it keeps the priors within the range of a double


@method()
def bayes(
    games: Games,
    *,
    prior_sd: float = 14.0,
    noise: float = 13.0,
    home: float = 0.0,
    prior: Ranking | Mapping[Name, float] | str | os.PathLike[str] | None = None,
    carry: float | None = None,
    threads: int | None = None,
) -> BayesianRanking:
    """Posterior mean strength in points, by belief propagation on 401 bins.

    P(i beats j) = Phi((r_i - r_j + home) / noise). A team's posterior is its normal prior times,
    for each game, that likelihood averaged over the opponent's distribution without that game.

    For prediction, `prior` is an earlier ranking in points, a mapping of team to points, or a file
    of ratings. Each team's prior is then centred on `carry` (0.75) times its earlier rating.
    """
    spread = checks.number("prior_sd", prior_sd, 1e-6, 1e6)
    if prior is None and carry is not None:
        raise InputError("carry is the share of a prior that is kept, so it needs prior")
    start = Prior() if prior is None else carried_over(prior, 0.75 if carry is None else carry)
    means = start.of(games.teams) if start.points else np.zeros(len(games.teams))
    furthest = np.abs(means).max()
    if furthest > _FURTHEST_PRIOR * spread:
        raise InputError(
            f"a prior of {furthest:g} needs a prior_sd of {furthest / _FURTHEST_PRIOR:g} or more"
        )
    grid = _grid(PRIOR_DEVIATIONS * spread + furthest, means, spread, noise, home)
    return _rank(games, grid, start, threads, leave_out=True)


@method()
def sortacus(
    games: Games,
    *,
    prior_sd: float = 14.0,
    noise: float = 13.0,
    home: float = 0.0,
    span: float = 36.0,
    threads: int | None = None,
) -> BayesianRanking:
    """The published form of `bayes`: opponents' whole posteriors, on bins from -`span` to `span`.

    Each game is counted twice, since it is already in the opponent's posterior.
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
        odds=Odds(
            solution.mean,
            grid.home,
            grid.noise,
            "normal",
            solution.sd**2,
            grid.prior_sd**2,
            newcomer=start.newcomer,
            absent=start.points,
            in_points=True,
        ),
        remarks=start.notes(games),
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
