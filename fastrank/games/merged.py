"""Many votes among few teams, as a few weighted rows."""

import weakref
from dataclasses import replace

import numpy as np

from .games import Games

_KNOWN: weakref.WeakKeyDictionary[Games, Games] = weakref.WeakKeyDictionary()


def merged(games: Games) -> Games:
    """Each kind of game once, weighted by its count. Their order and dates are lost.

    Games with scores, fading or fractional weights stay as they are, as do sparse schedules.
    """
    if games in _KNOWN:
        return _KNOWN[games]
    rows, size = games.played, len(games.teams)
    if len(rows) < size * size or games.half_life is not None:
        return games
    if not np.isnan(rows.home_score).all() or (games.counts != rows.weight).any():
        return games
    from fastrank.kernels.methods.resampling import identical_games

    first, weight = identical_games(
        size, rows.home, rows.away, rows.result, rows.neutral, rows.weight
    )
    _KNOWN[games] = games.with_played(replace(rows.take(first), weight=weight))
    return _KNOWN[games]
