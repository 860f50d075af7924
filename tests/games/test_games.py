"""Making games, selecting from them, and the rules on who is ranked."""

import datetime
import io
import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import fastrank as fr
from fastrank.kernels.core.graph import components, team_totals
from fastrank.results.standings import shared_ranks
from tests.leagues import league, scored

ROUND_ROBIN = ", ".join(f"{a}>{b}" for a, b in itertools.combinations("ABCDEFG", 2))
VISITED = f"{ROUND_ROBIN}, X>A, G>Y, X>Y"


def test_results_keep_their_venue_scores_and_ties():
    games = scored([("A", "B", 21, 14, "away"), ("B", "C", 7, 7, "home"), ("C", "A", 3, 0, "n")])
    rows = games.played
    assert [games.teams[team] for team in rows.home] == ["B", "B", "C"]
    assert rows.result.tolist() == [0, 0.5, 1]
    assert rows.margin.tolist() == [-7, 0, 3]
    assert rows.neutral.tolist() == [False, False, True]
    assert games.records.tolist() == [[1, 1, 0], [0, 1, 1], [1, 0, 1]]


@pytest.mark.parametrize("kind", [list, tuple, np.array, iter])
def test_teams_may_be_integers(kind):
    ranking = fr.random_walk(fr.Games.from_results(kind([10**12, -5]), kind([-5, 7])))
    assert ranking.teams == (10**12, -5, 7)
    assert ranking[-5] == pytest.approx(3 / 13)


def test_names_that_differ_in_case_or_spaces_are_one_team():
    games = fr.Games.from_results(["Ohio State", "ohio  state ", "Ohio State"], ["A", "B", "C"])
    assert games.teams == ("A", "B", "C", "Ohio State")
    assert "merged" in games.notes[0]


@pytest.mark.parametrize(
    ("winners", "losers", "columns", "message"),
    [
        ([], [], {}, "no games"),
        (["A"], ["B", "C"], {}, "1 winners but 2 losers"),
        ("AB", "BC", {}, "must be a sequence"),
        (["A", "B"], ["B", "B"], {}, "row 2: 'B' plays itself"),
        (["A", " "], ["B", "C"], {}, "row 2: a team has no name"),
        (["A", None], ["B", "C"], {}, "row 2: a team is a name or an integer"),
        (["A", "B"], ["B", "C"], {"weight": [1, -1]}, "row 2: the weight"),
        (["A", "B"], ["B", "C"], {"weight": [np.nan, 1]}, "row 1: the weight"),
        (["A", "B"], ["B", "C"], {"weight": [1]}, "1 values for 2 games"),
        (["A"], ["B"], {"winner_score": 3}, "both winner_score and loser_score"),
        (["A"], ["B"], {"winner_score": 3, "loser_score": 4}, "row 1: the winner's score"),
        (["A"], ["B"], {"winner_score": np.inf, "loser_score": 4}, "past the limit"),
        (["A"], ["B"], {"winner_score": 5, "loser_score": 4, "tie": True}, "marked as a tie"),
        (["A"], ["B"], {"venue": "there"}, "row 1: venue"),
        (["A"], ["B"], {"date": "soon"}, "row 1: date"),
    ],
)
def test_bad_results_name_the_row_and_the_cause(winners, losers, columns, message):
    with pytest.raises(fr.InputError, match=message):
        fr.Games.from_results(winners, losers, **columns)


def test_selecting_seasons_and_days():
    games = league(
        "A>B, B>C, C>A, A>C", date=["2014-11-01", "2015-01-01", "2015-09-05", "2015-10-03"]
    )
    assert games.seasons == (2014, 2015)
    assert "2 seasons, 2014 to 2015" in " ".join(fr.colley(games).notes)
    assert len(games.select(season=2014)) == 2
    assert len(games.select(until=datetime.date(2015, 9, 5))) == 3
    assert len(games.select(until="2015-01-01").select(until="2016-01-01")) == 2
    assert len(games) == 4
    with pytest.raises(fr.InputError, match="no games in season 2016"):
        games.select(season=2016)
    with pytest.raises(fr.InputError, match="the first is on 2014-11-01"):
        fr.colley(games.select(until="2014-01-01"))
    with pytest.raises(fr.InputError, match="until needs dates"):
        league("A>B").select(until="2014-01-01")


