import polars as pl
import pytest

import fastrank as fr
from tests.leagues import ACC5_GAMES, acc5, ratings_of, scored
from tests.reference import methods as plain

TEAMS = ["Miami", "VT", "UNC"]
RANKS = {"ap": [1, 2, 4], "coaches_rank": [2, 1, 3]} | {
    f"computer_{name}": ranks
    for name, ranks in zip("abcdefg", [[1, 2, 3]] * 5 + [[4, 1, 3], [9, 2, None]], strict=True)
}
IN_THE_FILES = {
    "Louisiana State": "LSU",
    "So. California": "USC",
    "Southern Cal": "USC",
    "Miami (FL)": "Miami",
    "Texas Christian": "TCU",
    "Mississippi": "Ole Miss",
}


def polls(**columns):
    return pl.DataFrame({"team": TEAMS} | columns, strict=False)


def published(path):
    team = pl.col("team").replace(IN_THE_FILES).str.replace(r"St\.$", "State")
    return pl.read_csv(path).with_columns(team)


def test_2003_from_single_ranks():
    table = fr.bcs(acc5(), polls=polls(**RANKS)).to_polars()
    assert table["team"].to_list() == TEAMS
    assert table["poll_avg"].to_list() == [1.5, 1.5, 3.5]
    assert table["computer_avg"].to_list() == pytest.approx([9 / 6, 11 / 6, 3])
    # Without their games against the team, its round-robin opponents always break even.
    assert table["schedule_rank"].to_list() == [1, 1, 1]
    assert table["losses"].to_list() == [0, 1, 2]
    assert table["quality_win"].to_list() == pytest.approx([-1.7, -0.8, 0])
    assert table["rating"].to_list() == pytest.approx([1.34, 1.5 + 11 / 6 + 0.24, 8.54])


def test_schedule_strength_pools_records():
    games = fr.synthetic(31, 9)
    wins = plain.win_matrix(games)
    met = wins + wins.T
    won, played = (met * (wins.sum(1) - wins.T)).sum(1), (met * (met.sum(1) - met)).sum(1)
    strength = 2 * won / played + (met @ won) / (met @ played)
    table = pl.DataFrame({"team": games.teams, "poll_avg": 1, "computer_avg": 1})
    found = fr.bcs(games, polls=table).details["schedule_rank"]
    assert found.tolist() == [1 + (strength > own + 1e-9).sum() for own in strength]


def test_a_quality_win_counts_once_and_given_figures_win():
    twice = scored([*ACC5_GAMES, ("VT", "UNC", 10, 3)])
    table = polls(**RANKS, schedule_rank=[50, None, None], quality_win=[None, None, -0.3])
    found = fr.bcs(twice, polls=table).to_polars()
    assert found["quality_win"].to_list() == pytest.approx([-1.8, -0.8, -0.3])
    assert found["schedule_rank"][0] == 50


def test_2004_from_points_and_single_ranks():
    computers = dict(
        zip(
            [f"computer_{i}" for i in range(6)],
            [[1, 2, 30]] * 3 + [[3, 1, 20]] * 2 + [[9, 1, None]],
            strict=True,
        )
    )
    table = polls(harris_points=[250, 200, None], coaches_points=[90, 100, 10], **computers)
    ranking = fr.bcs(acc5(), polls=table, formula=2004, voters=(10, 4))
    expected = [(1 + 0.9 + 0.96) / 3, (0.8 + 1 + 0.98) / 3, (0 + 0.1 + 0.06) / 3]
    assert ratings_of(ranking, TEAMS) == pytest.approx(expected)


def test_our_rankings_stand_in_as_computers():
    games = acc5()
    table = polls(poll_avg=[1, 2, 3], computer_avg=[9, 9, 9])
    ranking = fr.bcs(
        games, polls=table, formula="reform", computers=["colley", fr.least_squares(games)]
    )
    assert ranking.ratings.tolist() == [2, 4, 6.5]
    assert "not used: computer_avg" in ranking.notes[-1]


def test_names_and_order_change_nothing():
    renamed = scored([(a[::-1], b[::-1], *scores) for a, b, *scores in reversed(ACC5_GAMES)])
    table = polls(**RANKS).with_columns(pl.col("team").str.reverse()).reverse()
    first, second = fr.bcs(acc5(), polls=polls(**RANKS)), fr.bcs(renamed, polls=table)
    assert second.ratings == pytest.approx(first.ratings)
    chance = first.win_probability("Miami", "Duke")
    assert 0.5 < chance < 1 and second.win_probability("imaiM", "ekuD") == pytest.approx(chance)


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"team": ["Miami", "VT", "UNCC"]}, {}, "UNCC,UNC"),
        ({"team": ["Miami", "VT", "vt"]}, {}, "listed twice"),
        ({"ap": ["1", "two", "3"]}, {}, r"\(VT\): ap must be a number"),
        ({"ap": [1, 0, 3]}, {}, "ap must be a number from 1"),
        ({"ap": [1, None, 3]}, {}, "needs poll_avg"),
        ({"computer_a": [1, 2, None]}, {}, "needs computer_avg"),
        ({}, {"formula": "2004"}, "harris_pct"),
        ({}, {"formula": "1998"}, "formula must be"),
        ({}, {"voters": 5}, "2004 alone"),
        ({"ap_points": [30, 2, 1]}, {"formula": "2004", "voters": 1}, "from 0 to 25"),
        ({}, {"computers": "bcs"}, "needs the option 'polls'"),
    ],
)
def test_bad_tables(columns, options, message):
    with pytest.raises(fr.InputError, match=message):
        fr.bcs(acc5(), polls=polls(**RANKS | columns), **options)


def test_the_final_standings_of_2003(data):
    table = published(data / "published/bcs_2003_final.csv")
    games = fr.read(data / "cfbd/2003.csv").select(until="2003-12-07")
    found = fr.bcs(games, polls=table.drop("quality_win")).to_polars()
    assert found["team"].to_list() == table["team"].to_list()
    for ours, theirs in [
        ("rating", "total"),
        *((name, name) for name in ("losses", "quality_win")),
    ]:
        assert found[ours].to_list() == pytest.approx(table[theirs].to_list())
    reform = fr.bcs(games, polls=table, formula="reform")
    assert reform.teams[:3] == ("USC", "LSU", "Oklahoma")
    assert reform.ratings[:3] == pytest.approx([3.67, 3.83, 4.17])
    computed = fr.bcs(games, polls=table.select("team", "poll_avg", "computer_avg")).to_polars()
    both = computed.join(table, on="team")
    assert (both["schedule_rank"] - both["schedule_rank_right"]).abs().mean() < 6


@pytest.mark.parametrize("voters", [None, (114, 61)])
def test_the_standings_of_october_2008(data, voters):
    table = published(data / "published/bcs_2008-10-26.csv")
    games = fr.read(data / "cfbd/2008.csv").select(until="2008-10-26")
    ranking = fr.bcs(games, polls=table, formula="2004", voters=voters)
    assert list(ranking.teams) == table["team"].to_list()
    assert ranking.ratings == pytest.approx(table["bcs_avg"].to_numpy(), abs=1e-4)
