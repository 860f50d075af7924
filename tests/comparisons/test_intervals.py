import io
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from fastrank.comparisons.doubt import _variances
from fastrank.games.merged import merged
from fastrank.kernels.methods.resampling import nearest_ranges, random_factors
from tests.leagues import acc5, league
from tests.reference import intervals as plain
from tests.truths import drifting, unscored, votes

LEAGUES = {
    "small": lambda: [fr.synthetic(12, 11, seed) for seed in range(100)],
    "season": lambda: [fr.synthetic(128, 12, seed) for seed in range(10)],
    "early": lambda: [fr.synthetic(128, 5, seed) for seed in range(10)],
    "unscored": lambda: [unscored(fr.synthetic(60, 20, seed)) for seed in range(20)],
    "votes": lambda: [votes(50, 5000, seed, ties=0.3, skew=0.7) for seed in range(24)],
    "drifting": lambda: [drifting(60, seed) for seed in range(20)],
}


def truth(games, teams):
    return np.array([games.strengths[team] for team in teams])


@pytest.mark.parametrize(
    ("method", "kind"),
    [
        ("least_squares", "season"),
        ("least_squares", "early"),
        ("random_walk", "season"),
        ("colley", "small"),
        ("rpi", "unscored"),
        ("pagerank", "votes"),
        ("bradley_terry", "votes"),
        ("bayes", "season"),
        ("elo", "drifting"),
        ("glicko2", "drifting"),
    ],
)
def test_ranges_hold_the_true_ranks_as_often_as_they_claim(method, kind, monkeypatch):
    def unused(method, ranking, *_):  # the ratings' bootstrap takes most of the time
        return np.ones((2, len(ranking.values)))

    monkeypatch.setattr("fastrank.comparisons.intervals.standard_errors", unused)
    covered = []
    for games in LEAGUES[kind]():
        found = fr.rank_intervals(games, method=method, level=0.9, draws=300, threads=1)
        ranked = found.low > 0
        true = 1 + (-truth(games, found.teams)[ranked]).argsort().argsort()
        covered += list((found.low[ranked] <= true) & (true <= found.high[ranked]))
        assert (found.low <= found.ranking.ranks).all()
        assert (found.ranking.ranks <= found.high).all()
    assert 0.87 < np.mean(covered) < 0.93


@pytest.mark.parametrize(
    ("method", "options", "kind", "unit"),
    [
        ("least_squares", {}, "season", 1),
        ("least_squares", {}, "early", 1),
        ("bradley_terry", {"scale": "elo"}, "votes", 400 / np.log(10)),
    ],
)
def test_rating_intervals_hold_the_true_strengths(method, options, kind, unit):
    covered = []
    for games in LEAGUES[kind]():
        found = fr.rank_intervals(games, method=method, options=options, level=0.9, draws=64)
        true = unit * truth(games, found.teams) + found.ranking.ratings.mean()
        covered += list((found.rating_low <= true) & (true <= found.rating_high))
    assert 0.87 < np.mean(covered) < 0.93


def test_the_leader_of_mid_october_is_surely_in_a_top_25(data):
    games = fr.read(data / "league/2024_games.csv").select(until="2024-10-19")
    found = fr.rank_intervals(fr.least_squares(games), level=0.9, draws=300)
    assert (found.teams[0], found.low[0]) == ("Ohio State", 1)
    assert 5 < found.high[0] < 20


def test_an_unbeaten_team_is_not_sure_of_its_rating():
    @fr.method(takes_weights=True)
    def win_fraction(games):
        weight, result = games.weights, games.played.result
        return games.totals(weight * result, weight * (1 - result)) / games.totals(weight, weight)

    found = fr.rank_intervals(win_fraction(league("A>B, A>C, A>D, B>C, C>D, D>B")), draws=50)
    assert found.rating_low[0] < 0.9
    assert found.high[0] > 1


def test_a_posterior_is_known_by_its_sd():
    games = fr.synthetic(20)
    ratings, sd = fr.least_squares(games).values, np.linspace(1, 3, 20)
    mine = fr.method(lambda games: fr.Ranking(games, ratings, details={"sd": sd}))
    for ranking in (mine(games), fr.bayes(games)):
        found = fr.rank_intervals(ranking, draws=50)
        reach = 1.959964 * ranking.to_polars()["sd"].to_numpy()
        assert found.rating_high - ranking.ratings == pytest.approx(reach)
        assert "posteriors" in found.notes[-1]


def test_a_posterior_that_knows_more_than_the_games_is_drawn_as_it_is():
    ranking = fr.bayes(league("A>B, A>B, B>A"), prior={"A": 1, "B": -1})
    a, b = ranking.posterior("A"), ranking.posterior("B")
    ahead = a @ (b.cumsum() - b / 2)
    found = fr.rank_intervals(ranking, top=1, draws=8000)
    assert found.in_top == pytest.approx([ahead, 1 - ahead], abs=0.015)


def test_tied_teams_have_equal_chances():
    found = fr.rank_intervals(fr.bradley_terry(league("A=B, B=C, C=A")), top=1, draws=3000)
    assert found.in_top == pytest.approx([1 / 3] * 3, abs=0.03)


def test_groups_that_are_ranked_apart_are_drawn_apart():
    found = fr.rank_intervals(fr.random_walk(league("A>B, B>C, C>A, D>E, E>D")), top=1, draws=50)
    assert sorted(found.high.tolist()) == [2, 2, 3, 3, 3]
    assert found.in_top.sum() == pytest.approx(2)


