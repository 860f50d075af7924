"""The Bayesian grid, in its two forms."""

from dataclasses import replace

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.odds.model import Prior
from fastrank.running.chunks import thread_count
from fastrank.solvers.beliefs.model import Probit
from fastrank.solvers.beliefs.solve import solve

from .bayesian_ranking import BayesianRanking
from .contract import method
from .priors import PriorSource, carried_over, prior_notes

_GREATEST_UPSET = 25  # in noises; soon after, the likelihood's floor stops it pulling at all
_FURTHEST_PRIOR = 10  # in deviations; a prior that is further is most likely in other units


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
    """Posterior mean strength in points, by belief propagation.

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
    start = carried_over(prior, carry, games)
    means = start.of(games.teams)
    furthest = np.abs(means).max()
    if furthest > _FURTHEST_PRIOR * spread:
        raise InputError(
            f"a prior of {furthest:g} needs a prior_sd of {furthest / _FURTHEST_PRIOR:g} or more"
        )
    return _rank(games, _probit(means, spread, noise, home, None), start, threads, leave_out=True)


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
    probit = _probit(np.zeros(len(games.teams)), spread, noise, home, span)
    return _rank(games, probit, Prior(), threads, leave_out=False)


def _probit(
    means: np.ndarray, spread: float, noise: float, home: float, span: float | None
) -> Probit:
    # Nodes are closer than the noise, so below this a posterior would need hundreds of them.
    noise = checks.within("noise", noise, (span or 5 * spread) / 100, 1e9)
    return Probit(means, spread, noise, checks.within("home", home, -3 * noise, 3 * noise), span)


def _rank(
    games: Games, probit: Probit, start: Prior, threads: int | None, *, leave_out: bool
) -> BayesianRanking:
    solution = solve(games, probit, leave_out=leave_out, threads=thread_count(threads))
    _require_no_miracle(games, probit, solution.mean)
    return BayesianRanking(
        games,
        solution.mean,
        iterations=solution.passes,
        residual=solution.error,
        accuracy=probit.error_scale * 1e-5,
        prior=replace(start, variance=probit.prior_sd**2),
        remarks=prior_notes(start, games),
        probit=probit,
        solution=solution,
    )


def _require_no_miracle(games: Games, probit: Probit, mean: np.ndarray) -> None:
    if np.ptp(mean) + abs(probit.home) < _GREATEST_UPSET * probit.noise:
        return
    rows = games.played
    lead = mean[rows.home] - mean[rows.away] + probit.home * ~rows.neutral
    upset = np.abs(lead) * (rows.result != (lead > 0)) / probit.noise
    if upset[worst := upset.argmax()] > _GREATEST_UPSET:
        game = f"{games.teams[rows.home[worst]]} v {games.teams[rows.away[worst]]}"
        raise InputError(f"the result of {game} is all but impossible at this noise; raise noise")
