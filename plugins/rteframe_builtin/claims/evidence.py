"""Picking the sentences of a text that between them cover a claim.

A claim's term weighs ln(1 + N / d), where d of the text's N sentences have it. Each pick is the sentence that holds
the most weight. The weights that it held are then multiplied by 0.3, so that later picks cover the rest of the claim.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

_DISCOUNT = 0.3


class Picker:
    """One text's sentences, by their terms."""

    def __init__(self, sentences: Iterable[Iterable[str]]) -> None:
        self._count = 0
        self._having: dict[str, list[int]] = defaultdict(list)
        for terms in sentences:
            for term in set(terms):
                self._having[term].append(self._count)
            self._count += 1

    def pick(self, claim: Iterable[str], k: int) -> list[int]:
        """The places of k sentences, best first. Of equal ones, the earliest."""
        having = [self._having[term] for term in sorted(set(claim)) if term in self._having]
        sizes = np.array(list(map(len, having)), dtype=np.int64)
        sentence = np.array([place for places in having for place in places], dtype=np.int64)
        term = np.repeat(np.arange(len(having)), sizes)
        weights = np.log1p(self._count / sizes)
        picks: list[int] = []
        for _ in range(min(k, self._count)):
            held = np.bincount(sentence, weights[term], self._count).round(9)
            held[picks] = -1
            picks.append(int(held.argmax()))
            weights[term[sentence == picks[-1]]] *= _DISCOUNT
        return picks
