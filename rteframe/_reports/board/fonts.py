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

    texts = figure.findobj(Text)
    used = {character for text in texts for character in text.get_text() if character.isprintable()}
    usual = font_manager.FontProperties()
    fallbacks, missing = _fallback_fonts(_lacking(font_manager.findfont(usual), used))
    for text in texts:
        text.set_fontfamily([*usual.get_family(), *fallbacks])
    if missing:
        warn(
            f"no installed font has {shorten(''.join(sorted(missing)), 20)}, so the plot shows boxes there. "
            "Install one that does, such as Noto Sans for that script."
        )


def _fallback_fonts(missing: set[str]) -> tuple[list[str], set[str]]:
    """The families of some fonts that have these characters, and the characters that no font has."""
    from matplotlib import font_manager

    if not missing:
        return [], missing
    families = []
    # Matplotlib's own list is cached, and lacks any font that was installed since.
    for path in sorted(font_manager.findSystemFonts()):
        # Some fonts cannot be read, or have only bitmaps.
        with suppress(OSError, RuntimeError):
            still_missing = _lacking(path, missing)
            if still_missing != missing:
                font_manager.fontManager.addfont(path)
                families.append(font_manager.get_font(path).family_name)
                missing = still_missing
        if not missing:
            break
    return families, missing


def _lacking(font_path: str, characters: set[str]) -> set[str]:
    from matplotlib import font_manager

    font = font_manager.get_font(font_path)
    return {character for character in characters if not font.get_char_index(ord(character))}
