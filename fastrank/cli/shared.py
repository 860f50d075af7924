"""What every command shares: the app, groups of options, and standard error."""

import dataclasses
import functools
import inspect
import re
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

import fastrank
from fastrank.base.errors import InputError
from fastrank.base.wording import printable

_COMPILING = "Compiling kernels for this machine; later runs reuse them."

app = typer.Typer(
    help="Rank teams from game results, forecast seasons and backtest methods.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"fastrank {fastrank.__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


MethodName = Annotated[
    str,
    typer.Option(
        "--method", "-m", metavar="NAME", help="Use this method; `fastrank methods` lists them."
    ),
]
Seed = Annotated[int, typer.Option(help="The same seed gives the same output.")]
Threads = Annotated[int | None, typer.Option(help="Use this many threads.  [default: every core]")]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS", help="Run on the Dask cluster whose scheduler has this address."
    ),
]
Device = Annotated[
    str, typer.Option(metavar="cpu|cuda", help="Run the walkers on the processor or on a GPU.")
]


def command(function: Callable[..., None]) -> None:
    """Register a command. A parameter that is a dataclass becomes one option for each field."""
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(function).parameters.items():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            parameters += inspect.signature(groups[name]).parameters.values()
        else:
            parameters.append(parameter)

    @functools.wraps(function)
    def run(**values: Any) -> None:
        from fastrank.running.compiling import on_first_compilation

        for name, group in groups.items():
            values[name] = group(**{f.name: values.pop(f.name) for f in dataclasses.fields(group)})
        with on_first_compilation(functools.partial(tell, _COMPILING)):
            function(**values)

    flat = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    app.command()(run)


def tell(message: str) -> None:
    """A note or an error, on standard error."""
    print(printable(message), file=sys.stderr)


def split_names(text: str) -> list[str]:
    """Names with commas between; a name that holds a comma goes in quotes."""
    import csv

    line = " ".join(text.split())
    return [part.strip() for part in next(csv.reader([line], skipinitialspace=True), [])]


def parse_count(name: str, text: str) -> int:
    """A whole number as people type large ones: 1e9, 1_000_000 or 1,000,000."""
    from decimal import Decimal, InvalidOperation

    try:
        value = Decimal(re.sub(r",(?=\d{3}(,|$))", "", text))
        if abs(value) < 10**30 and value == value.to_integral_value():
            return int(value)
    except InvalidOperation:
        pass
    raise InputError(f"{name} must be a whole number such as 1000000 or 1e6, not {text!r}")
