import json

import numpy as np
import pytest
from scipy.optimize import minimize

import fastrank as fr
from fastrank.methods import least_squares, lrmc
from fastrank.methods.cwr import VARIANTS
from scripts import fit_defaults
from tests.leagues import acc5
from tests.reference import methods as plain


def logistic_fit(margin, outcome):
    def cost(beta):
        edge = beta[0] * margin + beta[1]
        return (np.logaddexp(0, edge) - outcome * edge).sum()

    return minimize(cost, [0, 0], method="Nelder-Mead", tol=1e-9).x


def test_common_opponents():
    games = fr.synthetic(56, 16)
    rows, wins = games.played, plain.win_matrix(games)
    met = wins + wins.T
    fractions = wins / np.maximum(met, 1)
    common = (met[rows.home] > 0) & (met[rows.away] > 0)
    lead = ((fractions[rows.home] - fractions[rows.away]) * common).sum(1).round(9)
    known = common.any(1)
    fit = fr.fit_lrmc(games)
    assert fit.games == known.sum()
    expected = logistic_fit(rows.margin[known], (1 + np.sign(lead[known])) / 2)
    assert (fit.a, fit.b) == pytest.approx(expected, rel=2e-3)
    assert fr.lrmc(games, **fit.options).settings["a"] == fit.a


def test_return_games():
    games = fr.synthetic(14, 80)
    rows = games.played
    returns = [
        (rows.home == a) & (rows.away == h) for h, a in zip(rows.home, rows.away, strict=True)
    ]
    known = np.any(returns, axis=1)
    outcome = np.array([1 - rows.result[those].mean() for those in returns if those.any()])
    a, b = logistic_fit(np.sign(rows.margin[known]) * np.log1p(abs(rows.margin[known])), outcome)
    fit = fr.fit_lrmc(games, method="ln-mlrmc", by="return_games")
    assert (fit.a, fit.b) == pytest.approx((a, b / 2), rel=2e-3)


def test_refusals():
    with pytest.raises(fr.InputError, match="at least 30 games"):
        fr.fit_lrmc(acc5())
    with pytest.raises(fr.InputError, match="mlrmc alone"):
        fr.fit_lrmc(acc5(), cap=10)
    with pytest.raises(fr.InputError, match="method must be"):
        fr.fit_lrmc(acc5(), method="colley")


def test_the_command(cli, data):
    file = data / "massey/2019games.txt"
    (row,) = json.loads(cli("fit-lrmc", file, "--by", "return-games", "--format", "json").stdout)
    assert row["a"] == fr.fit_lrmc(fr.read(file), by="return_games").a
    assert 0.02 < row["a"] < 0.07 and -0.4 < row["b"] < -0.2


def test_the_shipped_constants_are_the_scripts(data):
    fits = fit_defaults.fit_lrmc_variants(data / "cfbd")
    found = [fits[name][term] for name in ("mlrmc", "ln_mlrmc") for term in "ab"]
    shipped = [lrmc.MLRMC_A, lrmc.MLRMC_B, lrmc.LN_MLRMC_A, lrmc.LN_MLRMC_B]
    assert found == pytest.approx(shipped, abs=1e-4)
    assert fit_defaults.fit_cwr(data / "cfbd", (1,))[1] == VARIANTS["losses"]


@pytest.mark.slow
def test_the_slowly_fitted_constants_are_the_scripts(data):
    assert fit_defaults.fit_cwr(data / "cfbd", fit_defaults.HOME_WEIGHTS)[1] == VARIANTS["full"]
    assert fit_defaults.fit_ridge(data / "cfbd")[1] == least_squares.RIDGE
