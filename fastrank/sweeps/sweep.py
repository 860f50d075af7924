"""`sweep`: the walkers' ratings and ranks across a grid of p."""

from functools import partial
from typing import Any, Literal, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.wording import counted
from fastrank.games import Games
from fastrank.methods.contract import require_games
from fastrank.methods.curves import Curves, checked_grid, number_list
from fastrank.methods.votes import VoteOptions, Votes
from fastrank.methods.walkers import net_votes
from fastrank.running.chunks import run_chunks
from fastrank.running.progress import progress_bar
from fastrank.solvers.chains.chain import Chain

from .ratings import require_room
from .result import Sweep
from .seasons import SeasonSweeps
from .table import vote_settings

METHODS = ("random_walk", "rwfl")


class _Options(VoteOptions, total=False):
    p: ArrayLike | None
    method: str
    steps: float | None
    seed: int | None
    threads: int | None
    device: str
    progress: bool | None


@overload
def sweep(
    games: Games, *, by_season: Literal[False] = ..., **options: Unpack[_Options]
) -> Sweep: ...
@overload
def sweep(
    games: Games, *, by_season: Literal[True], **options: Unpack[_Options]
) -> SeasonSweeps: ...
def sweep(
    games: Games,
    *,
    p: ArrayLike | None = None,
    method: str = "random_walk",
    by_season: bool = False,
    steps: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool | None = None,
    **options: Unpack[VoteOptions],
) -> Sweep | SeasonSweeps:
    """The walkers' ratings and ranks at every value of p.

    Each share is within a relative 1e-9 of an exact solve.

    Parameters
    ----------
    games : Games
        The results to rate.
    p : array_like, optional
        Values strictly between 0 and 1; by default 0.501 to 0.999 by 0.001.
    method : {"random_walk", "rwfl"}
        What to sweep.
    by_season : bool
        Whether to rate each season on its own, instead of all the games together.
    steps : int, optional
        Real walkers then take this many steps at each p, and the result has `errors`.
    seed : int
        The same seed gives the same result.
    threads : int, optional
        How many to use; every core by default. The result is the same on any number.
    device : {"cpu", "cuda"}
        Where the walkers run.
    progress : bool, optional
        Whether a long run shows a bar; by default, only on a terminal.
    **options
        `clock`, `venue`, `margin` and `half_life`, as in `random_walk`.

    Returns
    -------
    Sweep or SeasonSweeps
        Ratings and ranks, as [p, team]; with `by_season`, one `Sweep` for each season.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.sweep(games, p=[0.6, 0.75, 0.9])["Ash"].round(3).tolist()
    [0.474, 0.692, 0.89]
    """
    require_games(games)
    method = checks.choice("method", str(method).casefold().replace("-", "_"), METHODS)
    grid = number_list(np.arange(501, 1000) / 1000 if p is None else p)
    by_season = checks.flag("by_season", by_season)
    seasons = _each_season(games) if by_season else {0: games}
    size = sum(len(each.teams) for each in seasons.values())
    require_room(len(grid), size, 12 if steps is None else 20)
    if steps is None and (seed is not None or device != "cpu"):
        raise InputError("seed and device are for simulated walkers; give steps too")
    one = partial(_sweep, checked_grid(grid), method, vote_settings(options), steps, seed, device)
    if not by_season:
        return one(games, threads, progress)
    # Simulated walkers use every thread themselves.
    outer, inner = (threads, 1) if steps is None else (1, threads)
    sweeps = {}
    with progress_bar("Seasons", len(seasons), progress) as advance:
        found = run_chunks(
            lambda _, each: one(each, inner, False), None, seasons.values(), threads=outer
        )
        for season, result in zip(seasons, found, strict=True):
            sweeps[season] = result
            advance(1)
    return SeasonSweeps(sweeps)


def _each_season(games: Games) -> dict[int, Games]:
    if missing := np.count_nonzero(games.played.season == 0):
        raise InputError(
            f"by_season needs a season or a date, and none is known for {counted(missing, 'game')}"
        )
    seasons = {season: games.select(season=season) for season in games.seasons}
    for each in seasons.values():
        each.require_games()
    return seasons


def _sweep(
    grid: np.ndarray,
    method: str,
    settings: dict[str, Any],
    steps: float | None,
    seed: int | None,
    device: str,
    games: Games,
    threads: int | None,
    progress: bool | None,
) -> Sweep:
    votes = Votes.of(games, **settings)
    games, curves = votes.games, Curves(votes, last_place=method == "rwfl", threads=threads)
    ratings, errors, remarks = np.empty((len(grid), len(games.teams))), None, []
    if steps is None:
        with progress_bar("Solving", len(grid), progress) as advance:
            if curves.last_place:
                for rows, logs in curves.blocks(grid):
                    ratings[rows] = net_votes(*np.hsplit(logs, 2))
                    advance(len(logs))
            else:
                curves.shares(grid, ratings, advance)
    else:
        from fastrank.walkers import walk_chains

        seed = 0 if seed is None else seed
        settings = settings | {"steps": checks.whole("steps", steps), "seed": seed}
        signs = (1, -1) if curves.last_place else (1,)
        splits = (votes.split(value, 1 - value)[::sign] for value in grid for sign in signs)
        walks = walk_chains(
            (Chain(games, to_home, to_away, votes.clock) for to_home, to_away in splits),
            steps=steps,
            seed=seed,
            threads=threads,
            device=device,
            progress=progress,
            count=len(grid) * len(signs),
        )
        ratings[:], errors, mixed = 0, np.zeros_like(ratings), np.ones(len(grid), bool)
        for number, walk in enumerate(walks):
            row, side = divmod(number, len(signs))
            ratings[row] += signs[side] * walk.shares
            errors[row] = np.hypot(errors[row], walk.errors)
            mixed[row] &= walk.mixed
        errors.flags.writeable = False
        if not mixed.all():
            remarks.append(
                f"The walk has not mixed at {counted((~mixed).sum(), 'value')} of p, first "
                f"{grid[~mixed][0]:.10g}: ratings and errors there are unreliable. Take more steps."
            )
    grid.flags.writeable = ratings.flags.writeable = False
    return Sweep(games, grid, ratings, curves, method, settings, errors, tuple(remarks))
