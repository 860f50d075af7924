"""The same cases under pytest-benchmark: `pytest bench -k walkers`."""

import pytest
from threadpoolctl import threadpool_limits

from .harness import all_cases

CASES = all_cases()
SIDES = [(name, "ours") for name in CASES] + [(name, "peer") for name in CASES if CASES[name].peer]


@pytest.mark.parametrize(("name", "side"), sorted(SIDES))
def test_speed(benchmark, name, side):
    sides = CASES[name].prepare()
    call = getattr(sides, side)
    benchmark.group = name
    benchmark.extra_info["work"] = sides.our_work if side == "ours" else sides.peer_work
    with threadpool_limits(CASES[name].threads):
        result = call()
        if side == "peer" and sides.agree is not None:
            sides.agree(sides.ours(), result)
        benchmark(call)
