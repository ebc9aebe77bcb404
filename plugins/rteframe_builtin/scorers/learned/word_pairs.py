"""A linear model on the words in which a text and its hypothesis differ."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from attrs import define, field, validators

from rteframe import Pairs, Sentence, warn
from rteframe_builtin.arrays import CLASSES, Floats, chunks, spans
from rteframe_builtin.scorers.learned.linear import Learner, describe_heaviest, fit_weights, probabilities
from rteframe_builtin.scorers.learned.words import ABSENT, Keys, Words

_CHARACTERS_AT_ONCE = 2_000_000
_FEWEST_OF_A_CLASS = 20
# Every term also counts as this one, so that a word that training never met still has a weight.
_ANY = "words in general"


def _differences(pairs: Pairs, most_pairings: int) -> Words:
    """Each pair's features. In one, a term that the hypothesis drops is first, and a term that it adds is second."""
    sentences, text_rows, hypothesis_rows = pairs.distinct()
    counts, terms = sentences.counts()
    has_term = counts.sign()
    difference = (has_term[text_rows] - has_term[hypothesis_rows]).tocoo()
    is_dropped, is_added = difference.data > 0, difference.data < 0
    dropped_rows, dropped = difference.row[is_dropped], difference.col[is_dropped]
    added_rows, added = difference.row[is_added], difference.col[is_added]

    # Each dropped term is paired with each added term of its pair, unless that would make too many pairings.
    dropped_sizes = np.bincount(dropped_rows, minlength=len(pairs))
    added_sizes = np.bincount(added_rows, minlength=len(pairs))
    partners = np.where(dropped_sizes * added_sizes <= most_pairings, added_sizes, 0)
    added_starts = np.cumsum(added_sizes) - added_sizes
    first, second = spans(added_starts[dropped_rows], partners[dropped_rows])

    any_term = len(terms)
    return Words.joined(
        [*terms, _ANY],
        (dropped_rows, dropped, ABSENT),
        (added_rows, ABSENT, added),
        (dropped_rows[first], dropped[first], added[second]),
        (dropped_rows, any_term, ABSENT),
        (added_rows, ABSENT, any_term),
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

    def _batches(self, pairs: Pairs) -> Iterator[Pairs]:
        """A few pairs at a time, as a long text has its terms again in each of its pairs."""
        sides = (pairs.texts, pairs.hypotheses) if self.text else (pairs.hypotheses,)
        characters = np.array([list(map(len, side.raw)) for side in sides], dtype=np.int64).sum(axis=0)
        for rows in chunks(characters + self.pairings, _CHARACTERS_AT_ONCE):
            yield pairs.take(rows)

    def _matrices(self, pairs: Pairs) -> Iterator[Any]:
        for batch in self._batches(pairs):
            yield self._words(batch).counts(self._vocabulary, len(batch))

    def _learn(self, pairs: Pairs, labels: Any) -> None:
        from scipy.sparse import vstack

        if np.bincount(labels, minlength=self.classes).min() < _FEWEST_OF_A_CLASS:
            warn(
                f"word-pairs is fitted on under {_FEWEST_OF_A_CLASS} pairs of some class, which is too few to learn "
                "words from. Label more, or use a system that learns none, such as --preset lexical."
            )
        keys = [np.unique(self._words(batch).keys()) for batch in self._batches(pairs)]
        self._vocabulary = np.unique(np.concatenate(keys))
        matrix = vstack(list(self._matrices(pairs)), format="csr")
        self._weights = fit_weights(matrix, labels, self.classes, self.c)

    def get_state(self) -> dict[str, Any]:
        return {"vocabulary": self._vocabulary, "weights": self._weights}

    def set_state(self, state: dict[str, Any]) -> None:
        self._vocabulary = state["vocabulary"]
        self._weights = state["weights"]

    def score(self, pairs: Pairs) -> dict[str, Floats]:
        by_class = np.concatenate([probabilities(matrix, self._weights) for matrix in self._matrices(pairs)])
        return dict(zip(CLASSES, by_class.T, strict=False))

    def explain(self, text: Sentence, hypothesis: Sentence, pairs: Pairs) -> str:
        words = self._words(pairs)
        counts = words.counts(self._vocabulary, 1).toarray()[0]
        named = words.named(self._vocabulary, [hypothesis, text])
        contributions = {self._name(*terms): counts[column] * self._weights[column] for column, terms in named.items()}
        return describe_heaviest(contributions)

    def _name(self, first: str, second: str) -> str:
        """A feature in words."""
        if not self.text:
            return repr(f"{first} {second}".strip())
        if first and second:
            return f"{first!r} to {second!r}"
        verb, word = ("dropping", first) if first else ("adding", second)
        return f"{verb} {word if word == _ANY else repr(word)}"
