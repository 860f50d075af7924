"""Conference standings: who leads a division, and who meets for the title."""

from typing import NamedTuple

import numpy as np

from ..core.generator import uniform
from ..core.jit import subroutine
from ..core.vectors import LANES, Whole

_LOTS = 1 << 32  # where the tie-breaking draws start in a season's stream
_ROUNDING = 1e-12
_ALIVE, _TIED, _COMMON, _OPPONENTS = range(4)  # scratch lists of teams


class Conferences(NamedTuple):
    members: np.ndarray  # teams, by conference and then by division
    division_start: np.ndarray  # into `members`; a conference without divisions is one division
    first_division: np.ndarray  # by conference, into `division_start`
    title_game: np.ndarray  # by conference: whether one is to be simulated
    known: np.ndarray  # by conference: its champion and runner-up, or its finalists, or -1
    pair: np.ndarray  # [team, opponent]: an index into the next two, or -1 if they do not meet
    meetings: np.ndarray  # in the whole season
    past_wins: np.ndarray  # a tie is half a win
    games: np.ndarray  # by team: conference games in the whole season
    past_team_wins: np.ndarray


class ConferenceRecords(NamedTuple):
    """A column for each season."""

    pair_wins: np.ndarray
    record: np.ndarray  # each team's share of its conference games won
    strength: np.ndarray
    lists: np.ndarray  # scratch: four numbers for each team
    score: np.ndarray  # scratch: one for each team


@subroutine
def finalists(
    conferences: Conferences,
    standings: ConferenceRecords,
    keys: np.ndarray,
    slack: float,
    chosen: np.ndarray,
) -> None:
    """Fill `chosen[conference, place, lane]`; second place is -1 where there is no title game.

    Strengths within `slack` count as equal.
    """
    members, start, record = conferences.members, conferences.division_start, standings.record
    lists, score = standings.lists, standings.score
    for conference in range(len(conferences.title_game)):
        first, last = (
            conferences.first_division[conference],
            conferences.first_division[conference + 1],
        )
        league = members[start[first] : start[last]]
        places = 2 if conferences.title_game[conference] else 1
        divisions = last - first if last - first > 1 and places == 2 else 0
        for lane in range(LANES):
            for place in range(2):
                chosen[conference, place, lane] = conferences.known[conference, place]
            if conferences.known[conference, 0] >= 0:
                continue
            # Each division's winner is found first; the finalists then come from among those.
            alive = divisions or len(league)
            for at in range(0 if divisions else alive):
                lists[_ALIVE, at] = league[at]
            for turn in range(divisions + places):
                racing, best = turn < divisions, np.float32(-1)
                tied: Whole = np.int64(0)
                for at in range(start[first + turn + 1] - start[first + turn] if racing else alive):
                    team = members[start[first + turn] + at] if racing else lists[_ALIVE, at]
                    tied *= record[team, lane] <= best
                    best = max(best, record[team, lane])
                    lists[_TIED, tied] = team
                    tied += record[team, lane] == best
                while tied > 1:  # the steps start again whenever one of them drops a team
                    tied = _narrow(
                        conferences, standings, league, lane, keys[lane], slack, lists, tied, score
                    )
                winner = lists[_TIED, 0]
                if racing:
                    lists[_ALIVE, turn] = winner
                    continue
                chosen[conference, turn - divisions, lane] = winner
                alive -= 1
                for at in range(alive):
                    if lists[_ALIVE, at] == winner:
                        lists[_ALIVE, at] = lists[_ALIVE, alive]


@subroutine
def _narrow(
    conferences: Conferences,
    standings: ConferenceRecords,
    league: np.ndarray,
    lane: int,
    key: np.uint64,
    slack: float,
    lists: np.ndarray,
    tied: Whole,
    score: np.ndarray,
) -> int:
    """Keep the best of the tied teams by the first step that parts them; returns how many."""
    pair, meetings, wins = conferences.pair, conferences.meetings, standings.pair_wins
    all_met = True
    for at in range(tied):
        beaten = 0
        for other in range(tied):
            slot = pair[lists[_TIED, at], lists[_TIED, other]]
            all_met &= slot >= 0 or other == at
            beaten += slot >= 0 and 2 * wins[slot, lane] > meetings[slot]
        score[at] = beaten == tied - 1
    if all_met:
        _score_against(pair, meetings, wins, lane, lists, tied, np.int64(_TIED), tied, score)
    kept = _keep_best(lists, tied, score, np.float64(_ROUNDING))
    if kept < tied:
        return kept

    # All common opponents, and then those with each record in turn, from the best down.
    common = 0
    for opponent in league:
        met = True
        for at in range(tied):
            met &= pair[lists[_TIED, at], opponent] >= 0
        lists[_COMMON, common] = lists[_OPPONENTS, common] = opponent
        common += met
    count, ceiling = common, np.float32(2)
    while count:
        _score_against(pair, meetings, wins, lane, lists, tied, np.int64(_OPPONENTS), count, score)
        kept = _keep_best(lists, tied, score, np.float64(_ROUNDING))
        if kept < tied:
            return kept
        count, level = 0, np.float32(-1)
        for at in range(common):
            record = standings.record[lists[_COMMON, at], lane]
            if level <= record < ceiling:
                count *= record == level
                lists[_OPPONENTS, count], level = lists[_COMMON, at], record
                count += 1
        ceiling = level

    for at in range(tied):
        half_wins = games = 0.0
        for opponent in league:
            met_at = pair[lists[_TIED, at], opponent]
            if met_at >= 0:
                own = conferences.games[opponent]
                half_wins += meetings[met_at] * np.rint(2 * own * standings.record[opponent, lane])
                games += meetings[met_at] * own
        score[at] = half_wins / max(games, 1.0)
    kept = _keep_best(lists, tied, score, np.float64(_ROUNDING))
    if kept < tied:
        return kept
    for at in range(tied):
        score[at] = standings.strength[lists[_TIED, at], lane]
    kept = _keep_best(lists, tied, score, slack)
    if kept < tied:
        return kept
    for at in range(tied):
        score[at] = uniform(key, _LOTS + lists[_TIED, at])
    return min(_keep_best(lists, tied, score, np.float64(_ROUNDING)), 1)


@subroutine
def _score_against(
    pair: np.ndarray,
    meetings: np.ndarray,
    wins: np.ndarray,
    lane: int,
    lists: np.ndarray,
    tied: Whole,
    row: Whole,
    count: Whole,
    score: np.ndarray,
) -> None:
    """Each tied team's share of its games against the first `count` teams of `lists[row]`."""
    for at in range(tied):
        won = played = 0.0
        for other in range(count):
            slot = pair[lists[_TIED, at], lists[row, other]]
            if slot >= 0:
                won += wins[slot, lane]
                played += meetings[slot]
        score[at] = won / played


@subroutine
def _keep_best(lists: np.ndarray, tied: Whole, score: np.ndarray, slack: float) -> int:
    best, kept = score[0], 0
    for at in range(tied):
        best = max(best, score[at])
    for at in range(tied):
        lists[_TIED, kept] = lists[_TIED, at]
        kept += score[at] >= best - slack
    return kept
