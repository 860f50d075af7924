"""Methods that carry their state from season to season, and games with no dates."""

import dataclasses
import datetime

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from tests.leagues import league, seasons

GAMES = seasons(3)


def spy(**declared):
    """A method, and the source rows of each call's games."""
    calls = []

    @fr.method(**declared)
    def wins(games):
        calls.append(games.played.row.tolist())
        return games.records[:, 0] - games.records[:, 1]

    return wins, calls


def test_without_update_a_method_is_given_all_the_earlier_games():
    wins, calls = spy(carries_state=True)
    table = fr.study(GAMES, methods=wins, seasons=2003, threads=1).predictions()
    assert calls == [list(range(count)) for count in range(72, 108, 6)]
    for date, home, away, chance in table["date", "home", "away", "home_chance"].rows():
        ranking = wins(GAMES.select(until=date - datetime.timedelta(1)))
        assert chance == pytest.approx(ranking.win_probability(home, away, "home"))


def test_update_takes_the_new_games_until_they_have_grown_by_a_quarter():
    log = []

    class Tally(fr.Ranking):
        def update(self, new):
            log.append(("update", len(new)))
            whole = dataclasses.replace(new, rows=self.games.rows.followed_by(new.rows))
            return Tally(whole, whole.records[:, 0])

        def odds_on(self, date, season):
            assert date > self.games.rows.date.max() and season == 2003
            return self.odds

    @fr.method(carries_state=True)
    def tally(games):
        log.append(("fit", len(games)))
        return Tally(games, games.records[:, 0])

    updated = fr.study(GAMES, methods=tally, seasons=2003, threads=1).predictions()
    assert log == [("fit", 72), *[("update", 6)] * 2, ("fit", 90), *[("update", 6)] * 2]
    plain = fr.method(carries_state=True)(lambda games: games.records[:, 0])
    afresh = fr.study(GAMES, methods=plain, seasons=2003).predictions()
    assert updated["home_chance"].equals(afresh["home_chance"])


@pytest.mark.parametrize("method", [fr.dynamic, fr.elo, fr.glicko2])
def test_each_prediction_is_the_method_fitted_earlier_and_updated_since(method):
    table = fr.study(GAMES, methods=method, seasons=2003).predictions()
    for number, week in enumerate(table.partition_by("date")):
        date = week["date"][0]
        if number % 3 == 0:  # 72 games, and then 90
            ranking = method(GAMES.select(until=date - datetime.timedelta(1)))
        sides = [np.array([ranking.games.directory[t] for t in week[s]]) for s in ("home", "away")]
        expected = ranking.odds_on(date, 2003).chance(*sides, np.ones(6))
        assert week["home_chance"].to_list() == pytest.approx(expected)
        ranking = ranking.update(GAMES.select(since=date, until=date))


@pytest.mark.parametrize("method", [fr.dynamic, fr.elo, fr.glicko2])
def test_a_long_history_goes_on_from_the_last_season_that_was_fitted(method):
    """Fits open the seasons with 1, 2, 3, 4, 5, 7 and 9 before them."""
    games = seasons(9)
    ranking = method(games.select(season=range(2001, 2008))).update(games.select(season=2008))
    table = fr.study(games, methods=method, threads=1).predictions().filter(season=2009)
    week = table.partition_by("date")[0]
    sides = [np.array([ranking.games.directory[t] for t in week[s]]) for s in ("home", "away")]
    expected = ranking.odds_on(week["date"][0], 2009).chance(*sides, np.ones(6))
    assert week["home_chance"].to_list() == pytest.approx(expected)
    assert fr.study(games, methods=method, seasons=2009).predictions().equals(table)


def test_a_long_history_is_not_rated_again_for_every_season():
    games, rated = seasons(60), []

    class Tally(fr.Ranking):
        def update(self, new):
            rated.append(len(new))
            return self

    @fr.method(carries_state=True)
    def tally(known):
        rated.append(len(known))
        return Tally(known, known.records[:, 0])

    fr.study(games, methods=tally, threads=1)
    assert sum(rated) < 10 * len(games)  # a call for each season would make it 30


