"""A linear model on the words in which a text and its hypothesis differ."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import define, field, validators

from rteframe import Pairs, Sentence, warn
from rteframe_builtin.arrays import CLASSES, Floats, chunks, spans
from rteframe_builtin.scorers.learned.linear import Learner, fit_weights, heaviest, probabilities
from rteframe_builtin.scorers.learned.words import ABSENT, Keys, Words

_CHARACTERS_AT_ONCE = 2_000_000
_FEWEST_OF_A_CLASS = 20
# Every term also counts as this one, so that a word that training never met still has a weight.
_ANY = "words in general"


def _differences(pairs: Pairs, most_pairings: int) -> Words:
    """A term that only the text has comes first in its feature, and one that only the hypothesis has second."""
    sentences, text_rows, hypothesis_rows = pairs.distinct()
    counts, terms = sentences.counts()
    has = counts.sign()
    difference = (has[text_rows] - has[hypothesis_rows]).tocoo()
    (lost_rows, lost), (new_rows, new) = (
        (difference.row[side], difference.col[side]) for side in (difference.data > 0, difference.data < 0)
    )
    lost_sizes, new_sizes = (np.bincount(rows, minlength=len(pairs)) for rows in (lost_rows, new_rows))
    partners = np.where(lost_sizes * new_sizes <= most_pairings, new_sizes, 0)
    one, other = spans((np.cumsum(new_sizes) - new_sizes)[lost_rows], partners[lost_rows])
    return Words.joined(
        [*terms, _ANY],
        (lost_rows, lost, ABSENT),
        (new_rows, ABSENT, new),
        (lost_rows[one], lost[one], new[other]),
        (lost_rows, len(terms), ABSENT),
        (new_rows, ABSENT, len(terms)),
    )


@define
class WordPairs(Learner):
    """The probability that a linear model gives, from the words in which the two sides differ.

    It learns from labels, and needs some hundreds. Its features are each term that only the text has, each that only
    the hypothesis has, how many there are of both, and each pairing of the two where there are at most `pairings`.
    With `text=false` it never reads the text, and takes the hypothesis's terms and pairs of adjacent terms.
    A smaller `c` regularises more.
    """

    c: float = field(default=1.0, validator=validators.gt(0))
    pairings: int = field(default=25, validator=[validators.ge(0), validators.le(1_000)])
    text: bool = True
    _vocabulary: Keys = field(factory=lambda: np.empty(0, dtype=np.uint64), init=False, repr=False)
    _weights: Floats = field(factory=lambda: np.empty((0, 0)), init=False, repr=False)

    def _words(self, pairs: Pairs) -> Words:
        return _differences(pairs, self.pairings) if self.text else Words.running(pairs.hypotheses)

    def _pieces(self, pairs: Pairs) -> Iterator[tuple[Words, int]]:
        """The words of a few pairs at a time, as a long text has its terms again in each of its pairs."""
        sides = (pairs.texts, pairs.hypotheses) if self.text else (pairs.hypotheses,)
        characters = np.array([list(map(len, side.raw)) for side in sides], dtype=np.int64).sum(axis=0)
        for rows in chunks(characters + self.pairings, _CHARACTERS_AT_ONCE):
            yield self._words(some := pairs.take(rows)), len(some)

    def _matrices(self, pairs: Pairs) -> Iterator[Any]:
        return (words.counts(self._vocabulary, height) for words, height in self._pieces(pairs))

    def _learn(self, pairs: Pairs, labels: Any) -> None:
        from scipy.sparse import vstack

        if np.bincount(labels, minlength=self.classes).min() < _FEWEST_OF_A_CLASS:
            warn(
                f"word-pairs is fitted on under {_FEWEST_OF_A_CLASS} pairs of some class, which is too few to learn "
                "words from. Label more, or use a system that learns none, such as --preset lexical."
            )
        self._vocabulary = np.unique(np.concatenate([np.unique(words.keys()) for words, _ in self._pieces(pairs)]))
        self._weights = fit_weights(vstack([*self._matrices(pairs)], format="csr"), labels, self.classes, self.c)

    def score(self, pairs: Pairs) -> dict[str, Floats]:
        each = np.concatenate([probabilities(matrix, self._weights) for matrix in self._matrices(pairs)])
        return dict(zip(CLASSES, each.T, strict=False))

    def explain(self, text: Sentence, hypothesis: Sentence, pairs: Pairs) -> str:
        words = self._words(pairs)
        counts = words.counts(self._vocabulary, 1).toarray()[0]
        named = words.named(self._vocabulary, [hypothesis, text])
        return heaviest({self._name(*terms): counts[column] * self._weights[column] for column, terms in named.items()})

    def _name(self, first: str, second: str) -> str:
        if not self.text:
            return repr(f"{first} {second}".strip())
        if first and second:
            return f"{first!r} to {second!r}"
        verb, word = ("dropping", first) if first else ("adding", second)
        return f"{verb} {word if word == _ANY else repr(word)}"
