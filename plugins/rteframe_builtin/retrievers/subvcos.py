"""The top texts by SubvCos: the pre-filter that MacKinlay and Baldwin's conclusion asks for."""

from collections.abc import Iterator

from attrs import define, field, validators

from rteframe import Sentences
from rteframe_builtin.arrays import Ints
from rteframe_builtin.retrievers.index import InvertedIndex
from rteframe_builtin.scorers.idf import document_frequencies, idf


@define
class SubvCosRetriever:
    """The `k` best texts for each hypothesis by `subvcos`.

    It ranks as `subvcos:hypothesis_counts=true` does, the form that the paper submitted, whose square is a
    sum over the shared terms. Terms are counted in the texts being searched.
    """

    k: int = field(default=100, validator=validators.ge(1))

    def retrieve(self, texts: Sentences, hypotheses: Sentences) -> Iterator[Ints]:
        counts, terms = texts.counts()
        weights = idf(len(texts), document_frequencies(counts))
        index = InvertedIndex(counts.sign(), terms, counts.sum(axis=1))
        for columns, times in index.queries(hypotheses):
            yield index.top(columns, (times * weights[columns]) ** 2, self.k)
