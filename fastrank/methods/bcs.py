"""The Bowl Championship Series formulas, and the reform that drops their double counting."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import counted, some
from fastrank.games import Games
from fastrank.kernels.methods.schedule_strength import opponents_fractions
from fastrank.results.ranking import Ranking
from fastrank.results.standings import Standings, standings, unranked_status
from fastrank.solvers.pairs import between_members, by_pair, won_and_lost
from fastrank.sources.types import TableSource

from .contract import method
from .polls import COMPUTER_RANKS, POLL_POINTS, POLL_RANKS, POLL_SHARES, PollTable
from .registry import Methods, listed_methods

FORMULAS = ("2003", "2004", "reform")
Columns = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class BcsRanking(Ranking):
    """Only the teams in the polls table are listed. For prediction the rest trail them equally."""

    polled: np.ndarray = field(kw_only=True)  # their indices in `games.teams`

    @cached_property
    def standings(self) -> Standings:
        values = -self.values if self.lowest_first else self.values
        slack = np.full(len(values), self.accuracy / 2)
        everyone = standings(self.games, values, slack, by_group=False)
        kept = np.isin(everyone.order, self.polled)
        order, ranks, status = everyone.order[kept], everyone.ranks[kept], everyone.status[kept]
        return Standings(order, ranks, status, everyone.equal_to)


@method(takes_weights=True)
def bcs(
    games: Games,
    *,
    polls: TableSource,
    formula: str | int = "2003",
    computers: Methods | None = None,
    voters: Sequence[int] | int | None = None,
) -> BcsRanking:
    """The Bowl Championship Series standings of the teams in a table of polls.

    The formula of 2003 is poll_avg + computer_avg + schedule_rank/25 + losses - quality wins,
    lowest first. The reform keeps its first two terms. That of 2004, used until 2013, is the mean
    of two poll shares and the computer share, highest first.

    Parameters
    ----------
    games : Games
        The results to rate.
    polls : path or frame
        It has a column team. Polls are ap, coaches, harris or poll_NAME, ending in _rank, or
        for 2004 in _pct or _points. Computers are computer_NAME. Published poll_avg,
        computer_avg, computer_pct, schedule_rank and quality_win are used as given.
    formula : {"2003", "2004", "reform"}
        Which formula to use.
    computers : methods or rankings, optional
        These join the table's computers.
    voters : int or sequence of int, optional
        For 2004, the number of voters in each poll that is given in points.

    Returns
    -------
    Ranking
        The totals; its table shows every component.

    Examples
    --------
    >>> import fastrank as fr
    >>> import polars as pl
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> polls = pl.DataFrame({"team": ["Ash", "Elm"], "ap": [1, 2]})
    >>> fr.bcs(games, polls=polls, formula="reform", computers="colley").ratings.tolist()
    [2.0, 4.0]
    """
    formula = checks.choice("formula", str(formula), FORMULAS)
    if voters is not None and formula != "2004":
        raise InputError("voters is used by formula 2004 alone")
    table = PollTable(polls, games)
    ours = _our_ranks(games, table, computers)
    remarks = [f"Only the {counted(len(table.nodes), 'team')} in the polls table are ranked."]
    if formula == "2004":
        parts = _shares(table, ours, voters)
        total = (2 * parts["poll_pct"] + parts["computer_pct"]) / 3
        rest = min(total.min() - 0.1, 0)
    else:
        parts = _mean_ranks(table, ours)
        total = parts["poll_avg"] + parts["computer_avg"]
        if formula == "2003":
            parts |= _from_games(games, table, total, remarks)
            total = parts["subtotal"] + parts["quality_win"]
        rest = 1.5 * total.max() + 1

    def for_all(values: np.ndarray, otherwise: float) -> np.ndarray:
        spread = np.full(len(games.teams), otherwise, float)
        spread[table.nodes] = values
        return spread

    return BcsRanking(
        games,
        for_all(total, rest),
        lowest_first=formula != "2004",
        details={name: for_all(values, np.nan) for name, values in parts.items()},
        remarks=(*remarks, *table.notes),
        polled=table.nodes,
    )


def _our_ranks(games: Games, table: PollTable, computers: Methods | None) -> np.ndarray:
    """The polled teams' ranks, with a row for each of our rankings."""
    ranks = []
    for _, computer, options in listed_methods(() if computers is None else computers, games):
        ranking = computer if isinstance(computer, Ranking) else computer.run(games, options)
        places = [ranking.directory[name] for name in table.names]
        if ranking.by_group and len(set(ranking.groups[places].tolist())) > 1:
            raise InputError(
                f"{ranking.method} cannot compare the polled teams: no games connect them"
            )
        ranks.append(ranking.ranks[places])
        if not ranks[-1].all():
            raise InputError(f"{table.where(ranks[-1].argmin())} has no rank by {ranking.method}")
    return np.reshape(ranks, (len(ranks), len(table.names)))


