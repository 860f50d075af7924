"""`python -m bench [WORD...] [--write]`: measure the cases whose names hold every word."""

import argparse
import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from fastrank.base.files import atomic_file
from fastrank.benchmarks.machine import described_machine, machine
from fastrank.benchmarks.timing import timed

from .harness import Case, all_cases, data

_PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
_HEADER = (
    "| Job | Threads | fastrank | Beside | Its figure | Ratio | Target | First call | Peak MB |\n"
    "| --- | --: | --: | --- | --: | --: | --: | --: | --: |"
)
_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS")
_PEERS = ("quantecon", "choix", "igraph", "evalica", "rankit")
_MOST_SECONDS = 180  # for one case, compiling included


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--write", action="store_true", help="update those rows in the docs")
    arguments = parser.parse_args()
    data("")  # fails now if it is not set, and not in every case
    cases, failed = all_cases(), []
    words = [word.casefold() for word in arguments.words]
    chosen = [name for name in cases if all(word in name.casefold() for word in words)]
    if not chosen:
        sys.exit("no case has all those words in its name")
    print(_HEADER)
    for name in chosen:
        seconds, measured = timed(functools.partial(_measure, cases[name]))
        if measured is None:
            failed.append(name)
        row = _row(cases[name], measured)
        print(row, f"({seconds:.1f} s)", flush=True)
        if arguments.write:
            _write_page(cases, {name: row})
    if failed:
        sys.exit("\n".join(["These cases failed:", *failed]))


def _measure(case: Case) -> dict[str, Any] | None:
    # These two settings would slow NumPy, and so flatter us.
    unfair = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    environment = {name: value for name, value in os.environ.items() if name not in unfair}
    environment |= dict.fromkeys(_THREAD_SETTINGS, str(case.threads))
    command = [sys.executable, "-m", "bench.measure", case.name]
    try:
        printed = subprocess.check_output(command, env=environment, timeout=_MOST_SECONDS)
    except subprocess.SubprocessError as error:
        print(error, file=sys.stderr)
        return None
    return json.loads(printed.splitlines()[-1])


def _row(case: Case, measured: dict[str, Any] | None) -> str:
    if measured is None:
        return f"| {case.job} | {case.threads} | **failed** | {case.peer} |  |  |  |  |  |"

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
    lines, section = [described_machine(machine(*_PEERS))], None
    for name, case in cases.items():
        same = (
            rf"^\| {re.escape(case.job)} \| {case.threads} \|[^|]*\| {re.escape(case.peer)} \|.*$"
        )
        earlier = re.search(same, tables, re.MULTILINE)
        if row := rows.get(name, earlier and earlier[0]):
            if case.section != section:
                section = case.section
                lines += ["", f"### {section.replace('_', ' ').capitalize()}", "", _HEADER]
            lines.append(row)
    with atomic_file(_PAGE) as page:
        page.write("\n".join([f"{text}<!-- tables -->", *lines, ""]).encode())


if __name__ == "__main__":
    main()
