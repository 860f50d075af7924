"""Drawn strengths, earlier seasons as history, and who picks the field."""

import numpy as np
import polars as pl
import pytest

import fastrank as fr
from fastrank.forecasts.batch import Batch
from fastrank.forecasts.committee import WEIGHTS
from fastrank.games import Stage
from tests.forecasts.seasons import after_week, column, one_conference, two_seasons, with_margins
from tests.reference import competitions as reference

GAMES = fr.synthetic(28, 10, seed=4).select(until=after_week(3))


def next_week(forecast):
    rows = forecast.season.future.take(forecast.season.future_week == 0)
    return rows, *([forecast.season.teams[t] for t in side] for side in (rows.home, rows.away))


@pytest.mark.parametrize(
    ("name", "until"),
    [
        ("cfbd/2015.csv", "2015-09-21"),
        ("football-data/E0.csv", "2019-12-02"),
        ("nflverse/schedules.csv", "2024-08-05"),
    ],
)
def test_next_weeks_chances_are_the_dynamic_models(data, name, until):
    games = fr.read(data / name).select(until=until)
    forecast = fr.forecast(games, sims=60_000)
    rows, home, away = next_week(forecast)
    ranking = forecast.ranking if "nfl" in name else fr.dynamic(games)  # which renames franchises
    odds = ranking.outlook(home + away, rows.date[0], forecast.season.year).odds
    first = np.arange(len(rows))
    expected = odds.outcomes(first, first + len(rows), 1.0 - rows.neutral)
    assert forecast.counts["next"][:, ::-1] / 60_000 == pytest.approx(expected, abs=0.008)


def test_next_weeks_chances_are_those_of_study():
    forecast = fr.forecast(GAMES, sims=100_000)
    study = fr.study(fr.synthetic(28, 10, seed=4), methods="dynamic", cutoffs=after_week(3))
    table = study.predictions()
    studied = dict(zip(table["home"], table["home_chance"], strict=True))
    expected = [studied[team] for team in next_week(forecast)[1]]
    assert forecast.counts["next"][:, 2] / 100_000 == pytest.approx(expected, abs=0.006)


def test_wins_are_spread_as_levels_and_forms_drawn_in_full_would_spread_them():
    options = {"form_sd": 9, "form_half_life": 2, "level_drift": 3, "sharpness": 1}
    forecast, count = fr.forecast(GAMES, options=options, sims=40_000), 40_000
    season, rng = forecast.season, np.random.default_rng(0)
    rows, outlook = season.future, forecast.ranking.outlook(season.teams, season.day_of(0))
    total = rng.multivariate_normal(0 * outlook.strength, outlook.covariance, count)
    shared, whole = outlook.parts[:, 1].sum(axis=1), outlook.parts.sum(axis=(1, 2))
    rest = np.sqrt(outlook.parts[:, 1, 1] - shared**2 / whole)
    form = total * shared / whole + rest * rng.normal(size=total.shape)
    level, wins = total - form, np.zeros_like(total)
    for week in range(season.weeks):
        mean = forecast.ranking.outlook(season.teams, season.day_of(week)).strength
        now, strength = rows.take(season.future_week == week), mean + level + form
        lead = strength[:, now.home] - strength[:, now.away] + outlook.home
        won = lead + outlook.constants.noise * rng.normal(size=lead.shape) > 0
        wins[:, now.home] += won
        wins[:, now.away] += ~won
        level += 3 * rng.normal(size=level.shape)
        form = 0.5**0.5 * (form + 9 * rng.normal(size=form.shape))
    assert column(forecast, "wins_sd", season.teams) == pytest.approx(wins.std(axis=0), abs=0.03)


def test_a_team_that_wins_out_is_taken_to_be_better():
    team = fr.dynamic(GAMES).teams[-8]
    plain, fixed = (
        fr.forecast(GAMES, fix=fix, sims=1).simulator.player.play(Batch(0, range(6400), 100)).rating
        for fix in ((), f"{team} wins out")
    )
    index = GAMES.teams.index(team)
    assert fixed[:, index].mean() > plain[:, index].mean() + 0.3
    assert fixed[:, index].std() < plain[:, index].std()


