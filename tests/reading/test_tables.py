"""A user's own table, as people write and save it."""

import numpy as np
import pytest

import fastrank as fr
from fastrank.sources.side_tables import read_members, read_table
from tests.reading.listing import days, listing

TABLE = (
    "date,home,away,home_score,away_score\n"
    "2023-08-19,München,NA,2,1\n2023-09-02,1860,München,0,0\n2024-01-13,NA,1860,,\n"
)
GAMES = ["München 2-1 NA", "1860 0-0 München", "NA ? 1860"]
HEADER, *ROWS = TABLE.splitlines(keepends=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Winner,Loser\nA,B\n", ["A > B N"]),
        ("winning_team,losing_team,tie\nA,B,yes\n", ["A = B N"]),
        ("winner,loser,WScore,LScore,venue\nA,B,3,1,away\n", ["B 1-3 A"]),
        ("winner,loser,score,venue\nA,B,3-1,Yew Park\n", ["A 3-1 B N"]),
        ("winner,loser,home\nA,B,B\n", ["B < A"]),
        ("Visitor/Neutral,PTS,Home/Neutral,PTS\nA,90,B,80\n", ["B 80-90 A"]),
        ("HomeTeam,AwayTeam,Home Goals,Away Goals\nA,B,2.0,1.0\n", ["A 2-1 B"]),
        ("home,score,away\nA,2\u20131,B\nB,postponed,A\n", ["A 2-1 B", "B ? A"]),
        ("away,home,score\nA,B,2:1\n", ["B 1-2 A"]),
        ("home,away,result\nA,B,H\nA,B,d\nA,B,A\nA,B,\n", ["A > B", "A = B", "A < B", "A ? B"]),
        ("home,away,winner\nA,B,b\nB,A,A\nA,B,draw\n", ["A < B", "B < A", "A = B"]),
        ("home,away,winner,loser\nA,B,B,A\n", ["A < B"]),
        ("team1,team2,score1,score2\nA,B,1,2\n", ["A 1-2 B N"]),
        ("Team A,Team B,Score A,Score B\nX,Y,1,2\n", ["X 1-2 Y N"]),
        ("home,away,result,neutral\nA,B,1,Y\nA,B,0,N\n", ["A > B N", "A < B"]),
        ("home,away,result,neutral\nA,B,1,N\nA,B,0,\n", ["A > B N", "A < B"]),
        ("home,away,result,site\nA,B,1,Neutral\n", ["A > B N"]),
        ("home,away\nA,B\n", ["A ? B"]),
        ("home;away;home_score;away_score\nA, X;B;2,5;1,5\n", ["A, X 2.5-1.5 B"]),
        ('winner, loser\n"A" , "B, C"\n', ["A > B, C N"]),
        (
            'winner,loser,notes\nA,B,6" of snow\nB,C,"two\nlines"\nC,A,\n',
            ["A > B N", "B > C N", "C > A N"],
        ),
        ("winner,loser\n#1 Seeds,Total\n", ["#1 Seeds > Total N"]),
    ],
)
def test_headers_and_cells(read, text, expected):
    assert listing(read(text)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_as_saved(write, encoding, separator, ending):
    text = TABLE.replace(",", separator).replace("\n", ending)
    assert listing(fr.read(write(text, encoding=encoding))) == GAMES


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_far_down_a_file(write, encoding):
    text = "winner,loser\n" + "A,B\n" * 50_000 + "Köln,A\n"
    assert fr.read(write(text, encoding=encoding)).teams == ("A", "B", "Köln")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("\n\n" + HEADER + "\n,,,,\n".join(ROWS) + "\n\n", None),
        (TABLE.replace(",", " , ").replace("home", "HOME"), None),
        (TABLE.rstrip(), None),
        (TABLE.replace("0\n", "0\r").replace("1\n", "1\r\r\n"), None),
        ("Results, 2023\n\nsep=,\n" + TABLE, "skipped 2 title rows"),
        (HEADER + HEADER.join(ROWS), "skipped 2 repeated headers"),
        (TABLE + "Source: the club\n", "1 row with no game (line 5)"),
        (TABLE + "Total,,,2,1\n\n", "1 row with no game (line 5)"),
        (TABLE + "2024-02-01,TBD,TBD,,\n", "1 row with no game (line 5)"),
    ],
)
def test_rows_that_are_not_games(read, text, note):
    games = read(text)
    assert listing(games) == GAMES
    notes = [found for found in games.source_notes if not found.startswith("'NA' is")]
    assert [note in found for found in notes] == ([True] if note else [])


