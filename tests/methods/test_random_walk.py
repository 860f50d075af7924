"""`random_walk` and `rwfl` against known answers and the definition."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastrank as fr
from tests import shapes
from tests.leagues import ACC5_TEAMS, acc5, league, ratings_of, results, scored
from tests.reference import stationary as reference


def test_three_teams_on_both_clocks():
    games = league("A>B, B>C")
    np.testing.assert_allclose(fr.random_walk(games).ratings, np.array([9, 3, 1]) / 13)
    step = fr.random_walk(games, clock="step")
    np.testing.assert_allclose(step.ratings, np.array([9, 6, 1]) / 16)
    net = fr.rwfl(games)
    assert net.ratings.tolist() == pytest.approx([8 / 13, 0, -8 / 13], abs=1e-15)


def test_five_teams():
    found = ratings_of(fr.random_walk(acc5()), ACC5_TEAMS)
    assert found == pytest.approx([1 / 13, 3 / 7, 5 / 33, 15 / 143, 5 / 21], rel=1e-13)


@pytest.mark.parametrize(("venue", "share"), [("away", 0.9), ("home", 0.65), ("neutral", 0.8)])
def test_a_road_win_is_worth_more(venue, share):
    games = league("A>B", venue=venue)
    assert fr.random_walk(games, p=0.8, venue=True)["A"] == pytest.approx(share)
    assert fr.rwfl(games, p=0.8, venue=True)["A"] == pytest.approx(2 * share - 1)


@given(
    results(connected=False),
    st.sampled_from([0.5, 0.6, 0.75, 0.999]),
    st.sampled_from(["rate", "step"]),
    st.fixed_dictionaries(
        {}, optional={"venue": st.just(True), "margin": st.just(25), "half_life": st.just(10)}
    ),
)
def test_every_variant_matches_the_definition(rows, p, clock, variant):
    days = np.arange(len(rows))
    games = scored(rows, date=np.datetime64("2020-09-01") + 3 * days, weight=1 + days % 3)
    first = reference.shares(games, p, clock, **variant)
    last = reference.shares(games, p, clock, last_place=True, **variant)
    ranking = fr.random_walk(games, p=p, clock=clock, **variant)
    np.testing.assert_allclose(ranking.values, first, rtol=1e-10)
    net = fr.rwfl(games, p=p, clock=clock, **variant)
    assert (np.abs(net.values - (first - last)) <= 1e-10 * (first + last)).all()
    assert max(ranking.residual, net.residual) < 1e-12
    together = (net.ranks[1:] > 0) & (net.groups[1:] == net.groups[:-1])
    assert (np.diff(net.ratings)[together] <= 0).all()


def test_the_median_margin_is_worth_p():
    games = scored([("A", "B", 10, 0), ("C", "D", 3, 0), ("E", "F", 40, 0)])
    ranking = fr.random_walk(games, p=0.8, margin=True)
    assert 0.5 < ranking["C"] < ranking["A"] == pytest.approx(0.8)
    assert ranking["E"] == pytest.approx(1 - 0.4**4 / 2)


@pytest.mark.parametrize("method", ["random_walk", "rwfl"])
class TestHardInputs:
    @pytest.fixture
    def rank(self, method):
        return getattr(fr, method)

    def test_an_unbeaten_team_is_first(self, rank):
        assert rank(league("A>B, B>C, C>B")).ranks.tolist() == [1, 2, 2]

    def test_groups_are_rated_apart(self, rank):
        ranking = rank(league("A>B, B>A, C>D, D>C"))
        assert ranking.ranks.tolist() == [1, 1, 1, 1]
        assert len(set(ranking.ratings)) == 1
        assert "2 separate groups" in " ".join(ranking.notes)

    @pytest.mark.parametrize("text", ["A>B, B>A", "B>A, A>B", "A=B, B=C", "A>B, B>C, C>A"])
    def test_equals_share_a_rank(self, rank, text):
        assert set(rank(league(text), p=0.999).ranks) == {1}

    def test_nothing_separates_teams_at_one_half(self, rank):
        assert set(rank(fr.synthetic(), p=0.5).ranks) == {1}

    def test_a_tie_has_no_order(self, rank):
        one, other = (
            rank(league(text, venue="home"), venue=True) for text in ("A>B, B=C", "A>B, C=B")
        )
        np.testing.assert_allclose(one.values, other.values)

    def test_weights_count_rows(self, rank):
        weighted = rank(league("A>B, B>C, C>A, A>C", weight=[2, 1, 1, 0]))
        np.testing.assert_allclose(weighted.values, rank(league("A>B, A>B, B>C, C>A")).values)

    def test_a_long_streak(self, rank, method):
        share = (2000 * 0.75 + 0.25) / 2001
        expected = share if method == "random_walk" else 2 * share - 1
        assert rank(league("A>B, " * 2000 + "B>A"))["A"] == pytest.approx(expected)

    def test_a_ladder_keeps_its_order(self, rank):
        ranking = rank(shapes.games_of(shapes.ladder(1001)), p=0.999)
        assert ranking.teams == tuple(range(1001))
        assert ranking.ranks.tolist() == list(range(1, 1002))

    def test_a_prediction_is_never_certain(self, rank):
        ranking = rank(scored([("A", "B", 56, 0), ("B", "C", 35, 0)]), margin=True)
        assert 0 < ranking.win_probability("C", "A") < 0.5

    @pytest.mark.parametrize("p", [0, 1, 1.5, float("nan"), "0.7", None])
    def test_a_bad_p_is_refused(self, rank, p):
        with pytest.raises(fr.InputError, match="p must be a number strictly between 0 and 1"):
            rank(acc5(), p=p)

    def test_the_least_p_of_all(self, rank):
        assert rank(league("A>B, B>C", weight=1e-3), p=5e-324).teams == ("C", "B", "A")


@pytest.mark.parametrize("p", ["0.95", "0.90", "0.85", "0.80", "0.75"])
def test_the_published_lists_of_2010(data, p):
    with (data / "published/walker_2010.csv").open() as file:
        published = [row[p] for row in csv.DictReader(file)]
    games = fr.read(data / "howell/cf2010gms.txt").select(outsiders="keep")
    ranking = fr.random_walk(games, p=float(p), clock="step")
    assert len(ranking) == 195
    if p in ("0.95", "0.90"):
        assert ranking.rank("James Madison") == {"0.95": 13, "0.90": 22}[p]
    top = [team for team in ranking if team != "James Madison"][:25]
    assert set(top) == set(published)
    assert max(abs(place - published.index(team)) for place, team in enumerate(top)) <= 1


def test_the_disputed_season_of_2003(data):
    games = fr.read(data / "cfbd/2003.csv").select(until="2003-12-07")
    assert fr.random_walk(games).teams[:3] == ("Oklahoma", "LSU", "USC")
    assert fr.random_walk(games, p=0.68).teams[:3] == ("Oklahoma", "USC", "LSU")
    assert fr.random_walk(games, p=0.70).teams[:3] == ("Oklahoma", "LSU", "USC")
    assert fr.random_walk(games, p=0.95).teams[0] == "LSU"
