"""The hard inputs, through every command."""

import json
import math
import re

import pytest

COMMANDS = {
    "rank": [],
    "rank --method bayes": [],
    "rank --intervals": ["--draws", "20"],
    "simulate": ["--steps", "1e5"],
    "sweep": ["--p", "0.6,0.999"],
    "leverage": ["--team", "A"],
    "explain": ["--team", "A"],
    "compare": [],
    "predict": ["--team", "B", "--opponent", "A"],
    "forecast": ["--sims", "64"],
    "study": ["--method", "all", "--predict", "none"],
}


@pytest.fixture(params=COMMANDS)
def run(request, cli, tmp_path):
    """Runs it on games such as "A>B, B=C*2, C?A": a win, a double tie, an unplayed game."""

    def run(text, *options):
        lines = ["date,home,away,home_score,away_score,neutral,weight"]
        for a, sign, b, weight in re.findall(r"(\w+)([>=?])(\w+)\*?([^,]*)", text):
            scores = {">": "21,14", "=": "14,14", "?": "NA,"}[sign]
            lines.append(f"2020-09-05,{a},{b},{scores},1,{weight or 1}")
        (tmp_path / "games.csv").write_text("\n".join(lines) + "\n")
        command = *request.param.split(), tmp_path / "games.csv", *COMMANDS[request.param]
        done = cli(*command, "--format", "json", *options)
        done.rows = json.loads(done.stdout) if done.returncode == 0 else None
        return done

    run.name = request.param
    return run


def numbers(done):
    assert done.returncode == 0, done.stderr
    values = (value for row in done.rows for key, value in row.items() if key != "steps_per_second")
    return [value for value in values if isinstance(value, float)]


@pytest.mark.parametrize(
    "text",
    ["A>B", "A>B, B>A", "A>B, B>C, C>B", "A=B, B=C", "A>B, B>C, C>A", "A>B, " * 2000 + "B>A"],
    ids=lambda text: text[-15:],
)
def test_odd_little_leagues_give_finite_answers(run, text):
    found = numbers(run(text))
    assert found or (run.name == "leverage" and ">" not in text)  # ties cannot be reversed
    assert all(map(math.isfinite, found))


def test_separate_groups_are_reported(run):
    done = run("A>B, B>A, C>D, D>C")
    assert numbers(done)
    assert "group" in done.stderr or "group" in done.rows[0]


def test_a_tie_has_no_sides(run):
    assert sorted(numbers(run("A>B, B=C"))) == pytest.approx(sorted(numbers(run("A>B, C=B"))))


def test_a_weight_of_zero_is_no_row(run):
    assert numbers(run("A>B, B>C, C>A*0")) == pytest.approx(numbers(run("A>B, B>C")))


def test_an_unplayed_game_is_counted_in_a_note(run):
    done = run("A>B, B>C, C?A")
    if run.name == "forecast":
        assert sum(row["wins"] for row in done.rows) == pytest.approx(3)
    else:
        assert numbers(done) == pytest.approx(numbers(run("A>B, B>C")))
        assert "1 unplayed game" in done.stderr


def test_aliases_and_flips_reach_the_result(run, tmp_path):
    (tmp_path / "aliases.csv").write_text("alias,name\nBee,B\n")
    done = run("A>B, C>Bee", "--aliases", tmp_path / "aliases.csv", "--flip", "B,C")
    assert sorted(numbers(done)) == pytest.approx(sorted(numbers(run("A>B, B>C"))))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", [], "no games"),
        ("A>B, A>A", [], "line 3: 'A' plays itself"),
        ("A>B, B>C*-1", [], "line 3: the weight"),
        ("A>B, B>C*NaN", [], "line 3"),
        ("A>B", ["--until", "2001-01-01"], "2001-01-01"),
        ("A>B, B>C", ["--flip", "A,C"], "never met"),
        ("A>B", ["--output", "missing/out.csv"], "no folder"),
    ],
)
def test_bad_input_is_one_line_of_error(run, text, options, message):
    done = run(text, *options)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(f"error: .*{message}.*\n", done.stderr)


@pytest.mark.parametrize("p", ["0", "1", "1.5", "nan"])
def test_a_bias_out_of_range_is_refused(run, p):
    done = run("A>B, B>C", "--p", p)
    assert done.returncode == 1
    assert re.match(r"error: .*\bp\b", done.stderr)


def test_the_demo(cli):
    out = cli("demo", "--steps", "1e7").stdout
    assert "synthetic" in out and "10,000,000 steps in" in out and "million steps a second" in out
    assert re.search(r"rating +error +exact", out) and re.search(r"rating +sd", out)
