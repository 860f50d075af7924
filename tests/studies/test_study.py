import datetime
import io
import tracemalloc

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import fastrank as fr
from fastrank.methods.registry import all_methods
from fastrank.studies import backtest, trials
from tests.leagues import league, seasons

CARRIED = [("least_squares", {"carry": 0.7}), ("bayes", {"carry": 0.7, "prior_sd": 9})]


@pytest.fixture(scope="module")
def games():
    return seasons(4)


@pytest.fixture(scope="module")
def cfbd(data):
    return fr.read(sorted((data / "cfbd").glob("*.csv")))


def test_each_prediction_is_the_public_method_on_the_weeks_before(games):
    table = fr.study(games, methods="all", seasons=2002).predictions()
    assert table["method"].n_unique() == len(all_methods()) - 1  # not bcs
    for (method, date), rows in table.group_by("method", "date"):
        if all_methods()[method].carries_state:
            continue  # see test_carrying.py
        known = games.select(season=2002, until=date - datetime.timedelta(1))
        if not len(known):
            assert rows["home_chance"].to_list() == [0.5] * 6
            continue
        ranking = getattr(fr, method)(known)
        expected = [ranking.win_probability(*pair, "home") for pair in rows["home", "away"].rows()]
        assert rows["home_chance"].to_list() == pytest.approx(expected, abs=1e-9)


def test_changing_later_results_changes_no_earlier_prediction(games):
    day = datetime.date(2002, 9, 21)

    def reverse_from_that_day(columns):
        for row, date in enumerate(columns["date"]):
            if date >= day:
                columns["winners"][row], columns["losers"][row] = (
                    columns["losers"][row],
                    columns["winners"][row],
                )
                columns["venue"][row] = "home" if columns["venue"][row] == "away" else "away"
                columns["winner_score"][row] += 30

    before, after = (
        fr.study(each, methods=["all", *CARRIED], grid={"p": np.linspace(0.6, 0.9, 9)}, tune=2001)
        .predictions()
        .drop("result")
        for each in (games, seasons(4, change=reverse_from_that_day))
    )
    assert day in before["date"]
    earlier = pl.col("date") <= day
    assert_frame_equal(before.filter(earlier), after.filter(earlier), check_exact=True)
    moved = before.with_columns(moved=before["home_chance"] != after["home_chance"])
    assert moved.group_by("method").agg(pl.col("moved").any())["moved"].all()


@pytest.mark.parametrize("options", [{}, {"clock": "step", "venue": True}])
def test_a_swept_grid_scores_as_its_values_do_one_by_one(games, monkeypatch, options):
    grid = {**options, "p": np.linspace(0.5, 0.99, 50)}
    swept = fr.study(games, grid=grid, seasons=2001).grid()
    monkeypatch.setattr(trials, "_LEAST_SWEEP", 10**9)
    assert_frame_equal(swept, fr.study(games, grid=grid, seasons=2001).grid(), rel_tol=1e-7)


def test_tuning_chooses_on_some_seasons_and_reports_on_others(games):
    grid = {"p": [0.55, 0.8, 0.97], "damping": (0.3, 0.9)}
    found = fr.study(games, methods=["random_walk", "pagerank"], grid=grid, tune=[2001, 2002])
    assert (found.tuned_on, found.seasons) == ((2001, 2002), (2003, 2004))
    for method, option in [("random_walk", "p"), ("pagerank", "damping")]:

        def loss(value, years, method=method, option=option):
            alone = fr.study(games, methods={method: {option: value}}, seasons=years)
            return alone.summary()["log_loss"][0]

        best = min(grid[option], key=lambda value: loss(value, [2001, 2002]))
        row = found.summary().filter(method=method).row(0, named=True)
        assert (row[option], row["log_loss"]) == (best, pytest.approx(loss(best, [2003, 2004])))
    assert len(found.grid()) == 5
    assert "flatters" not in str(found)
    assert "flatters" in str(fr.study(games, grid={"p": grid["p"]}))


