"""Invented games in each source's layout."""

import io

import pytest

import fastrank as fr
from fastrank.games.rows import Stage
from fastrank.reading.layouts import LAYOUTS
from fastrank.reading.sheets import Layout
from tests.reading.listing import days, listing

CFBD_HEADER = (
    "Season,Week,Season Type,Start Date,Start Time Tbd,Completed,Neutral Site,Conference Game,"
    "Venue,Home Team,Home Conference,Home Division,Home Points,Away Team,Away Conference,"
    "Away Division,Away Points,Notes\n"
)
CFBD = CFBD_HEADER + (
    "2005,1,regular,2005-09-04T02:30:00.000Z,,true,false,false,Park,Ash,East,fbs,30,Oak,,fcs,3,\n"
    "2005,2,regular,2005-09-10T16:00:00.000Z,,true,false,true,Park,Ash,,,7,Elm,East,fbs,9,\n"
    "2005,3,regular,2005-09-17T04:00:00.000Z,true,false,false,,Park,Elm,East,fbs,0,Fir,West,fbs,0,\n"
    "2005,9,regular,2005-12-03T20:00:00.000Z,,true,true,true,,Ash,East,fbs,2,Elm,East,fbs,0,"
    "East Championship\n"
    "2005,1,postseason,2006-01-03T01:00:00.000Z,,true,false,,,Ash,East,fbs,5,Fir,West,fbs,6,\n"
)
HOWELL = (
    "09/02/1961 Ash & Elm                   13  Oak (North)                 13 \r\n"
    "01/01/1962 Oak (North)                  7  Fir Valley                  20 @ Port Yew, FL\r\n"
    "01/06/1962 Fir Valley                      Ash & Elm\r\n"
)
WOLFE = (
    "24-Aug-12 Ash St                      31 Elm-Northern                 6\n"
    "07-Jan-13 Elm-Northern                14 Oak                         42 Port Yew FL\n"
)
MASSEY = "737369,20181106,  1,  1, 80,  2, -1, 63\n737370,20181107,  2, -1, 70,  3,  1, 60\n"
RETROSHEET = "".join(
    f'"19840704","{game}","Wed","ASH","AL",1,"ELM","AL",1,5,2,54,"D","","{forfeit}","","ELM01"\n'
    for game, forfeit in (("1", ""), ("2", ""), ("3", "H"))
)
SPORTS_REFERENCE = (
    "Rk,Wk,Date,Day,Winner,Pts,,Loser,Pts,Notes\n"
    "1,1,Sep 3 2015,Thu,(22) Ash,42,,Elm (OH),32,\n"
    "2,2,Sep 12 2015,Sat,Oak,9,@,(3) Ash,7,Yew Bowl - Port Yew\n"
    "3,2,Sep 12 2015,Sat,Fir,,@,Elm (OH),,Cancelled\n"
    "Rk,Wk,Date,Day,Winner,Pts,,Loser,Pts,Notes\n"
    "4,18,Jan 2 2016,Sat,Ash,4,N,Fir,2,Yew Bowl (Port Yew FL)\n"
)
KAGGLE = "Season,DayNum,WTeamID,WScore,LTeamID,LScore,WLoc,NumOT\n2019,18,3101,91,3102,41,A,0\n"


def test_college_football_data(read):
    games = read("\ufeff" + CFBD)
    rows = games.rows
    assert listing(games) == [
        "Ash 30-3 Oak",
        "Ash 7-9 Elm",
        "Elm ? Fir",
        "Ash 2-0 Elm N",
        "Ash 5-6 Fir N",
    ]
    assert days(games) == ["2005-09-03", "2005-09-10", "2005-09-17", "2005-12-03", "2006-01-02"]
    assert rows.week.tolist() == [1, 2, 3, 9, 10]
    assert rows.stage.tolist() == [0, 0, 0, Stage.TITLE, Stage.POSTSEASON]
    assert rows.conference_game.tolist() == [0, 1, -1, 1, -1]
    assert games.teams == ("Ash", "Elm", "Fir", "(outsiders)")
    assert not rows.home_outsider.any()
    assert {games.conferences[index] for index in rows.home_conference} == {"East"}


def test_postseason_in_a_file_of_its_own_follows_the_regular_season(write):
    *regular, bowl = CFBD.splitlines(keepends=True)
    games = fr.read([write(CFBD_HEADER + bowl, "bowls.csv"), write("".join(regular))])
    assert games.rows.week.tolist() == [10, 1, 2, 3, 9]


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("1995-09-02T00:00:00.000Z", "1995-09-02"),
        ("2001-08-30T04:00:00.000Z", "2001-08-30"),
        ("2005-09-04T00:00:00.000Z", "2005-09-03"),
        ("2005-09-04T04:00:00.000Z", "2005-09-03"),
        ("2005-09-03T04:00:00.000Z", "2005-09-02"),
        ("2005-09-03", "2005-09-03"),
    ],
)
def test_utc_times_become_local_days(read, written, day):
    assert days(read(CFBD.replace("2005-09-04T02:30:00.000Z", written)))[0] == day


def test_a_scoreless_tie_is_real_only_before_overtime(read):
    text = CFBD.replace("fbs,30,Oak,,fcs,3", "fbs,0,Oak,,fcs,0")
    assert listing(read(text))[0] == "Ash ? Oak"
    assert listing(read(text.replace("2005", "1995")))[0] == "Ash 0-0 Oak"


def test_a_lower_division_is_not_pooled(read):
    games = read(CFBD.replace("fbs", "ii"))
    assert not games.membership_known
    assert games.teams == ("Ash", "Elm", "Fir", "Oak")


