"""Games as the columns of a table."""

from typing import Any

import numpy as np

from fastrank.base.frames import optional_column, team_column

from .listing import GameList
from .rows import Stage


def game_columns(games: GameList, which: np.ndarray) -> dict[str, Any]:
    """These of `games.rows`, under the headers that `read` knows."""
    import polars as pl

    rows, names = games.rows.take(which), team_column(games.names)
    return {
        "season": optional_column(rows.season.astype(np.int64)),
        "week": optional_column(rows.week.astype(np.int64), -1),
        "date": rows.date,
        "home": names.gather(rows.home),
        "away": names.gather(rows.away),
        **{
            name: getattr(rows, name)
            for name in ("home_score", "away_score", "neutral", "result", "weight")
        },
        "stage": pl.Series([stage.name.lower() for stage in Stage]).gather(rows.stage),
    }
