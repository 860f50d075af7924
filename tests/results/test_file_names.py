"""A result names its files without their folders, and an error names them as they were given."""

import pytest
import xlsxwriter

import fastrank as fr
from fastrank.base.paths import short_names

GAME = "2024-05-04,Ash,Elm,2,1\n"
GAMES = f"date,home,away,home_score,away_score\n{GAME}"


@pytest.fixture
def write(tmp_path):
    def save(name, text):
        path = tmp_path / "private" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    return save


@pytest.mark.parametrize(
    "names",
    [
        {"/home/me/a.csv": "a.csv", "~/b.csv": "b.csv"},
        {"/me/2023/E0.csv": "2023/E0.csv", "/me/2024/E0.csv": "2024/E0.csv", "/me/a": "a"},
        {"a.csv": "a.csv", "me/old/a.csv": "old/a.csv"},
        {"https://me:word@example.org/files/a.csv?key=1": "a.csv"},
        {"https://example.org/a?year=1": "a (1)", "https://example.org/a?year=2": "a (2)"},
    ],
)
def test_short_names(names):
    assert short_names(names) == names


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (GAMES + GAME, "games.csv, line 3 repeats line 2"),
        (f"My league\n{GAMES}", "games.csv: skipped"),
        (
            "week,team,opponent,result\n1,Ash,Elm,W\n1,Elm,Ash,L\n2,Ash,Elm,W\n",
            "games.csv, line 4: the opponent's rows lack",
        ),
    ],
)
@pytest.mark.parametrize("command", ["rank", "inspect"])
def test_a_page_shows_no_folder(command, text, note, write, cli):
    page = cli(command, write("games.csv", text), "--format", "markdown").stdout
    assert note in page and "private" not in page


def test_files_of_one_name_keep_the_folder_that_differs(write):
    with write("b/games.csv", GAMES).open() as second:
        (note,) = fr.read([write("a/games.csv", GAMES), second]).notes
    assert note.startswith("b/games.csv, line 2 repeats a/games.csv, line 2")


def test_a_workbook_is_named_alone(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "games.xlsx") as book:
        sheet, _ = book.add_worksheet("Games"), book.add_worksheet("Other")
        sheet.write_row(0, 0, ["winner", "loser"])
        sheet.write_row(1, 0, ["Ash", "Elm"])
    assert fr.read(book.filename).notes == ("games.xlsx: read the sheet 'Games' of Games, Other.",)


def test_a_file_that_is_an_option_is_named_alone(write):
    prior = str(write("prior.csv", "team,rating\nOak,3\nAsh,-3\n"))
    games = fr.sample().select(season=2024)
    study = fr.study(games, methods=[("least_squares", {"prior": prior})])
    for result in (fr.least_squares(games, prior=prior), study):
        assert "prior=prior.csv" in result.to_html() and "private" not in result.to_html()


def test_an_error_has_the_whole_path(write):
    with pytest.raises(fr.InputError, match=r"private.games\.csv, line 3"):
        fr.read(write("games.csv", f"{GAMES}2024-05-05,Ash,Ash,2,1\n"))
