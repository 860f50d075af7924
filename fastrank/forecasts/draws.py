"""The draw of a knockout: from Kaggle's seeds and slots, from numbered seeds, or from a list."""

import graphlib
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from fastrank.base.errors import InputError
from fastrank.base.unknown import require_known
from fastrank.base.wording import some
from fastrank.games import Games, Name
from fastrank.sources.types import TableSource

from .formats import MAX_TEAMS, seed_lines

Seeds = TableSource | Sequence[Name | None]
_BYE = ("", "bye", "none")


class Draw(NamedTuple):
    """The entrants are nodes 0, 1 and so on. Each game is the next node, and the last the final."""

    teams: list[int]  # indices into `Games.names`
    seeds: list[str] | None
    games: list[tuple[int, int]]  # the two nodes whose winners meet

    @property
    def seed_numbers(self) -> list[int]:
        """The first number in each seed, as 3 in W03."""
        numbers = [re.search(r"\d+", seed) for seed in self.seeds or ()]
        if not numbers or not all(numbers):
            raise InputError("hosted_rounds needs a table of seeds that have numbers")
        return [int(number[0]) for number in numbers if number]


def read_draw(games: Games, year: int, seeds: Seeds, slots: TableSource | None) -> Draw:
    if isinstance(seeds, Sequence) and not isinstance(seeds, str):
        table = {"team": ["" if team is None else str(team) for team in seeds]}
    else:
        table = _columns(seeds, year, "seeds", ("team",))
    names, labels = table["team"], table.get("seed")
    if "teamid" in table:
        names = _named(names, games)
    if len(names) > 2 * MAX_TEAMS:
        raise InputError(f"a draw of {len(names):,} lines is past the limit of {2 * MAX_TEAMS:,}")
    real = [line for line, name in enumerate(names) if name.strip().casefold() not in _BYE]
    entrants = [names[line] for line in real]
    require_known("the draw has teams that the games lack", entrants, games.listing)
    teams = [games.listing[name] for name in entrants]
    if twice := [name for name, team in zip(entrants, teams, strict=True) if teams.count(team) > 1]:
        raise InputError(f"{twice[0]!r} is in the draw twice")
    if len(teams) < 2:
        raise InputError("a draw needs at least two teams")
    if labels is None:
        if slots is not None:
            raise InputError("slots need seeds as a table with the columns seed and team")
        entrant = {line: node for node, line in enumerate(real)}
        return Draw(teams, None, _paired([entrant.get(line) for line in range(len(names))]))
    labels = [labels[line] for line in real]
    if slots is not None:
        return Draw(teams, labels, _slotted(labels, slots, year))
    numbered = [str(seed) for seed in range(1, len(teams) + 1)]
    if sorted(labels) != sorted(numbered):
        raise InputError(f"without slots, the seeds must be the numbers 1 to {len(teams)}")
    lines = [labels.index(numbered[s]) if s < len(teams) else None for s in seed_lines(len(teams))]
    return Draw(teams, labels, _paired(lines))


def _columns(
    source: TableSource, year: int, what: str, needed: tuple[str, ...]
) -> dict[str, list[str]]:
    """A table's columns as text; from one with a column of seasons, that year's rows."""
    from fastrank.sources.side_tables import read_table

    name = os.fspath(source) if isinstance(source, str | os.PathLike) else f"the table of {what}"
    columns = {c.name: [cell or "" for cell in c] for c in read_table(source).iter_columns()}
    keys = {key.replace("_", ""): cells for key, cells in columns.items()}
    if "teamid" in keys:
        keys.setdefault("team", keys["teamid"])
    if not set(needed) <= set(keys):
        raise InputError(
            f"{name} needs the columns {some(needed)}; it has {some(list(columns)[:-1])}"
        )
    rows = [row for row, cell in enumerate(keys.get("season", ())) if cell == str(year)]
    if "season" in keys and not rows:
        raise InputError(f"{name} has no rows of season {year}, which is that of the last result")
    return {key: [cells[row] for row in rows] for key, cells in keys.items()} if rows else keys


def _named(numbers: list[str], games: Games) -> list[str]:
    """Kaggle's teams are numbers, which the reader has named from a file of teams."""
    from fastrank.sources.side_tables import read_numbered_names

    names: dict[str, str] = {}
    for path in games.sources:
        if os.path.basename(path).casefold().removesuffix(".gz").endswith("teams.csv"):
            names |= read_numbered_names(path)
    return [names.get(number, number) for number in numbers]


def _paired(lines: list[int | None]) -> list[tuple[int, int]]:
    """Neighbours meet, round after round. None is a bye."""
    if len(lines) & (len(lines) - 1):
        raise InputError(
            f"a list of {len(lines)} lines is no bracket: fill it to a power of two with byes, "
            "or give a table with the columns seed and team"
        )
    entrants, games = sum(line is not None for line in lines), list[tuple[int, int]]()
    while len(lines) > 1:
        pairs, lines = zip(lines[::2], lines[1::2], strict=True), []
        for first, second in pairs:
            if first is None or second is None:
                lines.append(second if first is None else first)
            else:
                lines.append(entrants + len(games))
                games.append((first, second))
    return games


def _slotted(seeds: list[str], source: TableSource, year: int) -> list[tuple[int, int]]:
    table = _columns(source, year, "slots", ("slot", "strongseed", "weakseed"))
    sides = zip(table["strongseed"], table["weakseed"], strict=True)
    slots = dict(zip(table["slot"], sides, strict=True))
    used = [side for pair in slots.values() for side in pair]
    if unknown := [side for side in used if side not in slots and side not in seeds]:
        raise InputError(f"the slots name seeds that no team has: {some(unknown)}")
    if unused := [seed for seed in seeds if seed not in used]:
        raise InputError(f"no slot has these seeds: {some(unused)}")
    try:
        order = [slot for slot in graphlib.TopologicalSorter(slots).static_order() if slot in slots]
    except graphlib.CycleError:
        order = []
    node = {name: index for index, name in enumerate([*seeds, *order])}
    if not len(node) == len(set(used)) + 1 == len(used) + 1 == 2 * len(seeds) - 1:
        raise InputError("the slots must lead to one final, and use each seed and slot once")
    return [(node[slots[slot][0]], node[slots[slot][1]]) for slot in order]
