"""What dynamic, elo and glicko2 share: the clock, updates, histories and inactive teams."""

import dataclasses
import functools

import numpy as np
import pytest

import fastrank as fr
from tests.leagues import league
from tests.methods.timelines import CONSTANTS, games_of, listed

METHODS = {
    "dynamic": functools.partial(fr.dynamic, **CONSTANTS),
    "variances": functools.partial(fr.dynamic, covariance=False, **CONSTANTS),
    "elo": functools.partial(fr.elo, carry=0.8),
    "glicko2": functools.partial(fr.glicko2, period=3),
}


@pytest.fixture(params=METHODS)
def method(request):
    return METHODS[request.param]


def assert_same(first, second):
    assert first.teams == second.teams and first.records == second.records
    assert first.ranks.tolist() == second.ranks.tolist()
    assert first.ratings == pytest.approx(second.ratings)
    assert first.sd == pytest.approx(second.sd, nan_ok=True)


@pytest.mark.parametrize("dated", [True, False])
def test_updates_equal_one_run(method, dated):
    def part(games):
        return games_of(games, dated, week=[game[0] for game in games])

    games = [(*game[:2], game[2][::-1], game[3][::-1], *game[4:]) for game in listed(3)]
    games[50:] = [tuple("0A" if x == "2T" else x for x in game) for game in games[50:]]
    first = ranking = method(part(games[:3]))
    for start, stop in [(3, 4), (4, 20), (20, 33), (33, 60)]:
        ranking = ranking.update(part(games[start:stop]))
    assert_same(ranking, method(part(games)))
    assert ranking.history().equals(method(part(games)).history())
    assert (ranking.method, ranking.settings) == (first.method, first.settings)
    assert_same(first.update(part(games[3:])), ranking)  # the first was not changed


def test_an_update_passes_the_cut_off_and_keeps_the_members(method):
    days = ["2020-09-05", "2020-09-12", "2020-09-19", "2020-09-26"]
    games = league("A>B, B>X, Y>A, C>A", date=days).select(members=["A", "B", "C"])
    later = league("Y>a, C>A", date=days[2:])
    assert_same(method(games.select(until=days[1])).update(later), method(games))


def test_an_update_that_changes_the_outsiders_starts_again(method):
    text = "A>B, B>C, C>A, " * 3 + "D>A"
    more = "D>B, D>C, A>D, B>D"
    ranking = method(league(text, week=1).select(outsiders="pool"))
    whole = league(f"{text}, {more}", week=[1] * 10 + [2] * 4).select(outsiders="pool")
    assert "D" not in ranking
    assert_same(ranking.update(league(more, week=2)), method(whole))


def test_januarys_games_continue_the_season(method):
    days = ["2019-10-05", "2019-11-16", "2019-12-28", "2020-01-04"]
    ranking = method(league("A>B, B>C, A>C", date=days[:3])).update(league("C>A", date=days[3]))
    assert_same(ranking, method(league("A>B, B>C, A>C, C>A", date=days)))


def test_an_update_refuses_games_that_are_not_later(method):
    ranking = method(league("A>B, B>C", date=["2020-09-05", "2020-09-12"]))
    with pytest.raises(fr.InputError, match="begin before the last"):
        ranking.update(ranking.games)
    with pytest.raises(fr.InputError, match="need dates"):
        ranking.update(league("A>C"))
    assert_same(ranking.update(league("A>C", date="2020-09-19", weight=0)), ranking)


@pytest.mark.parametrize("when", [{"date": "2020-09-05"}, {"week": 3}])
def test_an_update_refuses_the_last_day_again(method, when):
    text = "A>B, C>D, E>F"
    ranking, resent = method(league(text, **when)), league(f"{text}, G>A", **when)
    with pytest.raises(fr.InputError, match="repeat 3 games of the last"):
        ranking.update(resent)
    assert len(ranking.update(resent, repeats=True).games) == 7
    assert len(ranking.update(league("A>B, D>C", **when)).games) == 5


def test_several_seasons_need_no_note(method):
    games = games_of(listed(1))
    assert games.span_notes[0] in games.notes
    assert games.span_notes[0] not in method(games).notes


def test_dates_put_the_rows_in_order(method):
    games = games_of(listed(1))
    backwards = np.argsort(-games.rows.date.astype(int), kind="stable")
    assert_same(method(dataclasses.replace(games, rows=games.rows.take(backwards))), method(games))


def test_a_postseason_may_count_its_weeks_afresh(method):
    games = league("C>A, A>B, B>C", week=[1, 1, 2])
    marked = dataclasses.replace(games.rows, stage=np.array([2, 0, 0]))
    ranking = method(dataclasses.replace(games, rows=marked))
    assert_same(ranking, method(league("A>B, B>C, C>A", week=[1, 2, 3])))


def test_games_without_dates_are_reported(method):
    assert "order of their rows" in " ".join(method(league("A>B, C>D, B>C")).notes)
    gapped = method(league("A>B, B>C, C>A", date=["2020-09-05", None, "2020-09-19"]))
    assert "1 game with no date" in " ".join(gapped.notes)
    assert_same(gapped, method(league("A>B, B>C, C>A", date=["2020-09-05"] * 2 + ["2020-09-19"])))


def test_a_history_is_what_was_known_then(method):
    games = listed(2)
    history = method(games_of(games)).history("T1", "t2")
    assert history.columns == ["date", "team", "rating", "sd"]
    assert history["team"].unique(maintain_order=True).to_list() == ["T1", "T2"]
    cut = next(n for n in range(30, 60) if "T1" in games[n - 1] and games[n][0] > games[n - 1][0])
    early = method(games_of(games[:cut])).history("T1")
    assert early["rating"].to_list() == pytest.approx(history["rating"][: len(early)].to_list())


def test_a_history_ends_at_the_rating(method):
    ranking = method(league("A>B, B>C, A>C"))
    history = ranking.history("A")
    assert history["game"].to_list() == [1, 3] and history["date"].null_count() == 2
    assert history["rating"][-1] == pytest.approx(ranking["A"])


def test_the_history_plot(method):
    ranking = method(games_of(listed(0)))
    figure = ranking.plot_history("T1", "T2")
    assert [text.get_text() for text in figure.legends[0].texts] == ["T1", "T2"]
    assert figure.axes[0].lines[1].get_ydata().tolist() == ranking.history("T2")["rating"].to_list()
    assert len(ranking.plot_history().axes[0].lines) == 5


def test_only_dynamic_has_hindsight():
    with pytest.raises(fr.InputError, match="no hindsight"):
        fr.elo(league("A>B")).history(smoothed=True)


def test_a_team_that_stopped_playing_is_unranked(method):
    games = [(week, 0, "Gone", "AB"[week % 2], 0, 21, 0) for week in range(10)]
    games += [(week, 1, "A", "B", 0, 7, 14 * (week % 2)) for week in range(10, 60)]
    soon, later = (method(games_of(games[:count], False, week=range(count))) for count in (12, 60))
    assert soon.rank("Gone") == 1
    assert later.teams[-1] == "Gone" and later.to_polars()["status"][-1] == "inactive"
    assert not any("left unranked" in note for note in later.notes)
