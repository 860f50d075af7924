"""Playing many seasons in chunks, and counting how they end."""

from collections.abc import Iterator

import numpy as np

from fastrank.kernels.core.vectors import LANES
from fastrank.kernels.season.tallies import count_swings, count_values
from fastrank.running.chunks import Cluster, thread_count
from fastrank.running.processes import run_python_chunks
from fastrank.running.progress import progress_bar

from .playing import Ending, Simulator
from .season import Season

MOST_SWING_GAMES = 512
NO_SWINGS = ("title_game", "playoff_with_title")
# In rows of tables: a batch's stay near the processor, and a chunk takes about a fifth of a second.
_BATCH_ROWS, _CHUNK_ROWS = 3_000_000, 80_000_000
# By name, counts[row, value] of seasons:
#   each event, and "order"    [place, team]
#   "wins", "losses"           [team, how many more]
#   "points"                   [team, points above `least_points`]
#   "next"                     [next week's game, (away win, tie, home win)]
# and "swings" is [event, team, each of those games' away wins and home wins].
Counts = dict[str, np.ndarray]


def count_seasons(
    simulator: Simulator,
    sims: int,
    *,
    fresh: bool,
    threads: int | None,
    client: Cluster,
    progress: bool | None,
) -> Counts:
    """A season's course depends on its number alone, so the chunks may be of any size."""
    calls = simulator.player.calls + (simulator.selector.calls if simulator.selector else 0)
    most = min(_CHUNK_ROWS / _rows(simulator.season), sims / thread_count(threads))
    step = LANES if calls else LANES * max(1, int(np.ceil(most / LANES)))

    def chunks() -> Iterator[range]:
        return (range(start, min(start + step, sims)) for start in range(0, sims, step))

    totals: Counts = {}
    results = run_python_chunks(
        _count, simulator, chunks(), calls=calls * sims, fresh=fresh, threads=threads, client=client
    )
    with progress_bar("Seasons", sims, progress) as advance:
        for seasons, counts in zip(chunks(), results, strict=True):
            for name, part in counts.items():
                totals[name] = np.add(totals.get(name, 0), part, dtype=np.int32)
            advance(len(seasons))
    return totals


def events_of(counts: Counts) -> list[str]:
    """They are counted first."""
    return list(counts)[: list(counts).index("order")]


def games_left(season: Season) -> np.ndarray:
    sides = np.append(season.future.home, season.future.away)
    return np.bincount(sides, minlength=len(season.teams))


def _rows(season: Season) -> int:
    """About how many one season takes."""
    return 2 * len(season.future) + len(season.teams) * (season.weeks + 16)


def _count(simulator: Simulator, seasons: range) -> Counts:
    counts: Counts = {}
    step = LANES * max(1, _BATCH_ROWS // _rows(simulator.season) // LANES)
    spare: list[np.ndarray] = []
    for start in range(seasons.start, seasons.stop, step):
        ending = simulator.play(range(start, min(start + step, seasons.stop)), spare)
        _add(simulator, ending, counts)
        spare = ending.batch.tables
    return counts


def _add(simulator: Simulator, ending: Ending, counts: Counts) -> None:
    season, batch, fixtures = simulator.season, ending.batch, simulator.player.fixtures
    size, seasons, most = len(season.teams), len(batch.seasons), games_left(season).max()

    def total(name: str, *shape: int) -> np.ndarray:
        if name not in counts:
            counts[name] = np.zeros(shape, np.int32)
        return counts[name]

    def count(name: str, table: np.ndarray, values: int) -> None:
        whole = table if table.dtype == np.uint32 else table.astype(np.int32).view(np.uint32)
        count_values(np.ascontiguousarray(whole), seasons, total(name, table.shape[1], values))

    for name, teams in (ending.events | {"order": ending.order}).items():
        count(name, teams, size + 1)
    wins, losses, _ = batch.totals(fixtures, np.arange(len(fixtures)), np.zeros((3, size)))
    count("wins", wins, most + 1)
    count("losses", losses, most + 1)
    if points := season.competition.points:
        gained = ending.record - simulator.standings.least_points.astype(np.float32)[:, None]
        count("points", gained, most * (points[0] - points[2]) + 1)

    followed = min(season.week_start[:2][-1], MOST_SWING_GAMES)
    count("next", np.sign(batch.margin[:, :followed]) + 1, 3)
    swung = [teams for name, teams in ending.events.items() if name not in NO_SWINGS]
    event = np.arange(len(swung)).repeat([teams.shape[1] for teams in swung])
    swings = total("swings", len(swung), size, 2 * followed)
    teams, scratch = np.ascontiguousarray(np.hstack(swung)), np.empty(2 * followed, np.int32)
    count_swings(teams, event, batch.margin, seasons, scratch, swings)
