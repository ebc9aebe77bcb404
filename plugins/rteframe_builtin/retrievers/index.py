"""An inverted index that finds the exact top k for any score that adds up over the query's terms.

Terms are taken by how much they could add, most first. Once the rest together could not lift an unseen text
into the top k, their long posting lists are only probed for the texts in hand (Turtle and Flood's MaxScore).
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rteframe import Sentences
from rteframe_builtin.arrays import Floats, Ints

# Bounds are compared with sums taken in another order.
_SLACK = 1e-9


def _kth_largest(values: Floats, k: int) -> float:
    return float(np.partition(values, -k)[-k]) if len(values) >= k else 0.0


class InvertedIndex:
    def __init__(self, values: Any, terms: Sequence[str], lengths: Floats) -> None:
        """`values` has a row a text and a column a term. Of texts that tie, the shorter wins, then the earlier."""
        postings = values.tocsc()
        self._bounds: list[int] = postings.indptr.tolist()
        self._texts, self._values = postings.indices, postings.data
        self._highest: list[float] = np.maximum.reduceat(postings.data, postings.indptr[:-1]).tolist() if terms else []
        self._column = {term: place for place, term in enumerate(terms)}
        self._by_preference = np.argsort(lengths, kind="stable")
        self._preference = np.argsort(self._by_preference)
        self._sums = np.zeros(values.shape[0])

    def queries(self, hypotheses: Sentences) -> Iterator[tuple[Ints, Floats]]:
        """For each hypothesis, the columns of its terms that the index has, and their counts."""
        counts, terms = hypotheses.counts()
        columns = np.array([self._column.get(term, -1) for term in terms], dtype=np.int64)[counts.indices]
        bounds = counts.indptr.tolist()
        for start, end in itertools.pairwise(bounds):
            known = columns[start:end] >= 0
            yield columns[start:end][known], counts.data[start:end][known]

    def top(self, columns: Ints, weights: Floats, k: int) -> Ints:
        """The k texts with the highest sum of weight x value. Texts that score 0 make up the number."""
        if k >= len(self._sums):
            return np.arange(len(self._sums))
        terms = [(w * self._highest[c], w, c) for c, w in zip(columns.tolist(), weights.tolist(), strict=True) if w > 0]
        terms.sort(reverse=True)
        texts, sums, floor = self._gather(terms, k)
        while terms:
            hopeful = sums >= floor - sum(term[0] for term in terms) - _SLACK
            texts, sums = texts[hopeful], sums[hopeful]
            _, weight, column = terms.pop(0)
            holders, values = self._postings(column)
            places = np.minimum(holders.searchsorted(texts), len(holders) - 1)
            sums += weight * values[places] * (holders[places] == texts)
            floor = _kth_largest(sums, k)
        if len(texts) < k:
            spare = self._by_preference[:k]
            return np.concatenate([texts, spare[~np.isin(spare, texts)]])[:k]
        contenders = sums >= _kth_largest(sums, k) - _SLACK
        texts, sums = texts[contenders], sums[contenders]
        return texts[np.lexsort((self._preference[texts], -sums.round(9)))[:k]]

    def _postings(self, column: int) -> tuple[Ints, Floats]:
        where = slice(self._bounds[column], self._bounds[column + 1])
        return self._texts[where], self._values[where]

    def _gather(self, terms: list[tuple[float, float, int]], k: int) -> tuple[Ints, Floats, float]:
        """Use up the terms that an unseen text could win by. Gives the texts met, their sums, and the kth sum."""
        texts, sums, floor = self._texts[:0], np.empty(0), 0.0
        while terms and sum(term[0] for term in terms) >= floor - _SLACK:
            _, weight, column = terms.pop(0)
            holders, values = self._postings(column)
            so_far = self._sums.take(holders)
            texts = np.concatenate([texts, holders[so_far == 0]])
            self._sums[holders] = so_far + weight * values
            sums = self._sums.take(texts)
            floor = _kth_largest(sums[sums >= floor], k)
        self._sums[texts] = 0
        return texts, sums, floor
