import io

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastrank as fr
from fastrank.solvers.beliefs import model, solve
from tests.leagues import acc5, barbell, league, results, scored
from tests.reference import bayes as reference


def assert_matches_the_dense_grid(ranking, prior_mean=None):
    rows, options = ranking.games.played, ranking.settings
    games = list(zip(rows.home, rows.away, rows.result, rows.neutral, rows.weight, strict=True))
    leave_out = ranking.method == "bayes"
    # The reference's bins go well past the ranking's, unless they are part of the model.
    spare = 80 * leave_out
    bins = ranking.bins[0] + np.diff(ranking.bins).mean() * np.arange(-spare, 401 + spare)
    settings = (options[name] for name in ("prior_sd", "noise", "home"))
    posteriors = reference.dense(len(ranking.values), games, bins, leave_out, *settings, prior_mean)
    posteriors = posteriors[[ranking.games.teams.index(team) for team in ranking.teams]]
    mean = posteriors @ bins
    np.testing.assert_allclose(ranking.ratings, mean, atol=1e-4, rtol=0)
    np.testing.assert_allclose(ranking.sd, np.sqrt(posteriors @ bins**2 - mean**2), atol=1e-4)
    shown = posteriors[:, spare : spare + 401]
    np.testing.assert_allclose(ranking.posteriors, shown, atol=1e-5 * shown.max(), rtol=1e-3)


@pytest.fixture(scope="module")
def november_2015(data):
    return fr.read(data / "cfbd/2015.csv").select(until="2015-11-14", outsiders="drop")


def test_the_reference_makes_the_worked_update():
    updated = reference.posterior([0.1, 0.5, 0.4], [[0.2, 0.5, 0.8]])
    np.testing.assert_allclose(updated, np.array([2, 25, 32]) / 59)


def test_one_game_has_a_closed_form():
    mean = 14**2 / np.sqrt(2 * 14**2 + 13**2) * np.sqrt(2 / np.pi)
    ranking = fr.bayes(league("A>B"))
    assert ranking.ratings == pytest.approx([mean, -mean], abs=1e-4)
    assert ranking.sd == pytest.approx([np.sqrt(14**2 - mean**2)] * 2, abs=1e-3)


@settings(max_examples=20)
@given(
    results(connected=False),
    st.sampled_from([fr.bayes, fr.sortacus]),
    st.sampled_from([{}, {"home": 3.5}, {"noise": 4.0, "home": -1}, {"prior_sd": 4.0}]),
)
def test_any_small_league_matches_the_dense_grid(games, method, options):
    assert_matches_the_dense_grid(method(scored(games), **options))


@pytest.mark.parametrize("method", [fr.bayes, fr.sortacus])
@pytest.mark.parametrize(
    "games",
    [
        league("A>B, " * 2000 + "B>A"),
        league("A>B, " * 60 + "B>C, " * 60 + "C>D, " * 60),
        barbell(12),
        fr.synthetic(6, 100),
    ],
    ids=["2000 wins", "a long way from the prior", "barbell", "dense"],
)
def test_hard_leagues_match_the_dense_grid(games, method):
    assert_matches_the_dense_grid(method(games))


def test_thousands_of_wins_each_way_do_not_underflow():
    ranking = fr.bayes(league("A>B, B>A, " * 2000))
    assert ranking.ratings == pytest.approx([0, 0], abs=1e-4)
    assert ranking.ranks.tolist() == [1, 1]
    assert ranking.sd[0] == pytest.approx(13 * np.sqrt(np.pi / 2 / 4000), rel=0.05)


@pytest.mark.parametrize("options", [{"prior_sd": 50}, {"noise": 3}])
def test_a_noise_far_below_the_prior_gets_closer_nodes(options):
    assert_matches_the_dense_grid(fr.bayes(league("A>B, " * 25 + "B>C"), **options))


@pytest.mark.parametrize("method", [fr.bayes, fr.sortacus])
@pytest.mark.parametrize("games", [(24, 160), (128, 12), (500, 12)], ids=str)
def test_the_common_level_settles_in_a_few_passes(method, games):
    assert method(fr.synthetic(*games)).iterations < 16


@pytest.mark.parametrize(
    ("weights", "options"),
    [
        ([40, 12, 1, 0.001], {"prior_sd": 50}),
        ([2.5, 0.1, 0.5, 0.02], {"noise": 1}),
        ([20, 3, 0.3, 0.1], {"noise": 1.5}),
    ],
    ids=str,
)
def test_games_that_weigh_on_the_far_tails(weights, options):
    games = fr.Games.from_results(list("ABCC"), list("BCDA"), weight=weights)
    assert_matches_the_dense_grid(fr.bayes(games, **options))


def test_chances_too_small_for_a_double_are_refused():
    games = fr.Games.from_results(list("ABCA"), list("BCAC"), weight=[50, 50, 0.001, 0.01])
    with pytest.raises(fr.InputError, match="raise noise"):
        fr.bayes(games, noise=1)


