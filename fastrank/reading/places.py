"""Which column of a header row plays each role."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping

from fastrank.sources.columns import header_key, is_missing, numbered

from . import roles, values
from .dates import is_day
from .roles import BY_TEAM, BY_WINNER, HOSTED, ROLES, SCORES_OF, Sides, spellings
from .sheets import Layout

ColumnMap = Mapping[str, str | int | None]
Places = dict[str, int]  # each role's column, from 0
Sample = Callable[[], list[list[str]]]  # the first cells of each column

OUTCOMES = {"score", "result", "winner", "won1", "wins1", *(a for a, _ in SCORES_OF.values())}
_SCORES = {role for pair in SCORES_OF.values() for role in pair}
_BARE_SCORES = ("score", "pts", "points", "goals", "g", "runs")
_NOUNS = ("", "name", "username", "player", "team", "model", "fighter", "item", "p", "id")
_PAIRING = spellings(f"{roles.TEAM_ROLES['game']} matchup")
_WORD = re.compile(r"\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+")


def header_keys(cells: list[str]) -> list[str]:
    """An unnamed column is "#", unless it is a margin or an index on the left."""
    keys = [header_key(cell) or "#" for cell in cells]
    margin = next((place for place, key in enumerate(keys) if key != "#"), 0)
    return numbered([""] * margin + keys[margin:])


def find_column(header: str | int, keys: list[str]) -> int | None:
    if not isinstance(header, str):
        return int(header) - 1 if header <= len(keys) else None
    name, mark, count = header.rpartition("#")
    repeated = f"{header_key(name)}#{count}"
    key = repeated if mark and repeated in keys else header_key(header) or "#"
    return keys.index(key) if key in keys else None


def words_of(header: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(header)]


def side_marks(first: str, second: str) -> tuple[str, str]:
    """What tells two headers apart: a and b for model_a and model_b."""
    a, b = words_of(first), words_of(second)
    return "".join(w for w in a if w not in b), "".join(w for w in b if w not in a)


def find_places(
    layout: Layout, cells: list[str], keys: list[str], mapping: ColumnMap, sample: Sample
) -> tuple[Places, Sides] | None:
    """Where each role is, and the roles of the teams, if this row is a header that names them."""
    given: Places = {}
    for role, header in mapping.items():
        if header is not None:
            if (place := find_column(header, keys)) is None:
                return None
            given[role] = place
    header_row = _Header(cells, keys, mapping, given, sample)
    header_row.take_named(layout.columns)
    sides = header_row.sides()
    if sides is None:
        return None
    header_row.keep_to(sides)
    header_row.complete(sides, layout)
    return (header_row.places, sides) if header_row.is_enough(sides) else None


@functools.cache
def _roles_by_key(columns: tuple[tuple[str, str | int], ...]) -> dict[str, list[tuple[int, str]]]:
    """For each header's key, the roles that it may play, each with how well it does."""
    table: dict[str, list[tuple[int, str]]] = {}
    for role, headers in columns:
        for rank, key in enumerate(spellings(str(headers))):
            table.setdefault(key, []).append((rank, role))
    return table


