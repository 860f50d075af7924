"""Options of ranking methods, as typed on the command line."""

import json
from dataclasses import dataclass
from typing import Annotated, Any

import typer

from ..errors import InputError


@dataclass(frozen=True)
class Settings:
    p: Annotated[
        float | None, typer.Option("--p", "-p", help="The walkers' bias.  [default: 0.75]")
    ] = None
    clock: Annotated[
        str | None, typer.Option(metavar="rate|step", help="What a chain's shares count.")
    ] = None
    venue: Annotated[bool, typer.Option("--venue", help="Walkers value road wins more.")] = False
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="NAME=VALUE", help="Any option of the method; see `fastrank methods`."
        ),
    ] = None

    def options(self) -> dict[str, Any]:
        """Only the options that the user gave."""
        named = {"p": self.p, "clock": self.clock, "venue": self.venue or None}
        options = {name: value for name, value in named.items() if value is not None}
        for assignment in self.assignments or ():
            name, text = split_assignment("--set", assignment)
            name = name.replace("-", "_")
            if name in options:
                raise InputError(f"the option {name!r} is given twice")
            options[name] = parse_value(text)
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
    if "," in text:
        return tuple(parse_value(part.strip()) for part in text.split(","))
    for parse in (int, float, json.loads):
        try:
            return parse(text.casefold())
        except ValueError:
            continue
    return text


def parse_grid(name: str, text: str) -> Any:
    """Like `parse_value`, and FROM:TO:COUNT is that many evenly spaced numbers."""
    import numpy as np

    from .. import checks
    from .shared import parse_count

    if text.count(":") != 2:
        return parse_value(text)
    low, high, count = text.split(":")
    ends = (checks.number(f"each end of {name}", parse_value(end)) for end in (low, high))
    size = checks.whole(
        f"the COUNT of {name}", parse_count(f"the COUNT of {name}", count), 2, 10**6
    )
    # Twelve digits turn 0.5730000000000001 back into what was meant.
    return [float(f"{value:.12g}") for value in np.linspace(next(ends), next(ends), size)]