def test_columns(read):
    text = "Victor,Other,When,weight\nA,B,2020-05-17,x\n"
    games = read(
        text, columns={"winner": "victor", "loser": "Other", "date": "When", "weight": None}
    )
    assert (listing(games), days(games)) == (["A > B N"], ["2020-05-17"])
    by_place = {"away": 1, "away_score": 2, "home": 3, "home_score": 4}
    assert listing(read("A,1,B,2\nB,3,C,4\n", columns=by_place)) == ["B 2-1 A", "C 4-3 B"]
    assert listing(read("A,1,B,2\n", columns=by_place)) == ["B 2-1 A"]
    assert listing(read("date,x,y\n,A,B\n", columns={"winner": 2, "loser": 3})) == ["A > B N"]
    shoot_out = "home,away,hg,ag,won_by\nA,B,1,1,B\n"
    assert read(shoot_out, columns={"winner": "won_by"}).rows.result.tolist() == [0]


@pytest.mark.parametrize(
    "written",
    [
        *("2015-11-14", "2015/11/14", "20151114", "2015-11-14 23:30", "2015-11-14T23:30:00-08:00"),
        *("11/14/2015", "14/11/2015", "14.11.15", "11/14/15 7:30 PM", "14-Nov-15", "42322"),
        *("Nov 14 2015", "November 14, 2015", "Sat, 14th Nov. 2015", "Saturday 14 November 2015"),
    ],
)
def test_date_spellings(read, written):
    assert days(read(f'winner,loser,date\nA,B,"{written}"\n')) == ["2015-11-14"]


def test_day_or_month_first_is_settled_by_the_whole_column(read):
    text = "winner,loser,date\nA,B,03/04/2015\n"
    assert days(read(text + "B,C,25/04/2015\n"))[0] == "2015-04-03"
    assert days(read(text + "B,C,04/25/2015\n"))[0] == "2015-03-04"
    assert days(read(text, day_first=True)) == ["2015-04-03"]
    assert not read(text.replace("03", "04")).notes
    doubtful = read(text)
    assert len(doubtful) == 1
    assert "day or the month first" in doubtful.notes[0]
    with pytest.raises(fr.InputError, match="--day-first"):
        doubtful.select(until="2015-03-20")


def test_timezone(read):
    text = "winner,loser,date\nA,B,2015-11-15T02:00:00Z\n"
    assert "UTC" in read(text).notes[0]
    assert days(read(text, timezone="America/Chicago")) == ["2015-11-14"]


def test_seasons_from_a_column(read):
    text = "winner,loser,season,date\nA,B,2019/20,2020-05-01\nA,B,20-21,2021-05-01\n"
    assert read(text).seasons == (2019, 2020)
    assert read("winner,loser,year,date\nA,B,2015,2015-11-01\nA,B,2016,2016-01-01\n").seasons == (
        2015,
    )


def weekly(*spans):
    return np.concatenate([np.arange(first, last, 7, "datetime64[D]") for first, last in spans])


@pytest.mark.parametrize(
    "seasons",
    [
        {2015: [("2015-09-01", "2015-12-05"), ("2016-01-01", "2016-01-12")]},
        {2014: [("2015-01-20", "2015-05-20")], 2015: [("2015-08-10", "2016-05-20")]},
        {
            y: [(f"{y}-08-20", f"{y}-12-15"), (f"{y + 1}-02-01", f"{y + 1}-05-20")]
            for y in (2001, 2002)
        },
        {y: [(f"{y}-04-01", f"{y}-10-30")] for y in (1990, 1991, 1995)},
        {y: [(f"{y}-01-01", f"{y + 1}-01-01")] for y in (2001, 2002)},
        {2019: [("2019-08-09", "2020-03-10"), ("2020-06-17", "2020-07-27")]},
        {
            2019: [("2019-08-09", "2020-03-10"), ("2020-06-17", "2020-07-27")],
            2020: [("2020-09-12", "2021-05-23")],
        },
    ],
)
def test_seasons_from_gaps(seasons):
    dates = {year: weekly(*spans) for year, spans in seasons.items()}
    expected = [year for year in dates for _ in dates[year]]
    size = len(expected)
    games = fr.Games.from_results(
        ["A"] * size, ["B"] * size, date=np.concatenate([*dates.values()])
    )
    assert games.rows.season.tolist() == expected