@pytest.mark.parametrize("options", [{}, {"method": "elo"}, {"select": "colley"}])
def test_between_seasons_the_next_is_forecast(options):
    games = two_seasons()
    forecast = fr.forecast(games, until="2001-06-01", sims=64, **options)
    assert (forecast.season.year, len(forecast.season.future)) == (2001, 42)
    assert set(forecast.to_polars()["record"]) == {"0-0"}
    assert len(forecast.ranking.games) == 42
    assert fr.forecast(games, until=after_week(6), sims=1).season.year == 2000
    with pytest.raises(fr.InputError, match="does not carry ratings over"):
        fr.forecast(games, until="2001-06-01", method="colley")


def test_a_users_method_that_carries_state_is_given_the_earlier_seasons():
    seen = set()

    @fr.method(carries_state=True)
    def wins(games):
        seen.add(games.seasons)
        return games.records[:, 0]

    fr.forecast(two_seasons(), until="2001-09-23", method=wins, sims=2)
    assert seen == {(2000, 2001)}


def test_the_committees_merit():
    forecast = fr.forecast(GAMES, sims=32)
    committee, season = forecast.simulator.selector, forecast.season
    batch, titles, _, _, events = forecast.simulator.play(range(32))
    merit = committee.merit(batch, committee.rating(batch), titles)
    for lane in (0, 7, 31):
        rows = forecast.simulated(lane).rows
        expected = reference.committee_merit(
            with_margins(rows),
            ~rows.neutral,
            rows.stage == Stage.REGULAR,
            season.league.conference,
            events["conference_title"][0, :, lane],
            np.sqrt(np.mean(GAMES.played.margin**2)),
            WEIGHTS,
        )
        assert merit[0, :, lane] == pytest.approx(expected, abs=2e-3)


def test_the_committees_noise_is_plackett_luce():
    committee, batch = fr.forecast(GAMES, sims=1).simulator.selector, Batch(0, range(64_000), 0)
    merit = np.array([0.0, 1.0, 2.5])
    first = committee.order(batch, batch.filled(merit), np.arange(3))[:, 0].ravel()
    assert np.bincount(first) / 64_000 == pytest.approx(
        np.exp(merit) / np.exp(merit).sum(), abs=0.006
    )


@pytest.mark.parametrize("select", ["lrmc", "rpi"])
@pytest.mark.parametrize("method", [None, "colley"])
def test_select_ranks_the_finished_season(method, select):
    forecast = fr.forecast(GAMES, method=method, select=select, sims=3)
    order = forecast.simulator.play(range(3)).order
    for lane in range(3):
        public = getattr(fr, select)(forecast.simulated(lane))
        ours = [public[GAMES.teams[team]] for team in order[0, :, lane]]
        assert ours == pytest.approx(public.ratings, rel=1e-3)


def test_selection_day_in_2024(data):
    games = fr.read(data / "league/2024_games.csv")
    odds = fr.forecast(games, teams=data / "league/2024_teams.csv", until="2024-12-07", sims=4000)
    assert odds["Oregon"]["playoff"] > 0.98
    assert odds["Oregon"]["rank_median"] == 1
    assert odds["Penn State"]["playoff"] > max(column(odds, "playoff", ["Alabama", "Ole Miss"]))
    table = odds.to_polars().filter(conference_title=0)
    assert table.filter(table["losses"] >= 4)["playoff"].max() < 0.05


def test_a_hosted_title_game_favours_the_leader():
    games = fr.synthetic(2, 3).select(until=after_week(3))
    hosted, neutral = (
        fr.forecast(
            games, teams=one_conference(games.names, title_game=pl.lit(venue)), options={"home": 9}
        )
        for venue in ("hosted", "neutral")
    )
    leader = games.teams[games.records[:, 0].argmax()]
    assert hosted[leader]["conference_title"] > neutral[leader]["conference_title"] + 0.02
    assert not hosted.simulated().rows.neutral[-1]
