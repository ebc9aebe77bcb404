"""The four measures on characters."""

from itertools import compress, count
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import define

from rteframe_builtin.arrays import Floats, run_starts, spans
from rteframe_builtin.normalisers.words import letters
from rteframe_builtin.scorers.measures.measure import Measure
from rteframe_builtin.scorers.measures.sliding import Sliding
from rteframe_builtin.scorers.measures.windows import Spelt, Windows

Unit: TypeAlias = Literal["character", "token"]
_LONGEST_PREFIX = 6
_PREFIX_SCALE = 0.1
_PADDING = 2
_SOUNDEX_HEAD = 10


def _pairwise(metric: str, method: str, first: list[str], second: list[str]) -> Any:
    """A RapidFuzz metric of each string in `first` and the one at its place in `second`."""
    from rapidfuzz import distance, process

    return process.cpdist(first, second, scorer=getattr(getattr(distance, metric), method), dtype=np.float64)


def _jaro_winkler(first: list[str], second: list[str]) -> Floats:
    # RapidFuzz's own Jaro-Winkler stops the prefix at 4 characters, and ignores it below 0.7.
    jaro = _pairwise("Jaro", "similarity", first, second)
    prefix = np.minimum(_pairwise("Prefix", "similarity", first, second), _LONGEST_PREFIX)
    similarity: Floats = jaro + prefix * _PREFIX_SCALE * (1 - jaro)
    return similarity


@define
class EditMeasure(Measure):
    """A measure that edits or matches either characters or whole tokens."""

    unit: Unit = "character"

    def _strings(self, windows: Windows) -> tuple[list[str], list[str]]:
        return windows.strings if self.unit == "character" else windows.token_strings


class Levenshtein(EditMeasure):
    """1 - the edit distance / the longer string's length.

    `unit=token` edits whole tokens, as the paper's later work does for tags.
    """

    def of(self, windows: Windows) -> Floats:
        similarity: Floats = _pairwise("Levenshtein", "normalized_similarity", *self._strings(windows))
        return similarity


class JaroWinkler(EditMeasure):
    """Jaro's similarity j, raised for a common prefix.

    j + 0.1 l (1 - j), where l is the prefix's length, up to 6. `unit=token` matches whole tokens.
    """

    def of(self, windows: Windows) -> Floats:
        return _jaro_winkler(*self._strings(windows))


class Soundex(Measure):
    """`jaro-winkler` of the two strings' Soundex codes.

    A code has four characters and is made of the string's letters alone, so this compares beginnings.
    """

    def of(self, windows: Windows) -> Floats:
        own, others = map(_soundex_codes, windows.spell(lambda _, token: letters(token), ""))
        has_letters = np.fromiter(map(bool, own), bool, len(own))
        return np.where(has_letters, _jaro_winkler(own, windows.each(others)), 0)


def _soundex_codes(spelt: Spelt) -> list[str]:
    from jellyfish import soundex

    # The first few letters nearly always fill a code, and windows often begin alike.
    heads = spelt._replace(ends=np.minimum(spelt.ends, spelt.starts + _SOUNDEX_HEAD)).pieces()
    code_of = {head: soundex(head) for head in set(heads)}
    codes = list(map(code_of.__getitem__, heads))
    unfinished = {head for head, code in code_of.items() if len(head) == _SOUNDEX_HEAD and code.endswith("0")}
    for at in compress(count(), map(unfinished.__contains__, heads)):
        codes[at] = soundex(spelt.string[spelt.starts[at] : spelt.ends[at]])
    return codes


class Ngram(Measure):
    """1 - the L1 distance of the character 3-gram counts / all 3-grams of both.

    Each string is padded with two marks at each end.
    """

    def of(self, windows: Windows) -> Floats:
        own, others = windows.characters
        length = own.ends - own.starts
        other_length = (others.ends - others.starts)[windows.pair]
        # Padded 3-grams are shared as far as the strings begin alike and end alike.
        prefix = _pairwise("Prefix", "similarity", *windows.strings)
        suffix = _pairwise("Postfix", "similarity", *windows.strings)
        at_ends = np.minimum(prefix, _PADDING) + np.minimum(suffix, _PADDING)
        # Two equal single characters also share the 3-gram that is padded on both sides.
        at_ends += (length == 1) & (other_length == 1) & (at_ends > 0)
        shared = _shared_inner_grams(own, others, windows) + at_ends
        similarity: Floats = 2 * shared / (length + other_length + 2 * _PADDING)
        return similarity


def _numbered_grams(string: str) -> tuple[Any, int]:
    """A number for the 3-gram that starts at each character, and a bound on those numbers."""
    points = np.frombuffer((string + "  ").encode("utf-32-le", "surrogatepass"), dtype="<u4")
    codes = np.cumsum(np.bincount(points) > 0)[points]
    base = int(codes.max()) + 1
    return (codes[:-2] * base + codes[1:-1]) * base + codes[2:], base**3


def _shared_inner_grams(own: Spelt, others: Spelt, windows: Windows) -> Any:
    """How many unpadded 3-grams each window shares with its pair's shorter side."""
    grams, bound = _numbered_grams(own.string)
    # The string holds every longer side, and then every shorter side. A key stands for a 3-gram within one pair.
    longer_starts = own.starts[run_starts(windows.pair)]
    pair = np.repeat(np.arange(len(longer_starts)), np.diff(longer_starts, append=others.starts[0]))
    keys = pair * bound + grams[: len(pair)]
    other_pair, places = spans(others.starts, np.maximum(others.ends - others.starts - 2, 0))
    other_keys = other_pair * bound + grams[places]
    sliding = Sliding(keys, other_keys, own.starts, np.maximum(own.ends - 2, 0))
    return sliding.clipped(sliding.in_others)
