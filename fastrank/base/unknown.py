"""Names in a user's table that the games lack: all of them at once, as an alias table to save."""

import csv
import difflib
import io
from collections.abc import Iterable, Sequence

from .errors import UnknownNames
from .names import Directory, Name, name_key
from .wording import printable

ADVICE = "correct this table of their nearest matches, save it, and give it as aliases"
_MOST_COMPARISONS = 200_000  # about a second's worth; names beyond are listed without a match


def alias_lines(unknown: Sequence[Name], candidates: Iterable[Name]) -> list[str]:
    """The lines of a CSV file: each unknown name, and the candidate most like it, if any is."""
    spelled = {name_key(name): name for name in candidates}
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["alias", "name"])
    for row, name in enumerate(unknown):
        key = name_key(name)
        keys = list(spelled) if row * len(spelled) < _MOST_COMPARISONS else []
        near = difflib.get_close_matches(key, keys, n=1, cutoff=0.8)
        near = near or sorted((k for k in keys if key.startswith(k) or k.startswith(key)), key=len)
        near = near or difflib.get_close_matches(key, keys, n=1, cutoff=0.5)
        table.writerow([printable(name), printable(spelled[near[-1]]) if near else ""])
    return text.getvalue().splitlines()


def require_known(problem: str, names: Sequence[Name], teams: Directory) -> None:
    """Raise if any of the names is not a team's. Only teams not yet named are suggested."""
    places = [teams.get(name) for name in names]
    if unknown := [name for name, place in zip(names, places, strict=True) if place is None]:
        taken = set(places)
        free = (team for place, team in enumerate(teams.names) if place not in taken)
        lines = alias_lines(list(dict.fromkeys(unknown)), free)
        raise UnknownNames("\n".join([f"{printable(problem)}; {ADVICE}:", *lines]))