def test_known_outsiders_are_pooled_dropped_or_kept():
    games = league(VISITED).select(members=list("ABCDEFG"))
    pooled = fr.random_walk(games)
    by_hand = fr.random_walk(league(f"{ROUND_ROBIN}, Z>A, G>Z"))
    assert pooled.ratings == pytest.approx([*(by_hand[t] for t in pooled.teams[:-1]), by_hand["Z"]])
    assert (pooled.teams[-1], pooled.ranks[-1]) == ("(outsiders)", 0)
    assert "1 game between outsiders is not counted" in " ".join(pooled.notes)
    dropped = fr.random_walk(games.select(outsiders="drop"))
    assert dropped.ratings == pytest.approx(fr.random_walk(league(ROUND_ROBIN)).ratings)
    assert fr.random_walk(games.select(outsiders="keep")).rank("X") == 1


def test_teams_with_few_games_are_rated_but_listed_last():
    games = league(VISITED)
    ranking, everyone = fr.random_walk(games), fr.random_walk(games.select(min_games=0))
    assert ranking.teams[-2:] == ("X", "Y")
    assert ranking.ranks.tolist() == [1, 2, 3, 4, 5, 6, 7, 0, 0]
    assert ranking.to_polars()["rank"].null_count() == 2
    assert everyone.teams[0] == "X"
    assert [everyone[team] for team in ranking.teams] == ranking.ratings.tolist()
    assert games.select(outsiders="pool").teams == (*"ABCDEFG", "(outsiders)")


def test_one_upset_does_not_top_2010(data):
    games = fr.read(data / "howell/cf2010gms.txt")
    assert fr.random_walk(games.select(min_games=0)).teams[0] == "James Madison"
    assert fr.random_walk(games).teams[0] == "Auburn"


def test_a_misspelt_member_is_reported():
    games = league("Auburn>Oregon, Oregon>TCU").select(members=["Aubrun", "Oregon", "TCU"])
    assert "did you mean 'Auburn'" in " ".join(games.notes)
    assert fr.colley(games).rank("Aubrun") == 0


def test_groups_are_ranked_apart_and_largest_first():
    table = fr.random_walk(league("A>B, X>Y, Y>Z")).to_polars()
    assert table.select("rank", "team", "group").rows() == [
        (1, "X", 1),
        (2, "Y", 1),
        (3, "Z", 1),
        (1, "A", 2),
        (2, "B", 2),
    ]


def test_a_ranking_reads_like_a_mapping_and_cannot_be_changed():
    ranking = fr.random_walk(league("A>C, B>C"))
    assert (ranking.ranks.tolist(), ranking.records) == ([1, 1, 3], ["1-0", "1-0", "0-2"])
    assert (list(ranking), "a" in ranking, "Z" in ranking) == (["A", "B", "C"], True, False)
    assert ranking.to_pandas()["rating"].tolist() == pytest.approx([3 / 7, 3 / 7, 1 / 7])
    for array in (ranking.ratings, ranking.ranks, ranking.games.played.home):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 99


