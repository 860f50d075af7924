"""Scores the default forecasts: `python -m scripts.backtest_forecasts FOLDER`.

FOLDER is the folder of real game files, with outcomes/. It prints the tables of docs/backtests.md.
FiveThirtyEight's forecast of a day knows the games before that day, and so does ours.
"""

import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl

import fastrank as fr
from fastrank.forecasts import committee
from fastrank.games import Games, Stage

from .fit_committee import ALIASES, SEASONS, SelectionDay, college_file, fit

HISTORY = 6  # earlier seasons that each forecast is given
DAY = np.timedelta64(1, "D")
Row = tuple[str, str, str]


def with_history(games: Games, year: int) -> Games:
    return games.select(season=[y for y in games.seasons if year - HISTORY <= y <= year])


@cache
def college(folder: Path) -> Games:
    return fr.read([college_file(folder, year) for year in range(2008, 2025)], aliases=ALIASES)


@cache
def selection_day(folder: Path, year: int) -> SelectionDay:
    return SelectionDay.of(folder, year)


@cache
def weights_without(folder: Path, year: int) -> committee.Weights:
    return fit([selection_day(folder, other) for other in SEASONS if other != year])


def theirs(table: pl.DataFrame, year: int, day: str) -> tuple[np.datetime64, pl.DataFrame]:
    """The eve of FiveThirtyEight's last forecast on or before a day, and that forecast."""
    table = table.filter(pl.col("season") == year, pl.col("forecast_date") <= f"{year}-{day}")
    last = table["forecast_date"].max()
    return np.datetime64(str(last)) - DAY, table.filter(forecast_date=last)


def squared_errors(odds: fr.Forecast, made_it: set[object]) -> np.ndarray:
    return (odds.to_polars()["playoff"].to_numpy() - [team in made_it for team in odds.teams]) ** 2


def college_playoff(folder: Path) -> Iterator[Row]:
    table, days = (
        pl.read_csv(folder / "outcomes/fte_college_playoff.csv"),
        ("10-15", "11-01", "11-15"),
    )
    scores = np.zeros((3, len(days)))
    years = (2017, 2018, 2019, 2021, 2022)
    for year in years:
        games, top = with_history(college(folder), year), selection_day(folder, year).top[:4]
        alone = fr.read(college_file(folder, year), aliases=ALIASES)
        teams = fr.forecast(alone.select(postseason=False), sims=1).season.teams
        for column, day in enumerate(days):
            until, forecast = theirs(table, year, day)
            with mock.patch.object(committee, "WEIGHTS", weights_without(folder, year)):
                for row, given in enumerate((games, alone)):
                    odds = fr.forecast(given, until=until)
                    scores[row, column] += squared_errors(odds, {teams[t] for t in top}).sum()
            scores[2, column] += (
                (forecast["madeplayoff"] - forecast["madeplayoff_outcome"]) ** 2
            ).sum()
    ours, alone_too, fte = (by_date(row / len(years), 2) for row in scores)
    yield "College playoff, Brier score summed over teams, 15 Oct, 1 Nov and 15 Nov", ours, fte
    yield "The same from that season's file alone", alone_too, ""


def by_date(scores: np.ndarray, digits: int) -> str:
    return f"**{scores.mean():.{digits}f}** ({', '.join(f'{s:.{digits}f}' for s in scores)})"


def selection(folder: Path) -> Iterator[Row]:
    for label, years in (("2014-22 without 2020", SEASONS[:-2]), ("2023-24", SEASONS[-2:])):
        named = {4: 0, 12: 0}
        for year in years:
            day = selection_day(folder, year)
            order = day.order(weights_without(folder, year))
            for size in named:
                named[size] += len(set(order[:size]) & set(day.top[:size]))
        counts = (f"**{count}** of {size * len(years)}" for size, count in named.items())
        yield f"Selection day, {label}: the top 4; the top 12", "; ".join(counts), ""


def twelve_places(folder: Path) -> Iterator[Row]:
    """What common sense demands of every season, had it had the playoff of 2024."""
    unbeaten, beaten = [], []
    for year in SEASONS:
        games = fr.read(college_file(folder, year)).select(postseason=False)
        with mock.patch.object(committee, "WEIGHTS", weights_without(folder, year)):
            table = fr.forecast(games, playoff=2024).to_polars()
        losses, titled = (
            pl.col("record").str.split("-").list[1].cast(int),
            pl.col("conference_title"),
        )
        major = pl.col("conference").is_in(["ACC", "Big Ten", "Big 12", "Pac-12", "SEC"])
        unbeaten += table.filter(losses == 0, titled == 1, major)["playoff"].to_list()
        beaten += table.filter(losses >= 4, titled == 0)["playoff"].to_list()
    yield "Twelve places: the least odds of an unbeaten major champion", f"{min(unbeaten):.1%}", ""
    most = f"{max(beaten):.1%}; {sum(odds >= 0.05 for odds in beaten)} of {len(beaten)} reach 5%"
    yield "Twelve places: the most of a team with four losses and no title", most, ""


