"""Names stay text on the way out, and files appear whole or not at all."""

import csv
import html
import io
import json
import re
import zipfile

import polars as pl
import pytest
from markdown_it import MarkdownIt

import fastrank as fr
from fastrank.base.files import atomic_file

NAMES = ["=SUM(A1)", "[bold]X[/red]", "\x1b[31mRed", "$\\frac{a$", "@at", "+1", "-A"]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "games.csv"
    with path.open("w", newline="") as stream:
        rows = [[a, b, 21, 7] for a, b in zip(NAMES, NAMES[1:] + NAMES[2:3], strict=True)]
        csv.writer(stream).writerows([["winner", "loser", "winner_score", "loser_score"], *rows])
    return path


def test_a_terminal_sees_no_escape_and_no_markup(cli, file):
    out = cli("rank", file).stdout
    assert "\x1b" not in out
    assert "\\x1b[31mRed" in out and "[bold]X[/red]" in out
    assert "\x1b" not in cli("explain", file, "--team", "\x1b[31mRe").stderr


def test_csv_has_no_formula_and_json_has_the_names(cli, file):
    ranking = fr.random_walk(fr.read(file))
    header, *rows = csv.reader(io.StringIO(cli("rank", file, "--format", "csv").stdout))
    assert header[:3] == ["rank", "team", "rating"]
    assert "'=SUM(A1)" in [row[1] for row in rows]
    assert not any(row[1][0] in "=+-@\x1b" for row in rows)
    assert [float(row[2]) for row in rows] == ranking.ratings.tolist()
    rows = json.loads(cli("rank", file, "--format", "json").stdout)
    assert tuple(row["team"] for row in rows) == ranking.teams


@pytest.mark.parametrize(
    "command",
    [
        ["rank"],
        ["rank", "--intervals", "--draws", "20"],
        ["rank", "--method", "bayes", "--view", "posteriors"],
        ["simulate", "--steps", "1e5"],
        ["sweep", "--p", "0.6,0.7,0.9"],
        ["leverage", "--team", NAMES[3]],
        ["explain", "--team", NAMES[3]],
        ["compare"],
        ["forecast", "--sims", "64"],
    ],
    ids=" ".join,
)
def test_no_plot_takes_a_name_for_mathematics(cli, file, tmp_path, command):
    done = cli(command[0], file, *command[1:], "--plot", tmp_path / "plot.svg")
    assert done.returncode == 0, done.stderr
    assert "$\\frac{a$" in (tmp_path / "plot.svg").read_text()


def test_the_suffix_chooses_the_format(cli, file, tmp_path):
    done = cli("rank", file, "--output", tmp_path / "out.parquet")
    assert done.stdout == ""
    assert pl.read_parquet(tmp_path / "out.parquet").equals(
        fr.random_walk(fr.read(file)).to_polars()
    )


def test_no_input_is_overwritten(cli, file, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    members, link = tmp_path / "members.txt", tmp_path / "link.csv"
    members.write_text("@at\n+1\n")
    link.symlink_to(file)
    before = file.read_bytes(), members.read_bytes()
    for target in (file, link, members):
        done = cli("rank", "~/games.csv", "--members", "~/members.txt", "--output", target)
        assert "one of the input files" in done.stderr
    assert (file.read_bytes(), members.read_bytes()) == before


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_file(path) as stream:
        stream.write(b"half")
        raise KeyboardInterrupt
    assert [(left.name, left.read_text()) for left in tmp_path.iterdir()] == [("out.csv", "old")]


HOSTILE = [
    "<script>x</script>",
    "a|b",
    "*star*",
    "[l](http://x.y)",
    "{=1+1}",
    "=2",
    "ab\u202ecd",
    "a_b",
    "<r>&</r>",
]


@pytest.fixture
def ranking():
    return fr.colley(fr.Games.from_results(HOSTILE[:-1], HOSTILE[1:]))


def cells(page):
    return [html.unescape(cell).strip() for cell in re.findall(r"<td[^>]*>(.*?)</td>", page)]


SPELLED = {name.replace("\u202e", "\\u202e") for name in HOSTILE}


def test_names_stay_text_in_markdown_and_html(ranking):
    rendered = MarkdownIt("commonmark").enable("table").render(ranking.to_markdown())
    for page in (rendered, ranking.to_html(), ranking._repr_html_()):
        assert set(cells(page)) >= SPELLED
        assert not re.search("<(script|em|a |link|img)", page)


def test_names_stay_text_in_a_workbook(ranking, tmp_path):
    pytest.importorskip("fastexcel")
    ranking.save(tmp_path / "t.xlsx")
    table = pl.read_excel(tmp_path / "t.xlsx")
    assert set(table["team"]) == SPELLED
    assert table["rating"].to_numpy() == pytest.approx(ranking.ratings)
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        assert not re.search(b"<f[ >]|hyperlink", book.read("xl/worksheets/sheet1.xml"))


def test_direction_overrides_are_spelled_out_in_csv(ranking):
    assert b"ab\\u202ecd" in ranking.to_bytes("csv")


@pytest.mark.parametrize(
    ("suffix", "start"),
    [(".md", b"## Ranking"), (".html", b"<!DOCTYPE"), (".xlsx", b"PK"), (".txt", b"random_walk")],
)
def test_each_suffix_has_its_format(cli, file, tmp_path, suffix, start):
    assert cli("rank", file, "-o", tmp_path / f"t{suffix}").returncode == 0
    assert (tmp_path / f"t{suffix}").read_bytes().startswith(start)


def test_a_suffix_that_cannot_be_written_is_an_error(cli, file, tmp_path):
    done = cli("rank", file, "-o", tmp_path / "t.docx")
    assert done.returncode == 1 and "suffix must be one of" in done.stderr
    assert not (tmp_path / "t.docx").exists()
    assert cli("rank", file, "-o", tmp_path / "t.dat", "--format", "csv").returncode == 0


def test_a_forked_worker_refuses_what_would_hang(monkeypatch, tmp_path):
    monkeypatch.setattr("fastrank.sources.forks._forked", True)
    ranking = fr.colley(fr.Games.from_results(["Ash"], ["Elm"]))
    with pytest.raises(fr.InputError, match="forked process"):
        ranking.save(tmp_path / "table.csv")
    ranking.save(tmp_path / "table.md")
    assert [path.name for path in tmp_path.iterdir()] == ["table.md"]
