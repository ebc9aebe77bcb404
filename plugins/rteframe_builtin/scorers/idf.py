"""What a collection says about terms: IDF = ln(N / d), where a term that no document has counts as d = 1."""

from __future__ import annotations

import threading
from collections.abc import Container, Sequence
from itertools import repeat
from typing import Any, Literal

import numpy as np
from attrs import asdict, define, field, frozen

from rteframe import InputError, Pairs, Sentences, warn
from rteframe_builtin.arrays import Floats


@frozen(eq=False)
class Statistics:
    """The number of texts, how many have each term, and their mean length. It is saved by these names."""

    documents: int
    frequencies: dict[str, int]
    mean_length: float

    @classmethod
    def of(cls, corpus: Sentences) -> Statistics:
        counts = corpus.count_arrays()
        frequencies = dict(zip(counts.terms, document_frequencies(counts).tolist(), strict=True))
        return cls(len(corpus), frequencies, float(counts.data.sum()) / max(len(corpus), 1))

    def frequencies_of(self, terms: Sequence[str]) -> Floats:
        return np.fromiter(map(self.frequencies.get, terms, repeat(1)), dtype=float, count=len(terms))

    def idf(self, terms: Sequence[str]) -> Floats:
        if self.documents < 2:
            warn("with a single text to learn from, every IDF would be 0, so all terms weigh the same.")
        return idf(self.documents, self.frequencies_of(terms))


def document_frequencies(counts: Any) -> Any:
    """For each column of a CSR matrix, the number of rows that have it."""
    return np.bincount(counts.indices)


def idf(documents: int, frequencies: Any) -> Floats:
    return np.log(documents / frequencies) if documents > 1 else np.ones(len(frequencies))


class _Counted(threading.local):
    """A corpus and its statistics. Threads that share a scorer each have their own, starting from what is given."""

    def __init__(self, texts: list[str] | None = None, statistics: Statistics | None = None) -> None:
        self.texts = texts
        self.statistics = statistics

    def __reduce__(self) -> tuple[Any, ...]:
        return _Counted, (self.texts, self.statistics)


@define
class Counting:
    """A scorer that counts terms in the training texts or, with `idf=collection`, in the texts being scored."""

    idf: Literal["train", "collection"] = "train"
    _counted: _Counted = field(factory=_Counted, init=False, repr=False, eq=False)

    def fit(self, pairs: Pairs) -> None:
        self._counted = _Counted(statistics=Statistics.of(pairs.corpus) if self.idf == "train" else None)

    def get_state(self) -> dict[str, Any] | None:
        learned = self._counted.statistics if self.idf == "train" else None
        return asdict(learned, recurse=False) if learned else None

    def set_state(self, state: dict[str, Any] | None) -> None:
        self._counted = _Counted(statistics=Statistics(**state) if state else None)

    def statistics(self, pairs: Pairs) -> Statistics:
        if self.idf == "collection":
            self._count_collection(pairs.corpus)
        if self._counted.statistics is None:
            raise RuntimeError("fit must be called before score")
        return self._counted.statistics

    def _count_collection(self, corpus: Sentences) -> None:
        if len(corpus) < 2:
            raise InputError(
                "idf=collection counts terms in the texts being scored, and there is only one. "
                "Use idf=train, the default, or give many texts at once."
            )
        # Every batch of a side has the same corpus, which is counted once.
        texts = corpus.raw
        if texts != self._counted.texts:
            self._counted.statistics = Statistics.of(corpus)
            self._counted.texts = texts

    def counted_terms(self) -> Container[str]:
        """The terms that had a count in this thread's latest scores."""
        return self._counted.statistics.frequencies if self._counted.statistics else ()