def test_a_repeated_football_game_counts_once_and_others_are_kept(read):
    games = read(CFBD + CFBD.splitlines()[2] + "\n")
    assert len(games.rows) == 5
    assert "line 7 repeats line 3 (Ash v Elm on 2005-09-10); it is counted once" in games.notes[0]
    games = read("date,winner,loser\n2020-01-01,A,B\n2020-01-01,B,A\n2020-01-01,a,B\n")
    assert len(games) == 3
    assert "line 4 repeats line 2 (A v B on 2020-01-01); it is kept" in games.notes[1]


def test_howell(read):
    games = read(HOWELL)
    expected = [
        "Oak (North) 13-13 Ash & Elm",
        "Fir Valley 20-7 Oak (North) N",
        "Ash & Elm ? Fir Valley",
    ]
    assert listing(games) == expected
    assert days(games) == ["1961-09-02", "1962-01-01", "1962-01-06"]
    assert games.seasons == (1961,)


def test_wolfe(read):
    games = read(WOLFE)
    assert listing(games) == ["Elm-Northern 6-31 Ash St", "Oak 42-14 Elm-Northern N"]
    assert days(games) == ["2012-08-24", "2013-01-07"]


def test_sports_reference(read):
    games = read(SPORTS_REFERENCE)
    assert listing(games) == [
        "Ash 42-32 Elm (OH)",
        "Ash 7-9 Oak",
        "Elm (OH) ? Fir",
        "Ash 4-2 Fir N",
    ]
    assert games.rows.stage.tolist() == [0, 0, 0, Stage.POSTSEASON]


def test_massey_takes_names_from_the_file_beside_it(write):
    path = write(MASSEY, "2019games.txt")
    assert "shown by number" in fr.read(path).notes[0]
    with pytest.raises(fr.InputError, match="numbers for teams"):
        fr.read([path, write(MASSEY, "2020games.txt")])
    teams = write("   1, Ash_St\n   2, Elm\n   3, Oak\n", "2019teams.txt")
    games = fr.read(path)
    assert listing(games) == ["Ash_St 80-63 Elm", "Oak 60-70 Elm"]
    assert games.sources == (str(path), str(teams))
    write("1, Ash_St\n2, Elm\n", "2019teams.txt")
    with pytest.raises(fr.InputError, match="line 2: team '3' is not in"):
        fr.read(path)


def test_kaggle_takes_names_and_dates_from_the_files_beside_it(write):
    write("TeamID,TeamName\n1101,Fir\n1102,Oak\n", "MTeams.csv")
    write("TeamID,TeamName\n3101,Ash\n3102,Elm\n", "WTeams.csv")
    write("Season,DayZero\n2019,11/05/2018\n", "WSeasons.csv")
    games = fr.read(write(KAGGLE + "2019,140,3102,50,3101,40,N,0\n"))
    assert listing(games) == ["Elm 41-91 Ash", "Elm 50-40 Ash N"]
    assert days(games) == ["2018-11-23", "2019-03-25"]
    assert games.rows.stage.tolist() == [0, Stage.POSTSEASON]


def test_retrosheet_double_headers_and_forfeits(read):
    games = read(RETROSHEET)
    assert listing(games) == ["ELM 2-5 ASH", "ELM 2-5 ASH", "ELM 9-0 ASH"]
    assert not games.source_notes


def test_nflverse(read):
    games = read(
        "season,game_type,week,gameday,away_team,away_score,home_team,home_score,location,result\n"
        "2016,REG,1,2016-09-08,ASH,20,ELM,20,Home,0\n2016,SB,21,2017-02-05,OAK,3,ASH,6,Neutral,3\n"
    )
    assert listing(games) == ["ELM 20-20 ASH", "ASH 6-3 OAK N"]
    assert games.rows.stage.tolist() == [0, Stage.POSTSEASON]


def test_football_data_is_day_first(read):
    games = read(
        "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HS,AS\nE0,09/08/19,Ash,Elm,4,1,H,2,9,,\n"
    )
    assert (listing(games), days(games)) == (["Ash 4-1 Elm"], ["2019-08-09"])


def test_tennis_and_international_soccer_go_by_calendar_year(read):
    games = read(
        "tourney_date,match_num,winner_name,loser_name,score\n"
        "20221120,1,Ash,Elm,6-4 6-4\n20230102,1,Elm,Oak,6-2 0-0 RET\n20230102,2,Oak,Ash,W/O\n"
    )
    assert listing(games) == ["Ash > Elm N", "Elm > Oak N", "Oak ? Ash N"]
    assert games.seasons == (2022, 2023)
    games = read(
        "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral\n"
        "1990-12-20,Ash,Elm,0,0,Cup,Yew,Oak,TRUE\n1991-01-05,Elm,Ash,NA,NA,Cup,Yew,Elm,FALSE\n"
    )
    assert listing(games) == ["Ash 0-0 Elm N", "Elm ? Ash"]
    assert games.rows.season.tolist() == [1990, 1991]


def test_a_layout_can_be_named(read):
    assert len(read(CFBD, layout="table").teams) == 4
    with pytest.raises(fr.InputError, match="not in the wolfe layout"):
        read(HOWELL, layout="wolfe")


def test_a_layout_added_last_is_used_before_the_generic_table(monkeypatch):
    roles = {"home": "Away", "away": "Home", "home_score": "Our_Runs", "away_score": "Theirs"}
    monkeypatch.setitem(LAYOUTS, "club", Layout("the club", roles, marks="Our_Runs Theirs"))
    games = fr.read(io.StringIO("Home,Away,Our Runs,Theirs\nA,B,3,1\n"))
    assert listing(games) == ["B 3-1 A"]