def _mean_ranks(table: PollTable, ours: np.ndarray) -> Columns:
    polls = _given(table.column("poll_avg", 1), _mean(table.columns(POLL_RANKS, 1)))
    ranks = np.concatenate([table.columns(COMPUTER_RANKS, 1), ours])
    if len(ranks) >= 3:  # a single blank sorts last, and is the one that is dropped
        ranks = np.sort(ranks, axis=0)[:-1]
    computers = _mean(ranks)
    if not len(ours):
        computers = _given(table.column("computer_avg", 1), computers)
    hint = "; for shares of points, use formula 2004" if table.matching(POLL_SHARES) else ""
    return {
        "poll_avg": table.complete(polls, f"poll_avg, or its rank in every poll{hint}"),
        "computer_avg": table.complete(computers, f"computer_avg, or its computers' ranks{hint}"),
    }


def _shares(table: PollTable, ours: np.ndarray, voters: Sequence[int] | int | None) -> Columns:
    """A blank is a team that a poll or computer left out, which earns nothing."""
    if voters is None:
        polls = {name: table.column(name, 0, 1) for name in table.matching(POLL_SHARES)}
        if not polls:
            raise InputError(
                "formula 2004 needs columns such as harris_pct, or harris_points and voters="
            )
    else:
        names = table.matching(POLL_POINTS)
        counts = list(voters) if isinstance(voters, Sequence) else [voters]
        if not names or len(counts) != len(names):
            columns = some(names) or "there are none"
            raise InputError(f"voters needs one count for each column of points: {columns}")
        most = [25 * checks.whole("voters", count, 1, 10**7) for count in counts]
        polls = {
            name.removesuffix("points") + "pct": table.column(name, 0, top) / top
            for name, top in zip(names, most, strict=True)
        }
    polls = {name: np.nan_to_num(share) for name, share in polls.items()}
    polls.setdefault("poll_pct", _mean(np.array(list(polls.values()))))

    ranks = np.concatenate([table.columns(COMPUTER_RANKS, 1), ours])
    if not len(ranks) and not table.matching("computer_pct"):
        raise InputError("formula 2004 needs computer_pct, columns computer_NAME, or computers=")
    points = np.sort(np.fmax(26 - ranks, 0), axis=0)
    computers = _mean(points[1:-1] if len(points) >= 3 else points) / 25
    if not len(ours):
        computers = _given(table.column("computer_pct", 0, 1), computers)
    return polls | {"computer_pct": np.nan_to_num(computers)}


def _from_games(games: Games, table: PollTable, ranks: np.ndarray, remarks: list[str]) -> Columns:
    won, lost = won_and_lost(games.played, games.played.weight)
    losses = games.totals(lost, won)[table.nodes]
    if (differ := np.abs(table.column("losses", 0) - losses) > 0).any():
        teams = some([table.names[row] for row in np.flatnonzero(differ)])
        remarks.append(f"The games, which count, and the table differ on the losses of {teams}.")
    schedule = _given(table.column("schedule_rank", 1), 25 * table.column("schedule_rank_div25", 0))
    schedule = _given(schedule, _schedule_ranks(games)[table.nodes])
    subtotal = ranks + schedule / 25 + losses
    worth = np.zeros(len(games.teams))
    worth[table.nodes] = np.maximum(11 - _places(subtotal, subtotal), 0) / 10
    quality = _given(
        np.abs(table.column("quality_win", -10, 10)), _once_each(games, worth)[table.nodes]
    )
    return {
        "schedule_rank": schedule,
        "losses": losses,
        "subtotal": subtotal,
        "quality_win": 0.0 - quality,
    }


def _schedule_ranks(games: Games) -> np.ndarray:
    """By 2/3 of the opponents' pooled win fraction and 1/3 of their opponents'."""
    # The pool's record is no one opponent's, and would swamp the others.
    won, lost = won_and_lost(games.played, between_members(games))
    first, second = opponents_fractions(
        by_pair(games, won, lost), by_pair(games, lost, won)[2], True
    )
    ease = -(2 * first + second) / 3
    return _places(ease, ease[unranked_status(games) == 0])


def _once_each(games: Games, worth: np.ndarray) -> np.ndarray:
    """For each team, the worth of the distinct teams that it beat."""
    result, size = games.played.result, len(worth)
    start, beaten, _ = by_pair(games, 1.0 * (result == 1), 1.0 * (result == 0), keep_zeros=False)
    return np.bincount(np.repeat(np.arange(size), np.diff(start)), worth[beaten], size)


def _places(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Lowest first; values that differ only by rounding share a place."""
    return np.sort(among).searchsorted(values - 1e-10) + 1.0


def _mean(rows: np.ndarray) -> np.ndarray:
    return rows.mean(axis=0) if len(rows) else np.full(rows.shape[1], np.nan)


def _given(values: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), otherwise, values)
