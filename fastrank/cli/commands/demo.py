from typing import Annotated

import typer

import fastrank as fr
from fastrank.cli.shared import Seed, Threads, command, parse_count


@command
def demo(
    steps: Annotated[str, typer.Option(metavar="N", help="Take this many steps in all.")] = "1e9",
    seed: Seed = 0,
    threads: Threads = None,
) -> None:
    """Rank a synthetic league by a billion walker steps, then by Bayes."""
    from fastrank.running.compiling import compiling_ahead

    games, count = fr.synthetic(seed=seed), parse_count("--steps", steps)
    with compiling_ahead([lambda: fr.simulate(fr.synthetic(), steps=10**8).text()], threads):
        updated = fr.bayes(games, threads=threads)
        walked = fr.simulate(games, steps=count, seed=seed, threads=threads)
    print("A synthetic league, ranked by random walkers and by exact algebra\n")
    print(walked.text(10), *walked.remarks, sep="\n")
    print("\nThe same synthetic league, ranked by the 401-bin Bayesian update\n")
    print(updated.text(10))