@pytest.mark.parametrize(("method", "options"), CARRIED)
def test_a_carried_method_starts_from_the_season_before(games, method, options):
    table = fr.study(games, methods={method: options}, seasons=2002).predictions()
    rate = getattr(fr, method)
    last = rate(games.select(season=2001), prior={}, **options)
    first_week, second_week, *_ = table.partition_by("date")
    known = games.select(season=2002, until=first_week["date"][0])
    now = rate(known, prior=last, **options)
    for home, away, chance in second_week["home", "away", "home_chance"].rows():
        assert chance == pytest.approx(now.win_probability(home, away, "home"))
    gaps = [last[home] - last[away] for home, away in first_week["home", "away"].rows()]
    assert np.array_equal(np.argsort(gaps), np.argsort(first_week["home_chance"]))


def test_cut_offs_are_reported_apart(games):
    rest = fr.study(games, methods=["colley", "rpi"], predict="rest", cutoffs=["09-10", "09-25"])
    assert rest.summary()["cutoff", "games"].rows()[:2] == [("09-10", 16 * 6), ("09-25", 7 * 6)]
    week = fr.study(games, methods="colley", cutoffs="2002-09-10")
    assert week.summary()["games"].to_list() == [6]
    assert week.seasons == (2002,)
    assert sorted(week.skipped) == [2001, 2003, 2004]


def test_weeks_come_from_the_week_column_without_dates():
    weekly = league("A>B, C>D, A>C, B>D, A>D, B>C", week=[1, 1, 2, 2, 3, 3])
    chances = fr.study(weekly, methods="colley").predictions()["home_chance"].to_list()
    assert chances[:2] == [0.5, 0.5]
    assert chances[4] > 0.6


def test_ratings_are_one_tidy_table(games):
    table = fr.study(games, methods=["colley", "keener"]).ratings()
    assert len(table) == 2 * 4 * 6 * 12
    for (season, date), rows in table.filter(method="keener").group_by("season", "date"):
        ranking = fr.keener(games.select(season=season, until=date))
        assert rows["team"].to_list() == list(ranking.teams)
        assert rows["rating"].to_list() == pytest.approx(ranking.ratings.tolist())
    only_final = fr.study(games, methods=["colley", "keener"], predict=None)
    assert_frame_equal(only_final.to_polars(), table.filter("final"))


def test_a_season_too_small_is_reported_and_the_rest_go_on():
    def shrink_2002(columns):
        keep = [row for row, year in enumerate(columns["season"]) if year != 2002 or row == 36]
        columns.update({name: [values[row] for row in keep] for name, values in columns.items()})

    found = fr.study(seasons(3, change=shrink_2002), methods=["colley", *CARRIED])
    assert found.seasons == (2001, 2003)
    assert "Season 2002 left out: too small" in str(found)
    assert found.summary()["games"].to_list() == [72] * 3


def test_threads_change_nothing(games):
    one, three = (fr.study(games, methods="all", threads=n).by_season() for n in (1, 3))
    assert one.equals(three)


def test_worker_processes_change_nothing(games, on_workers):
    options = {"methods": ["keener", "elo", *CARRIED], "grid": {"half_life": [30, 60]}}
    local = fr.study(games, threads=1, **options).grid(by_season=True)
    assert fr.study(games, threads=2, **options).grid(by_season=True).equals(local)
    assert on_workers


def test_a_large_seasons_weeks_share_the_threads(games, monkeypatch):
    monkeypatch.setattr(backtest, "_LARGE_SEASON", 1)
    one, three = (fr.study(games, seasons=2002, threads=count) for count in (1, 3))
    assert one.predictions().equals(three.predictions()) and one.ratings().equals(three.ratings())


