"""`sweep`: the walkers' ratings and ranks across a grid of p."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fastrank.base import checks
from fastrank.base.errors import InputError
from fastrank.base.frames import optional_column, team_column
from fastrank.base.wording import counted, described
from fastrank.games import Games, Name
from fastrank.kernels.core.ranks import row_ranks
from fastrank.methods.curves import ACCURACY, Curves, checked_grid, number_list
from fastrank.methods.registry import require_games
from fastrank.methods.walkers import Votes, net_order, net_votes
from fastrank.results.ranking import group_notes
from fastrank.results.report import Report, Table
from fastrank.results.standings import unranked_status
from fastrank.running.progress import progress_bar
from fastrank.solvers.chains.chain import Chain
from fastrank.solvers.chains.exact import LEAST_LOG, log_slack

from . import queries
from .table import find_team

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

METHODS = ("random_walk", "rwfl")
_BLOCK = 2**16
_SURELY_FITS = 2**27  # bytes


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Report):
    """`ratings[p, team]` and `ranks[p, team]`, with teams in the order of `teams`."""

    games: Games
    p: np.ndarray
    ratings: np.ndarray
    curves: Curves
    method: str
    settings: Mapping[str, Any]
    errors: np.ndarray | None = None  # standard errors, if walkers were simulated
    remarks: tuple[str, ...] = ()

    @property
    def teams(self) -> tuple[Name, ...]:
        return self.games.teams

    def __getitem__(self, team: Name) -> np.ndarray:
        """A team's rating at each p."""
        return self.ratings[:, find_team(self.games, team)]

    def rank(self, team: Name) -> np.ndarray:
        """A team's rank at each p."""
        return self.ranks[:, find_team(self.games, team)]

    @cached_property
    def ranks(self) -> np.ndarray:
        """Ranks within each group of connected teams; 0 for a provisional or pooled team."""
        groups = self.games.groups
        section = np.where(unranked_status(self.games), -1, groups)
        ranks = np.empty(self.ratings.shape, np.int32)
        for rows, keys, slack in self._orders():
            # Neighbouring rows are in nearly the same order, which a stable sort makes use of.
            first = keys[0].argsort()
            rising = first[keys.take(first, axis=1).argsort(axis=1, kind="stable")]
            ranks[rows] = row_ranks(keys, slack, rising, section, groups.max() + 1)
        ranks.flags.writeable = False
        return ranks

    def _orders(self) -> Iterator[tuple[Any, np.ndarray, np.ndarray]]:
        """Rows, numbers that order the teams there, and the slack within which those tie."""
        if self.errors is None and (self.curves.last_place or self._underflows):
            # Differences, and shares that underflow, have lost what is needed to tell a tie.
            for rows, logs in self.curves.blocks(self.p):
                yield rows, *self.ordering(logs)
        else:
            step = max(1, _BLOCK // len(self.teams))
            for at in range(0, len(self.p), step):
                ratings = self.ratings[at : at + step]
                yield slice(at, at + step), ratings.copy(), np.abs(ratings) * (ACCURACY / 2)

    def ordering(self, logs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From rows of `curves`, numbers that are ordered as the ratings are, and their slack."""
        if self.curves.last_place:
            first, last = np.hsplit(logs, 2)
            return net_order(first, last, ACCURACY)
        return logs, log_slack(logs, ACCURACY)

    def summary(self) -> Table:
        """Each ranked team's best and worst rank, and its rank at the ends and in between."""
        return queries.summary(self)

    def in_top(self, k: int) -> Table:
        """The ranges of the grid in which each team is among the best `k`."""
        return queries.in_top(self, k)

    def swaps(self, a: Name, b: Name) -> Table:
        """Each p at which two teams change places, found exactly between points of the grid."""
        return queries.swaps(self, a, b)

    def plot(self, top: int = 12, *, teams: Iterable[Name] | None = None) -> "Figure":
        """Rank against p, for the `top` teams by best rank, or for the named `teams`."""
        from fastrank.plots.sweeps import plot_sweep

        return plot_sweep(self, top, teams)

    @property
    def title(self) -> str:
        span = f"{counted(len(self.p), 'value')} of p, {self.p.min():.10g} to {self.p.max():.10g}"
        return (
            f"{described(self.method, self.settings)}: {span}, {counted(len(self.games), 'game')}"
        )

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self.games.notes + group_notes(self.games, by_group=True) + self.remarks
        if self.errors is None and self._underflows:
            notes += ("Shares below 1e-304 may show as 0; ranks follow their true values.",)
        return notes

    @cached_property
    def _underflows(self) -> bool:
        if not self.curves.last_place:
            return bool(self.ratings.min() < np.exp(LEAST_LOG))
        return bool(self.curves.exact(np.array([self.p.min(), self.p.max()])).min() < LEAST_LOG)

    def to_polars(self) -> "pl.DataFrame":
        """One row for each p and team."""
        import polars as pl

        count, size = self.ratings.shape
        require_room(count, size, 60)
        team = np.tile(np.arange(size, dtype=np.uint32), count)
        table: dict[str, Any] = {
            "p": self.p.repeat(size),
            "rank": optional_column(self.ranks.ravel()),
            "team": team_column(self.teams).gather(team),
            "rating": self.ratings.ravel(),
        }
        if self.errors is not None:
            table["error"] = self.errors.ravel()
        if self.games.groups.any():
            table["group"] = self.games.groups[team] + 1
        return pl.DataFrame(table)

    def text(self, top: int | None = None) -> str:
        return self.summary().text(top)


def sweep(
    games: Games,
    *,
    p: Any = None,
    method: str = "random_walk",
    clock: str = "rate",
    venue: bool = False,
    margin: float | bool = False,
    half_life: float | None = None,
    steps: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool | None = None,
) -> Sweep:
    """`random_walk` or `rwfl` at every value of `p` (default: 0.501 to 0.999 by 0.001).

    Each share is within a relative 1e-9 of an exact solve. With `steps`, real walkers take that
    many steps at each p instead, and the result has `errors`.
    """
    require_games(games)
    method = checks.choice("method", str(method).casefold().replace("-", "_"), METHODS)
    grid = number_list(np.arange(501, 1000) / 1000 if p is None else p)
    size = len(games.teams)
    require_room(len(grid), size, 12 if steps is None else 20)
    grid = checked_grid(grid)
    votes = Votes(games, venue=venue, margin=margin, half_life=half_life)
    curves = Curves(games, votes, clock, last_place=method == "rwfl", threads=threads)
    settings = {"clock": clock, "venue": venue, "margin": margin, "half_life": half_life}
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
            (Chain(games, to_home, to_away, clock) for to_home, to_away in splits),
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


def require_room(count: int, teams: int, entry_bytes: int = 12) -> None:
    """Refuse a result that memory cannot hold, before any of it is made."""
    needed = count * (teams * entry_bytes + 16)
    if needed > _SURELY_FITS:
        import psutil

        if needed > (free := psutil.virtual_memory().available):
            raise InputError(
                f"{count:,} values of p for {counted(teams, 'team')} need {needed / 1e9:,.1f} GB, "
                f"and {free / 1e9:,.1f} GB of memory is free; use a coarser grid"
            )
