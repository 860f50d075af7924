"""Rows that stand for several games: counts, weights, each side's wins, and matrices."""

import numpy as np

from fastrank.base.names import name_key
from fastrank.base.wording import some
from fastrank.sources.columns import Column, header_key, is_missing
from fastrank.sources.delimited import RawTable

from . import values
from .layouts import LAYOUTS
from .roles import HOSTED, PAIRED
from .sheets import Sheet

_TOTALS = ("", "total", "totals", "sum", "all")
_CODES = ["1", "0", "0.5"]  # as results


def weights(sheet: Sheet, result: np.ndarray) -> np.ndarray | None:
    """How many games each row counts for, if any column says."""
    total = None
    for role, convert, wanted in (
        ("weight", values.number, "a number"),
        ("count", values.count, "a whole number of games"),
    ):
        if role in sheet:
            weight = sheet.parse(role, convert, wanted)
            # A played game's missing weight is refused later.
            weight = np.where(np.isnan(weight) & np.isnan(result), 1.0, weight)
            if role in sheet.places and role not in sheet.mapped and (weight != 1).any():
                counts = f"{sheet.header(role)} counts as that many games"
                sheet.note(f"{counts}; {sheet.how_to_ignore(role)}")
            total = weight if total is None else total * weight
    return total


def spread_wins(sheet: Sheet) -> None:
    """Turn each side's wins, and the ties, into one row for each result with its count."""
    sheet.require("wins2", "wins1")
    tallies = [
        sheet.parse(role, values.count, "a whole number of games", 0.0)
        for role in ("wins1", "wins2", "ties")
    ]
    sheet.note(f"{sheet.header('wins1')} and {sheet.header('wins2')} count each side's wins")
    _one_row_a_result(sheet, np.stack(tallies, axis=1))


def _one_row_a_result(sheet: Sheet, tallies: np.ndarray) -> None:
    rows, kinds = np.nonzero(tallies)
    if not len(rows):
        raise sheet.table.error(sheet.lines[0], "every count is 0, so there are no games")
    sheet.take(rows)
    counts, codes = np.unique(tallies[rows, kinds], return_inverse=True)
    sheet.columns["count"] = Column(list(map(str, counts.tolist())), codes.astype(np.int32))
    sheet.columns["result"] = Column(_CODES, kinds).take(np.arange(len(rows)))


def read_matrix(table: RawTable) -> Sheet | None:
    """Games from a table with the same teams down its side and along its top; None for others."""
    widest = 0
    for row, header in enumerate(table.head):
        if (filled := sum(map(bool, header))) <= widest:
            continue  # only titles stand above the header
        widest = filled
        sample = table.sample(row + 1)
        margin = next((place for place, cells in enumerate(sample) if any(cells)), 0)
        # R writes no header above the rows' names.
        header = [""] * (len(sample) == len(header) + 1) + header
        across = {name_key(name): at for at, name in enumerate(header) if at > margin and name}
        down = [name_key(n) for n in sample[margin]] if sample else []
        down = [key for key in down if key not in _TOTALS]
        if len(down) >= 2 and 2 * len(across.keys() & down) > len(down):
            return _matrix(table, row, header, margin, across)
    return None


def _matrix(
    table: RawTable, row: int, header: list[str], margin: int, across: dict[str, int]
) -> Sheet:
    columns, lines = table.cells(range(len(header)), row + 1, len(header))
    names = columns[margin]
    rows = np.flatnonzero(names.map(lambda name: header_key(name) not in _TOTALS))
    keys = [name_key(names[at]) for at in rows.tolist()]
    for at, key in zip(rows.tolist(), keys, strict=True):
        if key not in across:
            raise table.error(lines[at], f"the matrix has no column for {names[at]!r}")
    if len(set(keys)) < len(keys):
        raise table.error(lines[0], "the matrix has two rows for one team")
    size, chosen = len(rows), [columns[across[key]].take(rows) for key in keys]
    starts = np.cumsum([0, *(len(column.texts) for column in chosen)])
    codes = np.stack([its.codes + at for its, at in zip(chosen, starts, strict=False)], axis=1)
    cells = Column([text for column in chosen for text in column.texts], codes.ravel())
    first, second = np.divmod(np.arange(size * size), size)
    scored = any(map(values.scores_in, cells.texts))
    sides = HOSTED if scored else PAIRED
    teams = names.take(rows)
    by_role = {sides[0]: teams.take(first), sides[1]: teams.take(second), "score": cells}
    sheet = Sheet(table, LAYOUTS["matrix"], {}, {"score": "a cell"}, by_role, lines, sides)
    sheet.kept = rows[first]
    filled = (first != second) & ~cells.map(is_missing)
    sheet.take(filled)
    if others := [repr(header[at]) for key, at in across.items() if key not in set(keys)]:
        sheet.note(f"left out {some(others)}, which the matrix has no row for")
    if scored:
        if _is_mirrored(cells, size):
            sheet.take((first < second)[filled])
            sheet.columns["neutral"] = sheet.filled_with("1")
            sheet.note("read as a matrix of scores that shows each game twice, at neutral sites")
            return sheet
        sheet.note("read as a matrix of scores, in which the rows are the home teams")
        return sheet
    sheet.note("read as a matrix of wins, in which the rows are the winners")
    wins = np.zeros((size, size))
    pairs = tuple(side[filled] for side in (first, second))
    wins[pairs] = sheet.parse("score", values.count_with_halves, "a number of wins")
    halves = wins % 1 > 0  # half a win each way is a tie
    sheet.refuse((halves & ~halves.T)[pairs], lambda _: "half a win is not matched by the other's")
    del sheet.columns["score"]
    ties = np.triu(halves)[pairs]
    _one_row_a_result(sheet, np.stack([np.floor(wins[pairs]), np.zeros(len(ties)), ties], axis=1))
    return sheet


def _is_mirrored(cells: Column, size: int) -> bool:
    """Whether 2-1 always stands opposite 1-2."""
    pairs = np.array([(values.scores_in(text) or [(-1, -1)])[0] for text in cells.texts])
    first, second = (cells.spread(side).reshape(size, size) for side in pairs.T)
    return size > 2 and np.array_equal(first, second.T)
