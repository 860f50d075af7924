"""What a forecast takes from its games and tables, and what it must not."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from fastrank.forecasts.season import split_season
from fastrank.games import Stage
from tests.forecasts.seasons import after_week, one_conference, season, with_rows


def rewritten_after(games, whole, until, paired):
    """Other results after the cut-off, and other teams in the `paired` games."""
    rows, rng = games.rows, np.random.default_rng(0)
    later = rows.date > np.datetime64(until)
    scores = [
        np.where(later, rng.integers(0, 60, len(rows)), old)
        for old in (rows.home_score, rows.away_score)
    ]
    home, away = rows.home.copy(), rows.away.copy()
    for game in np.flatnonzero(paired):
        league = whole.league.conference
        alike = whole.ranked & (league == league[whole.directory[games.names[home[game]]]])
        teams = rng.choice(np.array(whole.teams)[alike], 2, replace=False)
        home[game], away[game] = map(games.names.index, teams)
    assert (home != rows.home).any()
    result = np.where(later, 0.5 + np.sign(scores[0] - scores[1]) / 2, rows.result)
    return with_rows(
        games, home=home, away=away, home_score=scores[0], away_score=scores[1], result=result
    )


@pytest.mark.parametrize(
    ("name", "table", "until", "title_games"),
    [
        ("league/2015_games.csv", "league/2015_teams.csv", "2015-10-17", 8),
        ("league/2024_games.csv", "league/2024_teams.csv", "2024-11-30", 9),
        ("cfbd/2007.csv", None, "2007-10-13", 5),
        ("cfbd/2015.csv", None, "2015-10-17", 8),
        ("cfbd/2018.csv", None, "2018-09-15", 10),
        ("cfbfastr/cfb_schedules_2024.csv", None, "2024-10-19", 9),
    ],
)
@pytest.mark.parametrize("marked", [True, False])
def test_nothing_after_the_cut_off_leaks(data, name, table, until, title_games, marked):
    games, teams = fr.read(data / name), table and data / table
    whole = split_season(games, teams, None)
    titles = whole.past.take(whole.past.stage == Stage.TITLE)
    assert len(titles) == title_games
    rows, paired = games.rows, games.rows.stage == Stage.POSTSEASON
    for home, day in zip(titles.home, titles.date, strict=True):
        paired = paired | (rows.home == games.names.index(whole.teams[home])) & (rows.date == day)
    if not marked:
        games = with_rows(games, stage=np.where(rows.stage == Stage.TITLE, 0, rows.stage))
    unknown = np.where(rows.date > np.datetime64(until), np.nan, rows.result)
    live = replace(games, rows=replace(games.rows, result=unknown).take(~paired))
    expected = fr.forecast(games, teams=teams, until=until, sims=64).to_polars()
    for other in (rewritten_after(games, whole, until, paired).select(until=until), live):
        assert fr.forecast(other, teams=teams, sims=64).to_polars().equals(expected)


def test_unmarked_bowls_are_left_out(data):
    forecast = fr.forecast(fr.read(data / "howell/cf2010gms.txt"), until="2010-11-01", sims=1)
    assert forecast.season.future.date.max() == np.datetime64("2010-12-11")
    assert any("look like the postseason" in note for note in forecast.notes)


def test_naming_the_winner_first_does_not_leak():
    days = np.datetime64("2015-09-05") + 7 * np.arange(5)
    one = fr.Games.from_results(list("ABCAB"), list("BCDDD"), date=days)
    other = fr.Games.from_results(list("ABCDD"), list("BCDAB"), date=days)
    first, second = (
        fr.forecast(games, until=days[2], sims=99).to_polars() for games in (one, other)
    )
    assert first.equals(second)


def test_a_method_without_state_uses_one_season(data):
    games = fr.read(data / "nflverse/schedules.csv")
    alone, among = (
        fr.forecast(g, until="2022-11-01", method="colley", sims=64)
        for g in (games.select(season=2022), games)
    )
    assert alone.to_polars().equals(among.to_polars())
    assert "Only season 2022 is used." in among.notes


@pytest.mark.parametrize(
    ("name", "until"),
    [
        ("nflverse/schedules.csv", "2024-10-29"),
        ("football-data/E0.csv", "2019-11-04"),
        ("massey/2019games.txt", "2019-01-14"),
        ("retrosheet/GL1984.TXT", "1984-06-15"),
    ],
)
def test_other_sports(data, name, until):
    games = fr.read(data / name)
    forecast = fr.forecast(games, until=until, playoff=None, sims=256, competition="open")
    assert ("look like the postseason" in str(forecast)) == ("massey" in name)
    past, future = forecast.season.past, forecast.season.future
    real = replace(games, rows=games.rows.take(games.rows.date >= past.date.min()))
    real = real.select(until=future.date.max())
    wins = real.records[[real.directory[team] for team in forecast.teams], 0]
    table = forecast.to_polars()
    misses = (table["wins"].to_numpy() - wins) / table["wins_sd"].to_numpy()
    assert abs(misses.mean()) < 0.5
    assert misses.std() < 1.6
    assert np.corrcoef(table["rank"], wins)[0, 1] < -0.6


def test_games_with_no_scores_dates_or_weeks():
    games = fr.synthetic(10, 9)
    count, rows = len(games), games.rows
    bare = with_rows(
        games,
        result=np.where(rows.week > 5, np.nan, rows.result),
        home_score=np.full(count, np.nan),
        date=np.full(count, "NaT", "datetime64[D]"),
        week=np.full(count, -1),
    )
    forecast = fr.forecast(bare, sims=64)
    assert forecast.season.weeks == 4
    assert forecast.to_polars()["wins"].sum() == pytest.approx(45)
    with pytest.raises(fr.InputError, match="lrmc needs scores"):
        fr.forecast(bare, method="lrmc")


def test_a_weight_of_two_is_the_row_twice():
    twice = season("A B 3, A B 3", "B C 9", "C A, C A", "B A")
    weighted = with_rows(season("A B 3", "B C 9", "C A", "B A"), weight=np.array([2, 1, 2, 1]))
    assert (
        fr.forecast(twice, method="lrmc", sims=99)
        .to_polars()
        .equals(fr.forecast(weighted, method="lrmc", sims=99).to_polars())
    )


def test_an_old_game_with_no_score_was_cancelled_but_a_recent_one_is_to_come():
    forecast = fr.forecast(season("A B, C D 3", "A C 7", "B D 1, A D", "B C 7", "A B"), sims=1)
    assert len(forecast.season.future) == 2
    assert "Past games with no score are taken as cancelled: A v B." in forecast.notes


def test_a_teams_table_is_the_list_of_members():
    games = season("A X 30, B Y 20", "A B 3, X Y 1", "B X, C Y, X Y", "C A")
    forecast = fr.forecast(games, teams=one_conference("ABC"), sims=64)
    assert sorted(forecast.teams) == ["A", "B", "C"]
    assert forecast.season.pooled
    assert forecast["C"]["wins"] + forecast["C"]["losses"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"team": ["Ames", "Bend", "Codi"]}, "alias,name\nCodi,Cody"),
        ({"team": ["Ames", "Bend", "ames"]}, "'ames' is listed twice"),
        ({"team": ["Ames"]}, "at least two teams"),
        ({"school": ["Ames", "Bend"]}, "needs a column named team"),
        ({"team": ["Ames", "Bend"], "conference": "X", "division": ["E", None]}, "some have none"),
        ({"team": ["Ames", "Bend"], "conference": "X", "title_game": [0, 1]}, "disagree"),
        ({"team": ["Ames", "Bend"], "conference": "X", "title_game": "maybe"}, "1 or 0"),
    ],
)
def test_bad_teams_tables(columns, message):
    with pytest.raises(fr.InputError, match=message):
        fr.forecast(season("Ames Bend 3", "Bend Cody"), teams=pl.DataFrame(columns))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"until": "2000-08-01"}, "no games were played by 2000-08-01"),
        ({"sims": 0}, "sims must be"),
        ({"sims": float("nan")}, "sims must be"),
        ({"sims": 10**12}, "sims must be"),
        ({"seed": -1}, "seed must be"),
        ({"threads": 0}, "threads must be"),
        ({"method": "bcs"}, "bcs cannot forecast"),
        ({"options": {"p": 0.7}}, "dynamic has no option 'p'"),
        ({"options": "p"}, "options must map"),
        ({"method": "random_walk", "options": {"p": 1.5}}, "p must be"),
        ({"fix": 3}, "fix must be a list"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(fr.InputError, match=message):
        fr.forecast(fr.synthetic(28), **{"until": after_week(5), **options})


def test_limits():
    for teams, games, message in [
        (1_002, 4, "1,002 teams"),
        (100, 1_200, "60,000 games"),
        (4, 200, "199 weeks"),
    ]:
        with pytest.raises(fr.InputError, match=f"{message}.* limit"):
            fr.forecast(fr.synthetic(teams, games), until=after_week(1))


def test_one_early_result_does_not_cancel_the_games_before_it():
    weeks = ["A B 3, C D 3", *["A C, B D"] * 4, "A D 1, B C"]
    assert len(fr.forecast(season(*weeks), sims=1).season.future) == 9


@pytest.mark.parametrize(
    ("name", "until", "earned", "scheduled"),
    [
        ("howell/cf2010gms.txt", "2010-10-20", "Auburn > South Carolina", "Army > Navy"),
        ("cfb_1869_2020.csv", "2015-10-24", "Iowa > Michigan State", "Iowa > Nebraska"),
    ],
)
def test_title_games_are_left_out_where_no_conference_is_known(
    data, name, until, earned, scheduled
):
    games = fr.read(data / name).select(until=until)
    assert "guessed from the schedule" in str(fr.forecast(games, fix=scheduled, sims=1))
    with pytest.raises(fr.InputError, match="no such game"):
        fr.forecast(games, fix=f"{earned} on {'2010-12-04' if '2010' in until else '2015-12-05'}")


@pytest.mark.parametrize(
    ("name", "until"),
    [("soccer/results.csv", "2022-11-15"), ("tennis/atp_matches_2023.csv", "2023-06-01")],
)
def test_later_rounds_of_knockouts_are_refused(data, name, until):
    with pytest.raises(fr.InputError, match="would give results away"):
        fr.forecast(fr.read(data / name), until=until)


def test_title_games_that_are_filed_among_the_bowls_stand(data):
    forecast = fr.forecast(fr.read(data / "cfbd/1998.csv"), until="1998-12-06", sims=32)
    loser, winner = forecast["Kansas State"], forecast["Texas A&M"]
    assert (loser["record"], loser["conference_title"]) == ("11-1", 0)
    assert winner["conference_title"] == 1


def test_baseball_gets_no_football_playoff(data):
    forecast = fr.forecast(fr.read(data / "retrosheet/GL1984.TXT"), until="1984-09-01", sims=1)
    assert forecast.events == ("first", "conference_title")


def test_a_game_against_an_outsider_can_be_fixed():
    games = season("A B 3", "A X, B X", "A Y")
    forecast = fr.forecast(games, teams=one_conference("AB"), fix=["X > A", "A > Y"], sims=64)
    assert (forecast["A"]["wins"], forecast["A"]["losses"]) == (2, 1)


@pytest.mark.parametrize("year", [2019, 2022])
def test_conference_tournaments_are_left_out(data, year):
    games = fr.read(data / f"massey/{year}games.txt")
    season = split_season(games.select(until=f"{year}-01-15"), None, None)
    rows, march = season.rows, season.rows.date >= np.datetime64(f"{year}-03-01")
    pairs = np.sort([rows.home, rows.away], axis=0).T
    _, pair, meetings = np.unique(pairs, axis=0, return_inverse=True, return_counts=True)
    assert not (march & rows.neutral).any()
    assert march.sum() > 150
    if year == 2019:  # the last Saturday of the regular season stays
        assert not (march & (meetings[pair] > 2)).any()
        assert np.count_nonzero(pairs == season.directory["Monmouth NJ"]) == 31
        assert rows.date[(pairs == season.directory["Duke"]).any(axis=1)].max().item().day == 9


def test_divisions_are_told_from_the_schedule(data):
    games = fr.read(data / "cfbd/2015.csv").select(until="2015-10-01")
    season, real = split_season(games, None, None), pl.read_csv(data / "league/2015_teams.csv")
    for _, teams in real.filter(pl.col("conference").is_in(["ACC", "SEC", "Big Ten"])).group_by(
        "conference"
    ):
        ours = season.league.division[[season.directory[team] for team in teams["team"]]]
        assert len(set(ours)) == len(set(zip(ours, teams["division"], strict=True))) == 2


def test_all_unknown_names_are_listed_as_an_alias_table_that_works(cli, tmp_path):
    games, path, aliases = fr.synthetic(28, 4), tmp_path / "games.csv", tmp_path / "aliases.csv"
    games.to_polars().write_csv(path)
    misspelt = [f"{name} St, Jr" if at < 20 else name for at, name in enumerate(games.names)]
    pl.DataFrame({"team": misspelt}).write_csv(teams := tmp_path / "teams.csv")
    lines = cli("forecast", path, "--teams", teams).stderr.splitlines()
    assert len(lines) == 22
    aliases.write_text("\n".join(lines[1:]))
    assert cli("forecast", path, "--teams", teams, "--aliases", aliases).returncode == 0

    prior = dict(zip(misspelt, range(28), strict=True))
    notes = fr.least_squares(fr.read(path), prior=prior).notes
    assert "\n".join(lines[1:]) in "\n".join(notes)
    mended = fr.least_squares(fr.read(path, aliases=aliases), prior=prior)
    right = fr.least_squares(fr.read(path), prior=dict(zip(games.names, range(28), strict=True)))
    assert mended.ratings == pytest.approx(right.ratings)