def test_no_rating_is_cut_off_however_far_from_its_prior():
    ranking = fr.bayes(fr.Games.from_results(range(20), range(1, 21), weight=500))
    assert ranking.ratings[0] > 10 * 14
    np.testing.assert_allclose(ranking.ratings, -ranking.ratings[::-1], atol=1e-4)
    np.testing.assert_allclose(ranking.posteriors @ ranking.bins, ranking.ratings, atol=1e-3)


@pytest.mark.parametrize("method", [fr.bayes, fr.sortacus])
def test_tens_of_thousands_of_games_between_two_teams(method):
    ranking = method(fr.Games.from_results(["A", "B"], ["B", "A"], weight=[30_000, 20_000]))
    # Phi(0.2533) is 3/5.
    assert ranking.ratings == pytest.approx([1.6467, -1.6467], abs=2e-4)


def test_a_million_votes_among_a_hundred_models():
    """With so many votes the posteriors are normal, about the most likely strengths."""
    from scipy.special import ndtr

    rng = np.random.default_rng(0)
    strength, popularity = rng.normal(0, 5, 100), rng.lognormal(0, 1, 100)
    a, b = np.triu_indices(100, 1)
    met = rng.multinomial(10**6, popularity[a] * popularity[b] / (popularity[a] @ popularity[b]))
    won = rng.binomial(met, ndtr((strength[a] - strength[b]) / 13))
    games = fr.Games.from_results(np.r_[a, b], np.r_[b, a], weight=np.r_[won, met - won])
    ranking = fr.bayes(games)
    mode, sd = reference.laplace(100, games.played.home, games.played.away, games.played.weight)
    np.testing.assert_allclose(ranking.values, mode, atol=0.01)
    np.testing.assert_allclose(ranking.solution.sd, sd, rtol=0.01)
    assert abs(ranking.values.mean()) < 1e-4  # the games cannot move the common level
    assert np.ptp(ranking.bins) < 1.5 * np.ptp(ranking.values)
    np.testing.assert_allclose(ranking.posteriors @ ranking.bins, ranking.ratings, atol=1e-4)


def test_a_posterior_narrower_than_a_bin_keeps_its_mean_and_its_draws():
    ranking = fr.bayes(fr.Games.from_results(list("ABA"), list("BAC"), weight=[3e4, 2e4, 1]))
    assert np.diff(ranking.bins).min() > 3 * ranking.sd.min()
    np.testing.assert_allclose(ranking.posteriors @ ranking.bins, ranking.ratings, atol=1e-4)
    drawn = (ranking.draws(np.random.default_rng(0), 40_000) - ranking.values) / ranking.solution.sd
    np.testing.assert_allclose([drawn.mean(axis=0), drawn.std(axis=0) - 1], 0, atol=0.02)


def test_too_great_a_weight_is_refused():
    with pytest.raises(fr.InputError, match="total weight of 1,000,000,000"):
        fr.bayes(fr.Games.from_results(["A"], ["B"], weight=1e9))


def test_an_upset_past_the_likelihoods_floor_is_refused():
    with pytest.raises(fr.InputError, match="B v A is all but impossible"):
        fr.bayes(league("B>A"), prior={"A": 9.9, "B": -9.9}, carry=1, prior_sd=1, noise=0.1)


def test_updates_are_counted_and_their_speed_is_not_printed():
    first, second = fr.bayes(acc5()), fr.bayes(acc5())
    assert first.updates == 5 * first.iterations
    assert first.updates_per_second == first.updates / first.solution.seconds > 0
    assert str(first) == str(second)


@pytest.mark.parametrize("method", [fr.bayes, fr.sortacus])
def test_teams_that_are_alike_share_a_rank_and_even_odds(method):
    rng = np.random.default_rng(0)
    for size in range(2, 40):
        circle, gaps = rng.permutation(size), rng.integers(1, size, rng.integers(1, 8))
        losers = np.concatenate([np.roll(circle, gap) for gap in gaps])
        games = fr.Games.from_results(np.tile(circle, len(gaps)), losers, weight=1 + size % 3 * 9)
        ranking = method(games)
        assert set(ranking.ranks) == {1}
        assert ranking.win_probability(0, 1) == 0.5


def test_plain_passes_take_over_where_leaps_go_in_circles():
    games = fr.Games.from_results(
        list("CCABAABBA"),
        list("BBCABBACB"),
        tie=True,
        weight=[3, 0.1, 1, 0.5, 0.5, 10, 3, 0.1, 1],
        venue=["home" if at_home == "1" else "neutral" for at_home in "100011101"],
    )
    assert_matches_the_dense_grid(fr.bayes(games, prior_sd=20, noise=8, home=3))


@pytest.mark.parametrize("method", [fr.bayes, fr.sortacus])
def test_fractional_weights_match_the_dense_grid(method):
    games = fr.Games.from_results(list("AABCD"), list("BCCDA"), weight=[0.3, 1, 2.5, 0.8, 7.2])
    assert_matches_the_dense_grid(method(games))


