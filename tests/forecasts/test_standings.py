"""Tie-breakers, title games and playoff formats."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from fastrank.games import Stage
from tests.forecasts.seasons import (
    after_week,
    as_games,
    column,
    first_block,
    one_conference,
    season,
    with_rows,
)
from tests.reference import forecasts as reference

BIG = ["ACC", "Big Ten", "Big 12", "SEC"]


@pytest.mark.parametrize("divisions", [1, 2, 3])
def test_title_pairings_follow_the_tie_breakers(divisions):
    games = fr.synthetic(14, 6, seed=divisions)
    order = np.random.default_rng(divisions).permutation(14)  # an irregular schedule, with ties
    late = games.rows.week > 3
    games = with_rows(
        games,
        home=np.where(late, order[games.rows.home], games.rows.home),
        away=np.where(late, order[games.rows.away], games.rows.away),
        result=np.where(np.arange(len(games)) == 0, 0.5, games.rows.result),
    )
    part = np.arange(14) % divisions
    teams = one_conference(games.names, division=pl.Series(part))
    forecast = fr.forecast(
        games, teams=teams, until=after_week(1), method="least_squares", sims=150
    )
    used = Counter()
    for number in range(forecast.sims):
        rows = forecast.simulated(number).rows
        regular = rows.take(rows.stage == Stage.REGULAR)
        rating = fr.least_squares(replace(games, rows=regular)).values
        played = as_games(regular)
        groups = [np.flatnonzero(part == index).tolist() for index in range(divisions)]
        assert {rows.home[-1], rows.away[-1]} in map(
            set, reference.pairings(played, groups, rating, used)
        )
    assert {"mini-league", "common", "standings", "schedule"} <= set(used)


def test_a_team_that_beat_all_the_others_is_placed_first():
    # A, B and C are 2-1, and B and C never met. B did better against the common opponent, D.
    games = season(
        "A B 1, C D 30",
        "A C 1, B D 30",
        "D A 30, B E 30",
        "C F 30, E D 1",
        "F E 1",
        "G F 1",
        "D G 1",
    )
    forecast = fr.forecast(games, teams=one_conference("ABCDEFG", title_game=0), sims=8)
    assert forecast["A"]["conference_title"] == 1


def test_a_circle_of_three_shares_one_title():
    games = fr.Games.from_results(["A", "B", "C"], ["B", "C", "A"])
    for method in ("colley", "random_walk", "pagerank", "cwr"):
        for title_game in (0, 1):
            teams = one_conference("ABC", title_game=title_game)
            forecast = fr.forecast(games, teams=teams, method=method, sims=40_000)
            assert column(forecast, "conference_title", "ABC") == pytest.approx(1 / 3, abs=0.01)
            assert column(forecast, "first", "ABC") == pytest.approx(1 / 3, abs=0.01)


def test_the_rating_breaks_a_circle():
    games = season("A B 30", "B C 3", "C A 3")
    forecast = fr.forecast(games, teams=one_conference("ABC", title_game=0), sims=64)
    assert forecast["A"]["conference_title"] == 1


def college():
    games = fr.synthetic(140, 9, seed=1)
    names = list(games.names)
    names[int(np.argsort(list(games.strengths.values()))[-9])] = "Notre Dame"
    conference = {name: [*BIG, *"EFGHIJ"][index // 14] for index, name in enumerate(names)}
    conference["Notre Dame"] = None
    teams = pl.DataFrame({"team": names, "conference": [conference[name] for name in names]})
    return replace(games, names=tuple(names)), teams, conference


@pytest.mark.parametrize("year", [2015, 2024, 2025, 2026])
def test_fields_and_seeds(year):
    games, teams, conference = college()
    forecast = fr.forecast(games, teams=teams, until=after_week(3), playoff=year, sims=32)
    ending, names = first_block(forecast), np.array(forecast.season.teams)
    events = {name: ending.events[name] for name in ("playoff", "conference_title", "champion")}
    for lane in range(32):
        teams = {event: list(names[table[0, :, lane]]) for event, table in events.items()}
        order, champions = list(names[ending.order[0, :, lane]]), set(teams["conference_title"])
        assert teams["playoff"] == reference.seeds(year, order, champions, conference)
        assert teams["champion"][0] in teams["playoff"]
    assert 0 < forecast["Notre Dame"]["playoff"] < 1 or year == 2015


def test_the_2024_seeds_and_their_bracket():
    # The better team wins every game of a round robin, and leads its conference.
    pairs = [(a, b) for a in range(1, 21) for b in range(a + 1, 21)]
    games = fr.Games.from_results(*zip(*pairs, strict=True), venue=["home", "away"] * 95)
    champion_of = [1, 2, 1, 1, 1, 1, 1, 1, 9, 2, 2, 12, 2, 2, 9, 16, 9, 12, 16, 16]
    teams = pl.DataFrame({"team": range(1, 21), "conference": champion_of, "title_game": [0] * 20})
    forecast = fr.forecast(games, teams=teams, method="colley", playoff=2024, sims=100_000)
    by_seed = dict(enumerate([1, 2, 9, 12, 3, 4, 5, 6, 7, 8, 10, 16], 1))
    assert all(forecast[team][f"seed_{seed}"] == 1 for seed, team in by_seed.items())

    strength = reference.colley(20, [(a - 1, b - 1, 1) for a, b in pairs])
    player = forecast.simulator.player
    seeded = {seed: strength[team - 1] for seed, team in by_seed.items()}
    for seed, odds in reference.twelve_team_odds(seeded, player.slope, player.home).items():
        assert forecast[by_seed[seed]]["champion"] == pytest.approx(odds, abs=0.006)


def test_a_format_of_ones_own(tmp_path):
    games, teams, _ = college()
    stated = {"size": 6, "bids": [{"count": 2, "champions": True, "conferences": ["E", "F"]}]}
    (tmp_path / "six.json").write_text(json.dumps(stated))
    built = fr.Playoff(size=6, bids=[fr.Bid(count=2, champions=True, conferences=["E", "F"])])
    tables = [
        fr.forecast(games, teams=teams, until=after_week(6), playoff=playoff, sims=200).to_polars()
        for playoff in (stated, tmp_path / "six.json", built)
    ]
    assert tables[0].equals(tables[1])
    assert tables[0].equals(tables[2])
    assert tables[0]["playoff"].sum() == pytest.approx(6)
    assert tables[0].filter(conference="E")["playoff_if_title"].drop_nulls().min() == 1


@pytest.mark.parametrize(
    ("playoff", "message"),
    [
        (29, "playoff of 29 is larger than the league of 28"),
        (0, "size must be a whole number"),
        (True, "size must be a whole number"),
        (2026, "conference 'ACC' that the league lacks"),
        ("twelve", "playoff must be 2014-2023"),
        (2.5, "a playoff is a mapping"),
        ({"bids": []}, "needs a size"),
        ({"size": 4, "byes": 1}, "no key 'byes'"),
        ({"size": 4, "bids": [{"count": 5}]}, "reserve 5 places in a playoff of 4"),
        ({"size": 4, "bids": [{"teams": "Team 01"}]}, "teams must be a list"),
        ({"size": 4, "bids": [{"teams": ["Nobody"]}]}, "unknown team 'Nobody'"),
    ],
)
def test_bad_formats(playoff, message):
    with pytest.raises(fr.InputError, match=message):
        fr.forecast(fr.synthetic(28), playoff=playoff)


def test_real_title_game_pairings(data):
    named = 0
    for year in (2015, 2024):
        games = fr.read(data / f"league/{year}_games.csv")
        titles = games.rows.take(games.rows.stage == Stage.TITLE)
        regular = replace(games, rows=games.rows.take(games.rows.stage != Stage.TITLE))
        forecast = fr.forecast(regular, teams=data / f"league/{year}_teams.csv", sims=32)
        for pair in zip(titles.home, titles.away, strict=True):
            named += all(forecast[games.names[team]]["title_game"] == 1 for team in pair)
    assert named == 17


def test_a_title_game_that_is_played_or_paired_stands(data):
    games, teams = fr.read(data / "league/2015_games.csv"), data / "league/2015_teams.csv"
    done = fr.forecast(games, teams=teams, sims=64)
    assert column(done, "conference_title", ["Michigan State", "Iowa", "Oklahoma"]).tolist() == [
        1,
        0,
        1,
    ]
    assert (done["Iowa"]["title_game"], done["Iowa"]["wins"], done["Iowa"]["record"]) == (
        1,
        12,
        "12-1",
    )

    rows, named = games.rows, games.names.index
    title = rows.stage == Stage.TITLE
    away = np.where(title & (rows.away == named("Michigan State")), named("Ohio State"), rows.away)
    live = fr.forecast(
        with_rows(games, away=away, result=np.where(title, np.nan, rows.result)),
        teams=teams,
        sims=64,
    )
    assert live["Ohio State"]["title_game"] == 1
    assert 0 < live["Ohio State"]["conference_title"] < 1
