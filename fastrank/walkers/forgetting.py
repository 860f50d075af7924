"""How soon a chain's walkers forget where they started, which sets the length of their warm-up.

Walkers are spread evenly, each team's are given two random marks, and their expected flow is
followed until it has settled and the mean marks are the same on every team. Only lengths of time
come of it: no walker is placed by it, and none of it is counted.
"""

import math
from dataclasses import dataclass

import numpy as np

from fastrank.kernels.walk.forgetting import spread_marks

from .tables import Transitions

# Even two halves of a league differ in mean mark by about one over the root of its size. Both marks
# come within this share of that by chance in about one league of 10,000.
_FADED = 0.005
_ROUNDING = 1e-14
_BIAS = 0.1  # left by a warm-up, in square roots of a team's visits; a standard error is several
_LEAST_WORK, _MOST_WORK, _WORK_AT_ONCE = 2**24, 2**33, 2**27  # in transitions followed


@dataclass(frozen=True)
class Forgetting:
    """What following the flow showed."""

    drifts: dict[int, float]  # at some of the steps, how fast the teams' shares were still moving
    relaxation: float | None  # the steps in which memory falls by e; None if it had not yet faded

    @classmethod
    def of(cls, rows: Transitions, groups: np.ndarray, steps: int) -> "Forgetting":
        """Gives up once it has cost a fair part of what `steps` steps of lone walkers would."""
        teams, entries = len(groups), len(rows.target)
        work = min(max(steps // 2, _LEAST_WORK), _MOST_WORK)
        most = min(work // entries, max(steps // 512, 2**14))
        held = np.ones((teams, 3))
        for column, drawn in enumerate(np.random.default_rng(0).random((2, teams)), 1):
            held[:, column] = drawn - (np.bincount(groups, drawn) / np.bincount(groups))[groups]

        step, marks, drifts, faded, settled = 0, {0: 1.0}, {}, False, False
        while step < most and not (faded and settled):
            stride = 1 + min(step // 8, _WORK_AT_ONCE // entries)
            step += stride
            mark, drifts[step] = spread_marks(rows.first, rows.target, rows.chance, held, stride)
            marks[step] = max(mark, _ROUNDING)
            faded = mark < _FADED / math.sqrt(teams)
            settled = drifts[step] * step * math.sqrt(steps / teams) < 1  # for the largest crowd
        if not faded:
            return cls(drifts, None)
        then = max(at for at, mark in marks.items() if mark > 10 * marks[step])
        return cls(drifts, max((step - then) / math.log(marks[then] / marks[step]), 1.0))

    @property
    def followed(self) -> int:
        return max(self.drifts, default=0)

    def warm_up(self, walkers: float, visits: float) -> int:
        """Steps enough for each walker, given an average team's walkers and counted visits.

        A share that drifts by d has d x relaxation still to go, and every walker would count that
        error for about another relaxation.
        """
        assert self.relaxation is not None
        time = self.relaxation
        scale = walkers * time**2 / (_BIAS * math.sqrt(visits))
        excess = [(at, scale * drift) for at, drift in self.drifts.items() if scale * drift > 1]
        at, factor = excess[-1] if excess else (0, 1.0)
        return math.ceil(max(at + time * math.log(factor), 2 * time))
