"""Every public name is typed and documented, and its example runs."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import fastrank as fr
from fastrank.methods.registry import all_methods

ROOT = Path(__file__).parent.parent
PUBLIC = {name: getattr(fr, name) for name in fr.__all__}
PUBLIC |= {
    f"Games.{name}": getattr(fr.Games, name)
    for name in ("from_results", "from_matrix", "select", "flip", "to_polars")
}


def test_every_method_is_public():
    assert all(getattr(fr, name) is it.function for name, it in all_methods().items())


def test_a_new_method_is_public_without_a_line_in_the_stub(monkeypatch):
    monkeypatch.setitem(all_methods(), "newcomer", all_methods()["colley"])
    assert fr.newcomer is fr.colley
    assert not hasattr(fr, "newcomers")


@pytest.mark.parametrize("name", PUBLIC)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), {}, name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert tried and not failed


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isfunction(PUBLIC[name])])
def test_each_parameter_is_typed_and_described(name):
    headings = " ".join(re.findall(r"^\S.*(?=\n    \S)", inspect.getdoc(PUBLIC[name]), re.M))
    for parameter in inspect.signature(PUBLIC[name]).parameters.values():
        if parameter.name != "self":
            assert parameter.annotation is not parameter.empty
            assert not re.match(r"(typing\.)?Any\b", str(parameter.annotation)), parameter
            assert parameter.kind is parameter.VAR_KEYWORD or re.search(
                rf"\b{parameter.name}\b", headings
            )


def test_the_version(cli):
    assert cli("--version").stdout == f"fastrank {fr.__version__}\n"


@pytest.mark.slow
def test_mypy_accepts_the_examples_in_the_docs_and_rejects_a_misspelling(tmp_path):
    pytest.importorskip("mypy")
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        code = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.M | re.S)
        (tmp_path / f"page_{page.stem.replace('-', '_')}.py").write_text("\n".join(code))
    (tmp_path / "wrong.py").write_text(
        "import fastrank as fr\nfr.bayes(fr.synthetic()).sd\nfr.colleyy\n"
    )
    command = [sys.executable, "-m", "mypy", "--allow-untyped-defs", *tmp_path.glob("*.py")]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    errors = [line for line in printed.splitlines() if ": error:" in line]
    assert len(errors) == 1 and "colleyy" in errors[0], printed


def test_the_manuals_method_can_be_shipped_as_it_is_written(tmp_path):
    page = (ROOT / "docs/architecture.md").read_text()
    (tmp_path / "fraction.py").write_text(re.findall(r"```python\n(.*?)\n\ngames =", page, re.S)[0])
    script = (
        "import sys, pytest, fastrank as fr, fastrank.methods\n"
        "fastrank.methods.__path__.append(sys.argv[1])\n"
        "games = fr.Games.from_results(['Ash'], ['Elm'])\n"
        "pytest.raises(fr.InputError, fr.win_fraction, games, k=float('nan'))\n"
        "print(fr.win_fraction(games, k=2)['Ash'])"
    )
    done = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True)
    assert done.stdout == "0.6\n", done.stderr[-500:]
