"""Words and pairs of words as features. A model knows them by their hashes, so it holds no training sentence."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from rteframe import Sentence, Sentences
from rteframe_builtin.arrays import Ints

Keys: TypeAlias = NDArray[np.uint64]
# In place of a term, where a feature has only one.
ABSENT = -1
_ODD_MULTIPLIER = 0x9E3779B97F4A7C15


def hashed(string: str) -> bytes:
    return hashlib.blake2b(string.encode(errors="surrogatepass"), digest_size=8).digest()


class Words(NamedTuple):
    """An entry for each time that a row has a feature: the row, and the places of its two terms in `terms`."""

    terms: Sequence[str]
    rows: Ints
    first: Ints
    second: Ints

    @classmethod
    def joined(cls, terms: Sequence[str], *parts: tuple[Any, Any, Any]) -> Words:
        """Each part has rows, first terms and second terms. A single number stands for a whole array of it."""
        rows, first, second = zip(*(np.broadcast_arrays(*part) for part in parts), strict=True)
        return cls(terms, np.concatenate(rows), np.concatenate(first), np.concatenate(second))

    @classmethod
    def running(cls, sentences: Sentences) -> Words:
        """Each sentence's terms, and its pairs of adjacent terms."""
        tokens = sentences.terms
        number_of: dict[str, int] = {}
        numbers = np.fromiter((number_of.setdefault(term, len(number_of)) for term in chain(*tokens)), np.int64)
        rows = np.repeat(np.arange(len(tokens)), list(map(len, tokens)))
        inner = np.flatnonzero(rows[:-1] == rows[1:])
        return cls.joined(list(number_of), (rows, numbers, ABSENT), (rows[inner], numbers[inner], numbers[inner + 1]))

    def keys(self) -> Keys:
        """A 64-bit hash of each feature."""
        # The last entry is that of ABSENT.
        of_term = np.frombuffer(b"".join([*map(hashed, self.terms), bytes(8)]), dtype="<u8")
        keys: Keys = of_term[self.first] * np.uint64(_ODD_MULTIPLIER) + of_term[self.second]
        return keys

    def columns(self, vocabulary: Keys) -> tuple[Ints, Ints]:
        """Which of its features a sorted vocabulary has, and where."""
        keys = self.keys()
        places = np.searchsorted(vocabulary, keys)
        within = np.flatnonzero(places < len(vocabulary))
        known = within[vocabulary[places[within]] == keys[within]]
        return known, places[known]

    def counts(self, vocabulary: Keys, height: int) -> Any:
        """A CSR array with a column for each key. Sorted columns make a row's sums the same in any batch."""
        from scipy.sparse import csr_array

        known, columns = self.columns(vocabulary)
        places = self.rows[known].astype(np.int32), columns.astype(np.int32)
        return csr_array((np.ones(len(known)), places), shape=(height, len(vocabulary)))

    def named(self, vocabulary: Keys, sentences: Sequence[Sentence]) -> dict[int, tuple[str, str]]:
        """For each column that it has, the two terms as some sentences write them. An absent one is empty."""
        written: dict[str, str] = {}
        for sentence in sentences:
            words = sentence.view("lower")
            if len(words) == len(sentence.terms):
                written = dict(zip(sentence.terms, words, strict=True)) | written
        names = [*(written.get(term, term) for term in self.terms), ""]
        known, columns = self.columns(vocabulary)
        features = zip(columns.tolist(), self.first[known].tolist(), self.second[known].tolist(), strict=True)
        return {column: (names[first], names[second]) for column, first, second in features}
