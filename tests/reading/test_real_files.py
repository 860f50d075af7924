from collections import defaultdict

import numpy as np
import pytest

import fastrank as fr
from fastrank.games.rows import Stage

COUNTS = {
    "howell/cf2010gms.txt": (808, 195),
    "howell/cf1968gms.txt": (643, 164),
    "howell/cf1950gms.txt": (650, 193),
    "cfbfastr/cfb_schedules_2024.csv": (873, 230),
    "cfb_1869_2020.csv": (65_018, 991),
    "sports-reference/2001season.csv": (709, 159),
    "sports-reference/2015season.csv": (870, 208),
    "sports-reference/2020season.csv": (570, 144),
    "sports-reference/2025season.csv": (878, 230),
    "wolfe/cf2010gms.txt": (4_011, 730),
    "wolfe/cf2012gms.txt": (4_054, 739),
    "massey/2019games.txt": (5_603, 353),
    "kaggle/WRegularSeasonCompactResults.csv": (135_948, 369),
    "nflverse/schedules.csv": (2_761, 32),
    "football-data/E0.csv": (253, 20),
    "retrosheet/GL1984.TXT": (2_105, 26),
    "soccer/results.csv": (49_520, 337),
    "tennis/atp_matches_2023.csv": (2_986 - 20, 440),
}


@pytest.mark.parametrize("name", COUNTS)
def test_played_games_and_teams(data, name):
    games = fr.read(data / name).select(outsiders="keep")
    assert (len(games), len(games.teams)) == COUNTS[name]
    assert not any(team.isdigit() or team.startswith("(") for team in games.teams)


@pytest.mark.parametrize(("year", "played", "major"), [(2015, 829, 128), (2024, 873, 134)])
def test_league_files(data, year, played, major):
    games = fr.read(data / f"league/{year}_games.csv", members=data / f"league/{year}_teams.csv")
    assert (len(games), len(games.teams) - games.field.pooled) == (played, major)
    assert (games.rows.stage == Stage.TITLE).any()


@pytest.mark.parametrize(
    ("name", "first", "last"),
    [
        ("cfb_1869_2020.csv", 1869, 2020),
        ("sports-reference/2020season.csv", 2020, 2020),
        ("howell/cf1950gms.txt", 1950, 1950),
        ("football-data/E0.csv", 2019, 2019),
        ("kaggle/WRegularSeasonCompactResults.csv", 1998, 2025),
        ("nflverse/schedules.csv", 2016, 2025),
        ("soccer/results.csv", 1872, 2026),
    ],
)
def test_seasons(data, name, first, last):
    seasons = fr.read(data / name).seasons
    assert (seasons[0], seasons[-1]) == (first, last)


def test_january_bowls_belong_to_the_year_before(data):
    rows = fr.read(data / "cfb_1869_2020.csv").rows
    half_a_year_before = (rows.date - np.timedelta64(181, "D")).astype("M8[Y]").astype(int) + 1970
    assert (rows.season == half_a_year_before).all()


def test_2003_before_the_bowls(data):
    games = fr.read(data / "cfbd/2003.csv")
    before = games.select(postseason=False)
    assert (len(before), len(before.teams) - before.field.pooled) == (743, 117)
    assert len(games.select(until="2003-12-06")) == 743
    bowls = games.rows.take(games.rows.stage == Stage.POSTSEASON)
    assert bowls.neutral.all()
    assert bowls.week.min() == before.rows.week.max() + 1


def test_repeated_and_unplayed_games(data):
    twice = fr.read(data / "cfbd/2008.csv")
    assert len(twice) == 804
    assert "counted once" in twice.notes[0]
    assert "4 unplayed games are not counted." in fr.read(data / "cfbd/2022.csv").notes
    baseball = fr.read(data / "retrosheet/GL1984.TXT")
    assert not baseball.source_notes
    assert np.bincount(baseball.groups).tolist() == [14, 12]


def by_team_and_score(games):
    rows, found = games.rows, defaultdict(list)
    for i in range(len(rows)):
        scores = rows.home_score[i], rows.away_score[i]
        found[rows.season[i], games.names[rows.home[i]], scores].append(i)
        found[rows.season[i], games.names[rows.away[i]], scores[::-1]].append(i)
    return {key: places[0] for key, places in found.items() if len(places) == 1}


@pytest.mark.parametrize(
    ("utc", "local"),
    [
        ("cfb_1869_2020.csv", "howell/cf1968gms.txt"),
        ("cfb_1869_2020.csv", "sports-reference/2001season.csv"),
        ("cfbd/2001.csv", "sports-reference/2001season.csv"),
        ("cfbd/2010.csv", "howell/cf2010gms.txt"),
        ("cfbd/2012.csv", "wolfe/cf2012gms.txt"),
        ("cfbd/2015.csv", "sports-reference/2015season.csv"),
        ("cfbd/2020.csv", "sports-reference/2020season.csv"),
    ],
)
def test_utc_times_give_the_days_that_other_compilers_give(data, utc, local):
    theirs = fr.read(data / local)
    ours = fr.read(data / utc).select(season=theirs.seasons)
    a, b = by_team_and_score(ours), by_team_and_score(theirs)
    shared = list(a.keys() & b.keys())
    assert len(shared) > 800
    here, there = ours.rows.take(np.array([a[k] for k in shared])), [b[k] for k in shared]
    assert (here.date == theirs.rows.date[there]).all()
    if utc.startswith("cfbd") and local.startswith("sports"):
        bowls = theirs.rows.stage[there] == Stage.POSTSEASON
        assert ((here.stage == Stage.POSTSEASON) == bowls).all()


def test_former_names_are_an_alias_table(data, write):
    old = write("winner,loser\nDahomey,Togo\nTogo,Benin\n")
    assert fr.read(old, aliases=data / "soccer/former_names.csv").teams == ("Benin", "Togo")
