"""Marking the words that two sentences share."""

import functools
from collections.abc import Callable, Collection, Sequence

from rteframe._data.sentences import View
from rteframe._data.words import word_pattern
from rteframe._reports.blocks import Marked, Role


class Marker:
    """A normaliser gives terms but not their places, so each word is normalised on its own."""

    def __init__(self, view: View) -> None:
        self._terms: Callable[[str], frozenset[str]] = functools.cache(
            lambda word: frozenset(*view.normalise_all([word]))
        )
        self._all_terms = functools.lru_cache(2)(
            lambda sentence: frozenset().union(*map(self._terms, word_pattern().findall(sentence)))
        )

    def shared_words(self, sentence: str, other: str) -> list[str]:
        shared = self._all_terms(other)
        return [word for word in word_pattern().findall(sentence) if not shared.isdisjoint(self._terms(word))]

    def mark(self, sentence: str, other: str, expanded: Collection[str] = ()) -> Marked:
        """`sentence`, with the words marked that `other` has too, or whose terms are among `expanded`."""
        shared = self._all_terms(other)
        pieces: list[tuple[str, Role]] = []
        parts: Sequence[str] = word_pattern().split(sentence)
        for place, part in enumerate(parts):
            terms = self._terms(part) if place % 2 else frozenset()
            role: Role = "matched" if terms & shared else "plain" if terms.isdisjoint(expanded) else "expanded"
            if part:
                pieces.append((part, role))
        return Marked(pieces)
