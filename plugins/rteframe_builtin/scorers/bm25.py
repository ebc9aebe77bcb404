"""BM25, with the hypothesis as the query."""

from typing import Any

import numpy as np
from attrs import define, field, validators

from rteframe import Pairs
from rteframe_builtin.arrays import Floats
from rteframe_builtin.scorers.idf import Counting
from rteframe_builtin.scorers.vectors import Vectors


def bm25_idf(documents: int, frequencies: Any) -> Floats:
    weights: Floats = np.log1p((documents - frequencies + 0.5) / (frequencies + 0.5))
    return weights


def saturate(counts: Any, mean_length: float, k1: float, b: float) -> Any:
    """The sparse array with each count f replaced by f / (f + k1 (1 - b + b length / mean length))."""
    damping = k1 * (1 - b + b * counts.sum(axis=1) / (mean_length or 1))
    values = np.repeat(damping, np.diff(counts.indptr))
    values += counts.data
    return type(counts)((np.divide(counts.data, values, out=values), counts.indices, counts.indptr), shape=counts.shape)


@define
class Bm25(Counting):
    """BM25, with the hypothesis as the query.

    The sum, over the hypothesis's terms, of ln(1 + (N - d + 0.5) / (d + 0.5)) x f / (f + k1 (1 - b + b L / M)),
    where f is the term's count in the text, L the text's length and M the mean length. It grows with the
    hypothesis's length, so it ranks texts better than it compares hypotheses.
    """

    k1: float = field(default=1.2, validator=validators.ge(0))
    b: float = field(default=0.75, validator=[validators.ge(0), validators.le(1)])

    def score(self, pairs: Pairs) -> Floats:
        vectors, statistics = Vectors.of(pairs), self.statistics(pairs)
        weights = bm25_idf(statistics.documents, statistics.frequencies_of(vectors.terms))
        vectors = vectors._replace(texts=saturate(vectors.texts, statistics.mean_length, self.k1, self.b))
        return vectors.sums(lambda shared: shared.text * shared.hypothesis * weights[shared.term])[0]
