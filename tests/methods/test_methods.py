"""Known answers, and each method beside its dense reference."""

import numpy as np
import pytest
from hypothesis import given

import fastrank as fr
from fastrank.methods.cwr import VARIANTS
from fastrank.methods.lrmc import SPORTS, lrmc_share
from tests.leagues import ACC5_TEAMS, acc5, league, ratings_of, results, scored
from tests.reference import methods as plain


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("colley", {}, np.array([3, 11, 7, 5, 9]) / 14),
        ("least_squares", {}, [-24.8, 18.2, -8.0, -3.4, 18.0]),
        ("keener", {}, [0.0670593278, 0.3505545763, 0.1584983382, 0.1605174906, 0.2633702671]),
        (
            "keener",
            {"share": "smoothed"},
            [0.0898263460, 0.2947576927, 0.1649461335, 0.1891365298, 0.2613332981],
        ),
    ],
)
def test_five_teams(name, options, expected):
    ranking = getattr(fr, name)(acc5(), **options)
    assert ratings_of(ranking, ACC5_TEAMS) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    "name", ["colley", "pagerank", "bradley_terry", "keener", "rpi", "lrmc", "mlrmc", "ln_mlrmc"]
)
@given(results())
def test_matches_the_reference(name, games):
    games = scored(games, weight=1 + np.arange(len(games)) % 3 / 2)
    assert getattr(fr, name)(games).values == pytest.approx(getattr(plain, name)(games), abs=1e-9)


@pytest.mark.parametrize("share", ["skewed", "smoothed", "score", "wins"])
@given(results())
def test_keeners_shares(share, games):
    games = scored(games)
    assert fr.keener(games, share=share).values == pytest.approx(
        plain.keener(games, share), abs=1e-7
    )


def test_keller_gives_losers_a_share_only_when_it_must():
    assert fr.keller(league("A>B, B>C, C>A, A>B")).remarks == ()
    ranking = fr.keller(league("A>B"))
    assert ranking["B"] / ranking["A"] == pytest.approx(1e-3) and "1e-06" in ranking.remarks[0]


def test_keener_on_wins_needs_no_scores_and_refuses_negative_ones():
    bare = fr.Games.from_results(["A", "B"], ["B", "C"])
    assert fr.keener(bare, share="wins").values.tolist() == fr.keller(bare).values.tolist()
    with pytest.raises(fr.InputError, match="0 or more, not -1"):
        fr.keener(scored([("A", "B", 3, -1)]))


def test_keener_leaves_byu_out_of_the_top_ten(data):
    ranking = fr.keener(fr.read(data / "cfbd/1984.csv"))
    assert ranking.records[ranking.teams.index("BYU")] == "13-0" and ranking.rank("BYU") > 10


def test_keller_on_the_national_league(data):
    ranking = fr.keller(fr.read(data / "retrosheet/GL1984.TXT"))
    assert ranking.teams[14:17] + ranking.teams[-1:] == ("CHN", "SDN", "NYN", "SFN")
    found = ratings_of(ranking, ["CHN", "SDN", "NYN", "SFN"])
    assert found == pytest.approx([0.0992, 0.0925, 0.0923, 0.0691], abs=5e-5)


def test_bradley_terry_without_a_prior():
    import choix

    wins = np.array([[0, 2, 0, 1], [3, 0, 5, 0], [0, 3, 0, 1], [4, 0, 3, 0]])
    winners, losers = wins.nonzero()
    games = fr.Games.from_results(winners, losers, weight=wins[winners, losers])
    values = fr.bradley_terry(games, prior_games=0).values
    assert values == pytest.approx([0.640, 1.043, 0.660, 2.270], abs=5e-4)
    assert np.log(values) == pytest.approx(
        choix.ilsr_pairwise_dense(wins * 1.0, tol=1e-12), abs=1e-9
    )
    with pytest.raises(fr.InputError, match="no chain of wins leads from B to A"):
        fr.bradley_terry(league("A>B, B>C, C>B"), prior_games=0)


def test_pagerank():
    import igraph

    small = fr.pagerank(league("A>B, B>C, C>B"))
    assert ratings_of(small, "ABC") == pytest.approx([0.303, 0.394, 0.303], abs=5e-4)
    games = fr.synthetic(300, 6)
    rows = games.played
    edges = np.where(rows.result == 1, (rows.away, rows.home), (rows.home, rows.away)).T
    graph = igraph.Graph(300, edges.tolist(), directed=True)
    for damping in (0, 0.85, 0.99):
        expected = graph.pagerank(damping=damping)
        assert fr.pagerank(games, damping=damping).values == pytest.approx(expected, abs=1e-9)
    for damping in (1, 1.5):
        with pytest.raises(fr.InputError, match="damping"):
            fr.pagerank(games, damping=damping)