def test_working_memory_does_not_grow_with_the_seasons():
    def working_memory(games):
        tracemalloc.start()
        found = fr.study(games, grid={"p": np.linspace(0.6, 0.9, 200)}, threads=1)
        held, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert len(found.seasons) == len(games.seasons)
        return peak - held

    working_memory(seasons(1))
    assert working_memory(seasons(20)) < 2 * working_memory(seasons(2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"methods": "coley"}, "did you mean 'colley'"),
        ({"methods": []}, "at least one method"),
        ({"methods": "bcs"}, "needs polls"),
        ({"grid": {"p": [0.6, 1.5]}}, "p must be"),
        ({"grid": {"p": [*np.linspace(0.6, 0.9, 20), float("nan")]}}, "p must be"),
        ({"grid": {"p": []}}, "empty"),
        ({"grid": {"damping": 0.5}}, "none of these methods has the option 'damping'"),
        ({"methods": {"colley": {"carry": 0.5}}}, "no option 'carry'"),
        ({"grid": {"p": np.linspace(0.6, 0.9, 1000), "margin": range(1, 999)}}, "past the limit"),
        ({"predict": "month"}, "predict must be"),
        ({"predict": "rest"}, "needs a cut-off"),
        ({"predict": "postseason"}, "no game is marked as postseason"),
        ({"cutoffs": "13-45"}, "cut-off must be a day"),
        ({"seasons": 1999}, "no games in season 1999"),
        ({"tune": 2001}, "nothing to tune"),
        ({"tune": 2001, "seasons": [2001, 2002]}, "both tuned on and reported"),
        ({"tune": range(2001, 2005)}, "none is left"),
    ],
)
def test_bad_options_are_refused(games, options, message):
    with pytest.raises(fr.InputError, match=message):
        fr.study(games, **options)


def test_a_best_option_at_the_edge_of_its_grid_gets_a_note(games):
    def best_and_notes(ridges):
        found = fr.study(games, methods={"least_squares": {"ridge": ridges}})
        return found.summary()["ridge"][0], " ".join(found.notes)

    best, notes = best_and_notes([0.001, 2, 1000])
    assert best == 2 and "edge" not in notes
    assert "ridge=2 is the highest" in best_and_notes([0.001, 2])[1]
    assert "ridge=2 is the lowest" in best_and_notes([2, 1000])[1]


def test_starting_afresh_in_the_middle_of_play_gets_a_note(games):
    days = np.datetime64("2001-01-03") + np.arange(0, 720, 6).astype("m8[D]")
    year_round = league("A>B, C>A, B>C, A>C " * 30, date=days)
    found = fr.study(year_round, methods=["colley", CARRIED[0]])
    assert "then start afresh: colley." in str(found)
    assert "afresh" not in str(fr.study(year_round, methods=CARRIED[0]))
    assert "afresh" not in str(fr.study(games, methods="colley"))


def test_a_lone_grids_best_scores_as_it_does_alone(games):
    found = fr.study(games, grid={"p": np.linspace(0.55, 0.95, 9)})
    alone = fr.study(games, grid={"p": found.summary()["p"][0]})
    assert_frame_equal(found.by_season().drop("p"), alone.by_season())
    assert found.predictions().equals(alone.predictions())


def test_a_very_long_season_is_rated_in_linear_time():
    sizes = []

    def wins(games):
        sizes.append(len(games))
        return games.records[:, 0]

    found = fr.study(fr.synthetic(4, 1200), methods=wins, threads=1)
    assert sizes[:59] == list(range(2, 120, 2))
    assert sum(sizes) < 52 * 2400
    assert found.summary()["games"][0] == 2400
    assert "grown by 2%" in str(found)


def test_plots(games):
    found = fr.study(games, methods=["random_walk", "colley"], grid={"p": [0.6, 0.7, 0.8]})
    p, loss = found.plot().axes[0].lines[0].get_data()
    assert (list(p), list(loss)) == ([0.6, 0.7, 0.8], pytest.approx(found.grid()["log_loss"][:3]))
    dots = found.plot_methods().axes[0].containers[0].lines[0].get_xdata()
    assert list(dots) == pytest.approx(sorted(found.summary()["log_loss"]))
    years, ranks = found.plot_history("team 03").axes[0].lines[1].get_data()
    assert list(ranks) == [fr.colley(games.select(season=year)).rank("Team 03") for year in years]


