import pytest

import fastrank as fr
from fastrank.sources import delimited


@pytest.fixture
def write(tmp_path):
    def save(content, name="games.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save


@pytest.fixture(params=[0, float("inf")], ids=["polars", "csv"])
def read(write, request, monkeypatch):
    """Reads text, once with the parser for large files and once with that for small ones."""
    monkeypatch.setattr(delimited, "_POLARS_FROM_BYTES", request.param)
    return lambda content, **options: fr.read(write(content), **options)
