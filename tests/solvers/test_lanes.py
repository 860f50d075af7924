"""Many chains side by side, against the slow reference."""

import numpy as np
import pytest
from hypothesis import given

from fastrank.methods.votes import Votes
from fastrank.solvers.chains.exact import Solver
from fastrank.solvers.chains.lanes import LaneSolver
from tests.leagues import league, results, scored
from tests.reference import stationary as reference


def lanes_and_votes(games, p):
    votes = Votes.of(games, clock="rate", venue=False, margin=False, half_life=None)
    return LaneSolver(games), votes.split(p[:, None], 1 - p[:, None])


@given(results(most_teams=12))
def test_each_lane_has_its_own_chains_shares(results):
    games, p = scored(results), np.linspace(0.02, 0.9999, 17)
    solver, votes = lanes_and_votes(games, p)
    logs = solver.log_shares(*votes, "rate")
    assert "_plan" in vars(solver)
    for lane in (0, 7, 16):
        assert logs[lane] == pytest.approx(reference.log_shares(games, p[lane]), abs=1e-11)


@pytest.mark.parametrize(
    "text",
    ["A>B, B>C, D>E, F>G, G=H, H>F", ", ".join(f"T{k}>T{k + 1}" for k in range(120))],
    ids=["groups", "shares that underflow"],
)
def test_it_agrees_with_one_chain_at_a_time(text):
    games = league(text)
    solver, votes = lanes_and_votes(games, np.linspace(0.5, 0.9999, 28))
    expected = Solver(games).log_shares(*votes, "step")
    assert solver.log_shares(*votes, "step") == pytest.approx(expected, abs=1e-10)
