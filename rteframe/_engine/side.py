"""The pairs of a dataset that a system will see, and the work on them that systems share."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Bools, Ints
from rteframe._data.dataset import Dataset
from rteframe._data.pairs import Pairs
from rteframe._data.sentences import View

_Value = TypeVar("_Value")


class Memo:
    """Results kept for a sweep's later systems, with the time that each took so that all are charged it."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[Any, float]] = {}
        self._charged: set[object] = set()
        self.borrowed_seconds = 0.0

    def start_run(self) -> None:
        self._charged, self.borrowed_seconds = set(), 0.0

    def get(self, key: object, compute: Callable[[], _Value]) -> _Value:
        if key not in self._kept:
            started = time.perf_counter()
            self._kept[key] = compute(), time.perf_counter() - started
        elif key not in self._charged:
            self.borrowed_seconds += self._kept[key][1]
        self._charged.add(key)
        value: _Value = self._kept[key][0]
        return value


@frozen(slots=False, eq=False)
class Side:
    dataset: Dataset
    positions: Ints
    hypotheses: Bools
    corpus: Ints
    # Equal keys mean the same pairs, labels and corpus.
    key: str
    memo: Memo
    # For a side that was cut from another: that one, and the rows of it that are here.
    whole: Side | None = None
    rows: Ints | None = None
    is_fold: bool = False

    @classmethod
    def of(cls, dataset: Dataset, positions: Ints, key: str, memo: Memo) -> Side:
        everything = np.ones(len(dataset._layout.hypotheses), dtype=bool)
        return cls(dataset, positions, everything, dataset._layout.corpus(everything), key, memo)

    def __len__(self) -> int:
        return len(self.positions)

    def pairs(self, view: View) -> Pairs:
        return Pairs(self.dataset._layout, self.positions, self.corpus, view)

    @cached_property
    def gold(self) -> Ints:
        return self.dataset._gold.at(self.positions)

    @cached_property
    def hypothesis_of_pair(self) -> Ints:
        return self.dataset._layout.hypothesis_at(self.positions)

    def labelled(self) -> Side:
        return self._cut(self.gold >= 0, "labelled") if self.dataset.unlabelled else self

    def fold(self, hypotheses: Bools, name: str) -> Side:
        """The pairs of some hypotheses, with a corpus of only the texts that go with them."""
        hypotheses = hypotheses & self.hypotheses
        cut = self._cut(hypotheses[self.hypothesis_of_pair], name)
        return evolve(cut, hypotheses=hypotheses, corpus=self.dataset._layout.corpus(hypotheses), is_fold=True)

    def _cut(self, kept: Bools, name: str) -> Side:
        rows = np.flatnonzero(kept) if self.rows is None else self.rows[kept]
        whole = self if self.whole is None else self.whole
        return evolve(self, positions=self.positions[kept], key=f"{self.key}/{name}", whole=whole, rows=rows)

    def remember(self, key: object, compute: Callable[[], _Value]) -> _Value:
        # What is learned in a fold is not kept: there may be hundreds of folds.
        return compute() if self.is_fold else self.memo.get((self.key, key), compute)
