"""Without a device the kernel runs in Numba's simulator, and is compiled to PTX."""

import importlib.util
import os
import subprocess
import sys

import numpy as np
import pytest

import fastrank as fr
from fastrank.walkers import gpu
from fastrank.walkers.forgetting import Forgetting
from fastrank.walkers.plan import LonePlan
from fastrank.walkers.tables import Transitions
from tests.leagues import acc5, league

from .chains import run_python

needs_extra = pytest.mark.skipif(
    importlib.util.find_spec("numba_cuda") is None, reason="needs the cuda extra"
)


@needs_extra
def test_the_simulator_reaches_the_exact_shares():
    out = run_python(
        """
        import fastrank as fr
        from fastrank.walkers import gpu
        gpu.WIDEST = 2  # the simulator starts a thread for each walker
        games = fr.Games.from_results(["A", "B"], ["B", "C"])
        run = fr.simulate(games, steps=100_000, device="cuda")
        print(run.visits.sum(), *run.ratings, *run.errors)
        """,
        NUMBA_ENABLE_CUDASIM="1",
    )
    steps, shares, errors = np.split(np.array(out.split(), float), [1, 4])
    assert steps == 100_000
    assert (np.abs(shares - np.array([9, 3, 1]) / 13) < 4 * errors).all()
    assert errors.max() < 0.005


@needs_extra
def test_shared_and_global_memory_give_the_same_walk_over_blocks_groups_and_launches():
    out = run_python(
        """
        import fastrank as fr
        from fastrank.walkers import gpu, plan
        plan.LEAST_BATCHES, gpu._BLOCK, gpu._LAUNCH_STEPS = 4, 2, 90
        games = fr.Games.from_results(["A", "B", "D"], ["B", "C", "E"])
        for seed, gpu._UNASKED_BYTES in [(1, 2**10), (1, 0), (2, 0)]:
            run = fr.simulate(games, steps=4001, seed=seed, device="cuda")
            print(*run.visits, run.distance)
        print(*fr.sweep(games, p=[0.6, 0.9], steps=2000, device="cuda").ratings[:, 0])
        """,
        NUMBA_ENABLE_CUDASIM="1",
    )
    shared, spilled, other_seed, swept = out.splitlines()
    assert shared == spilled != other_seed
    *visits, distance = map(float, shared.split())
    assert sum(visits) == 4001
    assert distance < 0.06
    assert list(map(float, swept.split())) == pytest.approx([9 / 19, 81 / 91], abs=0.07)


@needs_extra
@pytest.mark.parametrize(
    ("name", "atomic"),
    [("walk_in_shared_memory", "atom.shared.add.u32"), ("walk_in_global_memory", "add.u64")],
)
def test_the_kernels_compile_for_hopper(name, atomic):
    ptx = run_python(f"""
        from types import SimpleNamespace
        from numba import cuda, int64, uint32, uint64, void
        from numba.cuda import dispatcher
        # Typing a device function asks which card is in use.
        dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=(9, 0))
        from fastrank.kernels.walk.cuda import {name} as kernel
        arrays = uint32[::1], uint32[::1], uint32[:, :, ::1], int64[:, :, ::1], uint64[:, ::1]
        print(cuda.compile_ptx(kernel.py_func, void(*arrays, int64[:, ::1]), cc=(9, 0))[0])
    """)
    assert ".target sm_90" in ptx
    assert atomic in ptx
    assert (".extern .shared" in ptx) == ("ld.shared" in ptx) == ("shared" in name)
    assert ".f64" not in ptx  # signed and unsigned integers, mixed, would become floats


