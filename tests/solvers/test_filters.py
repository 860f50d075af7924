from dataclasses import replace

import numpy as np
import pytest
from numba import njit

import fastrank as fr
from fastrank.kernels.filters.chances import goal_chances
from fastrank.kernels.filters.evidence import of_goals
from fastrank.solvers.filters.ascent import most_probable
from tests.reference import filters as reference


@njit
def goal_evidence(gap, variance, pace, pace_variance, scored, conceded, weight):
    return of_goals(gap, variance, pace, pace_variance, scored, conceded, weight)


@pytest.mark.parametrize("goals", [(0, 0), (2, 1), (0, 4), (31, 0)])
@pytest.mark.parametrize("weight", [1.0, 2.5])
def test_goals_against_a_general_optimiser(goals, weight):
    mean, variance, goals = np.array([0.4, 0.2]), np.array([0.5, 0.05]), np.array(goals, float)
    seen = np.array(goal_evidence(mean[0], variance[0], mean[1], variance[1], *goals, weight))
    mode, covariance, evidence = reference.laplace_goals(mean, variance, goals, weight)
    assert mean + variance * seen[:, 0] == pytest.approx(mode, abs=1e-6)
    assert variance - variance**2 * seen[:, 1] == pytest.approx(covariance.diagonal(), rel=1e-4)
    assert weight * seen[0, 2] == pytest.approx(evidence, abs=1e-4)


def test_goal_chances_against_skellams_distribution():
    games = np.random.default_rng(0).uniform([-3, 0, -1], [3, 0.3, 1.3], (12, 3))
    expected = [reference.goal_chances(*game, 1.2) for game in games]
    assert goal_chances(*games.T.copy(), 1.2) == pytest.approx(np.array(expected), abs=2e-4)


def test_the_ascent_finds_a_ridge_regression():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(200, 2))
    y = x @ [3, -2] + rng.normal(size=200)
    found = most_probable(lambda z: -((y - x @ [z["a"], z["b"]]) ** 2) / 2, ["a", "unused", "b"])
    a, b = np.linalg.solve(x.T @ x + np.eye(2), x.T @ y)
    assert found == pytest.approx({"a": a, "unused": 0, "b": b}, abs=0.06)


def test_a_fit_on_several_threads_finds_the_same_constants():
    games = fr.synthetic(teams=2000)
    one, three = (fr.dynamic(games, threads=threads) for threads in (1, 3))
    assert one.constants == three.constants and one.title == three.title


def test_a_distant_top_is_reached_in_few_passes():
    """The first unknown only ever gains by falling, and must not hold back the second."""
    passes, y = [], np.random.default_rng(0).normal(6, 1, 2000)

    def terms(z):
        passes.append(z)
        return -((y - z["mean"]) ** 2) / 2 - np.exp(z["spread"])

    assert most_probable(terms, ["spread", "mean"])["mean"] == pytest.approx(y.mean(), abs=0.03)
    assert len(passes) < 40


@pytest.mark.parametrize("observation", ["points", "goals", "wins"])
def test_lighter_weights_only_shrink_the_ratings(observation):
    games = fr.synthetic(teams=60)
    scores = {side: getattr(games.rows, side) for side in ("home_score", "away_score")}
    if observation == "goals":
        scores = {side: score // 12 for side, score in scores.items()}
    spreads, levels = [], []
    for weight in (1, 0.1, 1 / len(games), 1e-4, 1e-9):
        rows = replace(games.rows, weight=games.rows.weight * weight, **scores)
        ranking = fr.dynamic(replace(games, rows=rows), observation=observation)
        spreads.append(ranking.ratings.std())
        levels.append(ranking.constants["level_sd"])
    assert spreads[0] > spreads[1] > spreads[2] > spreads[3] > spreads[4]
    assert levels == pytest.approx([levels[0]] * 5, rel=0.05)
