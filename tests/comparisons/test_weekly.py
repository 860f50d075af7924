import numpy as np
import pytest

import fastrank as fr

GAMES = fr.sample().select(season=2025)


def test_movement_is_from_the_ranking_of_the_week_before():
    table, before = fr.weekly(GAMES, method="colley").to_polars(), fr.colley(GAMES.select(week=7))
    assert table["last_week"].to_list() == [before.rank(team) for team in table["team"]]
    assert (table["movement"] == table["last_week"] - table["rank"]).all()


def test_the_first_week_has_no_movement():
    assert fr.weekly(GAMES.select(week=1)).to_polars()["movement"].null_count() == 48


def test_strengths_are_a_benchmark_teams_results_on_the_schedule():
    found = fr.weekly(GAMES, method="least_squares")
    ranking, games = found.ranking, GAMES.to_polars().rows(named=True)
    benchmark, checked = ranking.teams[9], 0
    for row in found.to_polars().rows(named=True):
        own = [(g["away"], "home") for g in games if g["home"] == row["team"]]
        own += [(g["home"], "away") for g in games if g["away"] == row["team"]]
        if benchmark not in dict(own):
            expected = sum(ranking.win_probability(benchmark, *game) for game in own)
            assert row["sos"] == pytest.approx(1 - expected / 8)
            assert row["sor"] == pytest.approx(int(row["record"].split("-")[0]) - expected)
            checked += 1
    assert checked > 30
    assert found.to_polars()["sor_rank"][int(np.argmax(found.to_polars()["sor"]))] == 1


def test_next_weeks_games_are_predicted():
    ranking = fr.least_squares(GAMES)
    table = fr.predict(ranking).to_polars()
    assert len(table) == 24 and str(table["date"][0]) == "2025-10-25"
    assert table.equals(fr.predict(ranking, fr.sample()).to_polars())
    named = fr.predict(ranking, table["home"], table["away"], venue="home")
    assert table["home_chance"].to_numpy() == pytest.approx(named.chances)
    assert table["margin"].to_numpy() == pytest.approx(named.margins)
    earlier = fr.predict(fr.colley(GAMES.select(week=3))).to_polars()
    assert set(map(str, earlier["date"])) == {"2025-09-20"}
    with pytest.raises(fr.InputError, match="no games are left"):
        fr.predict(fr.colley(fr.synthetic(8)))


def test_the_commands_on_the_sample(cli, tmp_path):
    file = tmp_path / "league.csv"
    assert cli("sample", file).returncode == 0
    assert "exists already" in cli("sample", file).stderr
    assert fr.read(file).to_polars().equals(fr.sample().to_polars())
    assert "movement" in cli("rank", file, "--season", 2025, "--weekly").stdout
    assert len(cli("predict", file, "--format", "csv").stdout.splitlines()) == 25


def test_predict_and_compare_use_dynamic_by_default(cli, tmp_path):
    cli("sample", file := tmp_path / "league.csv")
    assert cli("predict", file).stdout.startswith("dynamic")
    assert cli("predict", file, "--p", 0.9).stdout.startswith("random_walk")
    assert fr.compare(GAMES).methods[0] == "dynamic"


def test_records_are_those_of_the_last_season():
    records = fr.weekly(fr.sample(), method="elo").to_polars()["record"]
    assert {sum(map(int, record.split("-"))) for record in records} == {8}


def test_an_undated_game_that_was_called_off_is_not_next_week():
    scores = {"winner_score": [None, 2, None], "loser_score": [None, 1, None]}
    games = fr.Games.from_results(list("CAB"), list("ABA"), week=[1, 2, 3], **scores)
    assert fr.predict(fr.colley(games)).to_polars()["home", "away"].rows() == [("B", "A")]


def test_the_table_says_since_when_teams_moved():
    assert "Movement is since the games of 11 October 2025." in fr.weekly(GAMES).notes


@pytest.mark.parametrize(("until", "days"), [("02-05", "6 to 10"), ("02-09", "10 to 17")])
def test_a_week_that_is_mostly_over_brings_the_next_one(until, days):
    every_day = np.arange("2025-01-28", "2025-02-25", dtype="M8[D]")
    games = fr.Games.from_results(list("ABCD") * 7, list("BCDA") * 7, date=every_day)
    found = fr.predict(fr.colley(games.select(until=f"2025-{until}")))
    assert found.heading == f"Predictions: 2025 season, {days} February 2025"


def test_predictions_note_rough_ratings_and_not_who_is_unranked():
    dates = ["2025-09-06"] * 4 + ["2025-09-13"] * 2
    games = fr.Games.from_results(list("ABAAAB"), list("BXCBCX"), date=dates)
    games = games.select(until="2025-09-06", members=list("ABC"), min_games=2)
    notes = fr.predict(fr.colley(games)).notes
    assert notes[-2:] == (
        "These teams have too few games for a sure rating: C.",
        "These teams are each rated as an average outsider: X.",
    )
    assert "unranked" not in " ".join(notes)
