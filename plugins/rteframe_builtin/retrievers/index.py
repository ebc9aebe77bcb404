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
# Fewer texts than this cost less to probe than to weed.
_WORTH_WEEDING = 60


def _kth_largest(values: Floats, k: int) -> float:
    # Sums often tie, and np.partition is then several times as slow as a whole sort.
    return float(np.sort(values)[-k]) if len(values) >= k else 0.0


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
        terms.sort()
        # What the first so many terms could add together.
        bounds = [0, *itertools.accumulate(term[0] for term in terms)]
        texts, sums, floor = self._gather(terms, bounds, k)
        while terms:
            if len(texts) > _WORTH_WEEDING:
                floor = floor or _kth_largest(sums, k)
                (hopeful,) = (sums >= floor - bounds[len(terms)] - _SLACK).nonzero()
                texts, sums, floor = texts.take(hopeful), sums.take(hopeful), 0.0
            _, weight, column = terms.pop()
            holders, values = self._postings(column)
            places = holders.searchsorted(texts)
            sums += weight * values.take(places, mode="clip") * (holders.take(places, mode="clip") == texts)
        if len(texts) < k:
            spare = self._by_preference[:k]
            return np.concatenate([texts, spare[~np.isin(spare, texts)]])[:k]
        contenders = sums >= _kth_largest(sums, k) - _SLACK
        texts, sums = texts[contenders], sums[contenders]
        return texts[np.lexsort((self._preference[texts], -sums.round(9)))[:k]]

    def _postings(self, column: int) -> tuple[Ints, Floats]:
        where = slice(self._bounds[column], self._bounds[column + 1])
        return self._texts[where], self._values[where]

    def _gather(self, terms: list[tuple[float, float, int]], bounds: list[float], k: int) -> tuple[Ints, Floats, float]:
        """Use up the terms that an unseen text could win by. Gives the texts met, their sums, and the kth sum."""
        met, floor = [self._texts[:0]], 0.0
        while terms and bounds[len(terms)] >= floor - _SLACK:
            _, weight, column = terms.pop()
            holders, values = self._postings(column)
            so_far = self._sums.take(holders)
            met.append(holders[so_far == 0])
            self._sums.put(holders, so_far + weight * values)
            # No sum can be above what the rest could add, until half of all is used.
            if 2 * bounds[len(terms)] < bounds[-1]:
                met = [np.concatenate(met)]
                sums = self._sums.take(met[0])
                floor = _kth_largest(sums[sums >= floor], k)
        texts = np.concatenate(met)
        sums = self._sums.take(texts)
        self._sums.put(texts, 0)
        return texts, sums, floor
