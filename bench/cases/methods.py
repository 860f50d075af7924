"""Each method's whole call, from numbered games to sorted ratings, beside its best peers."""

import functools

import numpy as np

import fastrank as fr
from fastrank.benchmarks.timing import median_seconds

from .. import experts
from ..harness import Sides, case, data, fresh, real_season

SEASON, LARGE = "a season", "100,000 teams"
LEAGUES = {
    "5 teams": lambda: fr.synthetic(5, 5),
    SEASON: real_season,
    "soccer since 1872": lambda: fr.read(data("soccer/results.csv")),
    LARGE: lambda: fr.synthetic(100_000, 12),
}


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


def expert_sides(method, league):
    """The quicker of the dense and sparse forms, chosen in the peer's first call."""
    games = one_group(league)
    if method == "rpi":  # it leaves out games against outsiders
        games = games.select(outsiders="drop")
    forms = [True, False] if len(games.teams) < 1000 else [False]
    calls = [functools.partial(getattr(experts, method), games, dense) for dense in forms]

    @functools.cache
    def quickest():
        return calls[np.argmin(median_seconds(calls, 0.05)) if len(calls) > 1 else 0]

    def agree(mine, theirs):
        relative = 1e-5 if method == "keller" else 1e-7  # the peer always clips shares at 1e-6
        close(relative * np.abs(theirs).max())(mine, theirs)

    return Sides(ours(method, games), lambda: quickest()(), agree=agree)


def add(method, league, peer, target, prepare, *arguments):
    case(f"{method}, {league}", peer=peer, target=target)(functools.partial(prepare, *arguments))


def add_packages(method, league):
    if method == "pagerank" and league in (SEASON, LARGE):
        add(method, league, "igraph", 2 if league == SEASON else 1, igraph_pagerank, league, False)
        add(method, league, "igraph, graph built", None, igraph_pagerank, league, True)
    if method == "bradley_terry" and league == SEASON:
        add(method, league, "choix", 2, choix_bradley_terry, league)
        add(method, league, "evalica", 2, evalica_bradley_terry, league)
    if method in ("colley", "least_squares", "keener") and league == SEASON:
        add(method, league, "rankit", 2, rankit_sides, method, league)


for method in (
    *("pagerank", "bradley_terry", "colley", "least_squares", "keener", "keller"),
    *("rpi", "cwr", "lrmc", "mlrmc", "ln_mlrmc"),
):
    for league in [SEASON] if "mlrmc" in method else LEAGUES:  # those two share lrmc's solver
        target = 1 if league == SEASON else None
        add(method, league, "NumPy or SciPy", target, expert_sides, method, league)
        add_packages(method, league)
