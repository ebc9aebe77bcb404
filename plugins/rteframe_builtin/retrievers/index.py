"""An inverted index that finds the exact top k for any score that adds up over the query's terms.

Terms are taken by how much they could add, most first. Once the rest together could not lift an unseen text
into the top k, their long posting lists are only probed for the texts in hand (Turtle and Flood's MaxScore).
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from rteframe import Sentences
from rteframe_builtin.arrays import Floats, Ints

# The most that a term of the query can add to a text's sum, its weight, and its column.
_Term: TypeAlias = tuple[float, float, int]

# Bounds are compared with sums taken in another order.
_SLACK = 1e-9
# Fewer texts than this cost less to probe than to prune.
_WORTH_PRUNING = 60


def _kth_largest(values: Floats, k: int) -> float:
    # Sums often tie, and np.partition is then several times as slow as a whole sort.
    return float(np.sort(values)[-k]) if len(values) >= k else 0.0


class InvertedIndex:
    def __init__(self, values: Any, terms: Sequence[str], lengths: Floats) -> None:
        """`values` has a row a text and a column a term. Of texts that tie, the shorter wins, then the earlier."""
        postings = values.tocsc()
        self._starts: list[int] = postings.indptr.tolist()
        self._texts = postings.indices
        self._values = postings.data
        # Each column's highest value. The last is for the terms that no text has.
        self._highest: list[float] = np.maximum.reduceat(np.append(postings.data, 0), postings.indptr).tolist()
        self._column = {term: place for place, term in enumerate(terms)}
        self._by_preference = np.argsort(lengths, kind="stable")
        self._preference = np.argsort(self._by_preference)
        # Working space for a query, which is all zeros between queries.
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
        terms = self._weakest_first(columns, weights)
        # bounds[n] is the most that the n weakest terms could add together.
        bounds = [0, *itertools.accumulate(most for most, _, _ in terms)]
        texts, sums, floor = self._gather(terms, bounds, k, least)
        while terms:
            if len(texts) > _WORTH_PRUNING:
                floor = floor or max(_kth_largest(sums, k), least)
                (hopeful,) = (sums >= floor - bounds[len(terms)] - _SLACK).nonzero()
                texts, sums = texts.take(hopeful), sums.take(hopeful)
                # The sums are about to change, so the next round works the floor out again.
                floor = 0.0
            _, weight, column = terms.pop()
            holders, values = self._postings(column)
            places = holders.searchsorted(texts)
            has_term = holders.take(places, mode="clip") == texts
            sums += weight * values.take(places, mode="clip") * has_term
        return self._best(texts, sums, k, least)

    def _weakest_first(self, columns: Ints, weights: Floats) -> list[_Term]:
        """The query's terms that can add anything, with the one that can add most last."""
        terms = []
        for column, weight in zip(columns.tolist(), weights.tolist(), strict=True):
            most = weight * self._highest[column]
            if most:
                terms.append((most, weight, column))
        return sorted(terms)

    def _best(self, texts: Ints, sums: Floats, k: int, least: float) -> Ints:
        """The best k of these texts. Where they are too few, texts that share no term with the query fill up."""
        if len(texts) < k and not least:
            spare = self._by_preference[:k]
            return np.concatenate([texts, spare[~np.isin(spare, texts)]])[:k]
        contenders = sums >= max(_kth_largest(sums, k), least) - _SLACK
        texts, sums = texts[contenders], sums[contenders]
        return texts[np.lexsort((self._preference[texts], -sums.round(9)))[:k]]

    def _postings(self, column: int) -> tuple[Ints, Floats]:
        where = slice(self._starts[column], self._starts[column + 1])
        return self._texts[where], self._values[where]

    def _gather(self, terms: list[_Term], bounds: list[float], k: int, floor: float) -> tuple[Ints, Floats, float]:
        """Pop the terms that could still lift an unseen text into the top k, and add up their postings.

        Returns the texts that were met, their sums, and the floor, which is the sum that a text must reach.
        """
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
