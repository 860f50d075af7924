"""Measures one case in a process of its own: `python -m bench.measure NAME` prints JSON."""

import json
import resource
import sys
from typing import Any

from fastrank.benchmarks.timing import Sides, median_seconds, timed

from .harness import Case, cases_in

_SECONDS, _PATIENCE = 0.35, 1.5


def measure(case: Case) -> dict[str, Any]:
    sides = case.prepare()
    first, ours = timed(sides.ours)
    peak = _peak_megabytes(sides)  # before the peer has run
    if sides.peer is not None:
        theirs = sides.peer()
        if sides.agree is not None:
            sides.agree(ours, theirs)
        del theirs
    del ours
    warm = median_seconds([sides.ours, *filter(None, [sides.peer])], _SECONDS, _PATIENCE)
    return {
        "first": first,
        "ours": warm[0],
        "peer": warm[1] * sides.our_work / sides.peer_work if sides.peer else None,
        "peak": peak,
        "work": sides.our_work,
        "unit": sides.unit,
    }


def _peak_megabytes(sides: Sides) -> float:
    peak = sides.peak() if sides.peak else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    name = sys.argv[1]
    print(json.dumps(measure(cases_in(name.partition(":")[0])[name])))
