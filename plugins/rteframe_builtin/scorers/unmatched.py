"""Names and numbers that the hypothesis has and the text lacks. One is often enough to break an entailment."""

import re

import numpy as np

from rteframe import Pairs, Sentence
from rteframe_builtin.arrays import Floats
from rteframe_builtin.english import NUMBER_WORDS
from rteframe_builtin.normalisers.splitting import split_terms

_NUMBER = re.compile(r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?")
# Any first word has a capital; these are never names.
_PRONOUNS = "i it its he she they we his her their there this that these those"
_OPENERS = frozenset(f"{_PRONOUNS} a an the some all no many most in on at".split())


class _Unmatched:
    """Minus the number of things that the hypothesis wants and the text does not offer."""

    reads_terms = False

    def _wanted(self, hypothesis: Sentence) -> set[str]:
        raise NotImplementedError

    def _offered(self, text: Sentence) -> set[str]:
        return self._wanted(text)

    def score(self, pairs: Pairs) -> Floats:
        sentences, text_rows, hypothesis_rows = pairs.distinct()
        offered = {row: self._offered(sentences[row]) for row in set(text_rows.tolist())}
        wanted = {row: self._wanted(sentences[row]) for row in set(hypothesis_rows.tolist())}
        rows = zip(text_rows.tolist(), hypothesis_rows.tolist(), strict=True)
        return np.array([-len(wanted[hypothesis] - offered[text]) for text, hypothesis in rows], dtype=float)

    def explain(self, text: Sentence, hypothesis: Sentence) -> str:
        lacking = sorted(self._wanted(hypothesis) - self._offered(text))
        return f"the text lacks {', '.join(lacking)}" if lacking else ""


class UnmatchedNames(_Unmatched):
    """Minus the number of the hypothesis's names that the text lacks.

    A name is a capitalised word, so this suits languages that capitalise as English does.
    """

    def _wanted(self, hypothesis: Sentence) -> set[str]:
        capitalised = (word for word in hypothesis.view("words") if word[0].isupper())
        return {_key(word.partition("-")[0]) for word in capitalised if word.lower() not in _OPENERS}

    def _offered(self, text: Sentence) -> set[str]:
        return {_key(part) for word in text.view("words") for part in word.split("-")}


def _key(word: str) -> str:
    """The word without case, dots or a plural's ending, so that U.S. is US and Kurds is Kurd."""
    key = "".join(split_terms(word))
    return key.removesuffix("s") if len(key) > 3 else key


class UnmatchedNumbers(_Unmatched):
    """Minus the number of the hypothesis's numbers that the text lacks.

    1,200 is 1200, 3.50 is 3.5, and English number words below a hundred are their digits.
    """

    def _wanted(self, hypothesis: Sentence) -> set[str]:
        written = (number.replace(",", "") for number in _NUMBER.findall(hypothesis.raw))
        digits = {number.rstrip("0").rstrip(".") if "." in number else number for number in written}
        return digits | {str(NUMBER_WORDS[word]) for word in hypothesis.view("lower") if word in NUMBER_WORDS}
