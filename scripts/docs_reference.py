"""An MkDocs hook: the reference page gets an entry for each name in the package's stub."""

import ast
from pathlib import Path

STUB = Path(__file__).parent.parent / "fastrank" / "__init__.pyi"


def on_page_markdown(markdown: str, **_: object) -> str:
    imports = (
        node for node in ast.parse(STUB.read_text()).body if isinstance(node, ast.ImportFrom)
    )
    paths = {
        each.name: f"fastrank.{node.module}.{each.name}" for node in imports for each in node.names
    }
    entries = (f"::: {paths[name]}" for name in sorted(paths, key=str.casefold))
    return markdown.replace("<!-- every public name -->", "\n\n".join(entries))
