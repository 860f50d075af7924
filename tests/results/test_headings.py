import numpy as np
import pytest

import fastrank as fr
from fastrank.results.headings import days_in_words


@pytest.mark.parametrize(
    ("days", "words"),
    [
        (["NaT"], ""),
        (["2015-11-07", "NaT"], "7 November 2015"),
        (["2015-11-14", "2015-11-10"], "10 to 14 November 2015"),
        (["2015-10-07", "2015-11-07"], "7 October to 7 November 2015"),
        (["2015-12-29", "2016-01-02"], "29 December 2015 to 2 January 2016"),
    ],
)
def test_days_in_words(days, words):
    assert days_in_words(np.array(days, "M8[D]")) == words


@pytest.mark.parametrize(("in_january", "season"), [(1, "2019"), (4, "2019-20")])
def test_a_season_bears_two_years_if_much_of_it_is_in_the_second(in_january, season):
    days = ["2019-11-02"] * (10 - in_january) + ["2020-01-04"] * in_january
    games = fr.Games.from_results(range(10), range(1, 11), date=days, season=2019)
    assert fr.colley(games).heading == f"Ranking: {season} season, through 4 January 2020"


def test_games_without_dates_have_a_bare_heading():
    assert fr.colley(fr.Games.from_results(["Ash"], ["Elm"])).heading == "Ranking"
