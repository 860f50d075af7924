"""Files as results name them. A result may be published, and its author's folders are private."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from urllib.parse import urlsplit


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def short_names(locations: Iterable[str]) -> dict[str, str]:
    """Each path's or URL's file name, with only the folders that tell it from the others."""
    parts = {location: _parts(location) for location in locations}
    names: dict[str, str] = {}
    for depth in range(1, max(map(len, parts.values()), default=0) + 1):
        ends = {location: "/".join(its[-depth:]) for location, its in parts.items()}
        uses = Counter(ends.values())
        names = {location: end for location, end in ends.items() if uses[end] == 1} | names
    return {
        location: names.get(location) or f"{its[-1]} ({number})"
        for number, (location, its) in enumerate(parts.items(), 1)
    }


def _parts(location: str) -> tuple[str, ...]:
    if not is_url(location):
        return PurePath(location.lstrip("/")).parts or (location,)
    try:
        url = urlsplit(location)  # its password and query may be secrets
    except ValueError:
        return (location,)
    return (url.hostname or "", *filter(None, url.path.split("/")))
