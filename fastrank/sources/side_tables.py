"""Small tables that go with games: teams, polls, members and aliases."""

import re
import statistics
from collections.abc import Mapping

import polars as pl

from fastrank.base.errors import InputError
from fastrank.base.names import name_key

from .columns import header_key, numbered
from .delimited import RawTable, TextTable
from .raw_tables import open_table
from .types import TableSource

Aliases = Mapping[str, str] | Mapping[int, str] | TableSource

# Headers' keys, best first.
_TEAM_HEADERS = "team teams teamname school member members club player name"
_ALIAS_HEADERS = "alias from former old oldname variant spelling teamid id"
_NAME_HEADERS = f"to current new newname canonical {_TEAM_HEADERS}"
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")


def read_table(source: TableSource) -> pl.DataFrame:
    """A table from a path or a frame: stripped text, null for blanks, and lower_snake_case headers.

    The added column `line` tells a person where each row is.
    """
    table = open_table(source)
    start = header_row(table)
    header = table.head[start]
    names = numbered(["line", *(_snake_case(cell) or "unnamed" for cell in header)], "_")
    keys = list(map(header_key, header))
    rows = [
        (line, *(cell or None for cell in cells))
        for line, cells in _rows(table, start + 1, len(header))
        if header_key(cells[0]) != keys[0] or list(map(header_key, cells)) != keys
    ]
    if len(set(names)) < len(names):
        raise InputError(f"{table.name} has two columns with one name")
    columns = [
        pl.Series(name, [row[place] for row in rows], pl.String if place else pl.Int64)
        for place, name in enumerate(names)
    ]
    return pl.DataFrame([*columns[1:], columns[0]])


def read_members(source: TableSource) -> list[str]:
    """The names in a table's team column, or in a list with one name a line."""
    table = open_table(source)
    start = header_row(table)
    keys = list(map(header_key, table.head[start]))
    column = _place_of(_TEAM_HEADERS, keys)
    if column is not None and len(keys) > 1:
        names = [row[column] for _, row in _rows(table, start + 1, len(keys))]
    elif statistics.median_low(sum(map(bool, row)) for row in table.head if any(row)) > 1:
        raise InputError(f"{table.name} must have one name a line, or a column called team")
    else:
        names = _whole_lines(table)
        names = names[_place_of(_TEAM_HEADERS, list(map(header_key, names[:5]))) :]
    headers = _TEAM_HEADERS.split()
    names = [name for name in names if name and header_key(name) not in headers]
    if not names:
        raise InputError(f"{table.name} names no teams")
    return names


def read_aliases(source: Aliases) -> dict[str, str]:
    """The final name for the key of each alias, from a mapping or a table of alias and name."""
    if isinstance(source, Mapping):
        pairs = [("aliases", str(alias), str(name)) for alias, name in source.items()]
    else:
        pairs = _pairs(open_table(source))
    names: dict[str, str] = {}
    for place, alias, name in pairs:
        if not (name_key(alias) and name_key(name)):
            raise InputError(f"{place}: an alias and a name are both needed")
        if name_key(earlier := names.setdefault(name_key(alias), name)) != name_key(name):
            raise InputError(f"{place}: {alias!r} stands for both {earlier!r} and {name!r}")
    for key in names:
        path = {key: None}
        while (onward := name_key(names[key])) in names and onward != key:
            if onward in path:
                raise InputError(f"the aliases of {names[key]!r} go round in a circle")
            path[key := onward] = None
        names.update(dict.fromkeys(path, names[key]))
    return names


def read_numbered_names(path: str) -> dict[str, str]:
    return {number: name for _, number, name in _pairs(open_table(path))}


def header_row(table: RawTable) -> int:
    """The first row that is about as full as most, and so no title."""
    filled = [sum(map(bool, row)) for row in table.head]
    usual = statistics.median_high([count for count in filled if count > 1] or [1])
    return next(row for row, count in enumerate(filled) if count >= usual - (usual > 3))


def _pairs(table: RawTable) -> list[tuple[str, str, str]]:
    """Each row's place, alias and name. Without known headers they are the first two columns."""
    start = header_row(table)
    keys = list(map(header_key, table.head[start]))
    if len(keys) < 2:
        raise InputError(f"{table.name} must have two columns: an alias and the name it stands for")
    alias, name = _place_of(_ALIAS_HEADERS, keys), _place_of(_NAME_HEADERS, keys)
    headed = alias is not None or name is not None
    if alias is None:
        alias = int(name == 0)
    if name is None:
        name = int(alias == 0)
    return [
        (f"{table.name}, {table.unit} {line}", row[alias], row[name])
        for line, row in _rows(table, start + headed, len(keys))
    ]


def _place_of(headers: str, keys: list[str]) -> int | None:
    return next((keys.index(key) for key in headers.split() if key in keys), None)


def _rows(table: RawTable, start: int, width: int) -> list[tuple[int, tuple[str, ...]]]:
    """The rows that are not empty, each with its line."""
    columns, lines = table.cells(range(width), start, width)
    rows = zip(*(column.map(str, object).tolist() for column in columns), strict=True)
    return [(line, row) for line, row in zip(lines, rows, strict=True) if any(row)]


def _whole_lines(table: RawTable) -> list[str]:
    """In a plain list, a comma is part of the name."""
    if not isinstance(table, TextTable):
        return [next(filter(None, row)) for _, row in _rows(table, 0, len(table.head[0]))]
    names = (line.strip().strip(",;").strip('"').strip() for line in table.lines())
    return [name for name in names if name]


def _snake_case(header: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", _WORD_START.sub("_", header).lower()))
