"""The top texts by BM25."""

from collections.abc import Iterator

import numpy as np
from attrs import define, field, validators

from rteframe import Sentences
from rteframe_builtin.arrays import Ints
from rteframe_builtin.retrievers.index import InvertedIndex
from rteframe_builtin.scorers.bm25 import bm25_idf, saturated
from rteframe_builtin.scorers.idf import document_frequencies


@define
class Bm25Retriever:
    """The `k` best texts for each hypothesis by `bm25`.

    Terms are counted in the texts being searched.
    """

    k: int = field(default=100, validator=validators.ge(1))
    k1: float = field(default=1.2, validator=validators.ge(0))
    b: float = field(default=0.75, validator=[validators.ge(0), validators.le(1)])

    def retrieve(self, texts: Sentences, hypotheses: Sentences) -> Iterator[Ints]:
        counts, terms = texts.counts()
        lengths = counts.sum(axis=1)
        # The last weight is for the terms that no text has.
        weights = np.append(bm25_idf(len(texts), document_frequencies(counts)), 0)
        counts.data = saturated(counts, lengths, lengths.mean(), self.k1, self.b)
        index = InvertedIndex(counts, terms, lengths)
        for columns, times in index.queries(hypotheses):
            yield index.top(columns, times * weights[columns], self.k)
