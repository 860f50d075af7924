"""What a figure was measured on."""

import importlib.metadata
import platform

import llvmlite.binding

import fastrank
from fastrank.base.wording import counted
from fastrank.running.chunks import thread_count

_LIBRARIES = ("numba", "numpy", "scipy", "polars")


def machine(*other_packages: str) -> dict[str, str | int]:
    """The processor, the cores that this process may use, and versions."""
    return {
        "processor": f"{platform.machine()} {llvmlite.binding.get_host_cpu_name()}",
        "cores": thread_count(None),
        "system": platform.system(),
        "python": platform.python_version(),
        "fastrank": fastrank.__version__,
        **{name: importlib.metadata.version(name) for name in (*_LIBRARIES, *other_packages)},
    }


def described_machine(facts: dict[str, str | int]) -> str:
    (_, processor), (_, cores), (_, system), *versions = facts.items()
    listed = ", ".join(f"{name} {version}" for name, version in versions)
    return f"Measured on {system}, {processor}, {counted(cores, 'core')}, with {listed}."
