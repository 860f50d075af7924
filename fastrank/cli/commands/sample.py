from pathlib import Path
from typing import Annotated

import typer

import fastrank as fr
from fastrank.base.errors import InputError
from fastrank.cli.shared import Seed, command, tell


@command
def sample(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Write to this new .csv or .parquet file.")
    ],
    seed: Seed = 0,
) -> None:
    """Write a made-up league to learn with: five seasons, the last one unfinished."""
    import numpy as np

    from fastrank.base.frames import frame_of
    from fastrank.games.listing import game_columns
    from fastrank.results.report import Table

    if file.is_file():
        raise InputError(f"{file} exists already, and may hold games of yours; name a new file")
    if file.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"the sample is written as .csv or .parquet, not as {file}")
    games = fr.sample(seed)
    rows = games.rows
    columns = frame_of(game_columns(games, np.arange(len(rows)))).to_dict()
    table = {name: columns[name] for name in ("season", "week", "date", "home", "away")}
    table |= {name: columns[name].cast(int) for name in ("home_score", "away_score")}
    sides = {
        n: np.take(games.conferences, getattr(rows, n))
        for n in ("home_conference", "away_conference")
    }
    Table(frame_of({**table, **sides, "conference_game": rows.conference_game == 1})).save(file)
    tell(
        f"Wrote {len(rows):,} made-up games to {file}; {len(rows) - len(games)} are still to play."
    )
