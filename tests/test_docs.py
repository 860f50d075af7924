"""The manual's examples run, and its links lead somewhere. In them, data/ is the real files."""

import re
import shlex
from glob import glob
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
pytestmark = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
# These need a device or a scheduler, and have tests of their own.
NOT_HERE = ("--device cuda", "--scheduler")


def test_examples(page, cli, capfd, tmp_path, monkeypatch, request):
    """A text block straight after an example is what that example prints."""
    text = page.read_text()
    examples = re.findall(
        r"^```(python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", text, re.M | re.S
    )
    if any("data/" in code for _, code, _ in examples):
        (tmp_path / "data").symlink_to(request.getfixturevalue("data"))
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code, shown in examples:
        if language == "python":
            capfd.readouterr()
            exec(code, names)
            printed = capfd.readouterr().out
        else:
            printed = ""
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("fastrank ") and not any(word in line for word in NOT_HERE):
                    words = shlex.split(line, comments=True)[1:]
                    done = cli(*(each for word in words for each in sorted(glob(word)) or [word]))
                    assert done.returncode == 0, f"{line}\n{done.stderr}"
                    printed += done.stdout
        assert shown in printed or shown.startswith("fastrank ")


def test_links(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
