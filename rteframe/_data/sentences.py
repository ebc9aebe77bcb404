"""Sentences, each held and normalised once."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, overload

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._data.term_store import CountArrays, TermStore


def same_text(text: str) -> str:
    """A key that is equal for texts that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).split())


class Documents(str):
    """A text that was given as a list. It is the items joined by spaces, and keeps them in `items`."""

    items: tuple[str, ...]

    @classmethod
    def of(cls, items: Iterable[str]) -> Documents:
        documents = tuple(items)
        joined = cls(" ".join(documents))
        joined.items = documents
        return joined


def documents_of(text: str) -> tuple[str, ...]:
    return text.items if isinstance(text, Documents) else (text,)


class View(Protocol):
    """The normaliser through which sentences are seen. `switch` gives the view of another."""

    key: str

    def normalise_all(self, raws: Sequence[str]) -> Iterator[Sequence[str]]: ...

    def switch(self, normaliser: str) -> View: ...


class SentenceTable:
    """A dataset's distinct strings, and their terms under each normaliser used so far."""

    def __init__(self, raws: list[str]) -> None:
        self.raws = raws
        self._stores: dict[str, TermStore] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process gets the strings alone, and normalises those that it needs.
        return SentenceTable, (self.raws,)

    def was_normalised_by(self, view: View) -> bool:
        """Whether any sentence's terms were asked for under that view."""
        return view.key in self._stores

    def normalised(self, view: View, rows: Ints) -> TermStore:
        """The terms under a view, which include those of the sentences at some rows."""
        if view.key not in self._stores:
            # Another thread may have made it since the check.
            self._stores.setdefault(view.key, TermStore(len(self.raws)))
        store = self._stores[view.key]
        store.fill(rows, self.raws, view.normalise_all)
        return store


class Sentence:
    """A text or a hypothesis. `str` and f-strings give its string."""

    __slots__ = ("_row", "_table", "_terms", "_view")

    def __init__(self, table: SentenceTable, row: int, view: View) -> None:
        self._table = table
        self._row = row
        self._view = view
        self._terms: dict[str, tuple[str, ...]] = {}

    @property
    def raw(self) -> str:
        """The string as the dataset has it."""
        return self._table.raws[self._row]

    @property
    def documents(self) -> tuple[str, ...]:
        """The items of a text that was given as a list, and else the string alone."""
        return documents_of(self.raw)

    @property
    def terms(self) -> tuple[str, ...]:
        """The tokens under the normaliser in force."""
        return self._terms_under(self._view)

    def view(self, normaliser: str) -> tuple[str, ...]:
        """The tokens under another normaliser, named by its spec."""
        return self._terms_under(self._view.switch(normaliser))

    def _terms_under(self, view: View) -> tuple[str, ...]:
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


class Sentences(Sequence[Sentence]):
    """Some sentences under one normaliser, to loop over or to take whole as a matrix."""

    def __init__(self, table: SentenceTable, rows: Ints, view: View) -> None:
        self._table = table
        self._rows = rows
        self._view = view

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
        # A sentence that repeats is one object, so that its terms are looked up once.
        made: dict[int, Sentence] = {}
        for row in self._rows.tolist():
            if row not in made:
                made[row] = Sentence(self._table, row, self._view)
            yield made[row]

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

        data, indices, indptr, terms = self.count_arrays()
        return TermCounts(csr_array((data, indices, indptr), shape=(len(self), len(terms))), terms)

    def count_arrays(self) -> CountArrays:
        """The same as `counts`, without SciPy, whose import and set-up cost more than a small job does."""
        return self._table.normalised(self._view, self._rows).count(self._rows)
