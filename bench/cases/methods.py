"""Each method's whole call, from numbered games to sorted ratings, beside its best peer."""

import functools

import numpy as np

import fastrank as fr
from tests.reference import methods as plain

from ..harness import Sides, case, data, fresh, real_season

LEAGUES = {
    "5 teams": lambda: fr.synthetic(5, 5),
    "a season": real_season,
    "soccer since 1872": lambda: fr.read(data("soccer/results.csv")),
    "10,000 teams": lambda: fr.synthetic(10_000, 12),
    "100,000 teams": lambda: fr.synthetic(100_000, 12),
}
SMALL = ("5 teams", "a season", "soccer since 1872")


def ours(method, games, **options):
    def call():
        ranking = getattr(fr, method)(fresh(games), **options)
        return ranking.ratings, ranking.values

    return call


def close(tolerance, convert=np.asarray):
    def agree(mine, theirs):
        np.testing.assert_allclose(convert(mine[1]), convert(theirs), rtol=0, atol=tolerance)

    return agree


def one_group(league):
    """The largest group of a league, since peers do not look for separate ones."""
    games = LEAGUES[league]()
    if not games.groups.any():
        return games
    members = [team for team, group in zip(games.teams, games.groups, strict=True) if not group]
    return games.select(members=members, outsiders="drop")


def wins(games):
    """Winners, losers and weights; a tie is half a win each way."""
    rows = games.played
    weight = np.concatenate([rows.result, 1 - rows.result])
    winners, losers = np.r_[rows.home, rows.away], np.r_[rows.away, rows.home]
    return winners[weight > 0], losers[weight > 0], weight[weight > 0]


def igraph_pagerank(league, built):
    import igraph

    games = one_group(league)
    winners, losers, weight = wins(games)
    edges = list(zip(losers.tolist(), winners.tolist(), strict=True))
    weights = None if (weight == 1).all() else weight.tolist()
    build = functools.partial(igraph.Graph, len(games.teams), edges, directed=True)
    graph = build() if built else None
    return Sides(
        ours("pagerank", games),
        lambda: (graph or build()).pagerank(weights=weights),
        agree=close(1e-9),
    )


def with_prior_games(games):
    """Wins, with the team of strength 1 that everyone beats once and loses to once."""
    winners, losers, weight = wins(games)
    teams = np.arange(len(games.teams))
    anchor = np.full(len(teams), len(teams))
    return (
        np.r_[winners, teams, anchor],
        np.r_[losers, anchor, teams],
        np.r_[weight, np.ones(2 * len(teams))],
    )


def choix_bradley_terry(league):
    import choix

    games = one_group(league)
    winners, losers, weight = with_prior_games(games)
    size = len(games.teams) + 1

    def peer():
        matrix = np.bincount(winners * size + losers, weight, size * size).reshape(size, size)
        logs = choix.ilsr_pairwise_dense(matrix, tol=1e-9, max_iter=1000)
        return np.exp(logs[:-1] - logs[-1])

    return Sides(ours("bradley_terry", games), peer, agree=close(1e-6, np.log))


def evalica_bradley_terry(league):
    import evalica
    import pandas as pd

    games = one_group(league)
    winners, losers, weight = (column.tolist() for column in with_prior_games(games))
    index, outcomes = pd.RangeIndex(len(games.teams) + 1), [evalica.Winner.X] * len(winners)

    def peer():
        result = evalica.bradley_terry(
            winners, losers, outcomes, index, weight, tolerance=1e-9, limit=100_000
        )
        scores = result.scores.sort_index().to_numpy()
        return scores[:-1] / scores[-1]

    return Sides(ours("bradley_terry", games), peer, agree=close(1e-4, np.log))


def rankit_sides(method, league):
    import pandas as pd
    from rankit import Ranker
    from rankit.Table import Table

    games = one_group(league)
    rows = games.played
    columns = {"a": rows.home, "b": rows.away, "x": rows.home_score, "y": rows.away_score}
    table = Table(pd.DataFrame(columns), col=list(columns))

    def skew(x):
        return 0.5 + np.sign(x - 0.5) * np.sqrt(np.abs(2 * x - 1)) / 2

    ranker, options = {
        "colley": (Ranker.ColleyRanker, {}),
        "least_squares": (Ranker.MasseyRanker, {"home": 0}),
        "keener": (functools.partial(Ranker.KeenerRanker, skew, 0, 1e-12), {}),
    }[method]

    def agree(mine, theirs):
        theirs = theirs.sort_values("name")["rating"].to_numpy()
        if method == "keener":  # rankit does not divide by games played, so the work alone is equal
            members = slice(len(theirs) - games.field.pooled)
            assert np.corrcoef(mine[1][members], theirs[members])[0, 1] > 0.9
        else:
            np.testing.assert_allclose(mine[1], theirs, atol=0.01 if options else 1e-9)

    return Sides(ours(method, games, **options), lambda: ranker().rank(table), agree=agree)


def numpy_sides(method, league):
    games = one_group(league)
    peer = getattr(plain, method)
    return Sides(ours(method, games), lambda: peer(games), agree=close(1e-7))


def alone(method, league):
    return Sides(ours(method, LEAGUES[league]()))


def add(method, league, peer, target, prepare, *arguments):
    wanted = target if league == "a season" else None
    case(f"{method}, {league}", peer=peer, target=wanted)(functools.partial(prepare, *arguments))


for league in LEAGUES:
    target = {"a season": 2, "100,000 teams": 1}.get(league)
    prepare = functools.partial(igraph_pagerank, league)
    case(f"pagerank, {league}", peer="igraph", target=target)(functools.partial(prepare, False))
    if target:
        case(f"pagerank, {league}", peer="igraph, graph built")(functools.partial(prepare, True))
for league in SMALL:
    add("bradley_terry", league, "choix", 2, choix_bradley_terry, league)
    for method in ("colley", "least_squares", "keener"):
        if (method, league) != ("keener", "soccer since 1872"):
            add(method, league, "rankit", 2, rankit_sides, method, league)
    for method in ("keller", "rpi", "cwr", "lrmc", "mlrmc", "ln_mlrmc"):
        add(method, league, "NumPy", 1, numpy_sides, method, league)
for league in SMALL[:2]:
    add("bradley_terry", league, "evalica", 2, evalica_bradley_terry, league)
for method in (
    *("bradley_terry", "colley", "least_squares", "keener", "keller"),
    *("rpi", "cwr", "lrmc", "mlrmc", "ln_mlrmc"),
):
    for league in ("10,000 teams", "100,000 teams"):
        add(method, league, "", None, alone, method, league)
