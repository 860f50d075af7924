"""Why a table cannot be read as games, and which of its columns were left out."""

import re
from collections.abc import Iterable
from typing import NoReturn

from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.sources.columns import header_key, is_missing
from fastrank.sources.delimited import RawTable
from fastrank.sources.side_tables import header_row

from .places import OUTCOMES, ColumnMap, Places, find_column, header_keys, words_of
from .roles import BY_TEAM, BY_WINNER, LOOSE_COUNTS, ROLES, SCORES_OF, Sides, spellings
from .sheets import Sheet

TWO_SIDES = "a game has two sides"
_PGN_TAG = re.compile(r'\[(?:Event|White) "')
_FURTHER_PLAYER = re.compile(
    r"(?:player|team|p|model|name)(?:[34cd]|three|four|[12][ab]|[ab][12])(?:name|id)?"
    r"|(?:team|side)?(?:home|away|winner|loser|red|blue|[12ab])(?:player|p)[2b](?:name|id)?"
    r"|(?:home|away|winner|loser|red|blue)2(?:name|id)?|.*(?:partner|teammate)[12ab]?(?:name|id)?"
)
_PERSON = re.compile("player|partner|team|red|blue", re.IGNORECASE)
_PLACINGS = "position pos place placing placement finish finish_position position_order 3rd third"
_EVENTS = "race race_id race_name event event_id heat game game_id match match_id"
_EVIDENCE = re.compile(
    r"winner|victor|loser|result|outcome|decision|status|forfeit(?:ed|s)?|walkover|awarded"
    r"|cancell?ed|postponed|abandoned|void|count|weight|shootout|pens|penalties|ties|draws|third"
)


def check_header(
    table: RawTable, places: Places, sides: Sides, row: int, mapping: ColumnMap
) -> None:
    """Refuse further players, and games whose unrecognised scores would pass for fixtures."""
    header = table.head[row]
    spare = [place for place, name in enumerate(header) if name and place not in places.values()]
    if mapping.keys().isdisjoint(sides):
        # Beside teams, players are their line-ups.
        teams = "team" in header[places[sides[0]]].lower()
        others = [place for place in spare if not (teams and "player" in header[place].lower())]
        _refuse_further_players(table, row, others)
    first, second = SCORES_OF[sides]
    # The opponent's score may stand in the opponent's own row.
    halved = (first in places) != (second in places) and not (sides == BY_TEAM and first in places)
    if halved or (spare and OUTCOMES.isdisjoint(places) and "score" not in mapping):
        missing = [role for role in (first, second) if role not in places]
        other = "" if halved else " If one says who won, map that as result."
        raise InputError(
            f"{table.name}: found no column for {' and '.join(missing)} among "
            f"{some(list(filter(None, header)), 30)}. Map {_how_to_map(missing)}.{other}"
        )


def note_left_out(sheet: Sheet, header: list[str], mapping: ColumnMap) -> None:
    """Name the columns that seem to say how a game went, and have no role."""
    ignored = " ".join(ROLES.get(role, "") for role in mapping if mapping[role] is None)
    quiet = {"winner", "loser"} if sheet.sides == BY_WINNER else set()  # as in winner_age
    used, telling = (
        set(sheet.places.values()),
        spellings(f"{ROLES['score']} {LOOSE_COUNTS} won"),
    )
    left = [
        repr(name)
        for place, name in enumerate(header)
        if place not in used and (key := header_key(name)) not in spellings(ignored)
        if not re.fullmatch(sheet.layout.harmless, key)
        if key in telling
        or (_FURTHER_PLAYER.fullmatch(key) and _PERSON.search(key))
        or (_EVIDENCE.search(key) and any(map(_EVIDENCE.fullmatch, {*words_of(name)} - quiet)))
    ]
    if left:
        sheet.note(f"left out the column{'s' * (len(left) > 1)} {some(left)}")


def refuse(table: RawTable, mapping: ColumnMap, only: str | None) -> NoReturn:
    if any(_PGN_TAG.match(cells[0]) for cells in table.head if cells):
        raise InputError(
            f"{table.name} is chess in PGN, which is not read; "
            "export it as a table with the columns White, Black and Result"
        )
    header = table.head[row := header_row(table)]
    found, keys = some([repr(cell[:40]) for cell in header], 30), header_keys(header)
    if table.elsewhere:
        raise InputError(f"{table.name} has no games{table.elsewhere}. Its columns are {found}")
    for name in mapping.values():
        if name is not None and find_column(name, keys) is None:
            raise InputError(f"{table.name} has no column {name!r}; its columns are {found}")
    _refuse_further_players(table, row, range(len(header)))
    raise InputError(
        f"{table.name} is not in {f'the {only}' if only else 'a known'} layout; "
        f"its columns are {found}. {_advice(set(keys))}"
    )


def _advice(keys: set[str]) -> str:
    def has(headers: str) -> bool:
        return not keys.isdisjoint(spellings(headers))

    if has(ROLES["opponent"]):
        return (
            "It seems to list each team's games, but no column names the team: "
            f"add one called Team, or map {_how_to_map(['team'])}."
        )
    if has(ROLES["team"]) and has("won wins w") and has("lost losses l"):
        return "It seems to be standings, which do not say who played whom."
    if has(_PLACINGS) or (has(_EVENTS) and has("rank time")):
        return f"It seems to be an order of finish, and {TWO_SIDES}."
    if has(ROLES["team"]):
        return (
            "If it has one row for each team in a game, map what pairs the rows "
            f"{_how_to_map(['game'])}; if it names the other team, map that as opponent."
        )
    if has(f"{ROLES['result']} {ROLES['winner']} {ROLES['score']}") and not has(ROLES["loser"]):
        return f"Map the two sides {_how_to_map(['team1', 'team2'])}; or as home and away."
    return (
        f"If one column always holds the winner, map {_how_to_map(['winner', 'loser'])}. "
        "Otherwise map home, away, home_score and away_score; "
        "with no header row, give positions from 1."
    )


def _refuse_further_players(table: RawTable, row: int, places: Iterable[int]) -> None:
    header = table.head[row]
    places = [place for place in places if _FURTHER_PLAYER.fullmatch(header_key(header[place]))]
    sample = table.sample(row + 1) if places else []

    def holds_players(place: int) -> bool:  # P3 may be the score of a third period
        cells = [cell for cell in sample[place] if not is_missing(cell)]
        named = _PERSON.search(header[place]) or not all(c.lstrip("+-").isdecimal() for c in cells)
        return bool(cells and named)

    if further := [repr(header[place]) for place in places if holds_players(place)]:
        raise InputError(
            f"{table.name} names further players in {some(further)}, and {TWO_SIDES}. "
            "To rank pairs, write each in one cell, as Ann/Bo."
        )


def _how_to_map(roles: list[str]) -> str:
    options = " ".join(f"--column {role}=HEADER" for role in roles)
    entries = ", ".join(f"{role!r}: HEADER" for role in roles)
    return f"with {options}, or columns={{{entries}}}"
