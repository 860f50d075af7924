"""The generators and look-up tables hold exactly the chain's probabilities."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastrank as fr
from fastrank.kernels.core import generator
from fastrank.kernels.walk import alias, fork, sfc
from fastrank.walkers.tables import Transitions
from tests.leagues import results, scored
from tests.reference import walkers as reference

from .chains import matrix_of

biases = st.sampled_from([1e-9, 0.2, 0.5, 0.73, 0.75, 0.999, 1 - 1e-12])


def test_splitmix_gives_its_published_sequence():
    drawn = [generator.bits(np.uint64(1234567), index) for index in range(50)]
    assert drawn[:3] == [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert drawn == list(islice(reference.splitmix64(1234567), 50))


def test_every_lane_is_numpys_sfc64():
    words = sfc.new_generators(np.uint64(5))
    states, counter = words[sfc.OUTPUT_WORDS : -1].reshape(3, -1).T.copy(), words[-1]
    drawn = []
    for _ in range(2):
        sfc.fill_words(words)
        drawn.append(words[: sfc.OUTPUT_WORDS].reshape(-1, sfc.GENERATORS).copy())
    assert len(np.unique(states)) == states.size
    for state, lane in zip(states, np.concatenate(drawn).T, strict=True):
        numpys = np.random.SFC64()
        numpys.state = numpys.state | {"state": {"state": np.append(state, counter)}}
        np.testing.assert_array_equal(lane, numpys.random_raw(len(lane)))


@given(results(connected=False), biases)
def test_alias_table_holds_the_step_chances(games, p):
    chain = fr.random_walk(scored(games), p=p, venue=True).chain
    rows = Transitions.of(chain)
    held = reference.alias_chances(
        rows.first, rows.alias_slots().reshape(-1, 3), len(rows.first) - 1
    )
    np.testing.assert_allclose(held, matrix_of(chain), atol=1e-9, rtol=0)


def assert_forks_hold_the_chances(chain):
    matrix, forks = matrix_of(chain), Transitions.of(chain).forks()
    held = [reference.fork_chances(*forks, team, len(matrix)) for team in range(len(matrix))]
    np.testing.assert_allclose(held, matrix, atol=2**-31, rtol=0)
    assert forks[0].max() < 2**31 - 2**24  # rounding a threshold up cannot overflow


@given(results(most_teams=30, connected=False), biases)
def test_forks_of_any_small_league(games, p):
    assert_forks_hold_the_chances(fr.random_walk(scored(games), p=p, margin=10).chain)


@pytest.mark.parametrize("options", [{"p": 0.19}, {"p": 0.75}, {"p": 1 - 1e-12, "half_life": 2}])
def test_forks_of_a_pooled_team_with_more_opponents_than_two_levels_hold(options):
    games = fr.synthetic(200)
    pooled = games.select(members=[team for i, team in enumerate(games.teams) if i % 3])
    chain = fr.random_walk(pooled, **options).chain
    assert np.diff(Transitions.of(chain).first).max() > fork.WAYS**2
    assert_forks_hold_the_chances(chain)


@pytest.mark.parametrize("draw", [0, 2**32 - 1])
def test_extreme_draws_stay_in_a_row_that_sums_to_just_under_one(draw):
    first = np.array([0, 10, 20], np.uint32)
    chance = np.full(20, np.nextafter(0.1, 0))
    slots = alias.alias_table(first, np.arange(20, dtype=np.uint32), chance).ravel()
    for row in (0, 1):
        assert alias.alias_step(first, slots, row, np.uint32(draw)) == 10 * row + 9 * bool(draw)
