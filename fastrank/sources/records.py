"""JSON and JSON Lines as a table. A nested field has its path for a header, as `home.name`."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from fastrank.base.checks import check_size
from fastrank.base.errors import InputError

from .columns import Column, as_text
from .delimited import HEAD_ROWS, Cells, RawTable

JSON_START = re.compile(rb'\s*(?:\{\s*["}]|\[\s*(?:[{\]]|\[\s*["\d]))')
_DEEPEST = 3
_Record = dict[str, Any]


class RecordTable(RawTable):
    """The standard parser takes fields of any mixed types, and works in a forked process."""

    unit, is_labelled = "record", True

    def __init__(self, name: str, text: bytes) -> None:
        try:
            values = list(_values(text.decode()))
            records = _records(values if len(values) > 1 else values[0])
        except json.JSONDecodeError as error:
            raise InputError(f"{name}, line {error.lineno}: not valid JSON: {error.msg}") from None
        except (RecursionError, ValueError):
            raise InputError(f"{name} is JSON that is too deep or irregular to read") from None
        if not records:
            raise InputError(f"{name} is JSON with no list of objects, one for each game")
        check_size(0, len(records), name)
        fields = dict(_fields(records))
        self.name, self._fields, self.head = name, list(fields.values()), [list(fields)]

    def sample(self, start: int) -> list[list[str]]:
        return [list(map(_text, field[:HEAD_ROWS])) for field in self._fields]

    def cells(self, indices: Sequence[int], start: int, width: int) -> Cells:
        columns = [Column.of(list(map(_text, self._fields[index]))) for index in indices]
        return Cells(columns, range(1, len(self._fields[0]) + 1))

    def release(self) -> None:
        del self._fields


def _values(text: str) -> Iterator[Any]:
    """One value for JSON, and one a line for JSON Lines."""
    decoder, word, end = json.JSONDecoder(), re.compile(r"\S"), 0
    while start := word.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _records(value: Any) -> list[_Record]:
    """The objects of a list, of an object's one list of them, or of an object of columns."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) for row in value):
            return [dict(zip(map(str, value[0]), row, strict=True)) for row in value[1:]]
        return value if all(isinstance(record, dict) for record in value) else []
    if not isinstance(value, dict):
        return []
    parts = list(value.values())
    lists = [part for part in parts if part and isinstance(part, list) and type(part[0]) is dict]
    if lists:
        named = (value[key] for key in ("games", "matches", "results") if value.get(key) in lists)
        return _records(next(named, max(lists, key=len)))
    if parts and all(isinstance(part, dict) for part in parts):
        if not all(key.isdecimal() for key in parts[0]):
            return parts  # games by their ids
        parts = [list(part.values()) for part in parts]  # as pandas writes columns
    if not all(isinstance(part, list) for part in parts):
        return [value]
    return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]


def _fields(records: list[_Record], path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[Any]]]:
    keys = dict.fromkeys(chain.from_iterable(records))
    if len(keys) * len(records) > 10**6 + 100 * sum(map(len, records)):
        if path:
            return
        raise ValueError("nearly every object has fields of its own")
    for key in keys:
        values = [record.get(key) for record in records]
        if dict in set(map(type, values)) and len(path) < _DEEPEST:
            yield from _fields([v if type(v) is dict else {} for v in values], (*path, key))
        else:
            yield ".".join((*path, key)), values


def _text(value: Any) -> str:
    """A list of two numbers is a score."""
    if type(value) is str:
        return value
    return "-".join(map(as_text, value)) if type(value) is list else as_text(value)
