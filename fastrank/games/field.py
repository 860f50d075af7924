"""Who is ranked: the cut-off day, outsiders, and teams with too few games."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from fastrank.base.names import Name
from fastrank.base.wording import counted, counted_are, some

from .listing import GameList
from .rows import Rows

POOLED_NAME = "(outsiders)"
_LEAST_RECENCY = 1e-100


@dataclass(frozen=True, eq=False)
class Field:
    """The graph that methods rate. Every node has played; a pooled node comes last."""

    teams: tuple[Name, ...]
    played: Rows
    source_row: np.ndarray  # for each played game, its index in `Games.rows`
    node: np.ndarray  # for each of `Games.names`, its index in `teams`, or -1
    outsider: np.ndarray  # for each of `Games.names`, whether it is pooled or dropped
    pooled: bool
    provisional: np.ndarray  # unranked for too few games, or too few recent ones
    inactive: np.ndarray  # those of the second kind
    idle: tuple[Name, ...]
    unplayed_note: tuple[str, ...]
    notes: tuple[str, ...]  # that one too


def settle_field(games: GameList) -> Field:
    rows, names = games.rows, games.names
    due = rows.weight > 0
    if games.until is not None:
        due &= ~(rows.date > games.until)
    finished = due & ~np.isnan(rows.result)
    waiting = due & ~finished
    skipped = f"{counted_are(waiting.sum(), 'unplayed game')} not counted."
    unplayed = (skipped,) if waiting.any() else ()
    notes = list(unplayed)

    policy = games.outsiders or ("pool" if games.membership_known else "keep")
    outsider = np.zeros(len(names), bool)
    if policy != "keep":
        if not games.membership_known:
            outsider = _too_few(games_played(rows.take(finished), len(names)), games.min_games)
            rows = replace(
                rows, home_outsider=outsider[rows.home], away_outsider=outsider[rows.away]
            )
        outsider[rows.home[rows.home_outsider]] = outsider[rows.away[rows.away_outsider]] = True
        rows, finished, note = _without_outsiders(rows, finished, policy, len(names))
        notes += note

    played = rows.take(finished)
    counts = games_played(played, len(names) + 1)
    active = counts > 0
    node = np.where(active, np.cumsum(active) - 1, -1)
    pooled = bool(active[-1])
    every_name = (*names, _unused_name(names) if pooled else "")
    teams = tuple(compress(every_name, active.tolist()))

    provisional = np.zeros(len(teams), bool)
    if games.min_games is not None or not (games.membership_known or games.outsiders):
        provisional = _too_few(counts[active], games.min_games)
        provisional[len(teams) - pooled :] = False
    if provisional.any():
        notes.append(
            f"{counted_are(provisional.sum(), 'team', 'with too few games')} listed last as "
            "provisional. The option min_games or outsiders changes this."
        )

    # The pooled slot's entry is never looked up without a pool; leaving it out spares a copy.
    played = played.renumbered(node if pooled else node[:-1])
    inactive = np.zeros(len(teams), bool)
    if games.half_life is not None and len(played):
        inactive = _inactive(played, len(teams), games.half_life, games.min_games) & ~provisional
        inactive[len(teams) - pooled :] = False
    if inactive.any():
        notes.append(
            f"{counted_are(inactive.sum(), 'team', 'with too few recent games')} listed last as "
            "inactive."
        )

    expected = np.zeros(len(names) + 1, bool)
    expected[list(games.listed)] = True
    expected[rows.home[waiting]] = expected[rows.away[waiting]] = True
    idle = tuple(names[i] for i in np.flatnonzero((expected & ~active)[:-1] & ~outsider).tolist())
    if idle:
        notes.append(f"These teams have played no games, so they are unranked: {some(idle)}.")

    source_row = np.flatnonzero(finished)
    return Field(
        teams,
        played,
        source_row,
        node[:-1],
        outsider,
        pooled,
        provisional | inactive,
        inactive,
        idle,
        unplayed,
        tuple(notes),
    )


def repeats(rows: Rows) -> np.ndarray:
    """How many games each row stands for: whole-number weights are counts, others are not."""
    return np.where(rows.weight == np.rint(rows.weight), rows.weight, 1)


def recency(rows: Rows, half_life: float) -> np.ndarray:
    age = (rows.date.max() - rows.date).astype(float)
    # The floor keeps old games from rounding to nothing, which would cut the schedule apart.
    return np.maximum(0.5 ** (age / half_life), _LEAST_RECENCY)


def games_played(rows: Rows, size: int, each: np.ndarray | float = 1) -> np.ndarray:
    count = repeats(rows) * each
    return np.bincount(rows.home, count, size) + np.bincount(rows.away, count, size)


def _too_few(counts: np.ndarray, min_games: int | None) -> np.ndarray:
    if min_games is not None:
        return counts < min_games
    usual = _usual(counts)
    return counts <= min(usual / 2, usual - 2, _few(usual))


def _inactive(played: Rows, size: int, half_life: float, min_games: int | None) -> np.ndarray:
    """A bye or an early end to a season also fades a team's games, so this bar is the lower one."""
    counts = games_played(played, size, recency(played, half_life))
    usual = _usual(counts)
    bar = min(usual / 5, _few(usual))
    return counts < (bar if min_games is None else min(bar, min_games))


def _few(usual: float) -> float:
    """The most games that are ever too few: 4 in a short season, and 23 in any."""
    return min(max(usual / 20, 4), 23)


def _usual(counts: np.ndarray) -> float:
    """The median over team-games, so that a crowd of one-game visitors does not set it."""
    if not counts.any():
        return 0.0
    ordered = np.sort(counts)
    running = np.cumsum(ordered)
    half = running[-1] / 2
    return (ordered[running.searchsorted(half)] + ordered[running.searchsorted(half, "right")]) / 2


def _without_outsiders(
    rows: Rows, finished: np.ndarray, policy: str, pool: int
) -> tuple[Rows, np.ndarray, list[str]]:
    """The rows with every outsider replaced by team `pool`, which still count, and a note."""
    either = finished & (rows.home_outsider | rows.away_outsider)
    both = finished & rows.home_outsider & rows.away_outsider
    rows = replace(
        rows,
        home=np.where(rows.home_outsider, pool, rows.home),
        away=np.where(rows.away_outsider, pool, rows.away),
    )
    if not either.any():
        return rows, finished, []
    if policy == "drop":
        dropped = counted_are(either.sum(), "game", "of outsiders")
        return rows, finished & ~either, [f"{dropped} dropped."]
    note = f"Outsiders are pooled as one unranked team ({counted((either & ~both).sum(), 'game')})"
    if both.any():
        note += f"; {counted_are(both.sum(), 'game', 'between outsiders')} not counted"
    return rows, finished & ~both, [note + "."]


def _unused_name(names: tuple[Name, ...]) -> str:
    name = POOLED_NAME
    while name in names:
        name = f"({name})"
    return name
