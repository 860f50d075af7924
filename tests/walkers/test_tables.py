"""The generators and look-up tables hold exactly the chain's probabilities."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastrank as fr
from fastrank.kernels.core import generator
from fastrank.kernels.walk import alias, cells, xoshiro
from fastrank.walkers.tables import CellTable, Transitions
from tests.leagues import results, scored
from tests.reference import walkers as reference

biases = st.sampled_from([1e-9, 0.2, 0.5, 0.73, 0.75, 0.999, 1 - 1e-12])


def matrix_of(chain):
    rows = chain.games.played
    games = zip(rows.home, rows.away, chain.to_home, chain.to_away, strict=True)
    return reference.step_matrix(len(chain.games.teams), games)


def test_splitmix_gives_its_published_sequence():
    drawn = [generator.bits(np.uint64(1234567), index) for index in range(50)]
    assert drawn[:3] == [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert drawn == list(islice(reference.splitmix64(1234567), 50))


def test_every_lane_is_xoshiro256pp():
    state = np.random.default_rng(0).integers(2**64, size=xoshiro.STATE_WORDS, dtype=np.uint64)
    state[:: xoshiro.GENERATORS] = 1, 2, 3, 4
    slow = [reference.xoshiro256pp(lane) for lane in state.reshape(4, -1).T.tolist()]
    words = np.empty((2, xoshiro.OUTPUT_WORDS), np.uint64)
    for block in words:
        xoshiro.fill_words(state, np.uint64(2**64 - 1), block)
    by_lane = words.reshape(-1, xoshiro.GENERATORS).T.tolist()
    assert by_lane[0][:3] == [41943041, 58720359, 3588806011781223]
    assert by_lane == [list(islice(lane, len(by_lane[0]))) for lane in slow]


@given(results(connected=False), biases)
def test_alias_table_holds_the_step_chances(games, p):
    chain = fr.random_walk(scored(games), p=p, venue=True).chain
    rows = Transitions.of(chain)
    held = reference.alias_chances(
        rows.first, rows.alias_slots().reshape(-1, 3), len(rows.first) - 1
    )
    np.testing.assert_allclose(held, matrix_of(chain), atol=1e-9, rtol=0)


def assert_cells_hold_the_chances_and_count_every_step(chain):
    matrix, table = matrix_of(chain), CellTable.of(Transitions.of(chain), 10**12)
    teams, rows = len(matrix), table.cells.reshape(-1, table.width)
    held = [reference.cell_chances(rows, team, teams) for team in range(teams)]
    np.testing.assert_allclose(held, matrix, atol=4e-12, rtol=0)

    draws = np.random.default_rng(0).integers(table.width, size=20_000, dtype=np.uint8)
    at = (np.arange(cells.WALKERS) % teams * table.width).astype(np.uint64)
    slow = reference.cell_visits(table.cells, table.width, teams, at.tolist(), draws)
    counts = np.zeros(len(table.cells), np.uint32)
    cells.look_up(table.cells, counts, at, draws)
    cell, left, reached = table.events.T
    counted = sum(np.bincount(side, counts[cell], teams + 1) for side in (left, reached))
    np.testing.assert_array_equal(counted[:teams], slow)


@given(results(connected=False), biases)
def test_cell_table_of_any_small_league(games, p):
    chain = fr.random_walk(scored(games), p=p, margin=10).chain
    assert_cells_hold_the_chances_and_count_every_step(chain)


@pytest.mark.parametrize("p", [0.19, 0.75, 0.999])
def test_cell_table_with_a_pooled_team_that_has_more_opponents_than_cells(p):
    games = fr.synthetic(200)
    pooled = games.select(members=[team for i, team in enumerate(games.teams) if i % 3])
    chain = fr.random_walk(pooled, p=p).chain
    rows = Transitions.of(chain)
    assert np.diff(rows.first).max() > 2 * CellTable.of(rows, 10**12).width
    assert_cells_hold_the_chances_and_count_every_step(chain)


@pytest.mark.parametrize("draw", [0, 2**32 - 1])
def test_extreme_draws_stay_in_a_row_that_sums_to_just_under_one(draw):
    first = np.array([0, 10, 20], np.uint32)
    chance = np.full(20, np.nextafter(0.1, 0))
    slots = alias.alias_table(first, np.arange(20, dtype=np.uint32), chance).ravel()
    for row in (0, 1):
        assert alias.alias_step(first, slots, row, np.uint32(draw)) == 10 * row + 9 * bool(draw)
