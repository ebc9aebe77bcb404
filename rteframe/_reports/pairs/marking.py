"""Marking the words that two sentences share."""

import functools
from collections.abc import Collection

from rteframe._data.sentences import View
from rteframe._data.words import word_pattern
from rteframe._reports.blocks import Marked, Role


class Marker:
    """A normaliser gives terms but not their places, so each word is normalised on its own."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._terms_of_word = functools.cache(self._normalise_word)
        # One sentence is usually held against many others in a row.
        self._terms_of_sentence = functools.lru_cache(2)(self._normalise_sentence)

    def shared_words(self, sentence: str, other: str) -> list[str]:
        """The words of `sentence` that `other` has too."""
        shared = self._terms_of_sentence(other)
        return [word for word in word_pattern().findall(sentence) if not shared.isdisjoint(self._terms_of_word(word))]

    def mark(self, sentence: str, other: str, expanded: Collection[str] = ()) -> Marked:
        """`sentence`, with the words marked that `other` has too, or whose terms are among `expanded`."""
        shared = self._terms_of_sentence(other)
        pieces: list[tuple[str, Role]] = []
        # The split gives what lies between words and the words themselves, in turn.
        for place, piece in enumerate(word_pattern().split(sentence)):
            is_word = place % 2 == 1
            if piece:
                pieces.append((piece, self._role(piece, shared, expanded) if is_word else "plain"))
        return Marked(pieces)

    def _role(self, word: str, shared: frozenset[str], expanded: Collection[str]) -> Role:
        terms = self._terms_of_word(word)
        if not terms.isdisjoint(shared):
            return "matched"
        return "plain" if terms.isdisjoint(expanded) else "expanded"

    def _normalise_word(self, word: str) -> frozenset[str]:
        (terms,) = self._view.normalise_all([word])
        return frozenset(terms)

    def _normalise_sentence(self, sentence: str) -> frozenset[str]:
        return frozenset(term for word in word_pattern().findall(sentence) for term in self._terms_of_word(word))
