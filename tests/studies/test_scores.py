"""A study's figures, against plain counts."""

import dataclasses
import datetime

import numpy as np
import pytest

import fastrank as fr
from tests.leagues import seasons
from tests.reference import studies as reference


@pytest.fixture(scope="module")
def games():
    return seasons(4)


def add_ties(columns):
    columns["winner_score"][::6] = columns["loser_score"][::6]


def test_scores_and_intervals_match_a_plain_count():
    found = fr.study(seasons(3, change=add_ties), methods=["colley", "least_squares"])
    table = found.predictions()
    for row in [*found.summary().rows(named=True), *found.by_season().rows(named=True)]:
        own = table.filter(**{key: row[key] for key in ("method", "season") if key in row})
        expected = reference.scores(own["home_chance"], own["result"])
        assert (row["correct"], row["log_loss"], row["brier"]) == pytest.approx(expected)
        assert (row["games"], row["accuracy"]) == (len(own), pytest.approx(expected[0] / len(own)))

    each = [
        [
            reference.scores([chance], [result])
            for chance, result in own["home_chance", "result"].rows()
        ]
        for own in table.partition_by("method")
    ]
    pair = found.differences().row(0, named=True)
    assert (pair["method"], pair["versus"]) == ("colley", "least_squares")
    for column, name in enumerate(("accuracy", "log_loss", "brier")):
        expected = reference.paired_interval(*np.array(each)[:, :, column])
        assert (pair[name], pair[f"{name}_low"], pair[f"{name}_high"]) == pytest.approx(expected)


def test_calibration_compares_favourites_chances_with_their_wins(games):
    found = fr.study(games, methods="colley")
    chance, result = found.predictions()["home_chance", "result"].to_numpy().T
    band = (np.abs(chance - 0.5) >= 0.1) & (np.abs(chance - 0.5) < 0.15)
    bins = found.calibration()
    row = bins.filter(chance_from=0.6).row(0, named=True)
    assert row["games"] == band.sum() > 5
    assert row["predicted"] == pytest.approx(np.maximum(chance, 1 - chance)[band].mean())
    assert row["observed"] == pytest.approx(((chance > 0.5) == result)[band].mean())
    miss = ((bins["predicted"] - bins["observed"]).abs() * bins["games"]).sum() / len(chance)
    assert found.summary()["calibration"][0] == pytest.approx(miss)


def test_draws_and_margins_are_scored_as_a_plain_count_does():
    drawn = seasons(3, change=add_ties)
    found = fr.study(drawn, methods=["least_squares", "colley"])
    table, summary = found.predictions(), found.summary()
    each = []
    for row, own in zip(summary.rows(named=True), table.partition_by("method"), strict=True):
        three = own["home_win", "draw", "away_win"].to_numpy()
        assert three.sum(axis=1) == pytest.approx(1)
        assert three @ [1, 0.5, 0] == pytest.approx(own["home_chance"].to_numpy())
        each.append(np.array(list(map(reference.three_way, three, own["result"]))))
        assert (row["log_loss_3way"], row["rps"]) == pytest.approx(each[-1].mean(axis=0))
    pair = found.differences().row(0, named=True)
    expected = reference.paired_interval(each[0][:, 1], each[1][:, 1])
    assert (pair["rps"], pair["rps_low"], pair["rps_high"]) == pytest.approx(expected)

    own = table.filter(method="least_squares")
    missed = own["margin"].to_numpy() - drawn.rows.margin[own["row"]]
    assert summary["margin_error"].to_list() == [pytest.approx(np.abs(missed).mean()), None]
    last = own.row(-1, named=True)
    known = drawn.select(season=2003, until=last["date"] - datetime.timedelta(1))
    assert last["margin"] == pytest.approx(
        fr.least_squares(known).margin(last["home"], last["away"], "home")
    )
    opening = own.filter(season=2002).row(0, named=True)
    assert (opening["margin"], opening["draw"]) == (0, pytest.approx(6 / 36))


def test_a_whole_number_weight_counts_its_game_so_often():
    games = fr.synthetic(100, 30)  # the product of their chances would underflow
    games = dataclasses.replace(
        games, rows=dataclasses.replace(games.rows, weight=1.0 + 2 * (games.rows.row % 7 == 0))
    )
    found = fr.study(games, methods="colley")
    table = found.predictions()
    times = games.rows.weight[table["row"]].astype(int)
    expected = reference.scores(*np.repeat(table["home_chance", "result"].to_numpy(), times, 0).T)
    assert found.summary()["correct", "log_loss", "brier"].row(0) == pytest.approx(expected)


def test_rare_draws_are_not_scored_apart(games):
    assert "rps" not in fr.study(games, methods="colley").summary().columns
