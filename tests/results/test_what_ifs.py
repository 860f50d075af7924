"""No table, page or chart of made-up results can pass for the real season."""

from pathlib import Path

import pytest

import fastrank as fr

FLIP = ("--flip", "Apple,Pear,2024-09-28")
SUPPOSED = "if Pear had beaten Apple"
ONE = "--season 2024"
LATE = f"{ONE} --until 2024-10-20"
TWO = "--season 2023-2024"
CHARTED = [
    f"rank {ONE}",
    f"rank {ONE} --weekly",
    f"rank {ONE} --intervals --draws 20",
    f"rank {ONE} -m bayes --view posteriors",
    f"simulate {ONE} --steps 1e5",
    f"simulate {ONE} --steps 1e5 --view error",
    f"compare {ONE} -m colley,rpi",
    f"compare {ONE} -m colley,rpi --summary",
    f"sweep {ONE} --p 0.6,0.9",
    f"sweep {ONE} --p 0.6,0.9 --fit",
    f"sweep {ONE} --p 0.6,0.9 --in-top 4",
    f"sweep {TWO} --p 0.6,0.9 --by-season",
    f"explain {ONE} --team Oak",
    f"leverage {ONE} --team Oak",
    f"forecast {LATE} --sims 64",
    f"forecast {LATE} --sims 64 --swings Oak",
    f"bracket {LATE} --seeds seeds.csv",
    f"study {TWO} -m colley",
    f"study {TWO} --p 0.6,0.9 --table fits",
    f"study {TWO} -m colley --table ratings --team Oak",
]
UNCHARTED = [f"predict {LATE}", f"predict {LATE} --team Oak --opponent Ash", "fit-lrmc"]


@pytest.fixture(autouse=True)
def league(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("sample", "league.csv")
    Path("seeds.csv").write_text("team\nOak\nAsh\nApple\nPear\n")


@pytest.fixture
def titles(monkeypatch):
    """The heading and the small type of each chart that a command draws."""
    drawn = []

    def keep(figure, path):
        drawn.extend([figure.get_suptitle(), figure.axes[0].get_title("left")])
        drawn[:] = [text.replace("\n", " ") for text in drawn]
        return []

    monkeypatch.setattr("fastrank.plots.canvas.save_plot", keep)
    return drawn


@pytest.mark.parametrize("line", CHARTED + UNCHARTED)
def test_a_reversed_result_is_in_every_title(line, cli, titles):
    plot = ["--plot", "chart.png"] * (line in CHARTED)
    done = cli(*line.split(), "league.csv", *FLIP, "--format", "markdown", *plot)
    assert done.returncode == 0, done.stderr
    above_the_table = done.stdout.partition("|")[0]
    assert above_the_table.count(SUPPOSED) == 1
    assert above_the_table.startswith("## What if? ") or line == "fit-lrmc"
    if plot:
        assert titles[0].startswith("What if? ") and SUPPOSED in titles[1]


@pytest.mark.parametrize("flip", [(), FLIP])
def test_a_forecast_names_its_fixed_results_too(flip, cli, titles):
    words = f"forecast league.csv {LATE} --sims 64 --plot chart.png".split()
    text = cli(*words, "--fix", "Oak wins out", *flip).stdout
    ending = f", {SUPPOSED} and Oak wins out" if flip else ", if Oak wins out"
    assert titles[0] == "What if? Forecast: 2024 season, through 19 October 2024"
    assert titles[1].endswith(ending) and text.splitlines()[0].endswith(ending)


def test_a_title_counts_the_reversed_results_past_five():
    games = fr.Games.from_results(range(7), range(1, 8))
    assert "if" not in fr.colley(games).caption
    for team in range(7):
        games = games.flip(team, team + 1)
    ending = "and 5 had beaten 4 and 2 more games had gone the other way"
    assert fr.colley(games).title.endswith(ending)


def test_an_update_keeps_the_reversed_results_of_both_parts():
    old = fr.Games.from_results(["Ash"], ["Elm"], date="2024-09-07").flip("Ash", "Elm")
    new = fr.Games.from_results(["Oak"], ["Elm"], date="2024-09-14").flip("Oak", "Elm")
    assert fr.elo(old).update(new).title.endswith("if Elm had beaten Ash and Elm had beaten Oak")


@pytest.mark.parametrize(("team", "whom"), [("oak", "Oak"), (None, "each team")])
def test_swings_have_a_heading_of_their_own(team, whom):
    swings = fr.forecast(fr.sample(), sims=64).swings(team)
    heading = f"What next week means for {whom}: 2025 season, through 18 October 2025"
    assert swings.to_markdown().startswith(f"## {heading}\n")
