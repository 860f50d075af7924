"""The ratings that a method gives to `Ranking`, checked."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fastrank.base.errors import InputError
from fastrank.base.wording import some
from fastrank.games import Games

TeamValues = Mapping[str, float] | Mapping[int, float] | Mapping[str | int, float] | ArrayLike


def checked_values(games: Games, given: Any) -> np.ndarray:
    """A read-only array in the order of `games.teams`."""
    if not isinstance(games, Games):
        raise InputError(f"a Ranking takes the Games first, not {type(games).__name__}")
    # A pandas Series that is merely numbered from 0 is an array, unless the teams are numbers too.
    if hasattr(given, "items"):
        numbered = hasattr(given, "index") and np.array_equal(given.index, range(len(given)))
        given = given if numbered and isinstance(games.teams[0], str) else _by_name(games, given)
    try:
        values = np.array(given, float)
    except (TypeError, ValueError):
        raise InputError(
            "ratings must be numbers: a mapping by team, a Series or an array"
        ) from None
    if values.shape != (len(games.teams),):
        raise InputError(
            f"a Ranking needs one rating for each of the {len(games.teams):,} in games.teams, "
            f"not an array of shape {values.shape}"
        )
    if np.count_nonzero(finite := np.isfinite(values)) < len(values):
        team = finite.argmin()
        raise InputError(
            f"the rating of {games.teams[team]!r} is {values[team]}, not a finite number"
        )
    values.flags.writeable = False
    return values


def _by_name(games: Games, given: Any) -> list[Any]:
    """Teams that have not played may be named too. A pool that is not named is rated last."""
    found: dict[int, Any] = {}
    for name, value in given.items():
        if (node := games.directory.get(name)) is None:
            games.listing[name]  # refuses an unknown name
        elif node in found:
            raise InputError(f"the ratings name {name!r} twice")
        else:
            found[node] = value
    members = games.teams[: len(games.teams) - games.field.pooled]
    if missing := [team for node, team in enumerate(members) if node not in found]:
        raise InputError(f"there is no rating for {some(missing)}")
    lowest = min(found.values()) if len(found) < len(games.teams) else None
    return [found.get(node, lowest) for node in range(len(games.teams))]
