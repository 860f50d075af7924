"""What every method in the registry must do."""

import dataclasses
import inspect
import itertools
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastrank as fr
from fastrank.methods.registry import all_methods
from tests.leagues import acc5, barbell, league, results, scored

# A method with a required option, such as polls, has tests of its own.
NAMES = [name for name, method in all_methods().items() if not method.required]
OTHER_SIDE = {"home": "away", "away": "home", "neutral": "neutral"}


@pytest.fixture(params=NAMES, scope="module")
def method(request):
    return getattr(fr, request.param)


def assert_same(first, second, name=lambda team: team):
    """Equal ratings and predictions, and equal ranks unless rounding could decide a tie."""
    assert len(first) == len(second)
    theirs = [name(team) for team in first.teams]
    near = pytest.approx(first.ratings, rel=1e-6, abs=1e-7 + 10 * first.accuracy)
    assert [second[team] for team in theirs] == near
    gaps = np.abs(np.subtract.outer(first.values, first.values))
    if not ((gaps > 1e-13) & (gaps < 1e-7 + 10 * first.accuracy)).any():
        assert [second.rank(team) for team in theirs] == first.ranks.tolist()
    chance = first.win_probability(first.teams[0], first.teams[-1], "home")
    assert second.win_probability(theirs[0], theirs[-1], "home") == pytest.approx(chance, abs=1e-4)


@settings(max_examples=15)
@given(results(connected=False), st.randoms(use_true_random=False))
def test_names_order_and_sides_change_nothing(method, games, random):
    order = games if method.declared.ordered else random.sample(games, len(games))
    teams = sorted({team for game in games for team in game[:2]})
    name = dict(zip(teams, random.sample([f"N{i}" for i in range(20)], len(teams)), strict=True))
    renamed = [(name[a], name[b], *rest) for a, b, *rest in order]
    other = scored(renamed)
    rows, swap = other.rows, other.rows.neutral
    sides = {"result": np.where(swap, 1 - rows.result, rows.result)}
    for mine, theirs in itertools.chain(
        itertools.permutations(["home", "away"]),
        itertools.permutations(["home_score", "away_score"]),
    ):
        sides[mine] = np.where(swap, getattr(rows, theirs), getattr(rows, mine))
    other = dataclasses.replace(other, rows=dataclasses.replace(rows, **sides))
    assert_same(method(scored(games)), method(other), name.get)


def test_the_interface(method):
    games, *options = inspect.signature(method).parameters.values()
    assert games.name == "games"
    assert all(option.kind is option.KEYWORD_ONLY for option in options)
    ranking = method(acc5())
    assert ranking.method == method.__name__
    assert set(ranking.settings) == {option.name for option in options}
    assert ranking.iterations >= 0 and 0 <= ranking.residual < 1e-3
    assert ranking.to_polars().columns[:3] == ["rank", "team", "rating"]
    assert pickle.loads(pickle.dumps(ranking)).teams == ranking.teams
    with pytest.raises(dataclasses.FrozenInstanceError):
        ranking.values = None


@pytest.mark.parametrize("bad", [float("nan"), float("inf"), -1e300, "nonsense", object()])
def test_bad_options_are_refused(method, bad):
    games = league("A>B, B>C", date=["2020-01-01", "2020-01-08"])
    for option in all_methods()[method.__name__].options:
        with pytest.raises(fr.InputError):
            method(games, **{option: bad})


def test_an_unbeaten_team(method):
    ranking = method(league("A>B, B>C, C>B"))
    assert np.isfinite(ranking.ratings).all()
    assert ranking.teams[0] == ("B" if method is fr.pagerank else "A")


def test_separate_groups_are_rated_and_reported(method):
    ranking = method(league("A>B, B>A, C>D, D>C", week=1))
    assert ranking.ranks.tolist() == [1, 1, 1, 1] or method.declared.ordered
    assert ranking["A"] == pytest.approx(ranking["C"], abs=1e-9)
    assert "2 separate groups" in " ".join(ranking.notes)
    uneven = method(league("A>B, B>C, A>C, D>E"))
    assert uneven["D"] > uneven["E"] and uneven["A"] > uneven["B"] > uneven["C"]


