"""Where the bytes come from, and the command."""

import gzip
import http.server
import io
import json
import multiprocessing
import subprocess
import sys
import threading
import zipfile
from multiprocessing.pool import ThreadPool

import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import fastrank as fr
from fastrank.sources import files
from tests.reading.listing import days, listing
from tests.reading.test_tables import GAMES, HEADER, ROWS, TABLE

DAYS = ["2023-08-19", "2023-09-02", "2024-01-13"]
FRAME = pl.read_csv(TABLE.encode(), try_parse_dates=True)
ESCAPED = "/my%20games/K%C3%B6ln.csv?tab=%C3%A9%20a&b=1"


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        body = gzip.compress(TABLE.encode()) if self.path == "/packed" else TABLE.encode()
        lengths = {"/short": len(body) + 9, "/huge": 2**40, "/unmeasured": None}
        wrong = self.path == "/missing" or ("K" in self.path and self.path != ESCAPED)
        self.send_response(404 if wrong else 200)
        if length := lengths.get(self.path, len(body)):
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def url(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_every_kind_of_source(write, tmp_path, url):
    FRAME.write_parquet(tmp_path / "games.parquet")
    FRAME.write_excel(tmp_path / "games.xlsx")
    pandas = pd.read_csv(
        io.StringIO(TABLE), keep_default_na=False, na_values="", parse_dates=["date"]
    )
    sources = [FRAME, FRAME.lazy(), pandas, pandas.set_index("date"), io.StringIO(TABLE)]
    sources += [tmp_path / "games.parquet", tmp_path / "games.xlsx"]
    sources += [write(gzip.compress(TABLE.encode())), f"{url}/games.csv", f"{url}/packed"]
    sources += [[write(HEADER + row, f"{i}.csv") for i, row in enumerate(ROWS)]]
    for source in sources:
        games = fr.read(source)
        assert (listing(games), days(games)) == (GAMES, DAYS), source
        assert games.rows.season.tolist() == [2023] * 3


def test_a_url_may_have_spaces_and_accents(url):
    for path in ("/my games/Köln.csv?tab=é a&b=1", "/my%20games/Köln.csv?tab=é a&b=1#top", ESCAPED):
        assert listing(fr.read(url + path)) == GAMES


def test_json_in_the_shapes_that_libraries_write(write):
    records = json.loads(FRAME.write_json())
    nested = [
        {"date": r["date"]}
        | {s: {"name": r[s], "score": r[f"{s}_score"]} for s in ("home", "away")}
        for r in records
    ]
    shapes = [records, nested, {"teams": [{}] * 9, "games": records}, {"data": nested, "page": 1}]
    shapes += [{f"g{i}": record for i, record in enumerate(records)}]
    shapes += [[list(records[0]), *(list(record.values()) for record in records)]]
    texts = [*map(json.dumps, shapes), FRAME.write_ndjson(), pd.DataFrame(records).to_json()]
    for text in texts:
        games = fr.read(write(text))
        assert (listing(games), days(games)) == (GAMES, DAYS), text
    for text, cause in (
        ('[{"home": "A"},\n{"home": ', "line 2: not valid JSON"),
        ("[]", "no list of objects"),
        ('{"a":' * 10**5, "too deep"),
        ('{"winner": "A", "loser": "B"}\n{"winner": "A", "loser": "A"}', "record 2: 'A' plays"),
    ):
        with pytest.raises(fr.InputError, match=cause):
            fr.read(write(text))


def test_a_zip_of_one_file(tmp_path):
    path = tmp_path / "games.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("club/", "club/games.csv", "__MACOSX/club/._games.csv", "club/.DS_Store"):
            archive.writestr(name, TABLE * name.startswith("club/g"))
    assert listing(fr.read(path)) == GAMES
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("teams.csv", "")
    with pytest.raises(fr.InputError, match=r"holds club/games\.csv, teams\.csv; unpack"):
        fr.read(path)


def test_downloads_that_fail(url, monkeypatch):
    for path, cause in (
        ("missing", "HTTP 404"),
        ("short", "cut short"),
        ("huge", "past the limit"),
    ):
        with pytest.raises(fr.InputError, match=cause):
            fr.read(f"{url}/{path}")
    monkeypatch.setattr(files, "MAX_BYTES", 50)
    with pytest.raises(fr.InputError, match="past the limit"):
        fr.read(f"{url}/unmeasured")


def test_sheets(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path) as book:
        for name, loser in (("Men", "B"), ("Women", 1860), ("Bad", "A")):
            sheet = book.add_worksheet(name)
            sheet.write(1, 1, "Results")
            sheet.write_row(3, 1, ["Winner", "Loser"])
            sheet.write_row(4, 1, ["A", loser])
    assert "read the sheet 'Men' of Men, Women, Bad" in fr.read(path).notes[0]
    assert fr.read(path, sheet="women").teams == fr.read(path, sheet=2).teams == ("1860", "A")
    with pytest.raises(fr.InputError, match="row 5: 'A' plays itself"):
        fr.read(path, sheet="Bad")
    with pytest.raises(fr.InputError, match="its sheets are Men"):
        fr.read(path, sheet="Youth")


def test_options_of_the_command(cli, write, monkeypatch):
    text = b"Victor,Other,date\nA,B,03/04/2015\nBee,C,05/04/2015\nC,A,01/05/2015\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
    done = cli(
        *("inspect", "-", "--column", "winner=Victor", "--column", "loser=Other", "--day-first"),
        *("--aliases", write("Bee,B\n"), "--until", "2015-04-30", "--format", "json"),
    )
    facts = {row["item"]: row["value"] for row in json.loads(done.stdout)}
    assert facts["file"] == "standard input (3 rows)"
    assert facts["columns"] == "winner=Victor, loser=Other, date"
    assert facts["dates"] == "2015-04-03 to 2015-04-05"
    assert facts["teams"] == "3 (A, B, C)"
    done = cli("inspect", write(TABLE), "--since", "2023-09-01")
    assert "2023-09-02 to 2023-09-02" in done.stdout
    done = cli("inspect", write("week,winner,loser\n1,A,B\n2,B,C\n"), "--week", "1")
    assert "2 (A, B)" in done.stdout


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["thread", "fork"])
def test_reading_in_workers(write, method):
    path = write(HEADER + ROWS[0] * 20_000)
    assert len(fr.read(path)) == 20_000
    with (
        ThreadPool(2) if method == "thread" else multiprocessing.get_context(method).Pool(2) as pool
    ):
        assert list(map(len, pool.map_async(fr.read, [path] * 2).get(30))) == [20_000] * 2


