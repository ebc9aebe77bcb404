"""Sentences, each held and normalised once."""

from __future__ import annotations

import threading
import unicodedata
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, overload

import numpy as np

from rteframe._base.arrays import Floats, Ints, compact, offsets, ranges

_COUNTING_BLOCK = 20_000


def same_text(text: str) -> str:
    """What texts have in common that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).split())


class Documents(str):
    """A text that was given as a list: the items joined by spaces, which remembers them."""

    items: tuple[str, ...]

    @classmethod
    def of(cls, items: Iterable[str]) -> Documents:
        joined = cls(" ".join(items := tuple(items)))
        joined.items = items
        return joined


class View(Protocol):
    """A normaliser in force, and the way to any other."""

    key: str

    def normalise_all(self, raws: Sequence[str]) -> Iterator[Sequence[str]]: ...

    def switch(self, normaliser: str) -> View: ...


class _Vocabulary(dict[str, int]):
    def __init__(self) -> None:
        self.terms: list[str] = []

    def __missing__(self, term: str) -> int:
        self[term] = number = len(self.terms)
        self.terms.append(term)
        return number


def _sorting(terms: list[str]) -> Ints:
    return np.array(sorted(range(len(terms)), key=terms.__getitem__), dtype=np.int64)


class _TermStore:
    """The terms of a table's sentences under one normaliser, filled in as they are asked for."""

    def __init__(self, size: int) -> None:
        self.vocabulary = _Vocabulary()
        self.numbers = array("i")
        self.starts = np.full(size, -1, dtype=np.int64)
        self.lengths = np.zeros(size, dtype=np.int64)
        # Each term's place in the sorted vocabulary, as that was when it was last sorted.
        self._ranks: Ints = np.empty(0, dtype=np.int64)
        # Threads may share a dataset, and `numbers` cannot grow while NumPy looks at it.
        self._lock = threading.RLock()

    def fill(self, rows: Ints, raws: Sequence[str], view: View) -> None:
        with self._lock:
            if not len(missing := rows[self.starts[rows] < 0]):
                return
            missing = compact(missing)[0]
            number_of, numbers = self.vocabulary.__getitem__, self.numbers
            bounds = [len(numbers)]
            for terms in view.normalise_all([raws[row] for row in missing.tolist()]):
                numbers.fromlist(list(map(number_of, terms)))
                bounds.append(len(numbers))
            self.starts[missing], self.lengths[missing] = bounds[:-1], np.diff(bounds)

    def terms(self, rows: Ints) -> list[tuple[str, ...]]:
        term_of, numbers = self.vocabulary.terms.__getitem__, self.numbers
        stretches = zip(self.starts[rows].tolist(), self.lengths[rows].tolist(), strict=True)
        return [tuple(map(term_of, numbers[start : start + length])) for start, length in stretches]

    def sorting(self, used: Ints) -> Ints:
        """The order that sorts some terms. Folds and batches ask again and again for much of the vocabulary."""
        terms, ranks = self.vocabulary.terms, self._ranks
        if used.max(initial=-1) >= len(ranks):
            if 2 * len(used) < len(terms):
                return _sorting([terms[number] for number in used.tolist()])
            self._ranks = ranks = np.argsort(_sorting(terms))
        return np.argsort(ranks[used])

    def gather(self, rows: Ints) -> Ints:
        with self._lock:
            return np.frombuffer(self.numbers, dtype=np.intc)[ranges(self.starts[rows], self.lengths[rows])]


class SentenceTable:
    """A dataset's distinct strings, and their terms under each normaliser used so far."""

    def __init__(self, raws: list[str]) -> None:
        self.raws = raws
        self._stores: dict[str, _TermStore] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return SentenceTable, (self.raws,)

    def was_normalised_by(self, view: View) -> bool:
        """Whether any sentence's terms were asked for under that view."""
        return view.key in self._stores

    def normalised(self, view: View, rows: Ints) -> _TermStore:
        store = self._stores.get(view.key) or self._stores.setdefault(view.key, _TermStore(len(self.raws)))
        store.fill(rows, self.raws, view)
        return store


