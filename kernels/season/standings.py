"""Standings: sorting teams by their records, and parting those that are level."""

from typing import NamedTuple

import numpy as np

from ..core.jit import subroutine, vector_kernel
from ..core.vectors import LANES, Whole, if_above, larger, load, plain_loops, smaller, store

# The tie-breaking steps. Those before `head_to_head` need no look at single games.
STEPS = (
    "lot",
    "rating",
    "wins",
    "score_difference",
    "division_record",
    "conference_record",
    "head_to_head",
    "head_to_head_difference",
    "beat_all",
    "lost_to_all",
    "common_opponents",
    "four_common_games",
    "common_by_standing",
    "strength_of_victory",
    "strength_of_schedule",
    "scored",
)
(
    _LOT,
    _RATING,
    _WINS,
    _DIFFERENCE,
    _DIVISION,
    _CONFERENCE,
    _HEAD_TO_HEAD,
    _HEAD_TO_HEAD_DIFFERENCE,
    _BEAT_ALL,
    _LOST_TO_ALL,
    _COMMON,
    _FOUR_COMMON,
    _COMMON_BY_STANDING,
    _VICTORY,
    _SCHEDULE,
    _SCORED,
) = range(len(STEPS))
FIGURES = _HEAD_TO_HEAD
_ROUNDING = 1e-6

# A game that counts, from one team's side. Its margin is `margin` + `sign` * the simulated one.
MEETING = np.dtype(
    [
        ("opponent", "u4"),
        ("game", "u4"),
        ("sign", "f4"),  # 0 for a game that was played
        ("outcome", "f4"),  # 1, 0 or -1 if it was played, else 0
        ("margin", "f4"),
        ("scored", "f4"),  # for a game to come, what losers usually score
    ]
)
TEAM = np.dtype(
    [
        ("first", "u4"),  # its meetings
        ("last", "u4"),
        ("division", "u4"),  # numbered through the whole league
    ]
)


class Tables(NamedTuple):
    """A table is a conference, or a whole league. Division winners take its first places."""

    teams: np.ndarray  # TEAM
    meetings: np.ndarray  # MEETING, by team and then by opponent
    pair: np.ndarray  # [team, opponent]: where their meetings start, and the one before's end
    start: np.ndarray  # by table: where its teams start among the sorted ones
    places: np.ndarray  # by table: how many of its places matter
    divisions: np.ndarray  # by table: how many, or 0 for one alone
    steps: np.ndarray  # [(within a division, across divisions), turn]; each row ends with the lot
    draw_share: float  # what a tie is worth, as a share of a win
    restart: bool  # head to head is among the teams still level, and not all that were


@vector_kernel
def sort_teams(
    values: np.ndarray,
    members: np.ndarray,
    network: np.ndarray,
    ordered: np.ndarray,
    teams: np.ndarray,
) -> None:
    """Sort the members into `ordered` and `teams`, highest value first.

    A sorting network compares the same pairs of places in any data, so it sorts all lanes at once.
    """
    for block in range(len(values)):
        value, team = ordered[block], teams[block]
        for place in range(len(members)):
            store(value, place, load(values[block], members[place]))
            store(team, place, members[place])
        for turn in range(len(network)):
            upper, lower = network[turn, 0], network[turn, 1]
            a, b = load(value, upper), load(value, lower)
            first, second = load(team, upper), load(team, lower)
            store(value, upper, larger(a, b))
            store(value, lower, smaller(a, b))
            store(team, upper, if_above(b, a, second, first))
            store(team, lower, if_above(b, a, first, second))


@vector_kernel
def place_teams(
    tables: Tables,
    records: np.ndarray,
    figures: tuple[np.ndarray, ...],
    margin: np.ndarray,
    lists: np.ndarray,
    score: np.ndarray,
    order: np.ndarray,
) -> None:
    """Turn `order`, each table's teams sorted by `records`, into the standings.

    `figures[step]` is for each of the steps before head to head. `lists` and `score` are scratch.
    """
    plain_loops()
    teams, tied, level, group, common = tables.teams, lists[0], lists[1], lists[2], lists[3]
    for block in range(len(order)):
        record, placed, margins = records[block], order[block], margin[block]
        for lane in range(LANES):
            for table in range(len(tables.places)):
                low, high = tables.start[table], tables.start[table + 1]
                divisions = tables.divisions[table]
                # Each division's winner is moved to the top. Then those are put in order, and then
                # the others. Moving one team up leaves the rest sorted.
                for turn in range(divisions + tables.places[table]):
                    racing = turn < divisions
                    place = low + (turn if racing else turn - divisions)
                    stop = low + divisions if not racing and place < low + divisions else high
                    leader = placed[place, lane]
                    if racing:
                        at, taken = place, True
                        while taken:
                            leader, taken = placed[at, lane], False
                            for above in range(low, place):
                                taken |= (
                                    teams[placed[above, lane]]["division"]
                                    == teams[leader]["division"]
                                )
                            at += 1
                        at -= 1
                    else:
                        at = place
                    best, found = record[leader, lane], at
                    count: Whole = np.int64(0)
                    while at < stop and record[placed[at, lane], lane] == best:
                        tied[count] = team = placed[at, lane]
                        count += not racing or teams[team]["division"] == teams[leader]["division"]
                        at += 1
                    if count > 1:
                        circle = np.int64(0)
                        for at in range(low, low if tables.restart else high):
                            level[circle] = placed[at, lane]
                            circle += record[placed[at, lane], lane] == best
                        while count > 1:
                            count = _narrow(
                                tables,
                                record,
                                figures,
                                block,
                                margins,
                                lane,
                                tied,
                                count,
                                level,
                                circle,
                                group,
                                common,
                                score,
                            )
                        leader = tied[0]
                        while placed[found, lane] != leader:
                            found += 1
                    for at in range(found, place, -1):
                        placed[at, lane] = placed[at - 1, lane]
                    placed[place, lane] = leader