def test_rpi():
    games = scored(
        [
            ("Memphis", "UNC", 78, 72, "home"),
            ("Memphis", "Maryland", 82, 68, "home"),
            ("Memphis", "Wake", 72, 71, "away"),
            ("UNC", "Memphis", 93, 68, "home"),
            ("Maryland", "Wake", 81, 72, "home"),
            ("UNC", "Wake", 68, 52, "away"),
        ]
    )
    for options, expected in [
        ({"weights": (0, 1, 0)}, [0.7500, 0.6667, 0.3333, 0.3889]),
        ({"weights": (0, 0, 1)}, [0.5139, 0.6296, 0.5694, 0.5833]),
        ({"venue": True}, [0.7066, 0.6830, 0.4340, 0.3403]),
    ]:
        found = ratings_of(fr.rpi(games, **options), ["Memphis", "UNC", "Maryland", "Wake"])
        assert found == pytest.approx(expected, abs=5e-5)


def test_rpi_keeps_a_light_game_beside_a_heavy_one():
    ranking = fr.rpi(league("A>B, B>C", weight=[1e9, 1e-12]), weights=(0, 1, 0))
    assert ranking["A"] == 1


def test_lrmc_shares():
    assert lrmc_share(15, 1, *SPORTS["basketball"]) == pytest.approx(0.530, abs=5e-4)
    one_game = fr.lrmc(scored([("A", "B", 75, 60, "home")]), sport="basketball")
    assert one_game["A"] == pytest.approx(0.530, abs=5e-4)
    rout = fr.lrmc(scored([("A", "B", 1000, 0)]))
    assert rout["B"] == pytest.approx(1 / (1 + np.exp(23.75)), rel=1e-12, abs=0)


@pytest.mark.parametrize("name", ["lrmc", "mlrmc", "ln_mlrmc"])
def test_the_lrmc_family_runs_on_walkers(name):
    games, options = league("A>B, B>C, C>A, A>D, A>B"), {"clock": "step"}
    exact = getattr(fr, name)(games, **options)
    played = getattr(plain, name)(games) * [4, 3, 2, 1]
    assert exact.values == pytest.approx(played / played.sum())
    walked = fr.simulate(games, method=name, options=options, steps=10**6, seed=1)
    assert walked.values == pytest.approx(exact.values, abs=3e-3)


@pytest.mark.parametrize("variant", ["losses", "full"])
@given(results())
def test_cwr_is_consistent(variant, games):
    games = scored(games)
    z = fr.cwr(games, variant=variant).values
    assert z.sum() == pytest.approx(1)
    assert plain.cwr_map(games, *VARIANTS[variant])(z) == pytest.approx(z, abs=1e-8)


@pytest.mark.parametrize("variant", VARIANTS)
def test_cwr_variants(variant):
    assert fr.cwr(league("A>B, B>C"), variant=variant).ranks.tolist() == [1, 2, 3]
    games = fr.synthetic(60, 12)
    z = fr.cwr(games, variant=variant).values
    assert plain.cwr_map(games, *VARIANTS[variant])(z) == pytest.approx(z, abs=1e-11)


def test_cwr_refuses_a_constant_that_the_variant_lacks():
    with pytest.raises(fr.InputError, match="does not use home_win"):
        fr.cwr(acc5(), variant="losses", home_win=2)


def test_the_pool_does_not_flatten_cwr(data):
    games = fr.read(data / "cfbd/2007.csv")
    ranking = fr.cwr(games)
    assert ranking.ratings[-2] == 0 and ranking.rank("Hawai'i") > 1
    assert ranking.values == pytest.approx(plain.cwr(games), abs=1e-11)


def test_cwr_orders_a_close_round_robin():
    ranking = fr.cwr(league("A>B, B>A, B>C, C>B, A>C, C>A, " * 50 + "A>C"))
    assert ranking.teams == ("A", "B", "C") and ranking.ranks.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    "name", ["colley", "pagerank", "bradley_terry", "keener", "keller", "lrmc"]
)
def test_recency_is_a_weight(name):
    text, method = "A>B, B>C, C>A", getattr(fr, name)
    dated = league(text, date=["2020-01-01", "2020-01-11", "2020-01-21"])
    expected = method(league(text, weight=[0.25, 0.5, 1])).values
    assert method(dated, half_life=10).values == pytest.approx(expected)


def test_rpi_leaves_out_games_against_outsiders(data):
    games = fr.read(data / "cfbfastr/cfb_schedules_2024.csv")
    pooled, dropped = fr.rpi(games), fr.rpi(games.select(outsiders="drop"))
    assert pooled.teams[:134] == dropped.teams
    assert pooled.ratings[:134] == pytest.approx(dropped.ratings)


def test_an_early_ranking_says_that_it_knows_little():
    games = fr.synthetic(32)
    early, later = (games.select(week=week) for week in (3, 8))
    assert "dynamic" in " ".join(fr.colley(early).notes)
    assert "dynamic" not in " ".join(fr.colley(later).notes)
    assert "dynamic" not in " ".join(fr.least_squares(early, prior=games.strengths).notes)
