"""Charts as their reader sees them."""

import functools

import polars as pl
from matplotlib.font_manager import fontManager

import fastrank as fr
from fastrank.plots import fonts
from fastrank.plots.forecasts import plot_swings

GAMES = fr.synthetic(8, 4)
SCRIPT_A = "\U0001d4d0"  # STIX, which Matplotlib ships, has it, and the default font does not


def labels(figure):
    return [label.get_text() for label in figure.axes[0].get_yticklabels()]


def test_a_chart_has_a_plain_title_and_small_settings():
    figure = fr.colley(GAMES).plot()
    assert figure.get_suptitle() == "Ranking: 2000 season, through 23 September 2000"
    assert figure.axes[0].get_title("left").startswith("colley")


def test_a_studys_charts_name_their_seasons():
    study = fr.study(fr.sample(), seasons=[2022, 2023], grid={"p": [0.6, 0.9]})
    for figure in (
        study.plot(),
        study.plot_methods(),
        study.plot_fits(),
        study.plot_history("Oak"),
    ):
        assert figure.get_suptitle().endswith(": 2022 to 2023")


def test_a_name_that_no_font_has_gets_a_note_and_no_warning(cli, tmp_path, recwarn):
    (tmp_path / "g.csv").write_text("winner,loser\n\U000f0abc,東京\n", encoding="utf-8")
    done = cli("rank", tmp_path / "g.csv", "--plot", tmp_path / "p.png")
    assert "No installed font has" in done.stderr
    assert not [each for each in recwarn if "Glyph" in str(each.message)]


def test_a_font_is_found_for_what_the_default_lacks():
    families, undrawn = fonts.fonts_for({SCRIPT_A})
    assert families and not undrawn


def test_a_font_installed_since_matplotlib_listed_them_is_found(monkeypatch):
    listed = fontManager.ttflist
    new = [font.fname for font in listed if font.name == "STIXGeneral"]
    monkeypatch.setattr(fontManager, "ttflist", [f for f in listed if f.name == "DejaVu Sans"])
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: new)
    monkeypatch.setattr(
        fonts, "_list_new_fonts", functools.cache(fonts._list_new_fonts.__wrapped__)
    )
    assert fonts.fonts_for({SCRIPT_A}) == (["STIXGeneral"], "")


def test_a_right_to_left_name_does_not_reverse_its_record():
    figure = fr.colley(fr.Games.from_results(["مصر بلد"], ["Elm"])).plot()
    assert labels(figure) == ["1. \u200eمصر بلد\u200e (1-0)", "2. Elm (0-1)"]


def test_long_names_leave_room_for_the_bars_and_the_settings():
    names = [f"The Extraordinarily Long Named Athletic Club No {n}" for n in range(3)]
    figure = fr.leverage(fr.Games.from_results(names[:2], names[1:]), names[0]).plot()
    figure.draw_without_rendering()
    axes = figure.axes[0]
    assert axes.bbox.width > 5 * figure.dpi
    assert 0 <= axes.get_tightbbox().x0 < axes.get_tightbbox().x1 <= figure.bbox.x1


def test_more_rows_than_a_chart_holds_is_no_error(cli, tmp_path):
    GAMES.to_polars().write_csv(file := tmp_path / "games.csv")
    done = cli("compare", file, "-m", "colley", "--top", 500, "--plot", tmp_path / "p.png")
    assert done.returncode == 0 and (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_an_axis_of_ranks_starts_at_first_place():
    figure = fr.rank_intervals(fr.colley(fr.synthetic(64)), draws=20).plot()
    assert figure.axes[0].get_xticks()[0] == 1


def test_the_weekly_chart_has_the_tables_heading_records_and_movement():
    weekly = fr.weekly(fr.sample(), method="elo")
    figure, table = weekly.plot(10), weekly.to_polars().head(10)
    assert figure.get_suptitle() == "Ranking: 2025 season, through 18 October 2025"
    assert labels(figure) == [
        "{}. {} ({})".format(*r) for r in table["rank", "team", "record"].rows()
    ]
    marks = {mark.get_position()[1]: mark.get_text() for mark in figure.axes[0].texts}
    moves = {row: int(text.replace("▲", "+").replace("▼", "-")) for row, text in marks.items()}
    assert moves and moves == {row: move for row, move in enumerate(table["movement"]) if move}


def test_each_teams_swing_is_drawn_from_its_own_side():
    game = {"home": "Ash", "away": "Elm", "odds": 0.4, "swing": 0.1}
    odds = {"if_home_wins": [0.8, 0.1], "if_away_wins": [0.3, 0.6]}
    figure = plot_swings("", pl.DataFrame({"team": ["Ash", "Elm"], **game, **odds}), 5)
    assert labels(figure) == ["Ash v Elm", "Elm v Ash"]
    wins, losses, _ = (line.get_xdata().tolist() for line in figure.axes[0].lines)
    assert (wins, losses) == ([0.8, 0.6], [0.3, 0.1])
