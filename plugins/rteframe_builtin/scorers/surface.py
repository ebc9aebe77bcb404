"""Malakasiotis and Androutsopoulos's last four features: negation, the length ratio, and long or short."""

from collections.abc import Callable, Sequence

import numpy as np

from rteframe import Pairs
from rteframe_builtin.arrays import Floats, ratio
from rteframe_builtin.english import EnglishOnly

NEGATIONS = {"not", "n't", "n’t", "no", "never", "cannot", "nor", "neither", "none", "nobody", "nothing", "nowhere"}
_LONG_CHARACTERS = 270


def _of_words(pairs: Pairs, measure: Callable[[Sequence[str]], float]) -> Floats:
    """A measure of each pair's text and of its hypothesis, as two columns."""
    sentences, text_rows, hypothesis_rows = pairs.distinct()
    values = np.array(list(map(measure, sentences.view("words").terms)), dtype=float)
    return np.column_stack([values[text_rows], values[hypothesis_rows]])


class Negation(EnglishOnly):
    """Whether the text, and whether the hypothesis, has a negation.

    Two columns of 1 or 0, for: not, n't, no, never, cannot, nor, neither, none, nobody, nothing, nowhere.
    """

    reads_terms = False
    columns = ("text", "hypothesis")

    def score(self, pairs: Pairs) -> Floats:
        return _of_words(pairs, lambda words: not NEGATIONS.isdisjoint(map(str.lower, words)))


class LengthRatio:
    """The shorter side's length over the longer's, in `words`."""

    reads_terms = False

    def score(self, pairs: Pairs) -> Floats:
        lengths = _of_words(pairs, len)
        return ratio(lengths.min(axis=1), lengths.max(axis=1))


class TextLength:
    """1 for a long text and 0 for a short one.

    The file's `length` says which. Without one, long is over 270 characters.
    """

    reads_terms = False

    def score(self, pairs: Pairs) -> Floats:
        flags = pairs.meta.get("length") or [""] * len(pairs)
        return np.array([_is_long(text, flag) for text, flag in zip(pairs.texts.raw, flags, strict=True)], dtype=float)


def _is_long(text: str, flag: str) -> bool:
    flag = flag.strip().lower()
    return flag == "long" if flag in ("long", "short") else len(text) > _LONG_CHARACTERS