@pytest.mark.parametrize("games", [fr.synthetic(12, 30), votes(6, 400, 0)])
@pytest.mark.parametrize("heeded", [0, 0.001])
def test_a_method_that_wrongly_declares_weights_has_its_rows_resampled(games, heeded):
    def wins(games):
        won = (games.played.result - 0.5) * (1 + heeded * games.weights)
        return games.totals(won, -won)

    honest, wrong = (
        fr.rank_intervals(games, method=each, draws=50).to_polars()
        for each in (wins, fr.method(takes_weights=True)(wins))
    )
    assert wrong.equals(honest)


@pytest.mark.parametrize("takes_weights", [False, True])
def test_an_ordered_method_gets_its_games_in_order(takes_weights):
    games, seen = votes(4, 200, 0), []

    @fr.method(ordered=True, takes_weights=takes_weights)
    def wins(games):
        seen.append(games.played.row)
        won = games.weights * (games.played.result - 0.5)
        return games.totals(won, -won)

    fr.rank_intervals(wins(games), draws=5)
    assert len(seen) > 5
    assert all(len(rows) > 100 and (np.diff(rows) >= 0).all() for rows in seen)


@pytest.mark.parametrize(
    ("games", "options"),
    [
        (votes(12, 2000, 0, ties=0.3), {"scale": "elo"}),
        (votes(12, 2000, 1), {"prior_games": 0}),
        (fr.synthetic(40), {"half_life": 30}),
        (league("A>B, B>C, C>A, A>C, D>E"), {"prior_games": 0.5}),
    ],
)
def test_bradley_terrys_batch_is_the_method_itself(games, options):
    ranking = fr.bradley_terry(games, **options)
    compact = merged(ranking.games)
    factors = np.random.default_rng(0).uniform(0.5, 2, (len(compact), 5))
    batch = fr.bradley_terry.declared.reweigher(ranking, compact)(factors)
    for found, each in zip(batch, factors.T, strict=True):
        rows = replace(compact.played, weight=compact.played.weight * each)
        single = fr.bradley_terry(compact.with_played(rows), **options)
        assert found == pytest.approx(single.strengths, abs=2e-3)


def test_a_thin_schedule_is_left_to_newtons_method():
    games = league(", ".join(f"T{i}>T{i + 1}, T{i + 1}>T{i}" for i in range(60)))
    ranking = fr.bradley_terry(games, prior_games=0)
    factors = np.random.default_rng(0).uniform(0.5, 2, (len(games), 2))
    assert fr.bradley_terry.declared.reweigher(ranking, games)(factors) is None
    found = fr.rank_intervals(ranking, draws=4)
    assert (found.rating_low < found.rating_high).all()


def test_elos_scale_changes_no_rank_odds_or_interval():
    games = votes(10, 500, 0, ties=0.2)
    ratio, elo = (fr.bradley_terry(games, scale=scale) for scale in ("ratio", "elo"))
    assert elo.teams == ratio.teams
    assert elo.ratings == pytest.approx(1000 + 400 * np.log10(ratio.ratings))
    assert elo.win_probability(0, 1) == pytest.approx(ratio.win_probability(0, 1))
    ratio, elo = (fr.rank_intervals(each, draws=40) for each in (ratio, elo))
    assert elo.rating_low == pytest.approx(1000 + 400 * np.log10(ratio.rating_low))
    with pytest.raises(fr.InputError, match="scale"):
        fr.bradley_terry(games, scale="log")


def test_merging_keeps_the_count_of_each_kind_of_game():
    rng = np.random.default_rng(0)
    first = rng.integers(0, 4, 300)
    games = fr.Games.from_results(
        first,
        (first + rng.integers(1, 4, 300)) % 4,
        tie=rng.random(300) < 0.3,
        venue=rng.choice(["home", "away", "neutral"], 300),
        weight=rng.integers(1, 4, 300),
    )
    kinds = plain.kinds(games.played)
    assert plain.kinds(merged(games).played) == kinds
    assert len(merged(games)) == len(kinds)


def test_random_factors_vary_as_a_count_of_games_does():
    counts = np.repeat([1.0, 25.0], 4000)
    factors = random_factors(counts, np.random.PCG64(0).random_raw(8000), 32).reshape(2, -1)
    assert factors.min() > 0
    assert factors.mean(axis=1) == pytest.approx(1, abs=0.01)
    assert factors.var(axis=1) == pytest.approx([1, 1 / 25], rel=0.02)


@pytest.mark.parametrize("level", [0.05, 0.51, 0.9, 0.999])
def test_ranges_match_the_reference(level):
    rng = np.random.default_rng(0)
    own = rng.integers(1, 14, 200)
    drawn = np.sort(1 + rng.binomial(12, rng.random((200, 1)), (200, 41))).astype(np.int32)
    expected = [plain.nearest_range(*each, level) for each in zip(drawn, own, strict=True)]
    assert nearest_ranges(drawn, own, level).T.tolist() == expected


@pytest.mark.parametrize("size", [2, 6, 60])
def test_variances_match_the_inverse_matrix(size):
    games, rng = fr.synthetic(size, 9), np.random.default_rng(0)
    weight = rng.uniform(0.5, 2, len(games))
    found = _variances(games, weight, 1.0, np.ones(size, int), rng, 32)
    assert found == pytest.approx(plain.variances(games, weight, 1.0), rel=0.2)


def test_a_league_with_no_ranked_team_is_refused():
    with pytest.raises(fr.InputError, match="min_games"):
        fr.rank_intervals(fr.colley(acc5().select(min_games=9)))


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
    assert (table["rating_low"] < table["rating"]).all()
    assert table["team", "rank_low"].row(0) == ("Alabama", 1)
    assert (tmp_path / "ranks.png").exists()


def test_the_level_is_shown_in_full():
    found = fr.rank_intervals(fr.colley(fr.synthetic(6)), level=0.975, draws=2)
    assert "97.5% intervals" in found.notes[-1]