FORKING = """
import multiprocessing, sys
import polars as pl

def played(source):
    import fastrank as fr  # only now, so that it has not seen the fork

    try:
        return len(fr.read(frame.lazy() if source == "lazy" else source or frame))
    except fr.InputError as error:
        return "collect it" in str(error)

frame = pl.read_csv(sys.argv[1], try_parse_dates=True)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map_async(played, [*sys.argv[1:], "", "lazy"]).get(60))
"""


def test_no_source_hangs_a_forked_worker(write, tmp_path):
    path = write(HEADER + (ROWS[0] + ROWS[2]) * 6000)
    frame = pl.read_csv(path, try_parse_dates=True)
    others = [tmp_path / f"games.{kind}" for kind in ("parquet", "xlsx", "jsonl")]
    frame.write_parquet(others[0])
    frame.head(100).write_excel(others[1])
    frame.write_ndjson(others[2])
    command = [sys.executable, "-c", FORKING, path, *others]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.stdout.strip() == "[6000, 6000, 50, 6000, 6000, True]", done.stderr


def test_inspect(write):
    path = write(
        "date,home,away,hg,ag\n2020-01-01,Ash St,B,1,1\n2020-01-01,Ash St,B,1,1\n"
        "2020-01-02,C,Ash State,2,0\n2020-01-03,C,\x1b[31mE,2,0\n2020-01-09,C,B,,\n"
    )
    found = fr.inspect(path, members=["Ash St", "Ash State", "B", "C"])
    facts = found.to_polars().rows()
    assert ("played games", "4 (2 tied)") in facts
    assert ("unplayed games", "1") in facts
    assert ("outsiders", "1 (\x1b[31mE)") in facts
    assert ("separate groups", "2") in facts
    assert ("similar names", "Ash St / Ash State") in facts
    assert "line 3 repeats line 2" in dict(facts)["duplicates"]
    assert "\x1b" not in str(found)


def test_no_output_lands_on_a_file_that_was_read(cli, write):
    games, aliases = write(TABLE), write("NA,Na\n", "aliases.csv")
    for target in (games, aliases):
        done = cli("inspect", games, "--aliases", aliases, "--output", target)
        assert done.returncode == 1
        assert "one of the input files" in done.stderr


def test_each_game_knows_its_row_in_the_source(write):
    first = write(HEADER + ROWS[0] + "\n" + HEADER + ROWS[1] + "\n")
    games = fr.read([first, FRAME])
    assert games.rows.row.tolist() == [0, 3, 5, 6, 7]
    whole = pl.concat([pl.read_csv(first)["home"], FRAME["home"]])
    assert whole[games.rows.row].to_list() == [games.names[team] for team in games.rows.home]
    assert fr.Games.from_results([1, 2, 3], [2, 3, 1]).played.row.tolist() == [0, 1, 2]


def test_games_know_their_layout(write):
    soccer = write("Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,09/08/19,Ash,Elm,4,1\n")
    layouts = [fr.read(source).layout for source in (soccer, FRAME, [soccer, FRAME])]
    assert layouts == ["football-data", "table", ""]
    assert fr.Games.from_results(["A"], ["B"]).layout == ""
