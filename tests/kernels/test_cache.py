"""Whatever happens to the cache's files, a kernel gives the right answer."""

import errno
import random

import numba
import pytest

from fastrank.kernels.core import cache, jit


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Each call gives the kernel as a new process would find it."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def load():
        def doubled(x):
            return 2 * x

        return jit.kernel(doubled)

    return load


def flipped(content):
    damaged = bytearray(content)
    damaged[len(content) // 2] ^= 4
    return damaged


DAMAGE = {
    "emptied": lambda content: b"",
    "truncated": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(4),
    "garbage": lambda content: random.Random(0).randbytes(len(content)),
    "one bit": flipped,
}


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_compiled_again_and_mended(load, tmp_path, suffix, damage):
    load()(1)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    for hits in (0, 1):
        doubled = load()
        assert doubled(21) == 42
        assert len(doubled.stats.cache_hits) == hits


def test_a_file_that_holds_another_signature_is_not_run(load, tmp_path):
    load()(1), load()(0.5)
    for_integers, for_floats = sorted(tmp_path.rglob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert load()(0.25) == 0.5


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_can_be_neither_read_nor_replaced(load, tmp_path, suffix):
    load()(1)
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir()  # this stops root too, which permissions would not
    assert load()(21) == 42


def test_a_full_disk_leaves_nothing_behind(load, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(cache, "_with_checksum", fail)
    assert load()(21) == 42
    assert not list(tmp_path.rglob("*.nb*"))