def test_case_and_spaces_do_not_split_a_team(read):
    games = read("winner,loser\nOhio  State,B\nB,OHIO STATE\nC,Ohio State\nOhio State,B\n")
    assert games.teams == ("B", "C", "Ohio State")
    assert games.notes[0] == "Names that differ only in case or spaces are merged: Ohio State."


@pytest.mark.parametrize(
    "table",
    ["USC,So Cal\nso cal,Southern Cal\n", "name;alias\nSouthern Cal;usc\nSouthern Cal;So Cal\n"],
)
def test_aliases(read, write, table):
    aliases = write(table, "aliases.csv")
    games = read("winner,loser\nUSC,A\nA,So Cal\n", aliases=aliases)
    assert games.teams == ("A", "Southern Cal")
    assert str(aliases) in games.sources


def test_aliases_must_be_consistent(read):
    assert read("winner,loser\nb,C\n", aliases={"b": "B", "C": "A"}).teams == ("A", "B")
    with pytest.raises(fr.InputError, match="circle"):
        read(TABLE, aliases={"A": "B", "B": "A"})
    with pytest.raises(fr.InputError, match="stands for both"):
        read(TABLE, aliases={"A": "B", "a": "C"})


@pytest.mark.parametrize(
    "text",
    [
        "Miami, FL\n\nNA\n 1860 \n",
        'Team\n"Miami, FL"\nNA\n1860\n',
        "Members\n\nid;School\n1;Miami, FL\n2;NA\n3;1860\n",
    ],
)
def test_members(write, text):
    assert read_members(write(text)) == ["Miami, FL", "NA", "1860"]


def test_side_table(write):
    text = (
        "Teams of 2015\n\nTeam;Title Game;apRank\n Köln ;1;\n;;\nTeam;Title Game;apRank\nNA;0;2\n"
    )
    table = read_table(write(text, encoding="cp1252"))
    assert table.columns == ["team", "title_game", "ap_rank", "line"]
    assert table.rows() == [("Köln", "1", None, 4), ("NA", "0", "2", 7)]


def test_arrays_give_what_lists_give():
    random = np.random.default_rng(0)
    winners, losers = random.integers(0, 20, 99), random.integers(20, 10**12, 99)
    columns = {
        "winner_score": random.integers(5, 9, 99),
        "loser_score": np.where(random.random(99) < 0.1, np.nan, 5),
        "venue": random.integers(-1, 2, 99),
        "week": random.integers(0, 9, 99),
        "date": np.datetime64("2015-09-01") + random.integers(0, 800, 99).astype("m8[D]"),
    }
    for others in (losers, losers % 30 + 20):
        ours = fr.Games.from_results(winners, others, **columns)
        lists = {name: values.tolist() for name, values in columns.items()}
        theirs = fr.Games.from_results(winners.tolist(), others.tolist(), **lists)
        assert ours.names == theirs.names
        np.testing.assert_equal(vars(ours.rows), vars(theirs.rows))
    with pytest.raises(fr.InputError, match="row 2: week"):
        fr.Games.from_results([1, 2], [2, 3], week=np.array([3, -4]))


@pytest.mark.parametrize(
    ("header", "cells", "columns", "repeats"),
    [
        ("meeting", ("1", "2"), None, False),
        ("Meeting", ("", "2.0"), None, False),
        ("meeting", ("1", "1"), None, True),
        ("meeting", ("1", "2"), {"meeting": None}, True),
        ("meeting", ("Ascot", "Royal Ascot"), None, True),
        ("meeting", ("early", "late"), {"meeting": "meeting"}, False),
        ("meeting,game_number", ("7,1", "7,2"), None, False),
    ],
)
def test_a_numbered_meeting_tells_a_double_header(read, header, cells, columns, repeats):
    rows = "".join(f"2024-05-04,Ash,Elm,2,1,{cell}\n" for cell in cells)
    games = read(f"date,home,away,home_score,away_score,{header}\n{rows}", columns=columns)
    assert len(games) == 2
    assert ["line 3 repeats line 2" in note for note in games.notes] == [True] * repeats
