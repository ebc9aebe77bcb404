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


def saturated(counts: Any, lengths: Floats, mean_length: float, k1: float, b: float) -> Floats:
    """For each count f of a CSR matrix, f / (f + k1 (1 - b + b length / mean length))."""
    values: Floats = np.repeat(k1 * (1 - b + b * lengths / (mean_length or 1)), np.diff(counts.indptr))
    values += counts.data
    np.divide(counts.data, values, out=values)
    return values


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
        vectors = Vectors.of(pairs)
        statistics = self.statistics(pairs)
        weights = bm25_idf(statistics.documents, statistics.frequencies_of(vectors.terms))
        texts = vectors.texts
        values = saturated(texts, texts.sums(texts.data), statistics.mean_length, self.k1, self.b)
        vectors = vectors._replace(texts=texts._replace(data=values))
        (scores,) = vectors.sums(lambda shared: shared.text * shared.hypothesis * weights[shared.term])
        return scores
