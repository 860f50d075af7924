"""The plain titles of pages and charts: what a result is, of which season, and as of when."""

from collections.abc import Sequence

import numpy as np

from fastrank.base.wording import counted
from fastrank.games import Games, Stage

# Football's January games are fewer than this share of its regular season, and basketball's more.
_NEXT_YEAR_SHARE = 0.15
_MOST_FLIPS_NAMED = 5
WHAT_IF = "What if? "


def dated(subject: str, games: Games, *, last_season: bool = False) -> str:
    """As in "Ranking: 2015 season, through 7 November 2015"."""
    seasons = games.seasons[-1:] if last_season else games.seasons
    last = days_in_words(np.fmax.reduce(games.played.date, keepdims=True))
    return heading(subject, games, seasons_in_words(games, *seasons), last and f"through {last}")


def heading(subject: str, games: Games, *when: str) -> str:
    """Reversed results are marked first, so that nobody publishes them as the real season."""
    known = ", ".join(filter(None, when))
    return WHAT_IF * bool(games.flips) + (f"{subject}: {known}" if known else subject)


def supposing(games: Games, fixed: Sequence[str] = ()) -> str:
    """The end of a title, as in ", if Ash had beaten Elm"; nothing if no result is made up."""
    clauses = [f"{winner} had beaten {loser}" for winner, loser in games.flips[:_MOST_FLIPS_NAMED]]
    if more := len(games.flips) - len(clauses):
        clauses.append(f"{counted(more, 'more game')} had gone the other way")
    clauses += fixed
    return f", if {' and '.join(clauses)}" if clauses else ""


def seasons_in_words(games: Games, *seasons: int) -> str:
    """As in "2015 season", "2019-20 season" or "2016 to 2025"."""
    if len(seasons) > 1:
        return f"{seasons[0]} to {seasons[-1]}"
    if not any(seasons):
        return ""
    rows, year = games.rows, seasons[0]
    days = rows.date[(rows.season == year) & (rows.stage != Stage.POSTSEASON)]
    next_year = np.count_nonzero(days >= np.datetime64(year + 1 - 1970, "Y"))
    if next_year > _NEXT_YEAR_SHARE * len(days):
        return f"{year}-{(year + 1) % 100:02} season"
    return f"{year} season"


def days_in_words(days: np.ndarray) -> str:
    """From the first to the last, as in "10 to 14 November 2015"; nothing if there are no dates."""
    if not len(days := days[~np.isnat(days)]):
        return ""
    first, last = (
        [str(day.day), f"{day:%B}", str(day.year)] for day in (days.min().item(), days.max().item())
    )
    shared = next(count for count in (3, 2, 1, 0) if first[3 - count :] == last[3 - count :])
    return " ".join([*first[: 3 - shared], *["to"] * (shared < 3), *last])
