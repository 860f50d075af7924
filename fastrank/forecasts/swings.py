"""How next week's games move the odds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, rows_of, team_column
from fastrank.results.report import Report, Table

from .counting import Counts
from .season import Season
from .shares import PERCENT, share_among

_IN_WORDS = {
    "first": "ranking first",
    "relegated": "relegation",
    "champion": "the championship",
}
_FORMATS = {
    **dict.fromkeys(("home_win", "odds", "if_home_wins", "if_away_wins", "if_tie"), PERCENT),
    "swing": "+" + PERCENT,
    "swing_error": PERCENT,
}
_SURE = 3.0  # standard errors


@dataclass(frozen=True, eq=False, repr=False)
class Swings(Table):
    """A team's odds in the seasons where each game went each way, largest sure swing first."""

    def plot(self, top: int = 15) -> Figure:
        from fastrank.plots.forecasts import plot_swings

        return plot_swings(self.caption, self.frame, top)


def swings_table(
    forecast: Report,
    season: Season,
    counts: Counts,
    remarks: tuple[str, ...],
    team: int | None,
    event: str,
    index: int,
) -> Swings:
    """`index` is the event's among those whose swings are counted."""
    count, sims = len(counts["next"]), counts["first"].sum()
    if not count:
        raise InputError("no scheduled games are left to swing the odds")
    rows, game = season.future, np.arange(count)
    if team is None:
        game, teams = np.tile(game, 2), np.concatenate([rows.home[:count], rows.away[:count]])
        game, teams = game[season.ranked[teams]], teams[season.ranked[teams]]
    else:
        teams = np.full(count, team)

    away_wins, ties, home_wins = counts["next"][game].T
    with_away, with_home = counts["swings"][index, teams, np.stack([2 * game, 2 * game + 1])]
    overall = counts[event].sum(axis=0)[teams]
    (if_home, home_error), (if_away, away_error) = (
        share_among(with_home, home_wins),
        share_among(with_away, away_wins),
    )
    columns: dict[str, Any] = {
        name: team_column([season.teams[at] for at in which])
        for name, which in (("team", teams), ("home", rows.home[game]), ("away", rows.away[game]))
    }
    if not np.isnat(rows.date[game]).all():
        columns["date"] = rows.date[game]
    columns |= {"home_win": home_wins / sims, "odds": overall / sims}
    columns |= {"if_home_wins": if_home, "if_away_wins": if_away}
    if ties.any():
        columns["if_tie"] = share_among(overall - with_home - with_away, ties)[0]
    columns |= {"swing": if_home - if_away, "swing_error": np.hypot(home_error, away_error)}
    sure = np.abs(columns["swing"]) - _SURE * columns["swing_error"]
    table = rows_of(pl.DataFrame(columns, nan_to_null=True), np.argsort(-sure, kind="stable"))
    whose = "each team's" if team is None else f"{season.teams[team]}'s"
    cut = (f"Only the week's first {count} games are shown.",) * bool(
        count < np.count_nonzero(season.future_week == 0)
    )
    aim = _IN_WORDS.get(event, f"the {event.replace('_', ' ')}")
    subject = f"How next week's games move {whose} odds of {aim}"
    return Swings(table, f"{subject} ({forecast.title})", remarks + cut, _FORMATS)
