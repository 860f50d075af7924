"""Where `dynamic` starts the teams of a league whose tiers seldom meet."""

import dataclasses

import numpy as np
import pytest

import fastrank as fr
from tests.leagues import league
from tests.methods.timelines import CONSTANTS, TUESDAY

SIZE = 60  # of each tier


def two_tiers(gap, weeks=10):
    """Teams 0 to 59 are better by `gap` points, and meet the others in twelve games of week 1."""
    rng = np.random.default_rng(0)
    strength = rng.normal(0, 6, 2 * SIZE) + gap * (np.arange(2 * SIZE) < SIZE)
    order = np.array([rng.permutation(SIZE) + t * SIZE for _ in range(weeks) for t in (0, 1)])
    order[0, :24:2], order[1, :24:2] = order[1, :24:2].copy(), order[0, :24:2].copy()
    first, second = order.reshape(-1, 2).T
    margin = strength[first] - strength[second] + rng.normal(0, 10, len(first))
    return fr.Games.from_results(
        [f"T{team}" for team in np.where(margin > 0, first, second)],
        [f"T{team}" for team in np.where(margin > 0, second, first)],
        winner_score=20 + np.abs(margin),
        loser_score=np.full(len(margin), 20),
        date=TUESDAY + (np.arange(len(margin)) // SIZE * 7).astype("timedelta64[D]"),
    )


def gap_in(ratings):
    return np.mean([ratings[f"T{team}"] - ratings[f"T{team + SIZE}"] for team in range(SIZE)])


@pytest.mark.parametrize("covariance", [True, False])
def test_the_gap_between_tiers_is_found(covariance):
    assert gap_in(fr.dynamic(two_tiers(30), covariance=covariance)) == pytest.approx(30, abs=6)


@pytest.mark.parametrize(("gap", "weeks"), [(0, 10), (30, 3)])
def test_equal_tiers_and_the_first_weeks_have_one_prior(gap, weeks):
    assert not len(fr.dynamic(two_tiers(gap, weeks), **CONSTANTS).state.tiers)


@pytest.mark.parametrize("smoothed", [True, False])
def test_tiers_last_through_an_update_and_into_the_history(smoothed):
    later = league("A>T3", date="2001-11-10")  # a new team, which may number the others anew
    ranking = fr.dynamic(two_tiers(30), covariance=False, **CONSTANTS).update(later)
    last = dict(ranking.history(smoothed=smoothed)["team", "rating"].iter_rows())
    assert gap_in(ranking) == pytest.approx(30, abs=6)
    assert gap_in(last) == pytest.approx(gap_in(ranking), abs=2 if smoothed else 1e-9)


def test_an_update_that_starts_again_finds_the_tiers_again():
    games = two_tiers(30)
    last = len(games) - 1
    guest = dataclasses.replace(games, names=(*games.names, "Guest"))
    away = np.append(games.rows.away[:last], len(games.names))
    guest = dataclasses.replace(guest, rows=dataclasses.replace(games.rows, away=away))
    ranking = fr.dynamic(guest.select(outsiders="pool"), **CONSTANTS)
    later = league(", ".join(f"Guest>T{team}" for team in range(8)), date="2001-11-10")
    assert "Guest" not in ranking
    updated = ranking.update(later)
    assert updated.ratings == pytest.approx(fr.dynamic(updated.games, **CONSTANTS).ratings)
    assert "Guest" in updated and gap_in(updated) == pytest.approx(30, abs=6)


@pytest.mark.parametrize(("year", "champion"), [(2010, "UW-Whitewater"), (2012, "Mount Union")])
def test_the_champion_of_division_three_is_far_from_the_top(data, year, champion):
    games = fr.read(data / f"wolfe/cf{year}gms.txt")
    teams = fr.dynamic(games).teams
    assert teams.index(champion) > 100
    assert set(teams[:25]) <= set(fr.least_squares(games).teams[:40])