class Sentence:
    """A text or a hypothesis. `str` and f-strings give its string."""

    __slots__ = ("_row", "_table", "_terms", "_view")

    def __init__(self, table: SentenceTable, row: int, view: View) -> None:
        self._table, self._row, self._view = table, row, view
        self._terms: dict[str, tuple[str, ...]] = {}

    @property
    def raw(self) -> str:
        """The string as the dataset has it."""
        return self._table.raws[self._row]

    @property
    def documents(self) -> tuple[str, ...]:
        """The items of a text that was given as a list, and else the string alone."""
        return self.raw.items if isinstance(self.raw, Documents) else (self.raw,)

    @property
    def terms(self) -> tuple[str, ...]:
        """The tokens under the normaliser in force."""
        return self._under(self._view)

    def view(self, normaliser: str) -> tuple[str, ...]:
        """The tokens under another normaliser, named by its spec."""
        return self._under(self._view.switch(normaliser))

    def _under(self, view: View) -> tuple[str, ...]:
        if view.key not in self._terms:
            row = np.array([self._row])
            self._terms[view.key] = self._table.normalised(view, row).terms(row)[0]
        return self._terms[view.key]

    def __str__(self) -> str:
        return str(self.raw)

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def __repr__(self) -> str:
        return f"Sentence({self.raw!r})"


class TermCounts(NamedTuple):
    """A SciPy CSR array with a row a sentence, and the term of each column, in sorted order."""

    matrix: Any
    terms: list[str]


class CountArrays(NamedTuple):
    """The three NumPy arrays of that CSR array, under SciPy's names, and the terms."""

    data: Floats
    indices: Ints
    indptr: Ints
    terms: list[str]


class Sentences(Sequence[Sentence]):
    """Some sentences under one normaliser, to loop over or to take whole as a matrix."""

    def __init__(self, table: SentenceTable, rows: Ints, view: View) -> None:
        self._table, self._rows, self._view = table, rows, view

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...

    @overload
    def __getitem__(self, index: slice) -> Sentences: ...

    def __getitem__(self, index: int | slice) -> Sentence | Sentences:
        if isinstance(index, slice):
            return Sentences(self._table, self._rows[index], self._view)
        return Sentence(self._table, int(self._rows[index]), self._view)

    def __iter__(self) -> Iterator[Sentence]:
        met: dict[int, Sentence] = {}
        for row in self._rows.tolist():
            if row not in met:
                met[row] = Sentence(self._table, row, self._view)
            yield met[row]

    def __str__(self) -> str:
        return str(self.raw)

    @property
    def raw(self) -> list[str]:
        """Each sentence's string."""
        return list(map(self._table.raws.__getitem__, self._rows.tolist()))

    @property
    def terms(self) -> list[tuple[str, ...]]:
        """Each sentence's tokens."""
        return self._table.normalised(self._view, self._rows).terms(self._rows)

    def view(self, normaliser: str) -> Sentences:
        """The same sentences under another normaliser."""
        return Sentences(self._table, self._rows, self._view.switch(normaliser))

    def counts(self) -> TermCounts:
        """How often each sentence holds each term.

        Sorted columns make a sum over a row come out the same, to the last bit, in any batch.
        """
        from scipy.sparse import csr_array

        *arrays, terms = self.count_arrays()
        return TermCounts(csr_array(tuple(arrays), shape=(len(self), len(terms))), terms)

    def count_arrays(self) -> CountArrays:
        """The same without SciPy, whose import and set-up cost more than a small job does."""
        store = self._table.normalised(self._view, self._rows)
        blocks = [self._rows[at : at + _COUNTING_BLOCK] for at in range(0, max(len(self), 1), _COUNTING_BLOCK)]
        used, places = compact(np.concatenate(list(map(store.gather, blocks))))
        order, column_of = store.sorting(used), np.empty(len(used), dtype=np.int32)
        column_of[order] = np.arange(len(used))
        terms, columns = list(map(store.vocabulary.terms.__getitem__, used[order].tolist())), column_of[places]
        counted = []
        for rows in blocks:
            own, columns = np.split(columns, [store.lengths[rows].sum()])
            counted.append(_count(own, store.lengths[rows]))
        data, indices, sizes = map(np.concatenate, zip(*counted, strict=True))
        return CountArrays(data, indices, offsets(sizes).astype(np.int32), terms)


def _count(columns: Ints, lengths: Ints) -> tuple[Floats, Ints, Ints]:
    """For rows that lie end to end: the times of each distinct column in each, those columns, and how many it has."""
    cells, times = np.unique(np.repeat(np.arange(len(lengths)) << 32, lengths) | columns, return_counts=True)
    return times.astype(float), cells.astype(np.int32), np.bincount(cells >> 32, minlength=len(lengths))
