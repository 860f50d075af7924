"""Every walker in a crowd goes where its own draw sends it, on any processor."""

import platform
import textwrap

import numba
import numpy as np
import pytest

import fastrank as fr
from fastrank.kernels.walk import crowd, fork
from fastrank.walkers.tables import Transitions
from tests.reference import walkers as reference

from .chains import matrix_of, run_python

SIGNATURE = "void(int32[:, ::1], uint32[:, ::1], uint32[::1], int64[::1], uint64, int64[:, ::1])"


@pytest.mark.parametrize("masks", [False, True])
def test_each_walker_takes_the_way_of_its_own_draw(monkeypatch, masks):
    monkeypatch.setattr(fork, "has_masks", lambda context: masks)
    split = numba.njit(lambda row, draws, count: fork.split(row, 1, draws, 3, count))
    rng = np.random.default_rng(0)
    for count in [*range(1, 70), *[fork.MOST_WALKERS] * 12]:
        # Narrow ranges make ties in the first byte common, and fill the tallies to the brim.
        low, high = [(-128, 127), (-128, -125), (100, 127)][rng.integers(3)]
        thresholds = np.sort(rng.integers(low << 24, high << 24, (2, fork.THRESHOLDS), np.int32))
        draws = rng.integers(-128, 128, 40 + count, np.int8)
        if rng.random() < 0.5:
            draws[7:] = rng.integers(-128, -124, len(draws) - 7)
        slow = reference.ways_taken(thresholds[1].tolist(), draws[3 : 7 + count].tolist())
        assert list(split(thresholds, draws, count)) == slow


@pytest.mark.parametrize("steps", [5000, 1234])
def test_a_whole_or_partial_round_moves_walkers_as_independent_draws_would(steps):
    chain = fr.random_walk(fr.synthetic(30, 40), p=0.97).chain
    forks, chances = Transitions.of(chain).forks(), matrix_of(chain)[0]
    visits = np.zeros((4000, 1, 30), np.int64)
    for key, seen in enumerate(visits):
        walkers = np.bincount([0] * 5000, minlength=30).astype(np.uint32)
        crowd.walk_crowd(*forks, walkers, np.array([steps]), np.uint64(key), seen)
        assert walkers.tolist() == [seen[0, 0] + 5000 - steps, *seen[0, 1:]]
    moved, chances = visits[:, 0, chances > 0], chances[chances > 0]
    assert (moved.sum(axis=1) == steps).all()
    z = (moved - steps * chances) / np.sqrt(steps * chances * (1 - chances))
    assert np.abs(z.mean(axis=0)).max() < 4 / np.sqrt(len(z))
    assert np.abs(z.std(axis=0) - 1).max() < 0.06


def test_a_partial_round_favours_no_team():
    forks = Transitions.of(fr.random_walk(fr.synthetic(4, 3)).chain).forks()
    forks[1][:] = len(forks[1]) + np.arange(4)[:, None]  # all stay, so visits show who stepped
    visits, walkers = np.zeros((20_000, 4), np.int64), np.array([1, 4, 0, 2], np.uint32)
    crowd.walk_crowd(*forks, walkers, np.full(len(visits), 3), np.uint64(0), visits)
    np.testing.assert_allclose(visits.mean(axis=0), walkers * 3 / 7, atol=0.015)


def test_a_seed_gives_the_same_walk_on_a_generic_processor():
    script = """
        import fastrank as fr, numpy as np
        from fastrank.solvers.chains.chain import Chain
        from fastrank.walkers import walk_chains
        games = fr.synthetic(40)
        chain = Chain(games, *np.random.default_rng(0).random((2, 240)))
        print([next(walk_chains([chain], steps=n)).visits.tolist() for n in (1e4, 1e7)])
    """
    assert run_python(script, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="") == run_python(script)


def compiled(then, processor, features=""):
    """Runs `then` on the kernel as compiled, but never run, for another processor."""
    script = f"""
import llvmlite.binding as llvm, numba
from fastrank.kernels.walk.crowd import walk_crowd
kernel = numba.njit("{SIGNATURE}", error_model="numpy")(walk_crowd.py_func)
(signature,) = kernel.signatures
{textwrap.dedent(then)}"""
    return run_python(script, NUMBA_CPU_NAME=processor, NUMBA_CPU_FEATURES=features).splitlines()


def test_the_kernel_compiles_to_arms_vectors():
    then = """
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        arm = llvm.Target.from_triple("aarch64-unknown-linux-gnu").create_target_machine()
        # Numba's reference counts have already been turned into an x86 instruction.
        code = kernel.inspect_llvm(signature).replace("llvm.x86.atomic", "count")
        module = llvm.parse_assembly(code.replace(" immarg", ""))
        module.triple, module.data_layout = arm.triple, str(arm.target_data)
        print(arm.emit_assembly(module))
    """
    lines = compiled(then, "generic")
    assert sum("cmgt" in line and ".16b" in line for line in lines) >= 2 * fork.THRESHOLDS


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="compiles for x86")
def test_on_avx512_a_tally_is_one_masked_addition():
    lines = compiled("print(kernel.inspect_asm(signature))", "icelake-server", "+avx512bw")
    assert sum("vpaddb" in line and "zmm" in line and "{%k" in line for line in lines) >= 4