@pytest.mark.parametrize(("teams", "p"), [(130, 0.75), (130, 0.97), (353, 0.75)])
def test_a_billion_steps_give_every_multiprocessor_of_an_h100_several_blocks(teams, p):
    chain = fr.random_walk(fr.synthetic(teams), p=p).chain
    forgetting = Forgetting.of(Transitions.of(chain), chain.games.groups, 10**9)
    plan = LonePlan.of(chain.games.groups, 10**9, forgetting, gpu.WIDEST)
    (across, batches), block = gpu.launch_shape(plan)
    assert across * batches >= 3 * 132
    assert across * block == plan.width
    assert block >= 256
    assert plan.warm_up[0] * plan.width < plan.steps[0, 0] / 8


@needs_extra
def test_a_basketball_season_walks_in_the_shared_memory_that_a_card_offers():
    out = run_python(
        """
        import fastrank as fr
        from numba.cuda.simulator.cudadrv.devices import FakeCUDADevice
        from fastrank.walkers import gpu, plan
        plan.LEAST_BATCHES, gpu.WIDEST = 4, 2
        gpu.opt_in = lambda kernel: print(kernel.__name__, end=" ")
        for FakeCUDADevice.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN in (227 * 1024, 64 * 1024):
            print(*fr.simulate(fr.synthetic(353, 32), steps=2000, device="cuda").visits)
        """,
        NUMBA_ENABLE_CUDASIM="1",
    )
    roomy, cramped = out.splitlines()
    assert roomy == f"walk_in_shared_memory {cramped}"


@needs_extra
def test_opting_in_asks_the_driver_for_the_cards_limit():
    out = run_python("""
        from types import SimpleNamespace as Stub
        from unittest.mock import Mock
        from numba import cuda
        from numba.cuda.cudadrv import driver
        from fastrank.walkers import gpu
        card = Stub(id=3, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN=232_448)
        cuda.current_context, driver.driver = lambda: Stub(device=card), Mock()
        function = driver.Function(Stub(context=Stub(device=card)), Mock(handle=7, _handle=7), "")
        gpu.opt_in(Stub(overloads={(): Stub(library=Stub(get_cufunc=lambda: function))}))
        attribute, *values = driver.driver.cuKernelSetAttribute.call_args.args
        print(attribute.name, *values)
    """)
    assert out == "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES 232448 7 3\n"


def test_cuda_is_imported_only_on_request():
    script = """
        import sys, fastrank as fr
        fr.simulate(fr.synthetic(8), steps=1000)
        print("numba.cuda" in sys.modules, "fastrank.kernels.walk.cuda" in sys.modules)
    """
    assert run_python(script) == "False False\n"


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(fr.InputError, match=r"pip install '\.\[cuda\]'"):
        gpu.require_gpu()


@needs_extra
def test_without_a_device_nothing_runs_on_the_cpu(tmp_path):
    (tmp_path / "games.csv").write_text("winner,loser\nA,B\n")
    command = [
        sys.executable,
        "-m",
        "fastrank",
        "simulate",
        tmp_path / "games.csv",
        "--device=cuda",
    ]
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("error: device 'cuda' found no usable GPU")


@pytest.mark.gpu
@pytest.mark.parametrize(("teams", "steps"), [(130, 10**12), (700, 10**10), (20_000, 10**10)])
def test_a_real_device_agrees_with_the_exact_solution(teams, steps):
    """The tables fit in any block's shared memory, in that of one that opts in, and in neither."""
    run = fr.simulate(fr.synthetic(teams), steps=steps, device="cuda")
    z = (run.values - run.exact.values) / run.walk.errors
    assert run.visits.sum() == steps
    assert run.mixed
    assert 0.75 < np.sqrt(np.mean(z**2)) < 1.3


@pytest.mark.gpu
def test_a_real_device_repeats_a_seed_and_counts_past_32_bits():
    first, second = (fr.simulate(acc5(), steps=1e9, device="cuda") for _ in range(2))
    assert first.to_polars().equals(second.to_polars())
    run = fr.simulate(league("A>B"), p=0.9, steps=5e11, device="cuda")
    assert run.walk.visits.max() > 2**32
    assert abs(run["A"] - 0.9) < 4 * run.errors[0]