@pytest.mark.parametrize(("teams", "rounds"), [(2, 3), (15, 4), (128, 12)])
def test_a_synthetic_league(teams, rounds):
    games = fr.synthetic(teams, rounds, seed=3)
    rows = games.played
    assert len(games) == teams // 2 * rounds
    for week in range(1, rounds + 1):
        playing = np.concatenate([rows.home[rows.week == week], rows.away[rows.week == week]])
        assert len(set(playing)) == len(playing)
    assert "synthetic" in games.notes[0]
    assert fr.synthetic(teams, rounds, seed=3).played.margin.tolist() == rows.margin.tolist()
    assert fr.synthetic(teams, rounds, seed=4).strengths != games.strengths


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), min_size=1, max_size=20))
def test_the_graph_kernels(edges):
    first, second = np.array(edges, np.int32).T.copy()
    reach = [{node} for node in range(12)]
    for a, b in edges:
        joined = reach[a] | reach[b]
        reach = [joined if node in joined else reach[node] for node in range(12)]
    lowest = sorted({min(group) for group in reach})
    labels, count = components(12, first, second)
    assert (labels.tolist(), count) == ([lowest.index(min(g)) for g in reach], len(lowest))
    ones = np.ones(len(edges))
    expected = [sum((a == node) + 2 * (b == node) for a, b in edges) for node in range(12)]
    assert team_totals(12, first, second, ones, 2 * ones).tolist() == expected


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5)), min_size=1))
def test_a_rank_counts_the_teams_ahead(teams):
    section, behind = np.array(sorted(teams)).T.copy()
    expected = [1 + sum(s == own and b < mine for s, b in teams) for own, mine in sorted(teams)]
    slack = np.full(len(teams), 0.1)
    order, ranks, _ = shared_ranks(-1.0 * behind, slack, section, False)
    assert (order.tolist(), ranks.tolist()) == (list(range(len(teams))), expected)


def test_a_tie_does_not_creep():
    ranks = shared_ranks(-np.arange(4.0), np.full(4, 0.6), np.zeros(4, int), True)[1]
    assert ranks.tolist() == [1, 1, 3, 3]


def test_a_span_passes_over_years_with_no_season():
    games = league("A>B, B>C, C>A, A>B", season=[1870, 1870, 1872, 1872], week=[1, 2, 1, 2])
    assert len(games.select(season=range(1870, 1873))) == 4
    assert fr.study(games, seasons=range(1870, 1873)).seasons == (1870, 1872)
    with pytest.raises(fr.InputError, match="no games in season 1871"):
        games.select(season=[1870, 1871])


def test_an_alias_finds_its_team_everywhere():
    frame = pl.DataFrame({"winner": ["LSU", "USC"], "loser": ["USC", "Cal"]})
    games = fr.read(frame, aliases={"Louisiana State": "LSU"}, members=["Louisiana State", "USC"])
    assert fr.colley(games).rank("louisiana state") == 1
    polls = pl.DataFrame({"team": ["USC", "Louisiana State"], "ap": [2, 1]})
    assert fr.bcs(games, polls=polls, computers=["colley"]).teams[:2] == ("LSU", "USC")


def test_games_come_back_from_their_own_frames():
    games = fr.synthetic(8, 4).select(since="2000-09-09", until="2000-09-16")
    assert len(games) == 8
    for frame in (games.to_polars(), games.to_pandas()):
        assert fr.read(frame).to_polars().equals(games.to_polars())


@pytest.mark.parametrize("form", [list, np.array, csr_array])
def test_a_matrix_of_wins(form):
    games = fr.Games.from_matrix(
        form([[0, 0, 0, 0], [0, 0, 3, 0], [0, 1, 0, 2], [0, 0, 0, 0]]), teams="ZCBA"
    )
    ranking = fr.colley(games)
    assert dict(zip(ranking.teams, ranking.records, strict=True)) == {
        "C": "3-1",
        "B": "3-3",
        "A": "0-2",
        "Z": "0-0",
    }


@pytest.mark.parametrize(
    ("wins", "teams", "message"),
    [
        ([[0, 1, 2], [1, 0, 0]], None, "shape"),
        ([[0, 1], [1, 0]], ["A", "A"], "1 distinct"),
        ([[0, 1], [1, 2]], None, r"wins\[1, 1\]: a team cannot beat itself"),
        ([[0, -1], [1, 0]], None, r"wins\[0, 1\]"),
        ([[0, "x"], [1, 0]], None, "matrix of numbers"),
    ],
)
def test_bad_matrices(wins, teams, message):
    with pytest.raises(fr.InputError, match=message):
        fr.Games.from_matrix(wins, teams=teams)