class _Header:
    """A header row, as its columns are given roles."""

    def __init__(
        self, cells: list[str], keys: list[str], mapping: ColumnMap, given: Places, sample: Sample
    ) -> None:
        self.cells, self.keys, self.given, self.sample = cells, keys, given, sample
        self.places, self.bare = dict(given), False
        self.settled = set(mapping)  # roles for which no column is sought
        if mapping.get("score", "") is None:
            self.settled |= _SCORES

    def spare(self) -> Places:
        """The columns with no role yet, by key."""
        used = set(self.places.values())
        return {key: place for place, key in enumerate(self.keys) if place not in used}

    def is_open(self, *wanted: str) -> bool:
        return self.settled.isdisjoint(wanted) and self.places.keys().isdisjoint(wanted)

    def take_named(self, columns: Mapping[str, str | int]) -> None:
        table = _roles_by_key(tuple(columns.items()))
        found = [(*fit, place) for key, place in self.spare().items() for fit in table.get(key, ())]
        # Opp or Tm is a score only if some other column is the name.
        for _, role, place in sorted(found, key=lambda fit: (fit[1] in _SCORES, fit)):
            is_a_name = place in map(self.places.get, BY_TEAM) and role in SCORES_OF[BY_TEAM]
            if self.is_open(role) and not is_a_name:
                self.places[role] = place

    def take_first(self, role: str, headers: str, suits: Callable[[list[str]], bool]) -> None:
        spare = self.spare()
        for place in (spare[key] for key in spellings(headers) if key in spare):
            if self.is_open(role) and suits(self.first_cells(place)):
                self.places[role] = place

    def first_cells(self, place: int) -> list[str]:
        cells = self.sample()[place : place + 1] or [[]]
        return [cell for cell in cells[0] if not is_missing(cell) and cell != self.cells[place]]

    def sides(self) -> Sides | None:
        places, keys = self.places, self.keys
        named = any(set(pair) <= places.keys() for pair in SCORES_OF)
        if not named and not ("team" in places and not set(keys).isdisjoint(_PAIRING)):
            self._take_bare_sides()
        # Names on one side and numbers on the other would make every team two teams.
        pairs = [
            (a, b)
            for a, b in SCORES_OF
            if a in places and b in places
            if self.given.keys() & {a, b}
            or keys[places[a]].endswith("id") == keys[places[b]].endswith("id")
        ]

        def merit(pair: Sides) -> tuple[int, bool, bool]:
            scored = SCORES_OF[pair][0] in places
            return len(self.given.keys() & pair), scored, scored and pair == BY_TEAM

        return max(pairs, key=merit, default=BY_TEAM if "team" in places else None)

    def _take_bare_sides(self) -> None:
        """Two headers that differ only in a mark; a name before an id, and that before the rest."""
        spare = self.spare()
        for sides, marks in ((s, pair) for s, pairs in roles.BARE_SIDES.items() for pair in pairs):
            by_noun = {
                noun: (spare[key], spare[other])
                for key in spare
                for noun, other in _with_other_mark(key, *marks)
                if other in spare
                # Q1 and Q2, if they hold numbers, are quarters.
                if (noun in _NOUNS and marks != ("1", "2")) or self._holds_words(spare[key])
            }
            nouns = [noun for noun in _NOUNS if noun in by_noun] or list(by_noun)
            if nouns and (nouns[0] in _NOUNS or len(nouns) == 1) and self.is_open(*sides):
                self.places |= dict(zip(sides, by_noun[nouns[0]], strict=True))
                self.bare = True
                return

    def _holds_words(self, place: int) -> bool:
        return not all(map(values.is_number, self.first_cells(place)))

    def keep_to(self, sides: Sides) -> None:
        """Drop the roles that belong to other ways of naming the teams."""
        others = {role for pair in SCORES_OF for role in (*pair, *SCORES_OF[pair])}
        others -= {*sides, *SCORES_OF[sides], *BY_WINNER}
        others -= set() if "away" in self.places else {"home"}  # which then names the host
        others |= {"at_home"} if sides == HOSTED else set()
        self.places = {role: place for role, place in self.places.items() if role not in others}
        if self.places.get("tie", -1) == self.places.get("winner"):  # Winner/tie, or winner_tie
            del self.places["tie" if sides == BY_WINNER else "winner"]

    def complete(self, sides: Sides, layout: Layout) -> None:
        """Add the columns that can be told only once the sides are known."""
        places, scores, guess = self.places, SCORES_OF[sides], layout.is_generic
        if sides == BY_TEAM:
            self._complete_team_rows()
        if sides[1] in places:
            self._take_by_side(sides, guess)
        if "wins1" not in self.given and (
            not {"wins1", "wins2"} <= places.keys() or OUTCOMES & places.keys() - {"wins1", "won1"}
        ):  # beside a game's own outcome, wins are a season's record
            for role in ("wins1", "wins2", "ties"):
                places.pop(role, None)
        elif places.get("won1") == places["wins1"]:
            del places["won1"]
        if "wins1" in places:
            places.pop("tie", None)
            self.take_named({"ties": roles.TEAM_ROLES["ties"]})
        if scores[0] in places and scores[1] in places and "score" not in self.given:
            places.pop("score", None)
        if sides != HOSTED and (guess or layout.columns.get("venue") == "#"):
            self._take_venue()
        if not guess:
            return
        for role, is_something_else in _HOMONYMS.items():
            open_to_doubt = role in places and role not in (*self.given, *sides)
            if open_to_doubt and is_something_else(self.first_cells(places[role])):
                del places[role]
        self.take_first("status", "state", _are_states)
        self.take_first("meeting", "meeting", _are_whole_numbers)  # in racing, it names an event
        self.take_first("date", roles.LOOSE_DATES, lambda cells: any(map(is_day, cells)))
        if places.keys().isdisjoint({"date", "score", "wins1", *scores}):
            self.take_first("count", roles.LOOSE_COUNTS, self._are_counts)

    def _are_counts(self, cells: list[str]) -> bool:
        """Whole numbers that are no flags and do not number the rows, beside rows that differ."""
        if not cells or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
            return False
        numbers, named = list(map(int, cells)), spellings(roles.LOOSE_COUNTS)
        serial = numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        rest = (its for key, its in zip(self.keys, self.sample(), strict=False) if key not in named)
        rows = list(filter(any, zip(*rest, strict=False)))
        numbering = serial and (numbers[0] <= 1 or len(numbers) > 4)
        return max(numbers) > 1 and not numbering and len(set(rows)) == len(rows)

    def is_enough(self, sides: Sides) -> bool:
        """Vague headers might be a row of names, unless they stand beside an outcome."""
        paired = sides[1] in self.places or not self.places.keys().isdisjoint(("game", "matchup"))
        vague = self.bare or sides[1] not in self.places
        return paired and not (vague and OUTCOMES.isdisjoint(self.places))

    def _complete_team_rows(self) -> None:
        places = self.places
        self.take_named(roles.TEAM_ROLES)
        if "opponent" not in places:
            self.take_named({"game": roles.LOOSE_GAME_IDS})
        if self.keys[places["team"]] == "teamname":
            for role, headers in roles.TEAM_PLACES.items():
                self.take_first(role, headers, lambda cells: not any(map(values.is_venue, cells)))
        self._take_for_and_against(SCORES_OF[BY_TEAM])
        if self.is_open("team_score") and "score" in places and "score#2" not in self.keys:
            cells = self.first_cells(places["score"])
            if "opponent_score" in places or any(map(values.is_number, cells)):
                places["team_score"] = places.pop("score")

    def _take_for_and_against(self, scores: Sides) -> None:
        spare = self.spare()
        for pair in map(str.split, roles.FOR_AND_AGAINST):
            wanted = self.is_open(scores[1]) and scores[0] not in self.settled
            if wanted and set(pair) <= spare.keys():
                self.places |= {role: spare[key] for role, key in zip(scores, pair, strict=True)}

    def _take_by_side(self, sides: Sides, guess: bool) -> None:
        places, scores = self.places, SCORES_OF[sides]
        first, second = (places[side] for side in sides)
        for bare in _BARE_SCORES:  # Team, Pts, Team, Pts
            twice = [self.keys.index(key) for key in (bare, f"{bare}#2") if key in self.keys]
            if len(twice) == 2 and self.settled.isdisjoint(scores) and scores[1] not in places:
                places |= dict(zip(scores, twice[:: 1 if first < second else -1], strict=True))
        if not guess or not self.spare():
            return
        for other in SCORES_OF.keys() - {sides}:  # Team and Opponent, mapped as team1 and team2
            if all(
                self.keys[places[a]] in spellings(ROLES[b])
                for a, b in zip(sides, other, strict=True)
            ):
                theirs = (ROLES[role] for role in SCORES_OF[other])
                self.take_named(dict(zip(scores, theirs, strict=True)))
                self._take_for_and_against(scores)
        spare, marks = self.spare(), side_marks(self.cells[first], self.cells[second])
        wanted = {scores: roles.POINTS} | ({} if sides == BY_WINNER else roles.BY_SIDE)
        if self.keys[first].endswith("name"):
            wanted |= roles.BESIDE_MASCOTS
        for pair, things in wanted.items():
            for role, place, mark in zip(pair, (first, second), marks, strict=True):
                headers = spellings(roles.either(f"{self.keys[place]} {mark}", things))
                if self.is_open(role) and (key := next(filter(spare.__contains__, headers), None)):
                    places[role] = spare.pop(key)

    def _take_venue(self) -> None:
        """A column of venues is known by its cells, and often has no header."""
        if "venue" in self.settled:
            return
        named = [self.places["venue"]] if "venue" in self.places else []
        spare = [place for key, place in self.spare().items() if key]
        for place in named + spare:
            cells = {cell.lower() for cell in self.first_cells(place)}
            sure = ("@", "at", "away") if place in spare else values.VENUES
            if cells <= values.VENUES.keys() and not cells.isdisjoint(sure):
                self.places["venue"] = place
                return
        if not named or self.keys[named[0]] == "#":
            self.places.pop("venue", None)
            self.take_first("venue", "# #2", lambda cells: set(cells) <= {"N"})


