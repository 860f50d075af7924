"""The four jobs, each a whole public call beside a peer."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.forecasts.run import forecast
from fastrank.games import Games
from fastrank.methods.bayesian import bayes
from fastrank.sweeps.sweep import sweep
from fastrank.walkers import simulate

from . import peers
from .timing import Sides, fresh

_P = 0.75
_STEPS, _PEER_STEPS = 10**9, 2_000_000
_PRIOR_SD, _NOISE = 14.0, 13.0
_VALUES_OF_P, _SEASONS = 10_001, 10_000


def walker_steps(games: Games, threads: int, scale: float = 1) -> Sides:
    """The peer gets its chain ready made, and does not count the visits."""
    steps = math.ceil(scale * _STEPS)
    chain = functools.cache(lambda: peers.quantecon_chain(games, _P))
    random = np.random.default_rng(0)

    def agree(run: Any, path: np.ndarray) -> None:
        shares = np.bincount(path, minlength=len(games.teams)) / games.totals(*[games.weights] * 2)
        gaps = np.abs(shares / shares.sum() - run.exact.values)
        np.testing.assert_array_less(gaps.sum(), 0.1)

    return Sides(
        lambda: simulate(fresh(games), p=_P, steps=steps, threads=threads, progress=False),
        lambda: chain().simulate_indices(_PEER_STEPS, init=0, random_state=random),
        steps,
        _PEER_STEPS,
        "steps",
        agree,
    )


def bayesian_updates(games: Games, threads: int, scale: float = 1) -> Sides:
    """The league alone sets the work. The peer does the same job, so it is credited alike."""

    def ours() -> Any:
        ranking = bayes(fresh(games), prior_sd=_PRIOR_SD, noise=_NOISE, threads=threads)
        return ranking, ranking.ratings, ranking.sd

    def agree(found: Any, means: np.ndarray) -> None:
        np.testing.assert_allclose(found[0].values, means, rtol=0, atol=0.3)

    updates, pairs = ours()[0].updates, peers.decided_pairs(games)
    peer = functools.partial(peers.choix_means, len(games.teams), pairs, _PRIOR_SD, _NOISE)
    return Sides(ours, peer, updates, updates, "updates", agree)


def values_of_p(games: Games, threads: int, scale: float = 1) -> Sides:
    count = _amount(_VALUES_OF_P, games, scale)
    grid = np.linspace(0.5, 0.95, count)
    return Sides(
        lambda: sweep(fresh(games), p=grid, threads=threads, progress=False).ratings,
        lambda: peers.eigen_sweep(games, grid),
        count,
        count,
        "values of p",
        functools.partial(np.testing.assert_allclose, rtol=1e-6),
    )


def simulated_seasons(games: Games, threads: int, scale: float = 1) -> Sides:
    """The second half of the last season."""
    games.require_dates("a forecast from mid-season")
    if len(games.seasons) > 1:
        games = games.select(season=games.seasons[-1])
    days = np.sort(games.played.date)
    known = games.select(until=days[(len(days) - 1) // 2])
    if len(known) == len(games):
        raise InputError("no game is later than the middle of the season")
    sims = _amount(_SEASONS, games, scale)
    return Sides(
        lambda: forecast(fresh(known), sims=sims, threads=threads, progress=False),
        our_work=sims,
        unit="seasons",
    )


@dataclass(frozen=True)
class Job:
    prepare: Callable[[Games, int, float], Sides]  # from the games, the threads and the scale
    teams: tuple[int, ...]  # the synthetic leagues that it runs on by default
    peer: str = ""  # the peer's package


JOBS = {
    "simulate": Job(walker_steps, (128, 1000), "quantecon"),
    "bayes": Job(bayesian_updates, (128, 10_000), "choix"),
    "sweep": Job(values_of_p, (128, 1000), "numpy"),
    "forecast": Job(simulated_seasons, (32, 128)),
}


def _amount(at_128_teams: int, games: Games, scale: float) -> int:
    """Less for a larger league, so that a call takes about as long."""
    return math.ceil(scale * at_128_teams * min(1, 128 / len(games.teams)))
