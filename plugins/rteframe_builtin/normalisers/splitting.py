"""Splitting a string into words, in any script."""

import functools
import re
import unicodedata
from itertools import chain, pairwise
from typing import Any

from rteframe import memoised

_REMEMBERED = 100_000
_REMEMBERED_SENTENCES = 20_000
# On UTF-8 bytes: ASCII letters go to lower case, ASCII punctuation to spaces, and all else stays.
_ASCII_SEPARATORS = bytes(c if c > 127 or chr(c).isalnum() else 32 for c in range(256)).lower()
_INVISIBLE = re.compile("[\u00ad\u200c-\u200f\u2060\ufeff]")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_FIRST_UNSPACED = "\u0e00"
_LETTER = r"[\p{L}\p{N}\p{M}]"
_SPACED = rf"[{_LETTER}--{_UNSPACED}]"
_ABBREVIATIONS = ("mr", "mrs", "ms", "dr", "prof", "st", "jr", "inc", "corp", "co", "ltd")
_PATTERNS = {
    "term": f"{_LETTER}+",
    "unspaced": f"([{_UNSPACED}&&{_LETTER}]+)",
    "han": r"\p{Han}",
    "grapheme": r"\X",
    # As in the Penn Treebank, on whose tokens the tagger was trained.
    "word": rf"""(?xi)
        (?:\p{{L}}\.){{2,}} | (?:{"|".join(_ABBREVIATIONS)})\.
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
    plain = text.encode(errors="surrogatepass").translate(_ASCII_SEPARATORS).decode(errors="surrogatepass")
    if text.isascii():
        return plain.split()
    terms = []
    for piece in plain.split():
        if piece.isascii():
            terms.append(piece)
        else:
            terms += _terms_of(piece)
    return terms


@memoised(_REMEMBERED)
def _terms_of(piece: str) -> tuple[str, ...]:
    piece = unicodedata.normalize("NFKC", _INVISIBLE.sub("", piece)).lower().replace("i\u0307", "i")
    terms: list[str] = []
    for word in _pattern("term").findall(piece):
        runs = _pattern("unspaced").split(word) if max(word) >= _FIRST_UNSPACED else [word]
        for place, run in enumerate(runs):
            # The split puts the runs of a script without spaces at the odd places.
            if place % 2:
                terms += _character_pairs(run)
            elif run:
                terms.append(run)
    return tuple(terms)


def _character_pairs(run: str) -> list[str]:
    characters: list[str] = _pattern("grapheme").findall(run)
    if len(characters) == 1:
        return characters
    pairs = [first + second for first, second in pairwise(characters)]
    # A Han character is often a word by itself.
    return [*pairs, *_pattern("han").findall(run)]


@memoised(_REMEMBERED_SENTENCES)
def split_words(text: str) -> tuple[str, ...]:
    """Words as written, with punctuation marks and clitics as tokens of their own."""
    return tuple(chain.from_iterable(map(_words_of, text.split())))


@memoised(_REMEMBERED)
def _words_of(piece: str) -> tuple[str, ...]:
    """The two commonest shapes, a plain word with or without one mark after it, skip the slow pattern."""
    if piece.isascii() and piece.isalnum():
        return (piece,)
    if piece.isascii() and piece[:-1].isalnum() and piece[:-1].lower() not in _ABBREVIATIONS:
        return piece[:-1], piece[-1]
    return tuple(_pattern("word").findall(unicodedata.normalize("NFC", _INVISIBLE.sub("", piece))))