@subroutine
def _narrow(
    tables: Tables,
    record: np.ndarray,
    figures: tuple[np.ndarray, ...],
    block: int,
    margin: np.ndarray,
    lane: int,
    tied: np.ndarray,
    count: Whole,
    level: np.ndarray,
    circle: Whole,
    group: np.ndarray,
    common: np.ndarray,
    score: np.ndarray,
) -> Whole:
    """Drop those that the first telling step puts behind; returns how many are left in `tied`.

    Teams of one division are parted before any others. `level[:circle]`, if there are any, are the
    teams among which head to head is counted.
    """
    plain_loops()
    teams, pair, size = tables.teams, tables.pair, 0
    for first in range(count):
        size = 0
        for at in range(count):
            group[size] = tied[at]
            size += teams[tied[at]]["division"] == teams[tied[first]]["division"]
        if size > 1:
            break
    across = size == 1
    if across:
        size = int(count)
        for at in range(count):
            group[at] = tied[at]
    rivals, circle = (level, circle) if circle else (group, size)

    turn, ceiling = 0, np.inf
    while True:
        step, against, listed, void = tables.steps[int(across), turn], rivals, circle, False
        standing = -np.inf
        if _COMMON <= step <= _COMMON_BY_STANDING:
            # The common opponents; by standing, those with the best record below the last one.
            against, listed, own, before = common, 0, teams[group[0]], np.int64(-1)
            for meeting in tables.meetings[own["first"] : own["last"]]:
                opponent = np.int64(meeting["opponent"])
                figure = record[opponent, lane] * (step == _COMMON_BY_STANDING)
                wanted, before = (opponent != before) & (standing <= figure < ceiling), opponent
                for at in range(1, size):
                    wanted &= pair[group[at], opponent] < pair[group[at], opponent + 1]
                if wanted:
                    listed *= figure == standing
                    common[listed], standing = opponent, figure
                    listed += 1
        again = step == _COMMON_BY_STANDING and listed > 0
        ceiling, turn = standing if again else np.inf, turn + (not again)
        best, worst = -np.inf, np.inf
        for at in range(size):
            team = group[at]
            if step < _HEAD_TO_HEAD:
                value = float(figures[step][block, team, lane])
            else:
                value = _score(tables, record, margin, lane, team, step, against, listed)
                void |= value != value
            score[team], best, worst = value, max(best, value), min(worst, value)
        if step == _LOT or (not void and worst < best - _ROUNDING):
            break

    for at in range(size):
        score[group[at]] -= best
    kept = 0
    for at in range(count):
        team = tied[kept] = tied[at]
        apart = not across and teams[team]["division"] != teams[group[0]]["division"]
        kept += apart or score[team] >= (0 if step == _LOT else -_ROUNDING)
    return min(kept, count - 1)  # even if two lots are equal


@subroutine
def _score(
    tables: Tables,
    record: np.ndarray,
    margin: np.ndarray,
    lane: int,
    team: int,
    step: int,
    against: np.ndarray,
    count: Whole,
) -> float:
    """A team's figure in one step, or NaN if that step does not apply to these teams."""
    plain_loops()
    own, total, games, met = tables.teams[team], 0.0, 0.0, 0
    listed = step <= _COMMON_BY_STANDING  # only its games against those teams count
    for rival in range(count if listed else 1):
        at, stop = own["first"], own["last"]
        if listed:
            at, stop = tables.pair[team, against[rival]], tables.pair[team, against[rival] + 1]
            met += at < stop
        for meeting in tables.meetings[at:stop]:
            opponent, drawn = meeting["opponent"], meeting["sign"] * margin[meeting["game"], lane]
            outcome, weight = meeting["outcome"] + drawn, 1.0
            value = (outcome > 0) + (outcome == 0) * tables.draw_share
            if step == _HEAD_TO_HEAD_DIFFERENCE:
                value = meeting["margin"] + drawn
            elif step == _SCORED:
                value = meeting["scored"] + max(drawn, 0.0)
            elif step >= _VICTORY:  # the opponents' records, pooled
                other = tables.teams[opponent]
                weight = float(other["last"] - other["first"]) * (step == _SCHEDULE or outcome > 0)
                value = record[opponent, lane]
            total += weight * value
            games += weight
    if step == _BEAT_ALL:
        return 1.0 * (met == count - 1 and total == games)
    if step == _LOST_TO_ALL:
        return -1.0 * (met == count - 1 and total == 0)
    if (step < _BEAT_ALL and met < count - 1) or (step == _FOUR_COMMON and games < 4):
        return np.nan
    return total if step == _SCORED else total / max(games, 1.0)
