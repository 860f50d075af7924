"""A ranking as it is published each week: with movement, strength of schedule and of record."""

from dataclasses import dataclass, replace

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import Figure, Frame, frame_of, optional_column
from fastrank.base.wording import record_labels
from fastrank.games import Games
from fastrank.games.seasons import weeks_of
from fastrank.methods.contract import Options
from fastrank.methods.registry import MethodChoice, find_method
from fastrank.results.headings import dated, days_in_words
from fastrank.results.ranking import Ranking
from fastrank.results.report import Table

_BENCHMARK = 0.2  # the benchmark team stands this far down the ranking
_FORMATS = {"movement": "+d", "sos": ".3f", "sor": "+.2f"}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WeeklyRanking(Table):
    ranking: Ranking

    def for_reading(self, top: int) -> Frame:
        return self.ranking.leading(self.frame, top)

    def plot(self, top: int = 25) -> Figure:
        """The ranking's plot, with this table's records and movement."""
        from fastrank.plots.ratings import mark_movement

        figure = self.ranking.labelled(records=self.frame["record"].to_list()).plot(top)
        mark_movement(figure, self.heading, self.frame["movement"].to_list())
        return figure


def weekly(
    games: Games, *, method: MethodChoice = "random_walk", options: Options | None = None
) -> WeeklyRanking:
    """A ranking with each team's movement since last week, and the strength of its season.

    Both strengths ask how a benchmark team, a fifth of the way down the ranking, would fare in the
    team's games of the last season. `sos` is the share of them that it would lose. `sor` is the
    team's wins less the benchmark's expected wins.

    Parameters
    ----------
    games : Games
        The results, with dates or weeks.
    method : str or callable
        The method that ranks.
    options : mapping, optional
        Options for `method`.

    Returns
    -------
    WeeklyRanking
        The ranking's table, with `last_week`, `movement`, `sos`, `sos_rank`, `sor` and `sor_rank`.

    Examples
    --------
    >>> import fastrank as fr
    >>> table = fr.weekly(fr.synthetic(teams=16).select(week=8), method="colley").to_polars()
    >>> (table["movement"] == table["last_week"] - table["rank"]).all()
    True
    """
    chosen = find_method(method)
    ranking = chosen.run(games, options)
    if not ranking.ranks.any():
        raise InputError("no team has a rank; min_games may be too high")
    earlier, before = _a_week_earlier(games), np.zeros(len(ranking), int)
    if len(earlier):
        then = chosen.run(earlier, options)
        before = np.array([then.rank(team) if team in then else 0 for team in ranking.teams])
    ranked = ranking.ranks > 0
    unknown = -len(ranking)
    added: dict[str, object] = {
        "last_week": optional_column(before),
        "movement": optional_column(
            np.where(ranked & (before > 0), before - ranking.ranks, unknown), unknown
        ),
    }
    added["record"] = record_labels(
        ranking.arranged(games.records_in(_last_season(games)), 0).tolist()
    )
    benchmark, strengths = _strengths_of_season(ranking)
    for name, values in strengths.items():
        known = ranked & ~np.isnan(values)
        places = np.sort(-values[known]).searchsorted(-values - 1e-12) + 1
        added |= {
            name: np.where(known, values, np.nan),
            f"{name}_rank": optional_column(places * known),
        }
    then_day = days_in_words(np.sort(earlier.played.date)[-1:])
    notes = [f"Movement is since the games of {then_day}."] * bool(then_day)
    notes.append(
        f"Strength of schedule (sos) is the share of a team's games that a benchmark team, as "
        f"strong as {benchmark}, would lose. Strength of record (sor) is the team's wins minus "
        "those that the benchmark would expect."
    )
    return WeeklyRanking(
        frame_of(ranking.to_polars().to_dict() | added),
        ranking.title,
        (*ranking.notes, *notes),
        {**ranking.formats, **_FORMATS},
        dated("Ranking", games, last_season=chosen.carries_state),
        ranking=ranking,
    )


def _last_season(games: Games) -> np.ndarray:
    return games.played.season == games.played.season.max()


def _a_week_earlier(games: Games) -> Games:
    """The games before the week of the last one."""
    rows = games.played
    if (rows.week < 0).any():
        games.require_dates("movement since last week")
    week = weeks_of(rows)
    latest = _last_season(games)
    kept = np.ones(len(games.rows), bool)
    kept[games.field.source_row[latest & (week == week[latest].max())]] = False
    return replace(games, rows=games.rows.take(kept))


def _strengths_of_season(ranking: Ranking) -> tuple[object, dict[str, np.ndarray]]:
    """The benchmark team, and the two strengths in the order of `ranking.teams`."""
    games, rows = ranking.games, ranking.games.played
    place = int(_BENCHMARK * np.count_nonzero(ranking.ranks[ranking.groups == ranking.groups[0]]))
    benchmark, venue = np.full(len(rows), ranking.standings.order[place]), 1 - rows.neutral
    as_home = ranking.odds.chance(benchmark, rows.away, venue)
    as_away = ranking.odds.chance(benchmark, rows.home, -venue)
    count = games.counts * _last_season(games)
    played = games.totals(count, count)
    played[played == 0] = np.nan
    expected = games.totals(count * as_home, count * as_away)
    wins = games.totals(count * rows.result, count * (1 - rows.result))
    strengths = {"sos": 1 - expected / played, "sor": wins - expected + 0 * played}
    return ranking.teams[place], {
        name: ranking.arranged(each, np.nan) for name, each in strengths.items()
    }
