"""Prints what the package and its tests require, without the package itself."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

PROJECT = tomllib.loads(Path("pyproject.toml").read_text())["project"]


def expanded(requirements: list[str]) -> Iterator[str]:
    for requirement in requirements:
        name, _, extras = requirement.rstrip("]").partition("[")
        if name == PROJECT["name"]:
            for extra in extras.split(","):
                yield from expanded(PROJECT["optional-dependencies"][extra.strip()])
        else:
            yield requirement


print(*expanded([*PROJECT["dependencies"], f"{PROJECT['name']}[test]"]), sep="\n")
