"""Speeds against threads and league size."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, NullLocator

from .canvas import new_panels


def plot_speeds(heading: str, machine: str, rows: Sequence[Mapping[str, Any]]) -> Figure:
    """A panel for each job, a line for each league, and a cross for each peer."""
    jobs = {job: list(its) for job, its in itertools.groupby(rows, itemgetter("job"))}
    sizes = sorted({row["teams"] for row in rows})
    counts = sorted({row["threads"] for row in rows})
    width = 3 + 2.4 * len(jobs)
    figure, panels = new_panels(heading, len(jobs), width, height=4.8)
    figure.supxlabel(textwrap.fill(machine, int(width * 15)), fontsize=7.5, color="0.4")
    for axes, (job, its) in zip(panels, jobs.items(), strict=True):
        for teams, league in itertools.groupby(its, itemgetter("teams")):
            line, colour = list(league), f"C{sizes.index(teams)}"
            threads, speeds = zip(*map(itemgetter("threads", "per_second"), line), strict=True)
            axes.plot(threads, speeds, "o-", color=colour, label=f"{teams:,} teams")
            if peer := line[0]["peer"]:
                axes.plot(threads[0], line[0]["peer_per_second"], "x", color=colour, label=peer)
        axes.set(xlabel="threads", ylabel=f"{job}: {its[0]['unit']} a second")
        axes.set(xscale="log", yscale="log")
        axes.set_xticks(counts, list(map(str, counts)))
        low, high = axes.get_ylim()
        axes.set_ylim(low / 2, high * 2)
        axes.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter=EngFormatter())
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_minor_locator(NullLocator())
        axes.legend(
            fontsize=8, frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2
        )
    return figure
