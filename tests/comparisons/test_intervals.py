import io

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from tests.leagues import acc5, league


def test_two_teams_posteriors_give_the_chance_of_first_place():
    ranking = fr.bayes(league("A>B, A>B, B>A"))
    a, b = ranking.posterior("A"), ranking.posterior("B")
    ahead = a @ (b.cumsum() - b / 2)
    found = fr.rank_intervals(ranking, top=1, draws=8000)
    assert found.in_top == pytest.approx([ahead, 1 - ahead], abs=0.015)
    assert (found.low.tolist(), found.high.tolist()) == ([1, 1], [2, 2])


@pytest.mark.parametrize(
    ("text", "weight", "chance"),
    [("A>B", None, 3 / 4), ("A>B, A>B, B>A", None, 11 / 16), ("A>B, B>A", [2, 1], 11 / 16)],
)
def test_resampling_two_teams_follows_laplaces_rule(text, weight, chance):
    """The leader's share of the weight is Beta(1 + wins, 1 + losses), and must pass 1/2."""
    found = fr.rank_intervals(fr.colley(league(text, weight=weight)), top=1, draws=3000)
    assert found.in_top == pytest.approx([chance, 1 - chance], abs=0.025)


def test_tied_teams_share_the_places():
    found = fr.rank_intervals(fr.random_walk(league("A=B, B=C, C=A")), top=1, draws=10)
    assert found.in_top == pytest.approx([1 / 3] * 3)


def test_intervals_hold_the_true_ranks_about_as_often_as_they_claim():
    covered = []
    for seed in range(4):
        games = fr.synthetic(60, seed=seed)
        found = fr.rank_intervals(fr.bayes(games), level=0.8, draws=400)
        truth = 1 + np.argsort(np.argsort([-games.strengths[team] for team in found.teams]))
        covered += list((found.low <= truth) & (truth <= found.high))
        assert found.in_top.sum() == pytest.approx(4)
    assert 0.72 < np.mean(covered) < 0.92


def test_unranked_teams_have_no_interval_and_threads_change_nothing():
    games = fr.synthetic(20)
    ranking = fr.keener(games.select(members=[*games.teams[:15], "Idle"]))
    one, two = (fr.rank_intervals(ranking, draws=100, threads=n).to_polars() for n in (1, 2))
    assert one.equals(two)
    assert one["rank_low"].is_null().to_list() == [False] * 15 + [True] * 2
    assert one["rank_high"].max() <= 15


@pytest.mark.parametrize("options", [{"top": 0}, {"level": 1}, {"draws": 10**9}, {"seed": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(fr.InputError, match=next(iter(options))):
        fr.rank_intervals(fr.colley(acc5()), **options)


@pytest.mark.parametrize("method", ["bayes", "random-walk"])
def test_the_rank_command_adds_intervals(cli, data, method, tmp_path):
    options = ["--in-top", 10, "--draws", 200, "--format", "csv", "--plot", tmp_path / "ranks.png"]
    table = pl.read_csv(
        io.StringIO(cli("rank", data / "cfbd/2015.csv", "-m", method, *options).stdout)
    )
    assert table["top_10"].sum() == pytest.approx(10)
    assert table["team", "rank_low"].row(0) == ("Alabama", 1)
    assert (tmp_path / "ranks.png").exists()


def test_the_level_is_shown_in_full():
    found = fr.rank_intervals(fr.colley(fr.synthetic(6)), level=0.975, draws=2)
    assert "97.5% rank intervals" in found.notes[-1]
