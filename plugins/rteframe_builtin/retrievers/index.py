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
        # The last is for the terms that no text has.
        self._highest: list[float] = np.maximum.reduceat(np.append(postings.data, 0), postings.indptr).tolist()
        self._column = {term: place for place, term in enumerate(terms)}
        self._by_preference = np.argsort(lengths, kind="stable")
        self._preference = np.argsort(self._by_preference)
        self._sums = np.zeros(values.shape[0])

    def queries(self, hypotheses: Sentences) -> Iterator[tuple[Ints, Floats]]:
        """For each hypothesis, its terms' columns and counts. One more column stands for the terms that no text has."""
        counts, terms = hypotheses.counts()
        columns = np.array([self._column.get(term, -1) for term in terms], dtype=np.int64)[counts.indices]
        for start, end in itertools.pairwise(counts.indptr.tolist()):
            yield columns[start:end], counts.data[start:end]

    def top(self, columns: Ints, weights: Floats, k: int, least: float = 0) -> Ints:
        """The k texts with the highest sum of weight x value, among those whose sum reaches `least`."""
        if k >= len(self._sums) and not least:
            return np.arange(len(self._sums))
        weighted = zip(columns.tolist(), weights.tolist(), strict=True)
        terms = sorted(
            (most, weight, column) for column, weight in weighted if (most := weight * self._highest[column])
        )
        # What the first so many terms could add together.
        bounds = [0, *itertools.accumulate(term[0] for term in terms)]
        texts, sums, floor = self._gather(terms, bounds, k, least)
        while terms:
            if len(texts) > _WORTH_WEEDING:
                floor = floor or max(_kth_largest(sums, k), least)
                (hopeful,) = (sums >= floor - bounds[len(terms)] - _SLACK).nonzero()
                texts, sums, floor = texts.take(hopeful), sums.take(hopeful), 0.0
            _, weight, column = terms.pop()
            holders, values = self._postings(column)
            places = holders.searchsorted(texts)
            sums += weight * values.take(places, mode="clip") * (holders.take(places, mode="clip") == texts)
        if len(texts) < k and not least:
            spare = self._by_preference[:k]
            return np.concatenate([texts, spare[~np.isin(spare, texts)]])[:k]
        contenders = sums >= max(_kth_largest(sums, k), least) - _SLACK
        texts, sums = texts[contenders], sums[contenders]
        return texts[np.lexsort((self._preference[texts], -sums.round(9)))[:k]]

    def _postings(self, column: int) -> tuple[Ints, Floats]:
        where = slice(self._bounds[column], self._bounds[column + 1])
        return self._texts[where], self._values[where]

    def _gather(
        self, terms: list[tuple[float, float, int]], bounds: list[float], k: int, floor: float
    ) -> tuple[Ints, Floats, float]:
        """Use up the terms that an unseen text could win by. Gives the texts met, their sums, and the sum to reach."""
        met = [self._texts[:0]]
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
                floor = max(_kth_largest(sums[sums >= floor], k), floor)
        texts = np.concatenate(met)
        sums = self._sums.take(texts)
        self._sums.put(texts, 0)
        return texts, sums, floor
