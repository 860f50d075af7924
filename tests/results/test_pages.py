"""Pages and workbooks as their reader sees them."""

import datetime
import re
import zipfile

import polars as pl
import pytest
from markdown_it import MarkdownIt

import fastrank as fr
from fastrank.results.cells import cells_of
from fastrank.results.report import Table

GAMES = fr.synthetic(8, 6)
MIDWAY = GAMES.select(week=4)


@pytest.mark.parametrize(
    ("values", "style", "cells"),
    [
        ([-0.04, 0.04, -0.06, 2.0], "+.1f", ["0.0", "0.0", "-0.1", "+2.0"]),
        ([0, 3, None], "+d", ["0", "+3", ""]),
        ([0.0, 1e-4, 0.5, 0.9999, 1.0], ".1%", ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]),
        ([True, False], "", ["yes", "no"]),
        (["-0", "+0"], "", ["-0", "+0"]),
    ],
)
def test_cells(values, style, cells):
    assert cells_of(pl.Series("x", values), {"x": style}) == cells


def headers(result):
    return [cell.strip() for cell in re.findall(r"<th\b[^>]*>(.*?)</th>", result.to_html())]


def test_headers_are_words_and_blank_columns_are_left_out():
    table = Table(pl.DataFrame({"last_week": [1], "peer": [None]}))
    assert headers(table) == ["last week"]


def test_a_record_with_draws_says_where_they_stand():
    games = fr.Games.from_results(list("ABC"), list("BCA"), winner_score=[1, 2, 3], loser_score=1)
    ranking, table = fr.colley(games), fr.forecast(games, competition="league", sims=32)
    assert headers(ranking)[-1] == "W-L-T" and ranking.records[0] == "1-0-1"
    assert ranking.caption.endswith("records are wins-losses-ties")
    assert headers(table)[1] == "W-D-L" and table["B"]["record"] == "1-1-0"


@pytest.mark.parametrize("name", ["1. FC Köln", "- x", "+ y"])
def test_a_name_does_not_start_a_list(name):
    page = fr.explain(fr.Games.from_results([name], ["Elm"]), name).to_markdown()
    assert f"<p>{name} (1-0)" in MarkdownIt().render(page)


@pytest.mark.parametrize(
    "make",
    [
        lambda: fr.weekly(GAMES),
        lambda: fr.predict(fr.colley(MIDWAY)),
        lambda: fr.predict(fr.colley(GAMES), *GAMES.teams[:2]),
        lambda: fr.compare(GAMES, methods=["colley", "rpi"]),
        lambda: fr.rank_intervals(fr.colley(GAMES), draws=20),
        lambda: fr.sweep(GAMES, p=[0.6, 0.9]),
        lambda: fr.explain(GAMES, GAMES.teams[0]),
        lambda: fr.leverage(GAMES, GAMES.teams[0]),
        lambda: fr.simulate(GAMES, steps=1e5),
        lambda: fr.forecast(MIDWAY, sims=32),
        lambda: fr.study(GAMES, methods=["colley"]),
    ],
)
def test_a_notebook_shows_a_table_under_the_season(make):
    assert re.search(r"<h4>[^<]+: 2000 season.*<table>.*<td", make()._repr_html_(), re.DOTALL)


def test_a_simulations_page_has_its_title_and_its_csv_has_the_speed(cli, tmp_path):
    GAMES.to_polars().write_csv(file := tmp_path / "games.csv")
    page, data = (
        cli("simulate", file, "--steps", "1e5", "--format", format).stdout
        for format in ("markdown", "csv")
    )
    assert page.startswith("## Ranking: 2000 season") and "threads" not in page
    assert "steps_per_second" in data


def test_a_result_with_no_plot_is_refused_before_anything_is_written(cli, tmp_path):
    GAMES.to_polars().write_csv(file := tmp_path / "games.csv")
    done = cli("inspect", file, "-o", tmp_path / "t.md", "--plot", tmp_path / "t.png")
    assert "has no plot" in done.stderr and list(tmp_path.iterdir()) == [file]


def test_a_workbook_shows_numbers_as_the_table_does_and_keeps_early_dates(tmp_path):
    days = [datetime.date(1872, 11, 30), datetime.date(2015, 11, 7)]
    frame = pl.DataFrame({"date": days, "odds": [0.123456, 0.5], "margin": [1.25, -3.0]})
    frame = frame.with_columns(neutral=True)
    Table(frame, formats={"odds": ".1%", "margin": "+.1f"}).save(tmp_path / "t.xlsx")
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        styles, words, sheet = (
            book.read(f"xl/{part}.xml").decode()
            for part in ("styles", "sharedStrings", "worksheets/sheet1")
        )
    codes = re.findall('formatCode="(.*?)"', styles.replace("&quot;", "'"))
    assert set(codes) == {"yyyy-mm-dd", "0.0%", "+0.0;-0.0;0.0", "'yes';;'no'"}
    assert "1872-11-30" in words
    assert re.findall("<v>(42315|0.123456)</v>", sheet) == ["0.123456", "42315"]
