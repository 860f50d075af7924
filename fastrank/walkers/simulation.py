"""`simulate`, and its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Unpack

import numpy as np

from fastrank.base.errors import InputError
from fastrank.base.frames import Figure
from fastrank.games import Games
from fastrank.methods.chain_ranking import ChainRanking
from fastrank.methods.contract import Options
from fastrank.methods.registry import MethodChoice, all_methods, find_method
from fastrank.methods.votes import WalkerOptions
from fastrank.odds.model import Odds
from fastrank.results.headings import dated
from fastrank.results.ranking import Ranking
from fastrank.results.standings import Standings, standings
from fastrank.running.chunks import Cluster, connected
from fastrank.running.progress import progress_bar

from . import estimates
from .walk import Run, Walk, walk_chain


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Ranking):
    """A ranking by real walkers, beside the exact answer that they should approach.

    Attributes
    ----------
    errors : ndarray
        Each rating's standard error.
    exact : ChainRanking
        The exact shares.
    mixed : bool
        False if the walkers never forgot where they started.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> run = fr.simulate(games, steps=10**6)
    >>> run.steps, run.mixed, run.distance < 0.01
    (1000000, True, True)
    """

    exact: ChainRanking = field(kw_only=True)
    walk: Walk = field(kw_only=True)
    mixed: bool = field(kw_only=True)  # False if the walkers never forgot where they started

    @cached_property
    def standings(self) -> Standings:
        slack = estimates.Z_95 * self.walk.own_errors
        return standings(self.games, self.values, slack, by_group=True, noisy=True)

    @cached_property
    def errors(self) -> np.ndarray:
        """Each rating's standard error."""
        return self.arranged(self.walk.errors, 0.0)

    @cached_property
    def visits(self) -> np.ndarray:
        """The steps that ended on each team. They sum to `steps`."""
        return self.arranged(self.walk.visits.sum(axis=0), 0)

    @property
    def steps(self) -> int:
        return self.iterations

    @property
    def distance(self) -> float:
        """The largest gap between a simulated share and the exact one."""
        return self.residual

    @property
    def steps_per_second(self) -> float:
        return self.steps / self.walk.seconds

    def columns(self) -> Mapping[str, np.ndarray]:
        return {"error": self.errors, "exact": self.arranged(self.exact.values, 0.0)}

    @property
    def formats(self) -> Mapping[str, str]:  # type: ignore[override]
        """Enough decimals to show the leader's error."""
        error = self.arranged(self.walk.own_errors, 0.0)[self.ranks > 0].max(initial=1e-12)
        style = f".{int(np.clip(1 - np.floor(np.log10(error)), 3, 12))}f"
        return dict.fromkeys(("rating", "error", "exact"), style)

    @cached_property
    def odds(self) -> Odds:
        return self.exact.odds

    @property
    def noiseless(self) -> Ranking:
        return self.exact

    def plot(self, top: int = 25) -> Figure:
        """The leading teams' shares with 95% intervals, beside the exact ones."""
        from fastrank.plots.walkers import plot_shares

        bars, exact = estimates.Z_95 * self.errors, self.columns()["exact"]
        return plot_shares(self.caption, self.labels(top), self.ratings, bars, exact)

    def plot_error(self) -> Figure:
        """The distance from the exact shares as the steps add up."""
        from fastrank.plots.walkers import plot_error

        so_far = self.walk.visits.cumsum(axis=0)
        gaps = estimates.shares_of(self.exact.chain, so_far) - self.exact.values
        errors, expected = np.sqrt(np.mean(gaps**2, axis=1)), np.sqrt(np.mean(self.errors**2))
        caption = f"{dated('Error against steps', self.games)}\n{self.title}"
        return plot_error(caption, so_far.sum(axis=1), errors, expected)


NOT_MIXED = (
    "The walk has not mixed: the walkers still remember where they started, so these shares and "
    "errors are not reliable. Take more steps, or use the exact shares."
)


def simulate(
    games: Games,
    *,
    steps: float = 10**9,
    seed: int = 0,
    threads: int | None = None,
    method: MethodChoice = "random_walk",
    options: Options | None = None,
    device: str = "cpu",
    client: Cluster = None,
    progress: bool | None = None,
    **given: Unpack[WalkerOptions],
) -> Simulation:
    """Rank by real random walkers.

    Parameters
    ----------
    games : Games
        The results to rate.
    steps : int
        The counted steps, over all walkers.
    seed : int
        The same seed gives the same result.
    threads : int, optional
        How many to use; every core by default. The result is the same on any number.
    method : str or callable
        Any method that is a chain, such as "lrmc".
    options : mapping, optional
        Options for `method`.
    device : {"cpu", "cuda"}
        Where the walkers run.
    client : distributed.Client or str, optional
        A Dask client, or a scheduler's address, to run on.
    progress : bool, optional
        Whether a long run shows a bar; by default, only on a terminal.
    **given
        `p`, `clock`, `venue`, `margin` and `half_life`, as in `random_walk`.

    Returns
    -------
    Simulation
        Shares with their standard errors, beside the exact ones.

    Examples
    --------
    >>> import fastrank as fr
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> fr.simulate(games, steps=10**6).ratings.round(1).tolist()
    [0.7, 0.2, 0.1]
    """
    run = Run.checked(steps, seed, threads, device, client)
    chosen = find_method(method)
    if not chosen.chain:
        chains = ", ".join(name for name, known in all_methods().items() if known.chain)
        raise InputError(f"{chosen.name} is not a chain that walkers can follow; choose {chains}")
    if twice := given.keys() & (options or {}).keys():
        raise InputError(f"the option {twice.pop()!r} is given twice")
    exact = chosen.run(games, {**given, **(options or {})})
    if not isinstance(exact, ChainRanking):
        raise InputError(f"{chosen.name} declares a chain, but does not return the ranking of one")

    with connected(client) as cluster, progress_bar("Walking", run.steps, progress) as advance:
        walk = walk_chain(exact.chain, replace(run, client=cluster), advance)
    gaps = np.abs(walk.shares - exact.values)
    mixed = walk.mixed and estimates.agrees(walk.shares, walk.errors, exact.values)
    remarks = (
        f"{walk.steps:,} steps in {walk.seconds:.3g} s: "
        f"{walk.steps / walk.seconds / 1e6:,.0f} million steps a second.",
        f"No share is further from the exact one than {gaps.max():.2g}, "
        f"or {(gaps / walk.errors).max():.1f} standard errors.",
    )
    return Simulation(
        exact.games,
        walk.shares,
        iterations=walk.steps,
        residual=float(gaps.max()),
        multiplicative=True,
        by_group=True,
        method=f"simulated {chosen.name}" + (" on a GPU" if device == "cuda" else ""),
        settings={**exact.settings, "steps": run.steps, "seed": run.seed},
        exact=exact,
        walk=walk,
        mixed=mixed,
        remarks=remarks if mixed else (*remarks, NOT_MIXED),
    )