def test_two_studies_do_not_share_their_openings():
    games = seasons(7)
    for k in (10, 40):
        ranking = fr.elo(games.select(season=range(2001, 2007)), k=k)
        found = fr.study(games, methods=[("elo", {"k": k})], seasons=2007, threads=1)
        date, home, away, chance = found.predictions()["date", "home", "away", "home_chance"].row(0)
        sides = (np.array([ranking.games.directory[team]]) for team in (home, away))
        assert chance == pytest.approx(ranking.odds_on(date, 2007).chance(*sides, np.ones(1))[0])


def test_an_earlier_season_that_runs_late_is_not_seen_early():
    dates = ["2001-09-01", "2001-09-08", "2002-09-20", "2002-09-01", "2002-09-08", "2002-09-28"]
    games = league("A>B, B>C, C>A " * 2, date=dates, season=[2001] * 3 + [2002] * 3)
    wins, calls = spy(carries_state=True)
    fr.study(games, methods=wins, seasons=2002, threads=1)
    assert calls == [[0, 1], [0, 1, 3], [0, 1, 2, 3, 4]]


def test_ratings_carry_too_and_list_the_seasons_teams():
    def rename(columns):
        for side in ("winners", "losers"):
            columns[side][:36] = [name.replace("Team 01", "Gone") for name in columns[side][:36]]

    games, (wins, _) = seasons(2, change=rename), spy(carries_state=True)
    table = fr.study(games, methods=wins, predict=None, threads=1).ratings().filter(season=2002)
    assert dict(table["team", "rating"].rows()) == {
        team: wins(games)[team] for team in games.select(season=2002).teams
    }


@pytest.mark.parametrize("carries_state", [False, True])
def test_with_row_order_alone_no_prediction_sees_a_later_row(carries_state):
    pairs = np.argsort(np.random.default_rng(0).random((400, 30)), axis=1)[:, :2]
    games = fr.Games.from_results(*pairs.T.tolist())
    wins, calls = spy(carries_state=carries_state)
    found = fr.study(games, methods=wins, threads=1)
    assert all(rows == list(range(len(rows))) for rows in calls) and len(calls) > 50
    assert "order of their rows" in str(found)
    before = found.predictions()
    assert before["row"].to_list() == list(range(400))
    for row in (7, 123, 301):
        later = dataclasses.replace(games, rows=games.rows.reversed(np.arange(400) >= row))
        after = fr.study(later, methods=wins, threads=1).predictions()
        moved = (before["home_chance"] != after["home_chance"]).arg_true()
        assert row < moved[0] < row + 20


def test_a_season_of_one_week_is_predicted_from_those_before():
    assert fr.study(GAMES.select(until=GAMES.rows.date[72]), methods="elo").seasons[-1] == 2003


def test_weeks_alone_carry_across_seasons():
    games = league("A>B, A>C, B>A, C>B", week=[2, 1, 1, 2], season=[2001, 2001, 2002, 2002])
    wins, calls = spy(carries_state=True)
    table = fr.study(games, methods=wins, threads=1).predictions()
    assert calls == [[1], [0, 1], [0, 1, 2]]
    assert table.filter(pl.col("row") == 2)["home_chance"][0] < 0.5


def test_a_long_history_is_fitted_again_once_it_has_scores():
    games = seasons(12)
    known = np.where(games.rows.season >= 2010, 1, np.nan)  # fits would open 2010 and 2013
    scores = {side: getattr(games.rows, side) * known for side in ("home_score", "away_score")}
    games = dataclasses.replace(games, rows=dataclasses.replace(games.rows, **scores))
    table = fr.study(games, methods="dynamic", seasons=[2011, 2012], threads=1).predictions()
    assert table["margin"].null_count() == 0 and table["margin"].abs().max() > 1