def test_the_smallest_inputs(method):
    assert method(league("A>B")).ranks.tolist() == [1, 2]
    listed = method(league("A>B").select(members=["A", "B", "C"]))
    assert (listed.teams, listed.ranks.tolist()) == (("A", "B", "C"), [1, 2, 0])
    assert 0 < listed.win_probability("C", "A") < 0.5
    with pytest.raises(fr.InputError, match="no played games"):
        method(league("A>B", weight=0))


@pytest.mark.parametrize("text", ["A>B, B>A", "B>A, A>B", "A=B, B=C", "A>B, B>C, C>A"])
def test_equal_teams_share_a_rank(method, text):
    if method.declared.ordered and ">" in text:
        text = "A=B, B=A"  # of two wins, the later one counts for more
    ranking = method(league(text))
    if method is fr.pagerank and "=" in text:  # B has two half wins
        assert ranking.ranks.tolist() == [1, 2, 2]
    elif method.__name__ in ("cwr", "bayes", "sortacus") and "=" in text:
        assert ranking.rank("A") == ranking.rank("C")
    else:
        assert set(ranking.ranks) == {1} and len(set(ranking.ratings)) == 1
        assert ranking.win_probability("A", "B") == pytest.approx(0.5)


def test_a_tie_has_no_sides(method):
    assert_same(method(league("A>B, B=C")), method(league("A>B, C=B")))


def test_weights_repeat_or_remove_rows(method):
    weighted = method(league("A>B, B>C, C>A, A>C", weight=[2, 1, 1, 0], week=1))
    # Constants are fitted to how well each row was foreseen, and a repeat is easy to foresee.
    constants = getattr(weighted, "constants", {})
    assert_same(weighted, method(league("A>B, A>B, B>C, C>A", week=1), **constants))


def test_a_blank_score_is_an_unplayed_game(method):
    games = scored([("A", "B", 21, 14), ("B", "C", 21, 14), ("C", "A", None, None)])
    assert_same(method(games), method(league("A>B, B>C")))
    assert "1 unplayed game" in " ".join(method(games).notes)


def test_a_weak_link_between_round_robins(method):
    ranking = method(barbell())
    assert np.isfinite(ranking.ratings).all()
    assert ranking["A00"] > ranking["A01"] and ranking.rank("B00") <= ranking.rank("B01")


def test_thousands_of_one_result(method):
    ranking = method(league("A>B, " * 2000 + "B>A"))
    assert np.isfinite(ranking.ratings).all() and ranking["A"] >= ranking["B"]
    assert 0 < ranking.win_probability("B", "A") <= 0.5


def test_probabilities_stay_inside(method):
    ranking = method(scored([("A", "B", 56, 0), ("B", "C", 35, 0)]))
    for venue, other in OTHER_SIDE.items():
        chance = ranking.win_probability("C", "A", venue)
        assert 1e-6 < chance < 0.5
        assert chance + ranking.win_probability("A", "C", other) == pytest.approx(1)


def test_scores_are_asked_for_or_not_needed(method):
    bare = fr.Games.from_results(["A", "B"], ["B", "C"])
    if not all_methods()[method.__name__].suits(bare):
        with pytest.raises(fr.InputError, match=f"{method.__name__} needs scores"):
            method(bare)
    elif method.declared.ordered:  # it may read scores where there are any
        assert method(bare).teams == method(league("A>B, B>C")).teams
    else:
        assert method(bare).ratings == pytest.approx(method(league("A>B, B>C")).ratings)


def test_no_teams_by_teams_array(method):
    games = fr.synthetic(4000, 12)
    method(fr.synthetic(600, 12))  # compiling takes memory too
    tracemalloc.start()
    try:
        ranking = method(games)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4000**2 * 8
    truth = [games.strengths[team] for team in ranking.teams]
    assert np.corrcoef(-ranking.ranks, truth)[0, 1] > 0.6


def test_threads_agree(method):
    games = fr.synthetic(40, 8)
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: method(games).ratings.tolist(), range(6))
    assert all(other == first for other in others)