def nfl_playoff(folder: Path) -> Iterator[Row]:
    history = fr.read(folder / "history/nfl_1999_2025.csv")
    table = pl.read_csv(folder / "outcomes/fte_nfl_playoffs.csv")
    real = pl.read_csv(folder / "outcomes/nfl_standings_2002_2023.csv")
    days, years = ("09-15", "10-15", "11-15", "12-15"), range(2015, 2022)
    scores = np.zeros((2, len(days)))
    for year in years:
        made_it = set(real.filter(pl.col("seed").is_not_null(), season=year)["team"])
        for column, day in enumerate(days):
            until, forecast = theirs(table, year, day)
            scores[0, column] += squared_errors(fr.forecast(history, until=until), made_it).mean()
            misses = forecast["make_playoffs"] - forecast["make_playoffs_outcome"]
            scores[1, column] += (misses**2).mean()
    ours, fte = (by_date(row / len(years), 3) for row in scores)
    yield "NFL playoff, 2015-21, mean Brier score on the 15th of September to December", ours, fte

    right = 0
    for year in range(2002, 2024):
        odds = fr.forecast(history.select(season=year), sims=32)
        seeded = real.filter(pl.col("seed").is_not_null(), season=year)[["team", "seed"]]
        right += sum(odds[team][f"seed_{seed}"] == 1 for team, seed in seeded.iter_rows())
    yield "NFL seeds of the finished seasons of 2002-23", f"{right} of {real['seed'].count()}", ""


def march(folder: Path) -> Iterator[Row]:
    kaggle = folder / "kaggle"
    files = ("WRegularSeasonCompactResults.csv", "WNCAATourneyCompactResults.csv")
    history = fr.read([kaggle / name for name in files])
    table = pl.read_csv(folder / "outcomes/fte_march_women.csv")
    draw = {"seeds": kaggle / "WNCAATourneySeeds.csv", "slots": kaggle / "WNCAATourneySlots.csv"}
    rounds = [*(f"round_{number}" for number in range(2, 7)), "champion"]
    scores = []
    for (year, day), forecast in table.group_by("season", "forecast_date"):
        games = with_history(history, year)
        real = fr.bracket(games, **draw).to_polars().sort("team")[rounds].to_numpy()
        errors = []
        for hosted in (0, 2 * (year != 2021)):  # all of 2021's games were in one city
            odds = fr.bracket(games, **draw, until=np.datetime64(day) - DAY, hosted_rounds=hosted)
            errors.append(((odds.to_polars().sort("team")[rounds].to_numpy() - real) ** 2).sum())
        misses = (forecast[f"rd{n}_win"] - forecast[f"rd{n}_win_outcome"] for n in range(2, 8))
        scores.append([*errors, sum((miss**2).sum() for miss in misses)])
    neutral, hosted, fte = (f"**{score:.2f}**" for score in np.mean(scores, axis=0))
    yield "Women's March brackets, 2015-22, Brier score summed over teams and rounds", neutral, fte
    yield "The same with `hosted_rounds=2`, but for 2021", hosted, ""


def coverage(games: Games, years: range, name: str) -> Iterator[str]:
    """A range of whole numbers holds more than 90%, so each forecast's own claim is shown too."""
    for played in (0, 0.25, 0.5, 0.75):
        covered, claimed = [], []
        for year in (year for year in years if year != 2020):
            rows = games.select(season=year).rows
            dates = np.sort(rows.date[rows.stage == Stage.REGULAR])
            real = fr.forecast(games.select(season=year), sims=1)
            odds = fr.forecast(
                with_history(games, year), until=dates[int(played * len(dates))] - DAY
            )
            table, (values, chances) = odds.to_polars(), odds.distribution(name)
            low, high = (table[f"{name}_{end}"].to_numpy() for end in ("low", "high"))
            final = np.array([real[team][name] for team in odds.teams])
            covered += list((low <= final) & (final <= high))
            claimed += list(
                (chances * ((low[:, None] <= values) & (values <= high[:, None]))).sum(1)
            )
        yield f"{np.mean(covered):.1%} ({np.mean(claimed):.1%})"


def main(folder: Path) -> None:
    print("| Check | fastrank | FiveThirtyEight |\n| --- | --- | --- |")
    for check in (college_playoff, selection, twelve_places, nfl_playoff, march):
        for row in check(folder):
            print("|", " | ".join(row), "|", flush=True)
    print("\n| 90% ranges | Before the season | A quarter played | Half | Three quarters |")
    print("| --- | --: | --: | --: | --: |")
    nfl = fr.read(folder / "history/nfl_1999_2025.csv")
    league = fr.read(folder / "history/premier_league_2005_2025.csv")
    for label, games, years, name in (
        ("College wins, 2014-22", college(folder), range(2014, 2023), "wins"),
        ("NFL wins, 2010-24", nfl, range(2010, 2025), "wins"),
        ("Premier League points, 2015-24", league, range(2015, 2025), "points"),
    ):
        print("|", " | ".join([label, *coverage(games, years, name)]), "|", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
