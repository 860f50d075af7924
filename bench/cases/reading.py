"""Files into `Games`, beside the time that Polars takes only to load the same table."""

import functools
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import fastrank as fr

from ..harness import Sides, case, data

_FOLDER = tempfile.TemporaryDirectory(prefix="fastrank-bench-")
_PEER = "polars.read_csv alone"


def _pairs(games: int, teams: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    home = random.integers(0, teams, games)
    return home, (home + random.integers(1, teams, games)) % teams


def _synthetic_file(games: int, teams: int) -> Path:
    """Twenty seasons of dates, names and scores, written in pieces to keep the peak memory true."""
    random = np.random.default_rng(1)
    names = pl.Series([f"Team {number}" for number in range(teams)])
    path, size = Path(_FOLDER.name, f"{games}-{teams}.csv"), games // 20
    with path.open("wb") as file:
        for season in range(20):
            home = random.integers(0, teams, size)
            columns = {
                "date": np.datetime64(f"{2000 + season}-08-15")
                + random.integers(0, 270, size).astype("m8[D]"),
                "home": names[home],
                "away": names[(home + random.integers(1, teams, size)) % teams],
                "home_score": random.integers(0, 60, size),
                "away_score": random.integers(0, 60, size),
            }
            pl.DataFrame(columns).sort("date").write_csv(file, include_header=not season)
    return path


def _beside_polars(path: Path, **options) -> Sides:
    def agree(games: int, frame: pl.DataFrame) -> None:
        assert games == len(frame)

    return Sides(lambda: len(fr.read(path)), lambda: pl.read_csv(path, **options), agree=agree)


def _synthetic(games: int, teams: int) -> Sides:
    return _beside_polars(_synthetic_file(games, teams))


def _real(name: str, **options) -> Sides:
    return _beside_polars(data(name), **options)


case("five teams", peer=_PEER)(functools.partial(_synthetic, 20, 5))
case("a season", peer=_PEER)(functools.partial(_real, "cfbd/2015.csv", infer_schema=False))
case("international soccer", peer=_PEER)(functools.partial(_real, "soccer/results.csv"))
case("Kaggle basketball", peer=_PEER)(
    functools.partial(_real, "kaggle/WRegularSeasonCompactResults.csv")
)
case("a million games", peer=_PEER, target=1 / 3)(functools.partial(_synthetic, 10**6, 5000))
case("a million games of 100,000 teams", peer=_PEER, target=1 / 3)(
    functools.partial(_synthetic, 10**6, 100_000)
)
case("ten million games", peer=_PEER, target=1 / 3)(functools.partial(_synthetic, 10**7, 5000))


@case("from_results, a million games of 100,000 teams", peer="numpy.unique alone")
def integer_arrays() -> Sides:
    winners, losers = _pairs(10**6, 100_000)

    def agree(teams: tuple[int, ...], numbered: tuple[np.ndarray, np.ndarray]) -> None:
        assert teams == tuple(numbered[0].tolist())

    return Sides(
        lambda: fr.Games.from_results(winners, losers).teams,
        lambda: np.unique(np.concatenate([winners, losers]), return_inverse=True),
        agree=agree,
    )
