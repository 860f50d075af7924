"""`python -m bench [WORD...] [--write]`: measure the cases whose names hold every word."""

import argparse
import importlib.metadata
import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from .harness import Case, all_cases

_PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
_HEADER = (
    "| Job | Threads | fastrank | Beside | Its figure | Ratio | Target | First call | Peak MB |\n"
    "| --- | --: | --: | --- | --: | --: | --: | --: | --: |"
)
_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS")
_VERSIONS = (
    "numba",
    "numpy",
    "scipy",
    "polars",
    "quantecon",
    "choix",
    "igraph",
    "evalica",
    "rankit",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--write", action="store_true", help="update those rows in the docs")
    arguments = parser.parse_args()
    print(_HEADER)
    cases, rows = all_cases(), {}
    for name, case in cases.items():
        if all(word.casefold() in name.casefold() for word in arguments.words):
            rows[name] = _row(case, _measure(case))
            print(rows[name], flush=True)
    if arguments.write:
        _write_page(cases, rows)


def _measure(case: Case) -> dict[str, Any]:
    # These two settings would slow NumPy, and so flatter us.
    unfair = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    environment = {name: value for name, value in os.environ.items() if name not in unfair}
    environment |= dict.fromkeys(_THREAD_SETTINGS, str(case.threads))
    command = [sys.executable, "-m", "bench.measure", case.name]
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def _row(case: Case, measured: dict[str, Any]) -> str:
    def figure(seconds: float) -> str:
        unit = measured["unit"]
        return f"{_scaled(measured['work'] / seconds)} {unit}/s" if unit else _duration(seconds)

    beside = ratio = target = ""
    if measured["peer"] is not None:
        times = measured["peer"] / measured["ours"]
        beside, ratio = figure(measured["peer"]), f"{_digits(times)}x"
        if case.target is not None:
            target = f"{_digits(case.target)}x" + (" **missed**" if times < case.target else "")
    if case.limit is not None:
        target = _duration(case.limit) + (" **missed**" if measured["ours"] > case.limit else "")
    cells = [case.job, case.threads, figure(measured["ours"]), case.peer, beside, ratio, target]
    cells += [_duration(measured["first"]), f"{measured['peak']:.0f}"]
    return "| " + " | ".join(map(str, cells)) + " |"


def _digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _scaled(value: float) -> str:
    return f"{_digits(value / 1e6)} M" if value >= 1e6 else _digits(value)


def _duration(seconds: float) -> str:
    return f"{_digits(seconds)} s" if seconds >= 1 else f"{_digits(seconds * 1e3)} ms"


def _write_page(cases: dict[str, Case], rows: dict[str, str]) -> None:
    """Rewrite the tables, keeping the rows of the cases that were not run."""
    text, tables = _PAGE.read_text().split("<!-- tables -->")
    lines, section = [_machine()], None
    for name, case in cases.items():
        same = rf"^\| {re.escape(case.job)} \| \d+ \|[^|]*\| {re.escape(case.peer)} \|.*$"
        earlier = re.search(same, tables, re.MULTILINE)
        if row := rows.get(name, earlier and earlier[0]):
            if case.section != section:
                section = case.section
                lines += ["", f"### {section.replace('_', ' ').capitalize()}", "", _HEADER]
            lines.append(row)
    _PAGE.write_text(text + "<!-- tables -->\n" + "\n".join(lines) + "\n")


def _machine() -> str:
    import llvmlite.binding

    processor = f"{platform.machine()}, {llvmlite.binding.get_host_cpu_name()}"
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in _VERSIONS)
    python = f"Python {platform.python_version()}"
    return f"Measured on {os.cpu_count()} cores ({processor}) with {python}, {versions}."


if __name__ == "__main__":
    main()
