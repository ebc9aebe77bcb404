"""The top texts by SubvCos: the pre-filter that MacKinlay and Baldwin's conclusion asks for."""

from collections.abc import Iterator

import numpy as np
from attrs import define, field, validators

from rteframe import Sentences
from rteframe_builtin.arrays import Ints
from rteframe_builtin.retrievers.index import InvertedIndex
from rteframe_builtin.scorers.idf import document_frequencies, idf


@define
class SubvCosRetriever:
    """The `k` best texts for each hypothesis by `subvcos`.

    It ranks as `subvcos:hypothesis_counts=true` does, the form that the paper submitted, whose square is a
    sum over the shared terms. Terms are counted in the texts being searched; with `distinct`, a repeated text
    counts once, as it does for the scorer. Texts that score below `min_score` are left out, which is faster.
    """

    k: int = field(default=100, validator=validators.ge(1))
    min_score: float = field(default=0.0, validator=validators.ge(0))
    distinct: bool = False

    def retrieve(self, texts: Sentences, hypotheses: Sentences) -> Iterator[Ints]:
        counts, terms = texts.counts()
        counted = counts
        if self.distinct:
            row_of_text = {raw: row for row, raw in enumerate(texts.raw)}
            counted = counts[list(row_of_text.values())]
        weights = idf(counted.shape[0], np.append(document_frequencies(counted), 1))
        index = InvertedIndex(counts.sign(), terms, counts.sum(axis=1))
        for columns, times in index.queries(hypotheses):
            squares = (times * weights[columns]) ** 2
            # A hypothesis without weight scores 0 with every text.
            least = self.min_score**2 * (squares.sum() or 1)
            yield index.top(columns, squares, self.k, least)
