import io
import json

import numpy as np
import polars as pl
import pytest
from scipy.stats import spearmanr

import fastrank as fr
from fastrank.methods.registry import all_methods
from tests.leagues import ACC5_GAMES, acc5, league


def test_five_teams():
    result = fr.compare(acc5(), methods=["colley", "least-squares"])
    assert result.teams == ("Miami", "VT", "UNC", "UVA", "Duke")
    assert result.mean_ranks.tolist() == [1, 2, 3.5, 3.5, 5]
    assert result.to_polars()["rank"].to_list() == [1, 2, 3, 3, 5]
    assert result.contradictions == {"colley": 0, "least_squares": 1}  # UNC beat UVA
    assert result.correlations[0, 1] == pytest.approx(0.9)


def test_correlations_are_spearmans_with_ties():
    result = fr.compare(fr.synthetic(40, 3), methods=["rpi", "pagerank", "keener"])
    assert not result.games.groups.any() and len(set(result.ranks[:, 1])) < 40
    assert result.correlations == pytest.approx(spearmanr(result.ranks).statistic)


def test_groups_are_compared_apart():
    table = fr.compare(league("A>B, B>C, D>E"), methods=["colley", "keener"]).to_polars()
    assert table["colley"].to_list() == table["keener"].to_list() == [1, 2, 3, 1, 2]
    assert table["group"].to_list() == [1, 1, 1, 2, 2]


def test_options_and_ready_rankings():
    games = acc5()
    result = fr.compare(
        games,
        methods=["random-walk", "rwfl", fr.random_walk(games, p=0.6)],
        options={"rwfl.p": 0.8, "p": 0.9},
    )
    found = {label: ranking.settings["p"] for label, ranking in result.rankings.items()}
    assert found == {"random_walk": 0.9, "rwfl": 0.8, "random_walk_2": 0.6}
    with pytest.raises(fr.InputError, match="none of these methods has the option 'p'"):
        fr.compare(games, methods=["colley"], options={"p": 0.9})
    with pytest.raises(fr.InputError, match="other teams"):
        fr.compare(games, methods=[fr.colley(league("A>B"))])


def test_without_scores_or_differences():
    result = fr.compare(fr.Games.from_results(["A", "B"], ["B", "A"]))
    assert "keener" not in result.methods and np.isnan(result.correlations[1:]).all()
    assert "Results contradicted, of 2" in str(result)


@pytest.fixture
def file(tmp_path):
    lines = [
        "winner,loser,winner_score,loser_score",
        *(",".join(map(str, game)) for game in ACC5_GAMES),
    ]
    (tmp_path / "games.csv").write_text("\n".join(lines))
    return tmp_path / "games.csv"


def test_the_compare_command(cli, file, tmp_path):
    arguments = "compare", file, "-m", "colley,least-squares", "--format", "csv"
    table = pl.read_csv(io.StringIO(cli(*arguments, "--plot", tmp_path / "ranks.png").stdout))
    assert table["least_squares"].to_list() == [1, 2, 4, 3, 5]
    assert (tmp_path / "ranks.png").stat().st_size > 1000
    summary = pl.read_csv(io.StringIO(cli(*arguments, "--summary").stdout))
    assert summary["contradicted"].to_list() == [0, 1]


def test_the_predict_command(cli, file):
    game = "--team", "VT", "--opponent", "Miami", "--at", "home"
    run = cli("predict", file, *game, "-m", "least-squares", "--set", "home=3", "--format", "json")
    assert json.loads(run.stdout)[0]["margin"] == pytest.approx(2.8)
    assert "did you mean 'Duke'" in cli("predict", file, "--team", "Duk", "--opponent", "VT").stderr


def test_the_methods_command(cli):
    listing = cli("methods").stdout
    assert all(name.replace("_", "-") in listing for name in all_methods())
    assert "damping=0.85" in listing and "polls (required)" in listing
    assert "C_ii = 2 + n_i" in cli("methods", "colley").stdout


def test_bcs_through_the_command(cli, file, tmp_path):
    (tmp_path / "polls.csv").write_text("team,ap\nVT,1\nMiami,3\n")
    options = f"polls={tmp_path / 'polls.csv'}", "formula=reform", "computers=colley,keener"
    run = cli("rank", file, "-m", "bcs", "--format", "json", *(f"--set={text}" for text in options))
    assert [(row["team"], row["rating"]) for row in json.loads(run.stdout)] == [
        ("VT", 3),
        ("Miami", 4),
    ]


def test_uneven_schedules_without_scores(data):
    games = fr.read(data / "tennis/atp_matches_2023.csv")
    assert fr.compare(games).teams[0] == "Novak Djokovic"
    assert fr.compare(games).correlations.min() > 0.5
    assert "misranks" in str(fr.cwr(games))
    assert "misranks" not in str(fr.cwr(fr.read(data / "cfbd/2015.csv")))


def test_all_is_every_method_that_the_games_allow():
    bare = fr.Games.from_results(["A", "B", "A"], ["B", "C", "C"], week=[1, 2, 3])
    methods = fr.compare(bare, methods="all").methods
    assert "keller" in methods and not {"keener", "lrmc", "bcs"} & set(methods)
    assert tuple(fr.study(bare, methods="all").summary()["method"]) == methods
