import re
from pathlib import Path

import pytest

from fastrank.kernels.core import jit


@pytest.mark.parametrize(
    "line",
    [
        "from ..core.helper import f",
        "from ..core import helper",
        "from ..core import (\n    other,\n    helper as h,\n)",
        "from .middle import f",
    ],
)
def test_an_edit_in_another_folder_changes_the_fingerprint(tmp_path, line):
    for folder in ("core", "walk"):
        (tmp_path / folder).mkdir()
    (tmp_path / "walk/middle.py").write_text("from ..core.helper import f\n")
    (tmp_path / "walk/caller.py").write_text(line + "\n")

    def fingerprint(edited, text):
        (tmp_path / edited).write_text(text)
        jit._fingerprint.cache_clear()
        return jit._fingerprint(tmp_path / "walk/caller.py")

    first = fingerprint("core/helper.py", "f = 1\n")
    assert fingerprint("core/unrelated.py", "g = 1\n") == first
    assert fingerprint("core/helper.py", "f = 2\n") != first


def test_kernels_import_each_other_in_the_way_that_the_fingerprint_follows():
    files = list(Path(jit.__file__).parents[1].rglob("*.py"))
    assert len(files) > 30
    for file in files:
        assert not re.search(r"^\s*(from|import) fastrank|^ +from \.", file.read_text(), re.M), file
