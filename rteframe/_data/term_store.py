"""The terms of a dataset's sentences under one normaliser, held as numbers."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rteframe._base.arrays import Floats, Ints, compact, offsets, ranges

# Sentences are counted this many at a time, which bounds the memory that counting takes.
_COUNTING_BLOCK = 20_000


class CountArrays(NamedTuple):
    """The three NumPy arrays of a CSR matrix of term counts, under SciPy's names, and the term of each column."""

    data: Floats
    indices: Ints
    indptr: Ints
    terms: list[str]


class _Vocabulary(dict[str, int]):
    """Gives each new term the next number."""

    def __init__(self) -> None:
        self.terms: list[str] = []

    def __missing__(self, term: str) -> int:
        number = len(self.terms)
        self[term] = number
        self.terms.append(term)
        return number


class TermStore:
    """Sentences are added as they are asked for. A row is a sentence's place in the dataset's table."""

    def __init__(self, size: int) -> None:
        self._vocabulary = _Vocabulary()
        # The term numbers of all sentences end to end, and where each sentence is among them. A start of -1 is unset.
        self._numbers = array("i")
        self._starts = np.full(size, -1, dtype=np.int64)
        self._lengths = np.zeros(size, dtype=np.int64)
        # Each term's place in the sorted vocabulary, as of the last time that it was sorted.
        self._ranks: Ints = np.empty(0, dtype=np.int64)
        # Threads may share a dataset, and `_numbers` cannot grow while NumPy looks at it.
        self._lock = threading.RLock()

    def fill(
        self, rows: Ints, raws: Sequence[str], normalise_all: Callable[[Sequence[str]], Iterable[Sequence[str]]]
    ) -> None:
        """Normalise the sentences at some rows, unless they are here already."""
        with self._lock:
            missing = rows[self._starts[rows] < 0]
            if not len(missing):
                return
            missing, _ = compact(missing)
            number_of = self._vocabulary.__getitem__
            bounds = [len(self._numbers)]
            for terms in normalise_all([raws[row] for row in missing.tolist()]):
                self._numbers.fromlist(list(map(number_of, terms)))
                bounds.append(len(self._numbers))
            self._starts[missing] = bounds[:-1]
            self._lengths[missing] = np.diff(bounds)

    def terms(self, rows: Ints) -> list[tuple[str, ...]]:
        term_of = self._vocabulary.terms.__getitem__
        spans = zip(self._starts[rows].tolist(), self._lengths[rows].tolist(), strict=True)
        return [tuple(map(term_of, self._numbers[start : start + length])) for start, length in spans]

    def count(self, rows: Ints) -> CountArrays:
        """How often each sentence holds each term. The columns are the terms that occur, in sorted order."""
        blocks = [rows[start : start + _COUNTING_BLOCK] for start in range(0, max(len(rows), 1), _COUNTING_BLOCK)]
        used, places = compact(np.concatenate([self._term_numbers(block) for block in blocks]))
        order = self._sorted_order(used)
        terms = list(map(self._vocabulary.terms.__getitem__, used[order].tolist()))
        column_of = np.empty(len(used), dtype=np.int32)
        column_of[order] = np.arange(len(used))

        columns = column_of[places]
        counted = []
        for block in blocks:
            lengths = self._lengths[block]
            own, columns = np.split(columns, [lengths.sum()])
            counted.append(_count_columns(own, lengths))
        data, indices, sizes = map(np.concatenate, zip(*counted, strict=True))
        return CountArrays(data, indices, offsets(sizes).astype(np.int32), terms)

    def _term_numbers(self, rows: Ints) -> Ints:
        with self._lock:
            return np.frombuffer(self._numbers, dtype=np.intc)[ranges(self._starts[rows], self._lengths[rows])]

    def _sorted_order(self, numbers: Ints) -> Ints:
        """The order that sorts some terms. Ranks are kept, as folds and batches ask for the same terms again."""
        terms = self._vocabulary.terms
        ranks = self._ranks
        if numbers.max(initial=-1) >= len(ranks):
            if 2 * len(numbers) < len(terms):
                return _argsort([terms[number] for number in numbers.tolist()])
            ranks = np.argsort(_argsort(terms))
            self._ranks = ranks
        return np.argsort(ranks[numbers])


def _argsort(terms: list[str]) -> Ints:
    return np.array(sorted(range(len(terms)), key=terms.__getitem__), dtype=np.int64)


def _count_columns(columns: Ints, lengths: Ints) -> tuple[Floats, Ints, Ints]:
    """For rows that lie end to end: the count of each distinct cell, its column, and each row's number of cells."""
    # One integer holds a cell's row in its high half and its column in its low half.
    cells = np.repeat(np.arange(len(lengths)) << 32, lengths) | columns
    cells, counts = np.unique(cells, return_counts=True)
    return counts.astype(float), cells.astype(np.int32), np.bincount(cells >> 32, minlength=len(lengths))
