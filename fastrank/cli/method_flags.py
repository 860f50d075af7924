"""Options of ranking methods, as typed on the command line."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from fastrank.base.errors import InputError

_LIST_HELP = 'Use these methods, or all. Options may follow a name: "least-squares carry=0.6".'
MethodList = Annotated[
    list[str] | None,
    typer.Option("--method", "--methods", "-m", metavar="NAME,...", help=_LIST_HELP),
]


@dataclass(frozen=True)
class MethodFlags:
    p: Annotated[
        float | None,
        typer.Option(
            "--p",
            "-p",
            help="Set the probability that a walker goes with a game's winner.  [default: 0.75]",
        ),
    ] = None
    clock: Annotated[
        str | None,
        typer.Option(
            metavar="rate|step",
            help="Move the walkers in continuous time (rate), or once a step (step).",
        ),
    ] = None
    venue: Annotated[
        bool, typer.Option("--venue", help="Make the walkers value road wins more.")
    ] = False
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="Set any option of the method; `fastrank methods` lists them.",
        ),
    ] = None

    def options(self) -> dict[str, Any]:
        """Only the options that the user gave."""
        named = {"p": self.p, "clock": self.clock, "venue": self.venue or None}
        given = {name: value for name, value in named.items() if value is not None}
        return parse_options(self.assignments or (), lambda _, text: parse_value(text), given)


def parse_options(
    assignments: Iterable[str], parse: Callable[[str, str], Any], given: Mapping[str, Any] = {}
) -> dict[str, Any]:
    """The `given` options, and those typed as NAME=VALUE."""
    options = dict(given)
    for assignment in assignments:
        name, text = split_assignment("--set", assignment)
        if (name := name.replace("-", "_")) in options:
            raise InputError(f"the option {name!r} is given twice")
        options[name] = parse(name, text)
    return options


def split_assignment(option: str, assignment: str) -> tuple[str, str]:
    name, equals, text = assignment.partition("=")
    if not equals:
        raise InputError(f"{option} takes NAME=VALUE, not {assignment!r}")
    return name.strip(), text.strip()


def parse_value(text: str) -> Any:
    """A number, true, false, none, a list of those with commas between, or else the text."""
    if text.casefold() == "none":
        return None
    if "," in text and not os.path.isfile(text):
        return tuple(parse_value(part.strip()) for part in text.split(",") if part.strip())
    for parse in (int, float, json.loads):
        try:
            return parse(text.casefold())
        except ValueError:
            continue
    return text


def parse_grid(name: str, text: str, check_count: Callable[[int], None] | None = None) -> Any:
    """Like `parse_value`, and FROM:TO:COUNT is that many evenly spaced numbers."""
    import numpy as np

    from fastrank.base import checks

    from .shared import parse_count

    if text.count(":") != 2:
        return parse_value(text) if text else ()
    *ends, last = text.split(":")
    low, high = (checks.number(f"each end of {name}", parse_value(end)) for end in ends)
    label = f"the COUNT of {name}"
    count = checks.whole(label, parse_count(label, last), 2, 10**18 if check_count else 10**6)
    if check_count:
        check_count(count)
    grid = np.linspace(low, high, count)
    # Rounding turns 0.5730000000000001 back into what was meant, where it loses nothing.
    rounded = grid.round(12)
    return np.where(np.abs(rounded - grid) <= 1e-15 * np.abs(grid), rounded, grid)


def parse_methods(text: str, parse: Callable[[str, str], Any]) -> list[tuple[str, dict[str, Any]]]:
    names = [word for word in text.split() if "=" not in word]
    options = parse_options([word for word in text.split() if "=" in word], parse)
    return [(name, options) for name in ",".join(names).split(",") if name]
