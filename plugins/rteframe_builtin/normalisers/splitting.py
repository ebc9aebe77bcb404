"""Splitting a string into words, in any script."""

import functools
import re
import unicodedata
from typing import Any

_ASCII_SEPARATORS = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}
_INVISIBLE = re.compile("[\u00ad\u200c-\u200f\u2060\ufeff]")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_FIRST_UNSPACED = "\u0e00"
_LETTER = r"[\p{L}\p{N}\p{M}]"
_SPACED = rf"[{_LETTER}--{_UNSPACED}]"
_PATTERNS = {
    "term": f"{_LETTER}+",
    "unspaced": f"([{_UNSPACED}&&{_LETTER}]+)",
    "han": r"\p{Han}",
    "grapheme": r"\X",
    # As in the Penn Treebank, on whose tokens the tagger was trained.
    "word": rf"""(?xi)
        (?:\p{{L}}\.){{2,}} | (?:mr|mrs|ms|dr|prof|st|jr|inc|corp|co|ltd)\.
        | \d+(?:[.,:/]\d+)+ (?!{_SPACED})
        | {_SPACED}+(?=n['’]t\b) | n['’]t\b | ['’](?:s|re|ve|ll|d|m)\b
        | {_SPACED}+(?:(?:[-&]|['’](?!(?:s|re|ve|ll|d|m|t)\b)){_SPACED}+)*
        | \.\.\. | -- | `` | '' | (?!\s)\X""",
}


@functools.cache
def _pattern(name: str) -> Any:
    import regex

    return regex.compile(_PATTERNS[name], regex.VERSION1)


def split_terms(text: str) -> list[str]:
    """Lower-case words without punctuation; where a script has no spaces, overlapping character pairs."""
    if text.isascii():
        return text.translate(_ASCII_SEPARATORS).split()
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower().replace("i\u0307", "i")
    if max(text, default="") < _FIRST_UNSPACED:
        return list(_pattern("term").findall(text))
    terms: list[str] = []
    for place, run in enumerate(_pattern("unspaced").split(text)):
        terms += _character_pairs(run) if place % 2 else _pattern("term").findall(run)
    return terms


def _character_pairs(run: str) -> list[str]:
    characters: list[str] = _pattern("grapheme").findall(run)
    if len(characters) == 1:
        return characters
    # A Han character is often a word by itself.
    return [*map(str.__add__, characters, characters[1:]), *_pattern("han").findall(run)]


def split_words(text: str) -> list[str]:
    """Words as written, with punctuation marks and clitics as tokens of their own."""
    return list(
        _pattern("word").findall(
            text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
        )
    )
