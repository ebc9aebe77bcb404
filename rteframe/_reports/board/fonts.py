"""Fonts for a plot's names, which may be in any script."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from rteframe._base.messages import shorten, warn

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def cover_every_script(figure: Figure) -> None:
    """Add installed fonts for the characters that the usual one lacks, and warn of those that none has."""
    from matplotlib import font_manager
    from matplotlib.text import Text

    def lacking(path: str, characters: set[str]) -> set[str]:
        font = font_manager.get_font(path)
        return {each for each in characters if not font.get_char_index(ord(each))}

    texts, usual = figure.findobj(Text), font_manager.FontProperties()
    used = {each for text in texts for each in text.get_text() if each.isprintable()}
    missing, families = lacking(font_manager.findfont(usual), used), list(usual.get_family())
    # Matplotlib's own list is cached, and lacks any font that was installed since.
    for path in sorted(font_manager.findSystemFonts()) if missing else ():
        # Some fonts cannot be read, or have only bitmaps.
        with suppress(OSError, RuntimeError):
            if missing and (left := lacking(path, missing)) != missing:
                font_manager.fontManager.addfont(path)
                families.append(font_manager.get_font(path).family_name)
                missing = left
    for text in texts:
        text.set_fontfamily(families)
    if missing:
        warn(
            f"no installed font has {shorten(''.join(sorted(missing)), 20)}, so the plot shows boxes there. "
            "Install one that does, such as Noto Sans for that script."
        )
