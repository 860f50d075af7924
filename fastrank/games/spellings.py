"""Which spellings of a name are one team."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from fastrank.base.names import Name, fold, tidy


def merge_spellings(
    spellings: Sequence[Name], uses: Callable[[], np.ndarray]
) -> tuple[tuple[Name, ...], np.ndarray, list[Name]]:
    """The sorted distinct teams, each spelling's team, and the teams spelt in several ways.

    Those go under their most used spelling; `uses` counts the games of each one.
    """
    place: dict[Name, int] = {}
    spelling = np.array([place.setdefault(name, len(place)) for name in spellings], int)
    # Object arrays reorder names without visiting them, which matters once they leave the cache.
    names = np.array(_tidied(list(place)), object)
    keys: list[Any] = names.tolist()
    if not all(isinstance(name, int) for name in place):
        keys = fold("\n".join(map(str, keys))).split("\n")  # every `name_key` at once
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__), int)
    ordered = np.array(keys, object)[order]
    starts = np.ones(len(order), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    team = np.empty(len(order), int)
    team[order] = np.cumsum(starts) - 1
    chosen, several = names[order[starts]], np.unique(team[order[~starts]])
    if len(several):
        counts = np.bincount(spelling, uses())
        games: Counter[tuple[int, Name]] = Counter()
        for index in np.flatnonzero(np.isin(team, several)).tolist():
            games[team[index], names[index]] += counts[index]
        # Among equals, Duke comes before DUKE and duke.
        for index, name in sorted(
            games, key=lambda k: (games[k], _is_mixed_case(k[1]), repr(k[1]))
        ):
            chosen[index] = name
    return tuple(chosen.tolist()), team[spelling], chosen[several].tolist()


def _is_mixed_case(name: Name) -> bool:
    return not (str(name).isupper() or str(name).islower())


def _tidied(names: list[Name]) -> list[Name]:
    if all(isinstance(name, int) for name in names):
        return names
    whole = " ".join(map(str, names))  # nearly always tidy already, which one look shows
    plain = whole.isprintable() and "  " not in f" {whole} "
    return names if plain and unicodedata.is_normalized("NFC", whole) else list(map(_tidy, names))


def _tidy(name: Name) -> Name:
    return tidy(name) if isinstance(name, str) else name
