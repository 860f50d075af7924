"""A method as what each game adds to linear equations, which forecasts solve many at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from fastrank.games import Rows
from fastrank.odds.model import Prior
from fastrank.solvers.margins import Belief


@dataclass(frozen=True, eq=False)
class Terms:
    """See `kernels.season.networks` for the equations, and for the forms of their solutions."""

    form: Literal["plain", "share", "steps", "votes", "consistent"]
    # For games of weight 1: the flows to the home and away teams, and then their sources.
    of_games: Callable[[Rows], tuple[Any, ...]]
    unit: float = 1.0  # the size of a large difference in ratings
    damping: float = 1.0
    source: float = 0.0  # what every team has before any game
    belief: Belief = field(default_factory=lambda: Belief(home_pull=np.inf))
    anchor: Prior = field(default_factory=Prior)  # where the belief's pull leads
    held: Mapping[str, Any] = field(default_factory=dict)  # options that later games must not move
