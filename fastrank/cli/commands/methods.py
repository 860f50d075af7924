import inspect
import re
import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from fastrank.cli.shared import command

if TYPE_CHECKING:
    from fastrank.methods.contract import Method


@command
def methods(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Describe this method in full.")
    ] = None,
) -> None:
    """List the ranking methods and their options."""
    from fastrank.methods.registry import all_methods, find_method

    if name is not None:
        print(_described(find_method(name), in_full=True))
        return
    for method in all_methods().values():
        print(_described(method, in_full=False))
    print("\nGive an option as --set NAME=VALUE. `fastrank methods NAME` explains one method.")


def _described(method: "Method", *, in_full: bool) -> str:
    about = re.split(r"\n+Examples\n-", inspect.getdoc(method.function) or "")[0]
    options = [f"{option} (required)" for option in method.required]
    options += [f"{option}={_typed(value)}" for option, value in method.defaults.items()]
    listed = textwrap.fill(
        f"options: {'  '.join(options) or 'none'}", 96, subsequent_indent=" " * 9
    )
    body = f"{about}\n\n{listed}" if in_full else f"{about.splitlines()[0]}\n{listed}"
    needs = " (needs scores)" if method.wants_scores(method.defaults) else ""
    return f"{method.name.replace('_', '-')}{needs}\n{textwrap.indent(body, '    ')}"


def _typed(value: object) -> str:
    """A default as `--set` would take it."""
    if isinstance(value, tuple):
        return ",".join(map(_typed, value)) or "none"
    return value if isinstance(value, str) else str(value).lower()
