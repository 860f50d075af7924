"""`sweep`: the walkers' ratings and ranks across a grid of p."""

from typing import Unpack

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
from fastrank.running.progress import progress_bar
from fastrank.solvers.chains.chain import Chain

from .ratings import require_room
from .result import Sweep
from .table import vote_settings

METHODS = ("random_walk", "rwfl")


def sweep(
    games: Games,
    *,
    p: ArrayLike | None = None,
    method: str = "random_walk",
    steps: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool | None = None,
    **options: Unpack[VoteOptions],
) -> Sweep:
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
    Sweep
        Ratings and ranks, as [p, team].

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
    size = len(games.teams)
    require_room(len(grid), size, 12 if steps is None else 20)
    grid = checked_grid(grid)
    settings = vote_settings(options)
    votes = Votes.of(games, **settings)
    games, curves = votes.games, Curves(votes, last_place=method == "rwfl", threads=threads)
    ratings, errors, remarks = np.empty((len(grid), size)), None, []
    if steps is None:
        if seed is not None or device != "cpu":
            raise InputError("seed and device are for simulated walkers; give steps too")
        with progress_bar("Solving", len(grid), progress) as advance:
            for rows, logs in curves.blocks(grid):
                if curves.last_place:
                    ratings[rows] = net_votes(logs[:, :size], logs[:, size:])
                elif isinstance(rows, slice):
                    np.exp(logs, out=ratings[rows])
                else:
                    ratings[rows] = np.exp(logs)
                advance(len(logs))
    else:
        from fastrank.walkers import walk_chains

        seed = 0 if seed is None else seed
        settings |= {"steps": checks.whole("steps", steps), "seed": seed}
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
