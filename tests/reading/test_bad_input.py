import contextlib
import csv
import gzip
import io
import re
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastrank as fr
from fastrank.base import checks
from fastrank.games import build
from fastrank.sources import delimited, files
from fastrank.sources.side_tables import read_members, read_table
from tests.reading import test_layouts as samples
from tests.reading.listing import listing
from tests.reading.test_inputs import INPUTS
from tests.reading.test_tables import TABLE

SCORED = "home,away,home_score,away_score\nA,B,1,0\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "games.csv is empty"),
        ("winner,loser\n", "games.csv has a header but no games"),
        (b"\x89PNG\r\n\x1a\n\0\0", "games.csv is a binary file"),
        (b"PK\x03\x04junk", "not a readable spreadsheet"),
        (b"PAR1\0junk", "cannot read"),
        (gzip.compress(SCORED.encode())[:-9], "damaged or cut short"),
        ("us,them\nA,B\n", "its columns are 'us', 'them'. If one column always holds the winner"),
        ("team,won,lost\nA,3,1\n", "not in a known layout"),
        ("home,away,x,y\nA,B,1,2\n", "no column for home_score and away_score"),
        ("home,away,home_score\nA,B,1\n", "no column for away_score"),
        ("home,away_id,result\nA,7,H\n", "not in a known layout"),
        (
            "Title\n\n" + SCORED + "\nB,C,one,0\n",
            "games.csv, line 6: home_score is 'one', not a number",
        ),
        (SCORED + "B,C,inf,0\n", "line 3: home_score is 'inf'"),
        (SCORED + 'B,C,"1,234",0\n', "line 3: home_score is '1,234'"),
        (SCORED + "B,b,1,0\n", "line 3: 'B' plays itself"),
        (SCORED + "B,,1,0\n", "line 3: a team has no name"),
        (SCORED + ",,1,0\nB,C,1,0\n", "line 3: a team has no name"),
        (SCORED + "B,C", "line 3: the last line is incomplete"),
        (SCORED + "B,C,1,", "line 3: one score is missing; the file is cut short"),
        ('winner,loser\nA,B\n"B","Ohio St', "line 3: the last line is incomplete"),
        ("winner,loser\nA,B\nMiami, FL,B\n", "line 3: more than 2 cells"),
        ('winner,loser,notes\nA,B,"wet\nB,C,\nC,D,"dry"\n', "line 2: a quote is never closed"),
        ('winner,loser,notes\nA,B,"a\nb"\nC,C,\n', "line 4: 'C' plays itself"),
        (
            "winner,loser\nA,B\nloser,winner\nB,C\n",
            "line 3: the header is repeated with its columns",
        ),
        ("C,D,1,0\n" + SCORED, "line 1: this looks like a game"),
        ("winner,loser,wscore,lscore\nA,B,1,2\n", "line 2: the winner's score 1 is below 2"),
        ("winner,loser,weight\nA,B,-1\n", "line 2: the weight must be"),
        ("winner,loser,weight\nA,B,1\nA,B,NaN\n", "line 3: the weight must be"),
        ("winner,loser,date\nA,B,2015-02-30\n", "line 2: date is '2015-02-30', not a date"),
        (
            "winner,loser,date\nA,B,13/1/2015\nA,B,1/13/2015\n",
            "line 3: '1/13/2015' has day and month",
        ),
        ("winner,loser,venue\nA,B,home\nA,B,hmoe\n", "line 3: venue is 'hmoe'"),
        ("home,away,result\nX,Y,Z\n", "line 2: result is 'Z'"),
        ("home,away,result\nX,Y,0\nX,Y,2\n", "line 3: results of both 0 and 2"),
        (
            samples.WOLFE[:-30],
            "line 2: not a game in the Wolfe layout; the file seems to be cut short",
        ),
        (samples.WOLFE.replace("31", "3l 7 x"), "line 1"),
        ("x" + samples.MASSEY, "line 1: this looks like a game"),
    ],
)
def test_an_error_names_the_place_and_the_cause(read, content, message):
    with pytest.raises(fr.InputError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": {"Victor": "winner"}}, "'Victor' is no role"),
        ({"columns": {"date": "When"}}, "has no column 'When'"),
        ({"columns": {"date": 0}}, "the position of date"),
        ({"columns": ["home"]}, "columns maps roles"),
        ({"columns": {"score1": "home_score"}}, "score1 cannot be used with home and away"),
        ({"day_first": "yes"}, "true or false"),
        ({"timezone": "Mars/Olympus"}, "timezone must be"),
        ({"layout": "mine"}, "layout must be one of"),
        ({"sheet": 1}, "is not one"),
        ({"aliases": 3}, "cannot read"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises(fr.InputError, match=message):
        read(SCORED, **options)


def test_bad_sources(write, tmp_path):
    good = write(SCORED)
    for source, message in [
        (tmp_path / "absent.csv", "absent.csv: No such file"),
        (tmp_path, "cannot read"),
        ([], "at least one"),
        ([good, good], "given twice"),
        (None, "give a path"),
        ([good, write(SCORED + "C,C,1,0\n", "second.csv")], "second.csv, line 3"),
    ]:
        with pytest.raises(fr.InputError, match=message):
            fr.read(source)


def test_limits(read, write, monkeypatch):
    huge = write(b"", "huge.csv")
    with huge.open("r+b") as file:
        file.truncate(files.MAX_BYTES + 1)  # sparse
    with pytest.raises(fr.InputError, match="past the limit of 2,147,483,648 bytes"):
        fr.read(huge)
    with pytest.raises(fr.InputError, match="line 3: longer than 100,000 bytes"):
        read(SCORED + "x" * 100_001 + "\n")
    for module in (build, checks):
        monkeypatch.setattr(module, "MAX_TEAMS", 3)
    assert len(read(TABLE).names) == 3
    with pytest.raises(fr.InputError, match="4 teams is past the limit of 3"):
        read(SCORED + "C,D,1,0\n")
    monkeypatch.setattr(checks, "MAX_GAMES", 5)
    with pytest.raises(fr.InputError, match=r"games\.csv: 6 games is past the limit of 5"):
        read(SCORED + "not even parsed\n" * 5)
    monkeypatch.setattr(files, "MAX_BYTES", 10_000)
    with pytest.raises(fr.InputError, match="past the limit of 10,000 bytes"):
        read(gzip.compress(b"A,B\n" * 10**6))


def test_an_endless_stream_is_refused(monkeypatch):
    class Endless:
        def read(self, size):
            return b"A,B\n" * 1000

    monkeypatch.setattr(files, "MAX_BYTES", 10**6)
    with pytest.raises(fr.InputError, match="past the limit"):
        fr.read(Endless())


SAMPLES = [TABLE, samples.CFBD, samples.HOWELL, samples.WOLFE, samples.MASSEY, samples.KAGGLE]
SAMPLES += [
    samples.RETROSHEET,
    samples.SPORTS_REFERENCE,
    "home,away,result,year,week\nA,B,1-0,2001,2\n",
]
SAMPLES += [path.read_text("utf-8") for path in sorted(INPUTS.glob("*.csv"))]
PIECES = [
    *',;\t\n\r"#-/: 09',
    "",
    "NA",
    "1e999",
    "9" * 30,
    "0001-01-01",
    "9999-12-31T23:00Z",
    "²",
    "٣",
]


@pytest.mark.parametrize(
    "role", ["date", "season", "stage", "score", "home_score", "venue", "winner"]
)
def test_any_role_may_be_ignored_without_a_traceback(role):
    for sample in SAMPLES:
        with contextlib.suppress(fr.InputError):
            assert len(fr.read(io.StringIO(sample), columns={role: None}).rows)


@st.composite
def damaged(draw):
    parts = re.split(r"([,\s])", draw(st.sampled_from(SAMPLES)))
    for _ in range(draw(st.integers(1, 4))):
        parts[draw(st.integers(0, len(parts) - 1))] = draw(
            st.sampled_from(PIECES) | st.text(max_size=4)
        )
    content = "".join(parts).encode()
    return content[: draw(st.none() | st.integers(0, len(content)))]


@settings(max_examples=200)
@given(damaged() | damaged() | st.binary(max_size=40))
def test_any_input_gives_games_or_an_input_error(content):
    for reader in (
        read_table,
        read_members,
        lambda file: fr.read(io.StringIO(TABLE), aliases=file),
    ):
        with contextlib.suppress(fr.InputError):
            reader(io.BytesIO(content))
    outcomes = []
    for threshold in (0, float("inf")):
        parser = mock.patch.object(delimited, "_POLARS_FROM_BYTES", threshold)
        with parser, contextlib.suppress(fr.InputError):
            games = fr.read(io.BytesIO(content))
            # The two parsers keep different parts of a misquoted name.
            outcomes.append(
                (sorted(re.sub(r'["\s]', "", row) for row in listing(games)), len(games))
            )
    assert all(outcome == outcomes[0] for outcome in outcomes)


NAMES = st.text("abé,;\"' ", max_size=5).map(lambda text: f"x{' '.join(text.split())}x")


@given(
    st.lists(st.tuples(NAMES, NAMES, st.integers(1, 99), st.integers(0, 99)), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_comes_back(rows, separator, quoting):
    rows = [(f"{2 * i}{a}", f"{2 * i + 1}{b}", x, y) for i, (a, b, x, y) in enumerate(rows)]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, quoting=quoting)
    writer.writerows([("home", "away", "hg", "ag"), *rows])
    expected = [f"{a} {x}-{y} {b}" for a, b, x, y in rows]
    assert listing(fr.read(io.StringIO(file.getvalue()))) == expected
