"""What a reader of a study's figures should know about how they came about."""

from collections.abc import Iterator, Sequence

import numpy as np

from fastrank.base.wording import some
from fastrank.games import Games

from .backtest import Backtest
from .entrants import Candidate, Contender
from .folds import EVERY_WEEK, GROWTH, has_order_alone, weeks_to_predict
from .seasons import Seasons

_BREAK = np.timedelta64(21, "D")  # anything shorter is no off-season


def outsider_notes(games: Games) -> Iterator[str]:
    sides = games.rows.home_outsider | games.rows.away_outsider
    if games.outsiders != "keep" and (games.outsiders or sides.any()):
        yield "Games with an outsider are not scored."


def week_notes(backtest: Backtest, years: Sequence[int]) -> Iterator[str]:
    seasons = [backtest.seasons[year] for year in years] if backtest.design.weekly else []
    if any(map(has_order_alone, seasons)):
        yield "These games have no dates or weeks, so they are taken in the order of their rows."
    if any(len(np.unique(weeks_to_predict(season))) > EVERY_WEEK for season in seasons):
        yield (
            f"After a season's first {EVERY_WEEK} weeks, a method that has no update rates again "
            f"each time that the known games have grown by {GROWTH:.0%}."
        )


def new_year_notes(
    seasons: Seasons, years: Sequence[int], featured: Sequence[Candidate]
) -> Iterator[str]:
    afresh = [c.entrant for c in featured if not (c.carries_over or c.method.carries_state)]
    if afresh and any(_starts_in_mid_play(seasons, year) for year in years):
        yield (
            "Play goes on through the new year, but a season starts each 1 January, and these "
            f"methods then start afresh: {some(list(dict.fromkeys(afresh)))}. "
            "dynamic, elo and glicko2 carry their ratings on."
        )


def _starts_in_mid_play(seasons: Seasons, year: int) -> bool:
    if year - 1 not in seasons.years:
        return False
    before, own = (seasons.rows.date[seasons.places([each])] for each in (year - 1, year))
    last, first = before.max(), own.min()
    new_year = np.datetime64(f"{year:04}-01-01")
    return bool(abs(first - new_year) < _BREAK and first - last < _BREAK)


def edge_notes(searched: Sequence[Contender], featured: Sequence[Contender]) -> Iterator[str]:
    for best in featured:
        edges = []
        for name in best.varied:
            tried = (each.options[name] for each in searched if each.entrant == best.entrant)
            numbers = {value for value in tried if type(value) in (int, float)}
            value = best.options[name]
            if type(value) in (int, float) and min(numbers) < max(numbers):
                ends = {min(numbers): "lowest", max(numbers): "highest"}
                edges += [f"{name}={value:.12g} is the {ends[value]}"] if value in ends else []
        if edges:
            yield (
                f"The best {best.entrant} is at the edge of its grid: {' and '.join(edges)} "
                "that was tried. If the option allows it, a wider grid may do better."
            )


def skipped_notes(skipped: dict[int, str]) -> Iterator[str]:
    for reason in dict.fromkeys(skipped.values()):
        years = [year or "with no year" for year, why in skipped.items() if why == reason]
        yield f"Season {some(years, 12)} left out: {reason}."