def test_a_team_with_dozens_of_games_is_never_provisional():
    games = league("A>B, B>C, C>A, Best>A, New>A", weight=[20_000, 20_000, 20_000, 24, 5])
    ranking = fr.bradley_terry(games)
    assert (ranking.rank("Best"), ranking.rank("New")) == (1, 0)
    assert "The best rated of the unranked teams is New (5-0)." in ranking.notes


def test_no_season_of_the_last_century_is_led_on_four_games(data):
    games = fr.read(data / "cfb_1869_2020.csv")
    for year in range(1920, 2021):
        ranking = fr.random_walk(games.select(season=year))
        assert sum(map(int, ranking.records[0].split("-"))) > 4, year
        assert year != 1943 or "March Field (2-1)" in " ".join(ranking.notes)


def test_a_bye_in_the_first_weeks_makes_nobody_provisional():
    assert fr.colley(league("A>B, C>D, B>C, D>E")).ranks.all()


@pytest.mark.parametrize("name", ["random_walk", "least_squares", "colley"])
def test_teams_whose_games_have_faded_are_unranked(data, name):
    ranking = getattr(fr, name)(fr.read(data / "soccer/results.csv"), half_life=730)
    status = dict(ranking.to_polars()["team", "status"].iter_rows())
    assert (status["Yugoslavia"], status["San Marino"]) == ("inactive", None)


def test_missing_the_bowls_is_not_fading_away(data):
    games = fr.read(data / "cfbd/2015.csv")
    assert np.count_nonzero(fr.colley(games, half_life=21).ranks) == 128


def test_the_oldest_games_keep_their_proportions():
    games = league("A>X, B>X, A>B", date=["1950-01-01", "1951-01-01", "2020-01-01"])
    assert games.faded(365).weights[1] == pytest.approx(2 * games.faded(365).weights[0], abs=0)


@pytest.mark.parametrize("dated", [True, False])
def test_a_week_is_a_cut_off(dated):
    games = fr.synthetic(8, 6)
    frame = games.to_polars()
    assert len(fr.read(frame.drop("week" if dated else "date")).select(week=4)) == 16
    assert len(games.select(week=2)) == 8
    with pytest.raises(fr.InputError, match=r"no week 9.*1 to 6"):
        games.select(week=9)


def test_a_labelled_matrix_is_matched_by_name():
    def records(wins):
        ranking = fr.colley(fr.Games.from_matrix(wins))
        return dict(zip(ranking.teams, ranking.records, strict=True))

    crosstab = pd.crosstab(pd.Series(list("AAB")), pd.Series(list("BCC")))
    assert records(crosstab) == {"A": "2-0", "B": "1-1", "C": "0-2"}
    columns = {"A": [np.nan, 0.5], "B": [2.5, np.nan]}
    for frame in (pd.DataFrame(columns), pl.DataFrame(columns)):
        assert records(frame) == {"A": "2-0-1", "B": "0-2-1"}
    assert fr.colley(fr.Games.from_matrix(frame)).title == "colley: 3 games, 2 teams"


def test_counted_weeks_ignore_since_and_pass_over_a_rest():
    dates = ["2024-09-07", "2024-09-14", "2024-09-28", "2024-10-05"]
    games = fr.Games.from_results(list("ABCD"), list("BCDA"), date=dates)
    assert [len(games.select(week=week)) for week in range(1, 6)] == [1, 2, 2, 3, 4]
    assert games.select(since="2024-09-10", week=2).teams == ("B", "C")


@pytest.mark.parametrize(
    "text",
    [
        "home,away,result\n0,1,A\n1,0,D\n1,2,H\n",
        "home,away,hg,ag,winner\nP,Q,1,1,Q\nP,Q,0,0,\nP,Q,,,Q\n",
    ],
)
def test_results_without_a_margin_are_read_back(text):
    games = fr.read(io.StringIO(text))
    for frame in (games.to_polars(), games.to_pandas(), io.StringIO(games.to_polars().write_csv())):
        assert fr.read(frame).rows.result.tolist() == games.rows.result.tolist()