def test_the_bowl_backtest(cfbd):
    def correct(games, methods):
        found = fr.study(games, methods=methods, predict="postseason", seasons=range(2002, 2017))
        assert set(found.summary()["games"]) == {505}
        return found.summary()["correct"].to_list()

    dropped = cfbd.select(outsiders="drop")
    assert correct(dropped, ["colley", "random_walk"]) == [280, 279]
    assert correct(dropped, "least_squares") == pytest.approx([303], abs=1)
    for games in (cfbd, dropped):
        both_clocks = correct(games, ["lrmc", ("lrmc", {"clock": "step"})])
        assert all(303 <= count <= 310 for count in both_clocks)


def test_the_best_model_beats_the_files_elo_a_week_ahead(cfbd):
    grid = {"carry": [0.8, 0.9], "ridge": [2.5, 3.5], "collapse": [False, 24]}
    found = fr.study(
        cfbd, methods={"least_squares": grid}, tune=range(2005, 2013), seasons=range(2013, 2023)
    )
    # One more row carries an Elo: Akron at Buffalo in 2022, which was called off and stands as 0-0.
    assert found.summary()["games"][0] == 7424
    assert found.summary()["log_loss"][0] <= 0.526


def test_the_command_writes_each_table(cli, data, tmp_path):
    files = [data / f"cfbd/{year}.csv" for year in (2014, 2015)]
    command = ["study", *files, "-m", "colley,random-walk", "-m", "least-squares carry=0.7"]
    command += ["--p", "0.6:0.9:4", "--tune", 2014]
    summary = pl.read_csv(io.StringIO(cli(*command, "--format", "csv").stdout))
    assert summary["method"].to_list() == ["colley", "random_walk", "least_squares"]
    assert summary["games"].to_list() == [765] * 3
    assert "above the best" in cli(*command).stdout
    for table in ("seasons", "grid", "differences", "calibration", "predictions"):
        assert "colley" in cli(*command, "--table", table).stdout
    extras = ["-o", tmp_path / "r.parquet", "--team", "Iowa", "--plot", tmp_path / "iowa.svg"]
    assert cli(*command, "--table", "ratings", *extras).returncode == 0
    final = pl.read_parquet(tmp_path / "r.parquet").filter(final=True, rank=1, method="colley")
    assert final["season", "team"].rows() == [(2015, "Alabama")]
    assert (tmp_path / "iowa.svg").stat().st_size > 1000


def test_an_interrupted_write_leaves_the_old_file(cli, tmp_path, monkeypatch):
    source, target = tmp_path / "games.csv", tmp_path / "out.csv"
    source.write_text("week,winner,loser\n1,A,B\n2,A,B\n")
    target.write_text("earlier work")

    def interrupted(file):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", interrupted)
    assert cli("study", source, "-o", target).returncode == 130
    assert target.read_text() == "earlier work"
    assert sorted(tmp_path.iterdir()) == [source, target]


def test_a_cut_off_outside_the_seasons_is_not_passed_over(games):
    with pytest.raises(fr.InputError, match="06-01 falls within no season"):
        fr.study(games, cutoffs=["09-20", "06-01"])
    with pytest.raises(fr.InputError, match="not '02-29'"):
        fr.study(games, cutoffs="02-29")
    assert "no cut-off falls" in fr.study(games, cutoffs="2002-09-20").skipped[2001]


def test_weeks_label_the_tables_of_undated_games():
    found = fr.study(league("A>B, B>C, A>C", week=[1, 2, 3]))
    assert found.predictions()["week"].to_list() == [1, 2, 3]
    assert found.ratings().filter(team="A")["week"].to_list() == [1, 2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-m", "colley", "--set", "half_life=10:30:3,60"], "whole number"),
        (["-m", "least-squares ridge=2", "--set", "ridge=5,6"], "'ridge' is given twice"),
    ],
)
def test_no_part_of_a_grid_is_passed_over(cli, tmp_path, options, message):
    (tmp_path / "games.csv").write_text("date,home,away,hg,ag\n2020-09-01,A,B,1,0\n")
    assert message in cli("study", tmp_path / "games.csv", *options).stderr
