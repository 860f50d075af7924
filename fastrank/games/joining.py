"""Games followed by later ones."""

from dataclasses import replace

import numpy as np

from .games import Games
from .rows import Rows
from .seasons import infer_seasons
from .spellings import merge_spellings

_SHORTEST_BREAK = np.timedelta64(21, "D")


def joined(old: Games, new: Games) -> Games:
    """The finished rows of `old` up to its cut-off, then all those of `new`, as `old` selects."""
    finished = ~np.isnan(old.rows.result)
    before = old.rows.take(
        finished if old.until is None else finished & (old.rows.date <= old.until)
    )
    after, names, listed, conferences = new.rows, old.names, old.listed, old.conferences
    if new.names != names:
        found = [old.listing.get(name) for name in new.names]
        known = [
            name if at is None else names[at] for name, at in zip(new.names, found, strict=True)
        ]
        names, team, _ = merge_spellings(
            [*names, *known], lambda: np.ones(len(old.names + new.names))
        )
        before, after = before.renumbered(team), after.renumbered(team[len(old.names) :])
        listed = tuple(team[list(listed)].tolist())
        outsider = np.full(len(names), bool(listed))  # a list of members leaves out any new name
        outsider[team[: len(old.names)]] = old.field.outsider
    else:
        outsider = old.field.outsider
    if old.membership_known and not new.membership_known:
        after = replace(
            after, home_outsider=outsider[after.home], away_outsider=outsider[after.away]
        )
    if new.conferences != conferences:
        conferences = tuple(dict.fromkeys(conferences + new.conferences))
        number = np.array([*map(conferences.index, new.conferences), -1])
        sides = {
            name: number[getattr(after, name)] for name in ("home_conference", "away_conference")
        }
        after = replace(after, **sides)
    return replace(
        old,
        names=names,
        rows=before.followed_by(_in_the_same_seasons(before, after)),
        conferences=conferences,
        listed=listed,
        until=new.until,
        source_notes=tuple(dict.fromkeys(old.source_notes + new.source_notes)),
        flips=tuple(dict.fromkeys(old.flips + new.flips)),
        sources=tuple(dict.fromkeys(old.sources + new.sources)),
    )


def _in_the_same_seasons(before: Rows, after: Rows) -> Rows:
    """January's games, read alone, are named for a year in which their season did not begin."""
    if after.season.min() <= before.season.max():
        return after
    soon = after.date.min() - before.date.max() < _SHORTEST_BREAK
    if not soon or not np.array_equal(after.season, infer_seasons(after.date)):
        return after
    together = infer_seasons(np.append(before.date, after.date))
    later = together[len(before) :] - together[: len(before)].max()
    return replace(after, season=before.season.max() + later)
