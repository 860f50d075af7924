"""The NFL, league tables, and a user's own rules."""

import json
import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from scipy.special import ndtr

import fastrank as fr
from fastrank.forecasts import competitions
from tests.forecasts.seasons import after_week, column, scores, with_margins
from tests.reference import competitions as reference


@pytest.fixture(scope="module")
def nfl(data):
    return fr.read(data / "history/nfl_1999_2025.csv")


def test_every_real_nfl_seed(data, nfl):
    real = pl.read_csv(data / "outcomes/nfl_standings_2002_2023.csv").drop_nulls("seed")
    for (year,), seeded in real.group_by("season"):
        odds = fr.forecast(nfl.select(season=year), sims=32)
        assert odds.to_polars()["playoff"].sum() == len(seeded)
        for team, seed, playoff in seeded[["team", "seed", "playoff"]].iter_rows():
            assert odds[team][f"seed_{seed}"] == 1, (year, team)
            assert odds[team]["division_title"] == (seed <= 4)
            assert odds[team]["champion"] == (playoff == "WonSB")


@pytest.mark.parametrize("method", [None, "colley"])
def test_simulated_nfl_seasons_are_seeded_by_the_book(nfl, method):
    odds = fr.forecast(nfl.select(season=2022), until="2022-09-20", method=method, sims=64)
    league, used, ending = odds.season.league, Counter(), odds.simulator.play(range(64))
    division = dict(enumerate(zip(league.conference, league.division, strict=True)))
    for number in range(64):
        games = with_margins(odds.simulated(number).rows)
        seeds = ending.events["playoff"][number // 32, :, number % 32].reshape(2, 7)
        for index, ours in enumerate(seeds.tolist()):
            teams = set(np.flatnonzero(league.conference == index).tolist())
            assert ours == reference.nfl_seeds(games, teams, division, 7, used)
    assert {"head to head", "division", "common", "conference", "sweep", "victory"} <= set(used)


def test_the_nfl_playoff_is_reseeded(nfl):
    games = nfl.select(season=2023, postseason=False)
    odds = fr.forecast(games, method="colley", sims=100_000)
    player, rating = odds.simulator.player, odds.rater.standardised(odds.ranking)
    seeds = odds.simulator.play(range(1)).events["playoff"][0, :7, 0]

    def beats(host, visitor):
        return ndtr(player.slope * (rating[seeds[host]] - rating[seeds[visitor]]) + player.home)

    for seed, exact in reference.reseeded_odds(list(range(7)), beats).items():
        team = odds.season.teams[seeds[seed]]
        assert odds[team]["conference_title"] == pytest.approx(exact, abs=0.006)


def test_a_franchise_that_moved_keeps_its_history(nfl):
    odds = fr.forecast(nfl, until="2020-08-01", sims=1)
    assert "LV" in odds.ranking.games.teams
    assert "OAK" not in odds.ranking.games.teams


def test_the_premier_league(data):
    odds = fr.forecast(fr.read(data / "football-data/E0.csv"), until="2019-12-01", sims=2000)
    leader, table = odds["Liverpool"], odds.to_polars()
    assert (odds.teams[0], leader["record"], leader["points_so_far"]) == ("Liverpool", "13-1-0", 40)
    assert leader["first"] > 0.5
    assert (table["wins"] + table["draws"] + table["losses"]).to_numpy() == pytest.approx(38)
    assert table["points"].to_numpy() == pytest.approx(3 * table["wins"] + table["draws"])
    assert table[["first", "top_4", "relegated"]].sum().row(0) == pytest.approx((1, 4, 3))
    assert "127 fixtures are added" in str(odds)
    swings = odds.swings("Everton", "relegated")
    assert "Everton" in swings.to_polars()[["home", "away"]].row(0)
    assert len(odds.plot(top=3).axes[0].patches) == 9


def test_real_titles_and_deductions(data):
    games = fr.read(data / "history/premier_league_2005_2025.csv")
    odds = fr.forecast(games.select(season=2011), sims=32)
    assert column(odds, "points", ["Man City", "Man United"]).tolist() == [89, 89]
    assert odds["Man City"]["first"] == 1
    rules = {"like": "league", "deductions": {"Everton": 8, "Nott'm Forest": 4}}
    odds = fr.forecast(games.select(season=2023), competition=rules, sims=32)
    assert (odds["Everton"]["points"], odds["Everton"]["rank"]) == (40, 15)


@pytest.mark.parametrize("method", [None, "least_squares"])
@pytest.mark.parametrize("head_to_head", [False, True])
def test_simulated_tables_are_in_order(method, head_to_head):
    games = scores("A B 1 1", "C D 2 1", "E F 0 1", "B C 0 0", "D E 1 2", "F A 2 2")
    ties = ["head_to_head", "head_to_head_difference"] * head_to_head + ["score_difference"]
    odds = fr.forecast(games, competition={"like": "league", "ties": ties}, method=method, sims=96)
    order = odds.simulator.play(range(96)).order
    for number in range(96):
        played = with_margins(odds.simulated(number).rows)
        assert len({game[:2] for game in played}) == len(played) == 30
        keys = reference.table_keys(played, range(6), head_to_head)
        ours = [keys[team] for team in order[number // 32, :, number % 32].tolist()]
        assert ours == sorted(ours, reverse=True)


def test_goals_scored_part_equal_differences():
    games, rules = scores("A B 0 0", "A C 1 0", "C B 2 3"), {"like": "league", "legs": 1}
    assert fr.forecast(games, competition=rules, sims=32)["B"]["first"] == 1


def test_a_last_game_matches_enumeration():
    games = scores("A B 2 0", "B C 1 0", "C A 1 1", "B A 3 1", "C B 0 0", "A C")
    odds = fr.forecast(games, competition="league", sims=200_000)
    chances = fr.dynamic(games).odds_on("2015-10-10").outcomes(*np.array([[0], [2], [1]]))[0]
    points, seen = (part[odds.teams.index("A")] for part in odds.distribution("points"))
    assert [seen[points == total][0] for total in (7, 5, 4)] == pytest.approx(chances, abs=0.004)
    fixed = fr.forecast(games, competition="league", fix="A ties C", sims=32)
    assert (fixed["A"]["points"], fixed["B"]["first"]) == (5, 1)


def test_a_postponed_fixture_is_still_to_come():
    games = scores("A B", "B C 1 0", "C A 1 1", "B A 3 1", "C B 0 0", "A C 1 0")
    assert len(fr.forecast(games, competition="league", sims=1).season.future) == 1


def test_rules_of_ones_own(cli, tmp_path):
    games = fr.synthetic(12, 9, seed=2)
    names = list(games.names)
    rules = {
        "conferences": {"East": {"N": names[:3], "S": names[3:6]}, "West": names[6:]},
        "points": [2, 1, 0],
        "ties": ["head_to_head", "wins"],
        "playoffs": {"2000": {"size": 3, "per_conference": True}},
    }
    (path := tmp_path / "ours.json").write_text(json.dumps(rules))
    table = fr.forecast(games, until=after_week(4), competition=path, sims=500).to_polars()
    events = table[["division_title", "playoff", "seed_3", "conference_title", "champion"]]
    assert events.sum().row(0) == pytest.approx((3, 6, 2, 2, 1))
    games.to_polars().write_csv(tmp_path / "games.csv")
    assert "ours rules" in cli("forecast", tmp_path / "games.csv", "--competition", path).stdout


def test_a_league_with_a_playoff_shows_both_prizes_and_takes_over_no_layout():
    rules = {"like": "league", "playoffs": {2000: {"size": 4}}}
    odds = fr.forecast(fr.synthetic(8, 6), competition=rules, sims=32)
    assert odds.season.competition.layouts == ()
    assert {"first", "playoff", "champion", "relegated"} <= set(odds.for_reading(8).columns)
    legend = [text.get_text() for text in odds.plot().legends[0].texts]
    assert legend == ["playoff", "champion", "relegated"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("cricket", "competition must be .*college-football.*nfl"),
        ("nfl", "hold from 2002"),
        ({"like": "nfl", "since": 0}, "lists teams that have no games"),
        ({"like": "cricket"}, "like must be one of"),
        ({"point": [3, 1, 0]}, "no key 'point'"),
        ({"points": [3, 1]}, "a win, a draw and a loss"),
        ({"points": [1, 0.5, 0]}, "whole number"),
        ({"ties": ["luck"]}, "each of ties must be one of"),
        ({"deductions": {"Team 1": 3}}, "need points"),
        ({"like": "league", "deductions": {"Teem 1": 3}}, "Teem 1,Team 1"),
        ({"conferences": ["East"]}, "must be a mapping"),
        ({"playoffs": {"now": {"size": 2}}}, "first season"),
        ({"playoffs": {2000: {"size": 9}}}, "playoff of 9 is larger"),
    ],
)
def test_bad_rules(rules, message):
    with pytest.raises(fr.InputError, match=message):
        fr.forecast(fr.synthetic(8), competition=rules)


def test_select_is_refused_where_places_are_earned():
    with pytest.raises(fr.InputError, match="nothing to pick"):
        fr.forecast(fr.synthetic(8, 7), competition="league", select="colley")


@pytest.mark.parametrize("name", ["nflverse/schedules.csv", "football-data/E0.csv"])
def test_a_copy_sent_to_a_worker_and_any_threads_play_the_same_seasons(data, name):
    games = fr.read(data / name).select(season=2019, until="2019-11-04")
    one, three = (fr.forecast(games, sims=3_001, threads=threads) for threads in (1, 3))
    assert one.to_polars().equals(three.to_polars())
    assert one.swings().to_polars().equals(three.swings().to_polars())
    copy = pickle.loads(pickle.dumps(one.simulator))
    assert (copy.play(range(64, 96)).order == one.simulator.play(range(96)).order[2]).all()


def test_a_league_chosen_by_its_layout_keeps_its_playoff(monkeypatch):
    rules = replace(competitions.shipped("league"), playoffs={2000: {"size": 4}})
    monkeypatch.setattr(competitions, "_usual", lambda *_: rules)
    games = fr.Games.from_results(list("ABCD"), list("BCDA"), winner_score=2, loser_score=0)
    assert fr.forecast(games, sims=32).playoff.size == 4
