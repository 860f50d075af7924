"""`simulate`, and its result."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.methods.chain_ranking import ChainRanking
from fastrank.methods.registry import all_methods, find_method
from fastrank.results.ranking import Ranking
from fastrank.results.standings import Standings, standings
from fastrank.running.chunks import connected
from fastrank.running.progress import progress_bar

from . import estimates
from .walk import Run, Walk, walk_chain

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Simulation(Ranking):
    """A ranking by real walkers, beside the exact answer that they should approach."""

    exact: ChainRanking = field(kw_only=True)
    walk: Walk = field(kw_only=True)
    mixed: bool = field(kw_only=True)  # False if the walkers never forgot where they started

    @cached_property
    def standings(self) -> Standings:
        slack = estimates.Z_95 * self.walk.errors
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
        style = f".{int(np.clip(1 - np.floor(np.log10(self.errors.max())), 3, 12))}f"
        return dict.fromkeys(("rating", "error", "exact"), style)

    def win_probability(self, team: Any, opponent: Any, venue: str = "neutral") -> float:
        return self.exact.win_probability(team, opponent, venue)

    def plot(self, top: int = 25) -> "Figure":
        """The leading teams' shares with 95% intervals, beside the exact ones."""
        from fastrank.plots.walkers import plot_shares

        return plot_shares(self, top)

    def plot_error(self) -> "Figure":
        """The distance from the exact shares as the steps add up."""
        from fastrank.plots.walkers import plot_error

        return plot_error(self)


NOT_MIXED = (
    "The walk has not mixed: the walkers still remember where they started, so these shares and "
    "errors are not reliable. Take more steps, or use the exact shares."
)


def simulate(
    games: Games,
    *,
    p: float | None = None,
    steps: float = 10**9,
    seed: int = 0,
    threads: int | None = None,
    clock: str | None = None,
    venue: bool | None = None,
    margin: float | bool | None = None,
    half_life: float | None = None,
    method: str = "random_walk",
    options: Mapping[str, Any] | None = None,
    device: str = "cpu",
    client: Any = None,
    progress: bool | None = None,
) -> Simulation:
    """Rank by real, independent walkers who take `steps` counted steps between them.

    `p` (0.75 if not given), `clock`, `venue`, `margin` and `half_life` are those of `random_walk`.
    Another chain, such as `method="lrmc"`, takes its own through `options`. The result depends on
    the seed and the device, but not on `threads` or `client` (a Dask client or address).
    """
    run = Run.checked(steps, seed, threads, device, client)
    chosen = find_method(method)
    if not chosen.is_chain:
        chains = ", ".join(name for name, known in all_methods().items() if known.is_chain)
        raise InputError(f"{chosen.name} is not a chain that walkers can follow; choose {chains}")
    named = {"p": p, "clock": clock, "venue": venue, "margin": margin, "half_life": half_life}
    given = {name: value for name, value in named.items() if value is not None}
    if twice := given.keys() & (options or {}).keys():
        raise InputError(f"the option {twice.pop()!r} is given twice")
    exact = chosen.run(games, {**given, **(options or {})})
    assert isinstance(exact, ChainRanking)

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
        games,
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
