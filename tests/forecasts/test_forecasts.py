"""A forecast's odds, its fixed results and swings, and the command."""

import io
import json
import tracemalloc

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from fastrank.forecasts.pilots import season_odds
from tests.forecasts.seasons import after_week, column, one_conference, season
from tests.reference import forecasts as reference

GAMES = fr.synthetic(84, 10, seed=5).select(until=after_week(6))


@pytest.fixture(scope="module")
def forecast():
    return fr.forecast(GAMES, playoff=2024, sims=3_001)


@pytest.mark.parametrize("margin", [7, 0])
def test_a_tiny_league_matches_enumeration(margin):
    games = season(f"A B 3, C D {margin}", "B C 10", "D A, C B", "A C, B D")
    teams = one_conference("ABCD")
    forecast = fr.forecast(games, teams=teams, method="colley", playoff=2, sims=400_000)
    model = season_odds(forecast.rater)
    assert (model.band > 0.1).all() == (margin == 0)
    past = [(0, 1, 1), (2, 3, 1 if margin else 0.5), (1, 2, 1)]
    weeks = [[(2, 1), (3, 0)], [(0, 2), (1, 3)]]
    for name, exact in reference.exact_colley_forecast(4, past, weeks, model).items():
        errors = column(forecast, f"{name}_error", "ABCD")
        assert (np.abs(column(forecast, name, "ABCD") - exact) <= 4 * errors + 1e-6).all(), name


def test_drawn_margins_match_enumeration():
    forecast = fr.forecast(season("A B 13", "B C 6", "C A", "B A"), method="lrmc", sims=400_000)
    model = season_odds(forecast.rater)
    exact = reference.exact_lrmc_first(3, [(0, 1, 13), (1, 2, 6)], [(2, 0), (1, 0)], model)
    assert column(forecast, "first", "ABC") == pytest.approx(exact, abs=0.003)


def test_odds_sum_to_the_places(forecast):
    table = forecast.to_polars()
    places = {"first": 1, "title_game": 12, "conference_title": 6, "playoff": 12, "champion": 1}
    places |= {f"seed_{seed}": 1 for seed in range(1, 13)} | {"wins": 420, "losses": 420}
    for name, count in places.items():
        assert table[name].sum() == pytest.approx(count), name
    by_conference = table.group_by("conference").agg(pl.sum("conference_title"))
    assert by_conference["conference_title"].to_numpy() == pytest.approx(1)
    assert forecast.rank_odds.sum(axis=0) == pytest.approx(1)
    assert forecast.rank_odds.sum(axis=1) == pytest.approx(1)
    title = pl.col("conference_title")
    mixed = title * pl.col("playoff_if_title").fill_null(0) + (1 - title) * pl.col(
        "playoff_if_no_title"
    ).fill_null(0)
    for parts in (mixed, pl.col("playoff_with_title") + pl.col("playoff_without_title")):
        assert table.select(parts).to_series().to_numpy() == pytest.approx(
            table["playoff"].to_numpy()
        )


def test_errors_are_honest(forecast):
    other = fr.forecast(GAMES, playoff=2024, sims=3_001, seed=1)
    for name in ("wins", "rank", "playoff"):
        teams = [team for team in forecast.teams if forecast[team][f"{name}_error"] > 0.003]
        gaps = column(forecast, name, teams) - column(other, name, teams)
        assert 0.6 < np.std(gaps / column(forecast, f"{name}_error", teams)) / 2**0.5 < 1.4


@pytest.mark.parametrize("threads", [1, 3])
def test_the_same_seed_gives_the_same_output(forecast, threads):
    again = fr.forecast(GAMES, playoff=2024, sims=3_001, threads=threads)
    assert again.to_polars().equals(forecast.to_polars())
    assert again.swings().to_polars().equals(forecast.swings().to_polars())


def test_memory_does_not_grow_with_the_seasons():
    games, peaks = fr.synthetic(6, 5).select(until=after_week(3)), []
    for sims in (1, 100_000, 1_000_000):
        tracemalloc.start()
        fr.forecast(games, sims=sims, threads=1)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_winning_out(forecast):
    team = forecast.teams[20]
    fixed = fr.forecast(GAMES, playoff=2024, fix=f"{team.lower()} wins out", sims=500)
    assert fixed[team]["losses"] == int(forecast[team]["record"].split("-")[1])
    assert fixed[team]["wins_sd"] == 0
    assert fixed[team]["playoff"] > forecast[team]["playoff"] + 0.1
    assert f"if {team} wins out" in fixed.title


