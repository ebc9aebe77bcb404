"""What a scorer or decider is handed: pairs without labels, and their features."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints, compact, find_sorted
from rteframe._data.layout import Layout, Task, pick
from rteframe._data.sentences import Sentence, Sentences, SentenceTable, View


class Pairs:
    """Pairs of a text and a hypothesis. Iterating gives `(text, hypothesis)`. There are no labels here."""

    def __init__(self, layout: Layout, positions: Ints, corpus: tuple[SentenceTable, Ints], view: View) -> None:
        self._layout = layout
        self._positions = positions
        # The corpus has a table of its own, as `take` may give the pairs other strings.
        self._corpus = corpus
        self._view = view

    def __len__(self) -> int:
        return len(self._positions)

    def __iter__(self) -> Iterator[tuple[Sentence, Sentence]]:
        return zip(self.texts, self.hypotheses, strict=True)

    def __repr__(self) -> str:
        return f"<Pairs: {len(self):,} of task {self.task}>"

    @property
    def task(self) -> Task:
        """`"pairs"` or `"search"`."""
        return self._layout.task

    @cached_property
    def ids(self) -> Sequence[str]:
        return self._layout.pair_ids(self._positions)

    @cached_property
    def groups(self) -> Sequence[str]:
        """Each pair's subtask or topic."""
        return pick(self._layout.group_names, self._layout.groups_at(self._positions))

    @cached_property
    def meta(self) -> Mapping[str, Sequence[str]]:
        """What else the file says, such as `meta["length"]`: a string a pair, empty where it is silent."""
        return self._layout.meta_at(self._positions)

    @cached_property
    def questions(self) -> Sequence[str]:
        """What each hypothesis answers, or an empty string. It is context, and never evidence."""
        return self._layout.questions_at(self._positions)

    @property
    def texts(self) -> Sentences:
        """Each pair's text."""
        return self._sentences(self._rows[0])

    @property
    def hypotheses(self) -> Sentences:
        """Each pair's hypothesis."""
        return self._sentences(self._rows[1])

    @property
    def corpus(self) -> Sentences:
        """Every distinct text of this side and fold, whatever the batch or the retriever."""
        return Sentences(*self._corpus, self._view)

    def distinct(self) -> tuple[Sentences, Ints, Ints]:
        """Each sentence once, and the places among those of every pair's text and hypothesis."""
        rows, places = compact(np.concatenate(self._rows))
        return self._sentences(rows), places[: len(self)], places[len(self) :]

    def neighbours(self, *offsets: int) -> tuple[Sentences, Ints]:
        """The sentences around the texts, each once, and their places: a row a pair, and a column an offset.

        Offset -1 is the sentence before in the same document, and 0 the text itself. Where there is none, the place
        is -1. Only search texts whose ids are `DOCUMENT:NUMBER` have neighbours, and strings given to `take` have none.
        """
        layout = self._layout
        own, _ = layout.locate(self._positions)
        by_offset = np.array([layout.neighbours(own, offset) for offset in offsets], dtype=np.int64)
        texts = by_offset.reshape(len(offsets), len(self)).T
        present = texts >= 0
        rows, found = compact(layout.texts.sentence[texts[present]])
        places = np.full_like(texts, -1)
        places[present] = found
        return self._sentences(rows), places

    def view(self, normaliser: str) -> Pairs:
        """The same pairs under another normaliser."""
        return Pairs(self._layout, self._positions, self._corpus, self._view.switch(normaliser))

    def take(self, rows: Any, texts: Sequence[str] | None = None, hypotheses: Sequence[str] | None = None) -> Pairs:
        """The pairs at some rows, which may repeat; with other strings in place of their own, where given."""
        positions = self._positions[rows]
        some = Pairs(self._layout, positions, self._corpus, self._view)
        if texts is None and hypotheses is None:
            return some
        if texts is None:
            texts = some.texts.raw
        if hypotheses is None:
            hypotheses = some.hypotheses.raw
        if len(texts) != len(some) or len(hypotheses) != len(some):
            raise ValueError(f"take() needs a string for each of its {len(some)} rows")
        layout = self._layout.with_strings(positions, texts, hypotheses)
        return Pairs(layout, np.arange(len(some)), self._corpus, self._view)

    @cached_property
    def _rows(self) -> tuple[Ints, Ints]:
        """The rows in the sentence table of each pair's text and hypothesis."""
        texts, hypotheses = self._layout.locate(self._positions)
        return self._layout.texts.sentence[texts], self._layout.hypotheses.sentence[hypotheses]

    def _sentences(self, rows: Ints) -> Sentences:
        return Sentences(self._layout.table, rows, self._view)


def rows_among(some: Pairs, every: Pairs) -> Ints | None:
    """The rows of `every` that `some` are; None unless they were all taken from it with their strings unchanged."""
    rows, found = find_sorted(every._positions, some._positions)  # noqa: SLF001
    return rows if some._layout is every._layout and found.all() else None  # noqa: SLF001


class Features(np.ndarray[tuple[int, ...], np.dtype[np.float64]]):
    """A NumPy array with a row a pair, whose `columns` are named. `features["cosine"]` is one column.

    `scorers` has, for each column, the spec of the scorer that gave it.
    """

    columns: tuple[str, ...] = ()
    scorers: tuple[str, ...] = ()

    def __new__(cls, values: Floats, columns: Sequence[str], scorers: Sequence[str] = ()) -> Features:
        features = np.asarray(values, dtype=np.float64).view(cls)
        features.columns = tuple(columns)
        features.scorers = tuple(scorers or columns)
        return features

    def __reduce__(self) -> tuple[Any, ...]:
        return Features, (np.asarray(self), self.columns, self.scorers)

    # Slices and sums are plain arrays, as the names would no longer fit them.
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str):
            column_of = {name: column for column, name in enumerate(self.columns)}
            key = (slice(None), column_of[key])
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else np.asarray(array)
