"""Seasons in progress, for the tests of forecasts."""

import datetime
from dataclasses import replace

import numpy as np
import polars as pl

import fastrank as fr
from fastrank.forecasts.playing import Simulator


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
    """The kernel's workspace after the first 32 seasons."""
    return Simulator(forecast.rater, forecast.model, forecast.plan).play(
        range(32), forecast.season.weeks + 2
    )[1]
