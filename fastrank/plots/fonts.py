"""Finding installed fonts for names in other scripts."""

import contextlib
import functools

from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager, get_font

DEFAULT_FAMILY = "DejaVu Sans"  # Matplotlib ships it


def fonts_for(characters: set[str]) -> tuple[list[str], str]:
    """The families to fall back on for these characters, and the characters that none has."""
    families, missing = _among_listed(characters)
    if missing:
        _list_new_fonts()
        families, missing = _among_listed(characters)
    return families, missing


@functools.cache
def _list_new_fonts() -> None:
    """Matplotlib lists the fonts once and for all, so it misses one installed for this chart."""
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with contextlib.suppress(OSError, RuntimeError):
            fontManager.addfont(path)


def _among_listed(characters: set[str]) -> tuple[list[str], str]:
    regular = (
        font for font in fontManager.ttflist if font.weight == 400 and font.style == "normal"
    )
    # Matplotlib's Last Resort font has a box for every character.
    installed = {font.name for font in regular if not font.name.startswith(("Last Resort", "."))}
    wanted, families = set(map(ord, characters)) - _codes(DEFAULT_FAMILY), []
    for family in sorted(installed, key=lambda name: ("Sans" not in name, name)):
        if wanted and wanted & _codes(family):
            wanted -= _codes(family)
            families.append(family)
    return families, "".join(map(chr, sorted(wanted)))


@functools.cache
def _codes(family: str) -> frozenset[int]:
    try:
        return frozenset(get_font(findfont(FontProperties(family=[family]))).get_charmap())
    except (OSError, RuntimeError):  # a font that has gone, or that holds only pictures
        return frozenset()
