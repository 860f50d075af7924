"""A step is worth what theory says, the start leaves no bias, and the error bars tell the truth."""

import numpy as np
import pytest

import fastrank as fr
from fastrank.walkers import estimates, walk_chains
from fastrank.walkers.forgetting import Forgetting
from fastrank.walkers.plan import CrowdPlan, LonePlan
from fastrank.walkers.tables import Transitions
from tests.leagues import barbell, league
from tests.reference import walkers as reference

from .chains import matrix_of


def forgetting_of(chain, steps=10**9):
    return Forgetting.of(Transitions.of(chain), chain.games.groups, steps)


def crowds_for(chain, steps):
    return CrowdPlan.of(Transitions.of(chain), steps, forgetting_of(chain, steps))


def root_mean_square(values):
    return np.sqrt(np.mean(values**2))


def assert_errors_are_the_fundamental_matrixs(games, p, steps, runs, by_the_crowd):
    chain = fr.random_walk(games, p=p, clock="step").chain
    assert (crowds_for(chain, steps) is not None) == by_the_crowd
    exact, due = reference.step_shares_and_errors(matrix_of(chain), steps)
    walks = list(walk_chains([chain] * runs, steps=steps))
    z = (np.array([walk.shares for walk in walks]) - exact) / due
    bars = np.array([walk.errors for walk in walks]) / due
    for teams in (exact * steps > 200, np.argsort(-exact)[:10]):
        assert 0.8 < root_mean_square(z[:, teams]) < 1.2
        assert 0.9 < root_mean_square(bars[:, teams]) < 1.15
    assert np.abs(z.mean(axis=0)[exact * steps > 200]).max() < 4.5 / np.sqrt(runs)
    assert all(walk.mixed for walk in walks)


@pytest.mark.parametrize(
    ("season", "p", "steps", "runs", "by_the_crowd"),
    [
        (2015, 0.75, 10**6, 40, False),
        (2015, 0.75, 10**7, 60, True),
        (2015, 0.97, 10**8, 30, True),
        (2020, 0.75, 3 * 10**7, 30, True),
        (2020, 0.97, 10**6, 40, False),
        pytest.param(2020, 0.97, 10**9, 60, True, marks=pytest.mark.slow),
        pytest.param(2015, 0.999, 10**9, 40, True, marks=pytest.mark.slow),
    ],
)
def test_real_seasons(data, season, p, steps, runs, by_the_crowd):
    games = fr.read(data / f"cfbd/{season}.csv")
    assert_errors_are_the_fundamental_matrixs(games, p, steps, runs, by_the_crowd)


@pytest.mark.parametrize(
    ("games", "p", "steps", "by_the_crowd"),
    [
        (fr.synthetic(30), 0.97, 20_000, False),
        (fr.synthetic(30), 0.97, 2 * 10**6, True),
        (barbell(4), 0.75, 10**6, True),  # one slow mode, and batches shorter than its memory
    ],
)
def test_made_up_leagues(games, p, steps, by_the_crowd):
    assert_errors_are_the_fundamental_matrixs(games, p, steps, 200, by_the_crowd)


@pytest.mark.parametrize("steps", [64, 10**4, 10**6, 10**8, 10**10, 10**12, 10**15])
@pytest.mark.parametrize("games", [fr.synthetic(60), league("A>B, B>C, C>D, E>D, F>D, F>G")])
def test_the_start_is_forgotten_at_any_number_of_steps(games, steps):
    """The visits that the start adds are worked out exactly, so even 10^15 steps can be checked."""
    chain = fr.random_walk(games, p=0.9).chain
    matrix, teams, forgetting = matrix_of(chain), len(games.teams), forgetting_of(chain, steps)
    if plan := crowds_for(chain, steps):
        assert plan.steps.sum() == steps
        start, warm_up = len(plan.steps) * plan.start.astype(float), plan.warm_up
    else:
        plan = LonePlan.of(games.groups, steps, forgetting, 4096)
        start, warm_up = np.full(teams, plan.batches * plan.width / teams), plan.warm_up[0]
    exact, due = reference.step_shares_and_errors(matrix, steps)
    left = (start - start.sum() * exact) @ np.linalg.matrix_power(matrix - exact, warm_up + 1)
    added = left @ np.linalg.inv(np.eye(teams) - matrix + exact)
    assert np.abs(added / steps / due).max() < 0.05


@pytest.mark.parametrize("p", [0.5, 0.75, 0.9])
@pytest.mark.parametrize("games", [fr.synthetic(100), barbell(6)])
def test_the_relaxation_time_is_near_that_of_the_second_eigenvalue(games, p):
    """The even start is already right for both halves of a barbell, which hides nothing."""
    chain = fr.random_walk(games, p=p).chain
    ratio = forgetting_of(chain).relaxation / reference.relaxation_time(matrix_of(chain))
    assert 0.6 < ratio < 1.1


def test_error_bars_allow_for_batches_that_are_alike():
    chain = fr.random_walk(fr.synthetic(2000), clock="step").chain
    noise = np.random.default_rng(0).normal(size=(160, 2000))
    for batch in range(1, len(noise)):
        noise[batch] += 0.5 * noise[batch - 1]
    visits = np.rint(10**6 + 1000 * noise[-128:]).astype(np.int64)
    shares = estimates.shares_of(chain, visits.sum(axis=0))
    for most_correlation, expected in ((0.8, 1), (0.0, np.sqrt(1 / 3))):
        errors = estimates.standard_errors(chain, visits, shares, most_correlation)
        assert root_mean_square(errors) / shares.std() == pytest.approx(expected, rel=0.07)
