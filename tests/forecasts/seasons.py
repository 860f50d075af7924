"""Seasons in progress, for the tests of forecasts."""

import datetime
from dataclasses import replace

import numpy as np
import polars as pl

import fastrank as fr


def season(*weeks):
    """Each week is like "A B 7, C D -3, E F": the host, the visitor, and any home margin."""
    rows = []
    for number, week in enumerate(weeks):
        for game in week.split(","):
            home, away, *margin = game.split()
            score = (50 + int(margin[0]), 50) if margin else (None, None)
            day = datetime.date(2015, 9, 5) + datetime.timedelta(weeks=number)
            rows.append((day, number + 1, home, away, *score))
    names = ["date", "week", "home", "away", "home_score", "away_score"]
    return fr.read(pl.DataFrame(rows, names, orient="row"))


def one_conference(teams, **columns):
    return pl.DataFrame({"team": list(teams)}).with_columns(conference=pl.lit("Only"), **columns)


def after_week(week):
    """The cut-off in a synthetic league."""
    return np.datetime64("2000-09-02") + np.timedelta64(7 * (week - 1), "D")


def with_rows(games, **columns):
    return replace(games, rows=replace(games.rows, **columns))


def column(forecast, name, teams):
    return np.array([forecast[team][name] for team in teams])


def first_block(forecast):
    """How the first 32 seasons ended."""
    return forecast.simulator.play(range(32))


def as_games(rows):
    """For the references."""
    return list(zip(rows.home.tolist(), rows.away.tolist(), rows.result.tolist(), strict=True))


def with_margins(rows):
    return list(zip(rows.home.tolist(), rows.away.tolist(), rows.margin.tolist(), strict=True))


def scores(*games):
    """Each is like "A B 2 1", or "A B" if it is to come; one is played each week."""
    rows = [
        (
            datetime.date(2015, 9, 5) + datetime.timedelta(weeks=week),
            *[*game.split(), None, None][:4],
        )
        for week, game in enumerate(games)
    ]
    names = ["date", "home", "away", "home_score", "away_score"]
    return fr.read(pl.DataFrame(rows, names, orient="row"))


def two_seasons(teams=14, weeks=6):
    """Synthetic seasons of 2000 and 2001, between the same names."""
    first, second = (fr.synthetic(teams, weeks, seed=seed) for seed in (1, 2))
    rows = second.rows
    later = replace(rows, season=rows.season + 1, date=rows.date + np.timedelta64(364, "D"))
    return replace(first, rows=first.rows.followed_by(later))
