"""Small invented files in the shapes of real ones, each with the table that it must give."""

from pathlib import Path

import numpy as np
import pytest

import fastrank as fr
from fastrank.base.wording import record_labels
from fastrank.games.rows import Stage
from tests.reading.listing import days, listing

INPUTS = Path(__file__).with_name("inputs")


def records(games):
    pairs = zip(games.teams, record_labels(games.records.tolist()), strict=True)
    return ", ".join(f"{team} {record}" for team, record in pairs)


# Each file's records, its number of unplayed games, and part of a note if it must have one.
READ = {
    "winner-winners-score-first.csv": ("Ash 3-0, Elm 0-2, Fir 0-1, Oak 1-1", 0, "come first"),
    "winner-shootout.csv": ("Ash 2-0, Elm 0-2, Oak 1-1", 0, "wins a level game (line 3)"),
    "forfeit-column.csv": ("Ash 2-0, Elm 1-1, Oak 0-2", 0, "line 4"),
    "cricket-result-normal.csv": ("Ash 1-0, Elm 0-2, Oak 1-0", 1, "level game"),
    "status-postponed-0-0.csv": ("Ash 1-0, Elm 0-2, Fir 0-1, Oak 2-0", 3, None),
    "future-0-0.csv": ("Ash 2-0, Elm 0-2, Fir 1-1, Oak 1-1", 4, "taken as unplayed"),
    "2025games.txt": ("Ash 1-0, Elm 1-1, Oak 0-1", 1, "taken as unplayed (line 3)"),
    "poll-ranks.csv": ("Ash 3-0, Elm 1-2, Fir 0-3, Oak 2-1", 0, "ranks are no part"),
    "espn-mascots.csv": ("Ash Tigers 2-0, Elm Bears 1-1, Fir Owls 1-1, Oak Tigers 0-2", 1, None),
    "bye.csv": ("Ann 2-0, Bo 1-1, Cy 0-2", 0, "3 byes"),
    "missing-name-na.csv": ("Elm 1-1, NA 2-0, Oak 0-2", 0, "may be a missing name"),
    "doubles-pair-order.csv": (
        "Ann/Bo 1-1, Bo/Ann 1-0, Cy/Di 0-2, Di/Cy 1-0",
        0,
        "Ann/Bo and Bo/Ann look like one team",
    ),
    "count-column.csv": ("Ash 9-1, Elm 9-11, Oak 2-8", 0, "counts as that many games"),
    "weight-class.csv": ("Al 125-133, Bo 125-125, Cy 133-125, Di 285-0, Ed 0-285", 0, "weight="),
    "win-matrix.csv": ("Ash 5-1, Elm 5-4, Oak 1-6", 0, "the rows are the winners"),
    "pro-football-reference.csv": (
        "Ash Hawks 2-0-1, Elm Bears 1-1, Fir Foxes 0-2, Oak Owls 1-1-1",
        0,
        None,
    ),
    "team1-is-home.csv": ("Ash 1-2, Elm 2-1, Oak 1-1", 0, None),
    "playoff-flag.csv": ("Ash 1-1, Elm 1-1, Oak 1-1", 0, None),
    "tennis-new-year.csv": ("Ann Ash 2-0, Bo Elm 0-1, Cy Oak 0-1", 1, "unknown player (line 4)"),
    "retrosheet-gameinfo.csv": ("ASH 1-0-1, ELM 0-1-1", 0, None),
    "football-data-extra.csv": ("Ash 0-0-1, Elm 0-1-1, Oak 1-0", 0, None),
    "football-data-old.csv": ("Ash 1-0, Elm 0-2, Oak 1-0", 0, None),
    "team-opponent-twice.csv": ("Ash 1-0-1, Elm 1-1, Oak 0-1-1", 0, "3 games are listed by both"),
    "nba-api-log.csv": (
        "Ash Hawks 1-0, Elm Bears 1-1, Oak Owls 0-1",
        0,
        "2 games are listed by both",
    ),
    "arena.csv": ("ash-7b 1-0-2, elm-13b 0-2, fir-3b 0-1-1, oak-70b 2-0-1", 0, None),
    "left-right.csv": ("Ash 2-0-1, Elm 0-2, Fir 0-1, Oak 1-0-1", 0, None),
    "chess-white-black.csv": ("Ann 2-0, Bo 0-1-1, Cy 0-1-1", 0, None),
    "games.json": ("Ash 1-0, Elm 1-1, Oak 0-1", 0, None),
    "cfbd-api.json": ("Ash 1-0, Elm 1-1, (outsiders) 0-1", 1, None),
    "set-scores.csv": ("Ash 2-0, Elm 1-1, Oak 0-2", 0, "lists sets"),
    "shootout-score.csv": ("Ash 2-0, Elm 0-1-1, Oak 0-1-1", 0, "count as ties (line 3)"),
    "date-without-year.csv": ("Ash 2-0, Elm 0-2, Oak 1-1", 0, "have no year"),
}
REFUSED = {
    "winner-forfeit.csv": "line 5: Winner is 'Ash', which contradicts .* --column score=",
    "doubles-four-players.csv": "a game has two sides",
    "race.csv": "a game has two sides",
    "games.pgn": "PGN, which is not read",
    "games-on-second-sheet.xlsx": "--sheet or sheet= chooses 'Games'",
    "score-turned-date.csv": "line 2: .* a spreadsheet turned a score into a date",
}