def test_running_out_of_passes_raises(monkeypatch):
    monkeypatch.setattr(solve, "_MOST_PASSES", 2)
    with pytest.raises(fr.ConvergenceError, match="did not converge"):
        fr.bayes(acc5())


@pytest.mark.parametrize("method", [fr.bayes, fr.sortacus])
def test_threads_share_a_large_league_and_change_nothing(method, monkeypatch):
    games = fr.synthetic(200)
    serial = method(games)
    monkeypatch.setattr(model, "_CHUNK_EDGES", 64)
    one, three = method(games, threads=1), method(games, threads=3)
    assert np.array_equal(one.posteriors, three.posteriors)
    np.testing.assert_allclose(one.values, serial.values, atol=1e-4)


def test_a_prior_centres_each_team_on_its_shrunk_rating():
    earlier = {"Duke": 20, "Miami": -8, "Army": 12}
    ranking = fr.bayes(acc5(), prior=earlier, carry=0.5, prior_sd=8)
    assert_matches_the_dense_grid(ranking, prior_mean=[10, -4, 0, 0, 0])
    assert ranking.win_probability("Army", "UVA") > ranking.win_probability("UNC", "UVA")


def test_win_probability_follows_the_posteriors_and_the_home_edge():
    from scipy.special import ndtr

    ranking = fr.bayes(acc5(), home=3)
    edge = (ranking.bins[:, None] - ranking.bins + 3) / 13
    summed = ranking.posterior("UNC") @ ndtr(edge) @ ranking.posterior("VT")
    assert ranking.win_probability("UNC", "VT", "home") == pytest.approx(summed, abs=0.003)
    assert ranking.win_probability("VT", "UNC", "away") == pytest.approx(1 - summed, abs=0.003)


def test_a_team_with_no_games_keeps_its_prior():
    ranking = fr.bayes(league("A>B").select(members=["A", "B", "C"]))
    assert (ranking["C"], ranking.rank("C")) == (0, 0)
    assert ranking.sd[-1] == pytest.approx(14, abs=1e-3)
    np.testing.assert_array_equal(ranking.posteriors[-1], ranking.posterior("C"))


@pytest.mark.parametrize(
    "options",
    [
        {"prior_sd": 0},
        {"prior_sd": float("nan")},
        {"noise": 0.01},
        {"home": 1e9},
        {"threads": -1},
        {"carry": 0.5},
        {"prior": {"Duke": 1e6}},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(fr.InputError, match=next(iter(options))):
        fr.bayes(acc5(), **options)


def test_sortacus_gives_the_published_ratings(cli, data):
    arguments = [
        "--method",
        "sortacus",
        "--until",
        "2015-11-14",
        "--outsiders",
        "drop",
        "--format",
        "csv",
    ]
    ours = pl.read_csv(io.StringIO(cli("rank", data / "cfbd/2015.csv", *arguments).stdout))
    published = pl.read_csv(data / "published/sortacus_2015-11-14.csv")
    both = published.join(ours, on="team")
    assert (len(ours), len(both)) == (128, 33)
    assert (both["rating"] - both["rating_right"]).abs().max() < 0.1


@pytest.mark.parametrize("method", [fr.bayes, fr.sortacus])
def test_a_real_season_matches_the_dense_grid(november_2015, method):
    assert len(november_2015) == 588
    assert_matches_the_dense_grid(method(november_2015))


@pytest.mark.parametrize("method", [fr.bayes, fr.sortacus])
def test_baseball_matches_the_dense_grid(data, method):
    national = ["ATL", "CHN", "CIN", "HOU", "LAN", "MON", "NYN", "PHI", "PIT", "SDN", "SFN", "SLN"]
    games = fr.read(data / "retrosheet/GL1984.TXT").select(members=national, outsiders="drop")
    assert_matches_the_dense_grid(method(games))


def test_bayes_agrees_with_gibbs_sampling_and_sortacus_does_not(november_2015):
    rows = november_2015.played
    winners, losers = np.where(rows.result == 1, [rows.home, rows.away], [rows.away, rows.home])
    mean, sd = reference.gibbs(128, winners, losers, chains=64, draws=4000)
    ranking = fr.bayes(november_2015)
    assert np.abs(ranking.values - mean).max() < 0.15
    assert np.abs(ranking.solution.sd - sd).max() < 0.35
    assert np.abs(fr.sortacus(november_2015).values - mean).max() > 0.5


def test_the_plots_draw_means_deviations_and_posteriors():
    ranking = fr.bayes(acc5())
    (bars,) = ranking.plot().axes[0].containers[0].lines[2]
    ends = np.array(bars.get_segments())[:, :, 0]
    np.testing.assert_allclose(ends, ranking.ratings[:, None] + np.outer(ranking.sd, [-1, 1]))
    labels = [label.get_text() for label in ranking.plot_posteriors(2).axes[0].get_yticklabels()]
    assert labels == ["1. Miami (4-0)", "2. VT (3-1)"]
