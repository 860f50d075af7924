"""The checks and tidying that games pass, wherever they came from."""

from collections.abc import Callable, Sequence

import numpy as np

from fastrank.base.checks import MAX_TEAMS, check_size
from fastrank.base.errors import InputError
from fastrank.base.names import Name, name_key
from fastrank.base.wording import some

from .rows import Rows
from .spellings import merge_spellings

MAX_SCORE = 1e9
WEIGHT_RANGE = (1e-12, 1e9)

Where = Callable[[int], str]  # names a row for an error message


def checked_rows(
    spellings: Sequence[Name], rows: Rows, where: Where
) -> tuple[tuple[Name, ...], Rows, tuple[str, ...]]:
    """The distinct teams, the rows with those in place of `spellings`, and notes."""
    check_size(len(set(spellings)) if len(spellings) > MAX_TEAMS else 0, len(rows))

    def uses() -> np.ndarray:
        size = len(spellings)
        return np.bincount(rows.home, minlength=size) + np.bincount(rows.away, minlength=size)

    names, team, merged = merge_spellings(spellings, uses)
    rows = rows.renumbered(team)
    _check_rows(names, rows, where)
    note = f"Names that differ only in case or spaces are merged: {some(merged)}."
    return names, rows, (note,) * bool(merged)


def refuse(bad: np.ndarray, where: Where, cause: Callable[[int], str]) -> None:
    """Raise for the first bad row."""
    if bad.any():
        row = int(bad.argmax())
        raise InputError(f"{where(row)}: {cause(row)}")


def result_from_scores(home_score: np.ndarray, away_score: np.ndarray) -> np.ndarray:
    """1, 1/2 or 0 for the home team; NaN if a score is missing."""
    result = 0.5 * np.add(home_score > away_score, home_score >= away_score, dtype=np.int8)
    result[np.isnan(home_score) | np.isnan(away_score)] = np.nan
    return result


def _check_rows(names: tuple[Name, ...], rows: Rows, where: Where) -> None:
    if names and not name_key(names[0]):  # a blank name sorts first
        refuse((rows.home == 0) | (rows.away == 0), where, lambda _: "a team has no name")
    refuse(rows.home == rows.away, where, lambda i: f"{names[rows.home[i]]!r} plays itself")
    least, most = WEIGHT_RANGE
    refuse(
        ~(((rows.weight >= least) & (rows.weight <= most)) | (rows.weight == 0)),
        where,
        lambda i: f"the weight must be 0, or from {least:g} to {most:g}, not {rows.weight[i]:g}",
    )
    for scores in (rows.home_score, rows.away_score):
        huge = (scores > MAX_SCORE) | (scores < -MAX_SCORE)
        refuse(huge, where, lambda _: f"a score is past the limit of {MAX_SCORE:g}")
