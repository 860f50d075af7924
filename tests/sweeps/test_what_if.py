"""`flip`, `leverage` and `explain`."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastrank as fr
from fastrank.solvers.chains.exact import Solver
from tests import shapes
from tests.leagues import acc5, barbell, league, results, scored
from tests.reference import stationary as reference

VARIANTS = st.sampled_from([{}, {"venue": True}, {"margin": 25}, {"clock": "step"}])


def reversed_game(games, game):
    rows, this = games.rows, np.arange(len(games.rows)) == games.field.source_row[game]
    return replace(games, rows=replace(rows, result=np.where(this, 1 - rows.result, rows.result)))


def assert_as_solved_again(games, team, which, **options):
    found = fr.leverage(games, team, **options)
    for game in which:
        other = reversed_game(games, game)
        expected = reference.shares(other, **options)[games.directory[team]]
        assert found.ratings[game] == pytest.approx(expected, rel=1e-9, abs=1e-300)
        assert found.ranks[game] == fr.random_walk(other, **options).rank(team)


def test_flip_reverses_one_game_and_its_score():
    games = acc5()
    flipped = games.flip("duke", "Miami")
    assert flipped.records[games.directory["Duke"]].tolist() == [1, 3, 0]
    assert np.flatnonzero(flipped.played.margin != games.played.margin).size == 1
    assert "What if: Duke beat Miami." in flipped.notes
    assert np.array_equal(flipped.flip("Miami", "Duke").played.margin, games.played.margin)


def test_a_date_settles_which_game_to_flip():
    games = league("A>B, B>A", date=["2020-09-05", "2020-11-07"])
    assert fr.random_walk(games.flip("A", "B", "2020-11-07"))["A"] == pytest.approx(0.75)
    assert fr.random_walk(games.flip("A", "B", meeting=1))["A"] == pytest.approx(0.25)
    assert fr.random_walk(games.select(until="2020-10-01").flip("A", "B")).teams[0] == "B"
    with pytest.raises(fr.InputError, match=r"met 2 times.*2020-09-05"):
        games.flip("A", "B")
    with pytest.raises(fr.InputError, match="did not meet on 2020-01-01"):
        games.flip("A", "B", "2020-01-01")


@pytest.mark.parametrize(
    ("pair", "message"),
    [("Army Tufts", "never met"), ("Navy Tufts", "tied"), ("Amry Navy", "did you mean 'Army'")],
)
def test_flip_refuses(pair, message):
    with pytest.raises(fr.InputError, match=message):
        league("Army>Navy, Navy=Tufts").flip(*pair.split())


@given(results(connected=False), st.sampled_from([0.5, 0.75, 0.999]), VARIANTS)
def test_leverage_matches_solving_again(rows, p, variant):
    games = scored(rows)
    assert_as_solved_again(games, rows[0][0], range(len(games)), p=p, **variant)


@pytest.mark.parametrize("p", [0.75, 0.999, 1 - 1e-9])
@pytest.mark.parametrize("team", ["A03", "B11"])
def test_leverage_across_a_bridge(team, p):
    games = barbell(12)
    assert_as_solved_again(games, team, [*range(0, len(games), 7), len(games) - 1], p=p)


def test_leverage_on_a_ladder_that_underflows():
    found = fr.leverage(shapes.games_of(shapes.ladder(150)), 140, p=0.999)
    assert (found.ranks[0], found.ranks[139], found.ranks[140]) == (141, 139, 142)


def test_leverage_on_a_season_needs_no_further_solves(data, monkeypatch):
    games = fr.read(data / "cfbd/2003.csv").select(until="2003-12-07")
    monkeypatch.setattr(Solver, "log_shares", None)
    assert_as_solved_again(games, "USC", range(0, len(games), 60), p=0.9)
    first = fr.leverage(games, "USC").to_polars().row(0, named=True)
    assert (first["winner"], first["loser"], first["score"]) == ("California", "USC", "34-31")
    assert first["rating"] == pytest.approx(fr.random_walk(games.flip("USC", "California"))["USC"])
    assert (first["rank"], first["places"]) == (1, 2)


def test_leverage_refuses_too_many_teams():
    with pytest.raises(fr.InputError, match="up to 5,000"):
        fr.leverage(shapes.games_of(shapes.ladder(5001)), 0)


def test_explain_three_teams():
    table = fr.explain(league("A>B, B>C"), "A").to_polars()
    assert table.select("opponent", "score", "result").rows() == [("B", "21-14", "W")]
    assert table["won"][0] == pytest.approx(3 / 13 * 0.75)
    step = fr.explain(league("A>B, B>C"), "B", clock="step").to_polars().sort("opponent")
    assert step["lost"].to_list() == pytest.approx([6 / 16 * 0.75 / 2, 6 / 16 * 0.25 / 2])


@given(results(connected=False), VARIANTS)
def test_votes_won_equal_votes_lost(rows, variant):
    games, team = scored(rows), rows[0][0]
    table = fr.explain(games, team, **variant).to_polars()
    assert table["won"].sum() == pytest.approx(table["lost"].sum(), rel=1e-12)
    record = [table["result"].to_list().count(letter) for letter in "WLT"]
    assert record == games.records[games.directory[team]].tolist()


@pytest.mark.parametrize("function", [fr.leverage, fr.explain])
def test_outsiders_keep_their_names_but_have_no_rating(function):
    games = league("Army>Navy, Tufts>Army, Navy=Bates").select(members=["Army", "Navy"])
    report = function(games, "Army")
    assert "Tufts" in report.text()
    assert len(report.plot().axes[0].get_yticklabels()) == 2
    with pytest.raises(fr.InputError, match="outsider"):
        function(games, "Tufts")
    with pytest.raises(fr.InputError, match="did you mean 'Army'"):
        function(games, "Amry")
    with pytest.raises(fr.InputError, match="p must be"):
        function(games, "Army", p=1)


@pytest.mark.parametrize("function", [fr.leverage, fr.explain])
def test_a_season_of_ties(function):
    report = function(league("A=B, B=C"), "A")
    assert "A (0-0-1): rank 1" in str(report)
    assert report.plot().axes


def test_the_commands(cli, tmp_path):
    file = tmp_path / "games.csv"
    file.write_text("winner,loser\nA,B\nB,C\n")
    moved = cli("leverage", file, "--team", "A", "--plot", tmp_path / "x.png").stdout
    assert moved.splitlines()[2].split() == ["A", "B", "0.2000", "-0.4923", "2", "-1"]
    assert (tmp_path / "x.png").stat().st_size
    why = cli("explain", file, "--team", "A", "-p", 0.9, "--flip", "A,B")
    assert why.stdout.startswith("A (0-1): rank 2, rating 0.09091")
    assert "What if: B beat A." in why.stderr
    assert cli("rank", file, "--flip", "A,B", "--format", "csv").stdout.splitlines()[1][:3] == "1,B"
    assert "has no option 'x'" in cli("explain", file, "--team", "A", "--set", "x=1").stderr