def _with_other_mark(key: str, mark: str, other: str) -> Iterator[tuple[str, str]]:
    """The rest of a key that starts or ends with the mark, and the key with the other mark."""
    if key.startswith(mark):
        yield key.removeprefix(mark), other + key.removeprefix(mark)
    if key.endswith(mark):
        yield key.removesuffix(mark), key.removesuffix(mark) + other


def _are_states(cells: list[str]) -> bool:
    """Final and Postponed, but not NC for North Carolina."""
    return all(map(values.state, cells)) and any(len(cell) > 2 for cell in cells)


def _are_whole_numbers(cells: list[str]) -> bool:
    return all(cell.removesuffix(".0").isdecimal() for cell in cells)


def _are_other_numbers(cells: list[str]) -> bool:
    return any(values.is_number(cell) and cell not in values.FLAGS for cell in cells)


# Headers with a second meaning, and the cells that show it: Draw may be odds, or curling's round.
_HOMONYMS: dict[str, Callable[[list[str]], bool]] = {
    "tie": _are_other_numbers,
    "home": lambda cells: _are_other_numbers([cell for cell in cells if cell != "2"]),
    "completed": lambda cells: any(map(is_day, cells)),
    "count": lambda cells: bool(cells) and not any(map(values.is_number, cells)),
}