SHORT = ("A B 3, C D 7", "A C, B D", "C A, D B")


@pytest.mark.parametrize(
    ("fix", "wins"),
    [
        (["A > C", ("D", "B")], [3, 0, 1, 2]),
        (["A loses out", "B ties D", "A beats B"], [1, 0, 3, 0]),
        (["A beats C on 2015-09-12", "C beats A on 2015-09-19", "B wins out"], [2, 2, 2, 0]),
    ],
)
def test_fixed_results(fix, wins):
    assert column(fr.forecast(season(*SHORT), fix=fix, sims=40), "wins", "ABCD").tolist() == wins


@pytest.mark.parametrize(
    ("fix", "message"),
    [
        (["A wins out", "C wins out"], "'C wins out' contradicts 'A wins out' in A v C"),
        (["A > C", "C > A"], "contradicts"),
        (["B > A"], "contradicts a game that was played"),
        (["A > D"], "no such game"),
        (["A > A"], "no such game"),
        (["A > C on 2015-09-13"], "no such game"),
        (["E wins out"], "unknown team 'E'"),
        (["A wins"], "a fixed result is"),
    ],
)
def test_bad_fixed_results(fix, message):
    with pytest.raises(fr.InputError, match=message):
        fr.forecast(season(*SHORT), fix=fix)


def test_a_swing_is_what_fixing_the_game_gives(forecast):
    team = forecast.swings().to_polars()["team"][0]
    table = forecast.swings(team).to_polars()
    game = table.row(0, named=True)
    assert len(table) == 42
    assert team in (game["home"], game["away"])
    for name, pair in (("if_home_wins", ("home", "away")), ("if_away_wins", ("away", "home"))):
        fix = "{} beats {} on {}".format(*(game[key] for key in (*pair, "date")))
        fixed = fr.forecast(GAMES, playoff=2024, fix=fix, sims=3_000, seed=9)
        assert fixed[team]["playoff"] == pytest.approx(game[name], abs=4 * game["swing_error"])


def test_plots_name_the_leaders(forecast):
    labels = [label.get_text() for label in forecast.plot(top=5).axes[0].get_yticklabels()]
    assert [label[:7] for label in labels] == list(forecast.teams[:5])
    assert len(forecast.swings().plot(top=4).axes[0].get_yticklabels()) == 4
    bars = fr.forecast(season(*SHORT), sims=64).plot().axes[0].patches
    assert sum(bar.get_width() for bar in bars) == pytest.approx(1)


def test_the_command_gives_what_the_api_gives(cli, tmp_path):
    rows = "2015-09-05,A,B,9,3\n2015-09-05,C,D,0,7\n2015-09-12,A,C,,\n2015-09-12,B,D,,\n"
    games, teams = tmp_path / "games.csv", tmp_path / "teams.csv"
    games.write_text("date,home,away,home_score,away_score\n" + rows)
    one_conference("ABCD").write_csv(teams)
    common = [
        games,
        "--teams",
        teams,
        "-m",
        "random-walk",
        "-p",
        0.8,
        "--playoff",
        2,
        "--sims",
        "1e3",
    ]
    done = cli(
        "forecast", *common, "--fix", "A wins out", "--format", "csv", "--plot", tmp_path / "f.png"
    )
    options = {"method": "random_walk", "options": {"p": 0.8}, "playoff": 2, "sims": 1000}
    table = fr.forecast(fr.read(games), teams=teams, fix="A wins out", **options).to_polars()
    assert pl.read_csv(io.StringIO(done.stdout), schema=table.schema).equals(table)
    assert (tmp_path / "f.png").stat().st_size

    swings = cli(
        "forecast", *common, "--swings", "A", "--event", "conference-title", "--format", "json"
    )
    assert [row["team"] for row in json.loads(swings.stdout)] == ["A", "A"]
    assert "one of the input files" in cli("forecast", *common, "-o", teams).stderr


def test_the_command_on_the_synthetic_league(cli):
    done = cli("forecast", "--synthetic", "--sims", 100, "--top", 3)
    assert done.returncode == 0
    assert "320 games left" in done.stdout
    assert "synthetic" in done.stderr
    for wrong in (["--swings", "Nobody"], ["--event", "first"], ["--sims", "many"], ["x.csv"]):
        failed = cli("forecast", "--synthetic", *wrong)
        assert (failed.returncode, failed.stderr[:7]) == (1, "error: ")
