from typing import Annotated

import typer

import fastrank as fr
from fastrank.cli.method_flags import MethodFlags
from fastrank.cli.shared import Device, MethodName, Scheduler, Seed, Threads, command, parse_count
from fastrank.cli.sink import Sink
from fastrank.cli.source import Source


@command
def simulate(
    source: Source,
    flags: MethodFlags,
    sink: Sink,
    steps: Annotated[str, typer.Option(metavar="N", help="Take this many steps in all.")] = "1e9",
    seed: Seed = 0,
    threads: Threads = None,
    method: MethodName = "random-walk",
    device: Device = "cpu",
    scheduler: Scheduler = None,
    view: Annotated[
        str | None, typer.Option(metavar="shares|error", help="Choose what --plot draws.")
    ] = None,
) -> None:
    """Rank by simulated random walkers, beside the exact answer."""
    from fastrank.running.chunks import thread_count
    from fastrank.walkers.saved import WithSpeed

    count = parse_count("--steps", steps)
    view = sink.view(view, ("shares", "error"))
    games = source.load()
    sink.check(games)
    result = fr.simulate(
        games,
        steps=count,
        seed=seed,
        threads=threads,
        method=method,
        options=flags.options(),
        device=device,
        client=scheduler,
    )
    local = device == "cpu" and scheduler is None
    saved = WithSpeed(result, thread_count(threads) if local else None, seed)
    draw = result.plot_error if view == "error" else sink.drawing_top(result.plot)
    sink.emit(saved if sink.is_bare_data else result, draw)
