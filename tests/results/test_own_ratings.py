"""Ratings and methods that a user brings."""

import functools

import pandas as pd
import pytest

import fastrank as fr
from fastrank.methods.registry import find_method

GAMES = fr.Games.from_results(["A", "B"], ["B", "C"], weight=[2, 1])


def test_a_sorted_series_is_not_taken_in_its_new_order():
    values = pd.Series([3.0, 2.0, 1.0])
    assert fr.Ranking(GAMES, values).teams == ("A", "B", "C")
    with pytest.raises(fr.InputError):
        fr.Ranking(GAMES, values[::-1])


def test_a_partial_keeps_its_methods_declarations():
    method = find_method(functools.partial(fr.random_walk, p=0.9))
    ranking = method.run(GAMES)
    assert method.chain and ranking.settings["p"] == 0.9
    assert ranking.notes == fr.random_walk(GAMES).notes
    assert ranking.ratings.tolist() == fr.random_walk(GAMES, p=0.9).ratings.tolist()
