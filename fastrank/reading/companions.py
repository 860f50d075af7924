"""Files that lie beside a file of games and complete it."""

import os
from collections.abc import Iterable

from fastrank.base.errors import InputError
from fastrank.sources.side_tables import read_numbered_names

from .sheets import Sheet


def beside(sheet: Sheet, names: Iterable[str]) -> list[str]:
    """The paths of those of these files that lie in the sheet's folder, in any letter case."""
    if sheet.table.path is None:
        return []
    folder, own = os.path.split(sheet.table.path)
    try:
        present = {entry.lower().removesuffix(".gz"): entry for entry in os.listdir(folder or ".")}
    except OSError:
        return []
    found = (present.get(name.lower(), own) for name in names)
    return [os.path.join(folder, entry) for entry in found if entry != own]


def name_teams(sheet: Sheet) -> bool:
    """Replace the teams' numbers by their names; false if no file beside it gives them."""
    assert sheet.layout.name_files is not None
    for side in sheet.sides:
        sheet.rewrite(side, lambda number: number.removesuffix(".0"))
    numbers = {text for side in sheet.sides for text in sheet.columns[side].texts}
    paths = beside(sheet, sheet.layout.name_files(os.path.basename(sheet.table.name)))
    if not paths or not all(number.isdecimal() for number in numbers - {""}):
        return False
    tables = {path: read_numbered_names(path) for path in paths}
    path = max(tables, key=lambda path: len(numbers & tables[path].keys()))
    names = tables[path]
    for side in sheet.sides:
        column = sheet.columns[side]
        if not names.keys() >= set(column.texts):
            row = int(column.map(lambda text: text not in names).argmax())
            raise InputError(f"{sheet.where(row)}: team {column[row]!r} is not in {path}")
        sheet.rewrite(side, names.__getitem__)
    sheet.sources += paths
    return True
