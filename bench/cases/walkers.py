import functools
import itertools
import multiprocessing

import numpy as np

import fastrank as fr
from fastrank.kernels.walk import cells
from fastrank.walkers.tables import CellTable, Transitions
from tests.leagues import acc5

from ..harness import Sides, case, data, fresh, real_season

PEER = "QuantEcon simulate_indices"
STEPS = 200_000_000


def beside_quantecon(load, steps=STEPS, peer_steps=2_000_000, p=0.75):
    """The peer gets its chain ready made and sparse, its fastest form, and does not count."""
    games = load()

    @functools.cache
    def chain():
        import quantecon
        from scipy.sparse import csr_matrix

        rows = Transitions.of(fr.random_walk(games, p=p).chain)
        return quantecon.MarkovChain(csr_matrix((rows.chance, rows.target, rows.first)))

    def agree(ours, path):
        assert ours.steps == steps
        seen = np.bincount(path, minlength=len(games.teams))
        assert np.corrcoef(seen, ours.walk.visits.sum(axis=0))[0, 1] > 0.7

    rng = np.random.default_rng(0)
    return Sides(
        lambda: fr.simulate(fresh(games), p=p, steps=steps, threads=1),
        lambda: chain().simulate_indices(peer_steps, init=0, random_state=rng),
        steps,
        peer_steps,
        "steps",
        agree,
    )


for job, target, arguments in [
    ("simulate, a season", 80, (real_season,)),
    ("simulate, a season at p = 0.93", None, (real_season, STEPS, 2_000_000, 0.93)),
    ("simulate, a season, 10^6 steps", None, (real_season, 10**6, 10**6)),
    ("simulate, five teams", None, (acc5,)),
    ("simulate, basketball", None, (lambda: fr.read(data("massey/2019games.txt")),)),
    ("simulate, 100,000 teams", 5, (lambda: fr.synthetic(100_000), STEPS, 10_000_000)),
]:
    prepare = functools.partial(beside_quantecon, *arguments)
    case(job, peer=PEER, target=target)(prepare)


@case("simulate, a season", peer="its own look-up and count alone")
def ceiling():
    """The inner loop with no generator, on draws made beforehand: the most that it could give."""
    games = real_season()
    table = CellTable.of(Transitions.of(fr.random_walk(games).chain), STEPS)
    # Many draws, since walkers that were fed a short cycle would touch only a few cells.
    draws = np.random.default_rng(0).integers(table.width, size=400_000, dtype=np.uint8)
    counts, at = np.zeros(len(table.cells), np.uint32), np.zeros(cells.WALKERS, np.uint64)

    def look_up():
        for _ in range(100):
            cells.look_up(table.cells, counts, at, draws)

    look_up()
    steps = counts[table.events[:, 0]] @ (table.events[:, 1:] < len(games.teams)).sum(axis=1)
    return Sides(
        lambda: fr.simulate(fresh(games), steps=STEPS, threads=1),
        look_up,
        STEPS,
        int(steps),
        "steps",
    )


def _alone(seed, threads=1):
    return fr.simulate(_season(), steps=STEPS * 2 * threads, seed=seed, threads=threads).steps


_season = functools.cache(real_season)


@case("simulate, two threads", peer="one thread", threads=2)
def second_thread():
    return Sides(lambda: _alone(0, 2), lambda: _alone(0), 4 * STEPS, 2 * STEPS, "steps")


@case("simulate, two threads", peer="two independent processes", target=1, threads=2)
def second_process():
    pool = multiprocessing.get_context("spawn").Pool(2)
    seeds = itertools.count()
    return Sides(
        lambda: _alone(0, 2),
        lambda: pool.map(_alone, [next(seeds), next(seeds)], chunksize=1),
        4 * STEPS,
        4 * STEPS,
        "steps",
    )