@pytest.mark.parametrize("name", READ)
def test_read_with_no_options(name):
    games, (expected, unplayed, note) = fr.read(INPUTS / name), READ[name]
    assert records(games) == expected
    assert np.isnan(games.rows.result).sum() == unplayed
    assert any(note in found for found in games.source_notes) if note else not games.source_notes


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name):
    with pytest.raises(fr.InputError, match=REFUSED[name]) as refusal:
        fr.read(INPUTS / name)
    assert "HEADER" not in str(refusal.value)


def test_going_by_the_winners_alone():
    games = fr.read(INPUTS / "winner-forfeit.csv", columns={"score": None})
    assert listing(games) == ["Ash > Elm", "Elm > Oak", "Oak < Ash", "Elm < Ash"]


def test_a_fractional_weight_leaves_the_other_counts_alone(read):
    text = (INPUTS / "fractional-weight.csv").read_text("utf-8")
    for content in (text, text.removesuffix("D,C,0.5\n")):
        assert records(read(content)).startswith("A 93-27")


def test_venues_stages_and_dates():
    games = {name: fr.read(INPUTS / name) for name in READ}
    hosted = ["poll-ranks", "pro-football-reference", "team1-is-home", "chess-white-black"]
    for name in (*hosted, "team-opponent-twice", "nba-api-log"):
        assert not games[f"{name}.csv"].rows.neutral.any()
    assert games["poll-ranks.csv"].rows.result.tolist() == [1, 0, 0, 1, 1, 1]
    for name in ("pro-football-reference.csv", "playoff-flag.csv"):
        assert (games[name].rows.stage == Stage.POSTSEASON).tolist()[-2:] == [False, True]
    assert games["tennis-new-year.csv"].seasons == (2019,)
    assert days(games["football-data-extra.csv"]) == ["2026-04-05", "2026-04-11"]
    assert days(games["espn-mascots.csv"])[0] == "2025-01-13"


def test_a_column_of_at_signs_mapped_by_hand():
    path = INPUTS / "pro-football-reference.csv"
    columns = {"winner": 5, "venue": 6, "loser": 7, "winner_score": 9, "loser_score": 10}
    assert listing(fr.read(path, columns=columns, layout="table")) == listing(fr.read(path))


def test_votes_between_models(data):
    games = fr.read(data / "votes/llmfao.csv")
    assert (len(games), len(games.teams), games.source_notes) == (8931, 59, ())
