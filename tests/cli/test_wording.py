"""The help and the notes are whole sentences, in the manual's words."""

import pytest
import typer

import fastrank as fr
from fastrank.cli.shared import app


def test_every_option_is_explained_in_a_sentence(cli):
    cli("--help")  # the commands register on first use
    commands = typer.main.get_command(app).commands
    assert {"rank", "forecast"} <= commands.keys()
    for name, command in commands.items():
        for option in command.params:
            text = option.help.partition("  [default")[0]
            assert text[0].isupper() and text.endswith(".") and "the field" not in text, name


@pytest.mark.parametrize(
    ("select", "by"),
    [
        (None, "a model of college football's playoff committee"),
        ("colley", "colley, and not from a committee"),
    ],
)
def test_a_forecast_says_what_it_assumed(select, by):
    notes = fr.forecast(fr.sample(), select=select, sims=1).notes
    assert f"The final ranks and the playoff teams come from {by}." in notes
    rule = "each conference of 8 or more teams holds a title game"
    assert f"No teams table was given, so {rule}." in notes


@pytest.mark.parametrize(
    ("count", "words"), [(1, "1 unplayed game is"), (2, "2 unplayed games are")]
)
def test_a_verb_agrees_with_its_count(count, words):
    scores = [2] * (3 - count) + [None] * count
    losers = [None if score is None else 1 for score in scores]
    games = fr.Games.from_results(["A"] * 3, ["B"] * 3, winner_score=scores, loser_score=losers)
    assert games.notes == (f"{words} not counted.",)
