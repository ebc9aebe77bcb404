"""The pairs of a side that a system sees: all of them, those that a retriever kept, or a fold."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Bools, Ints
from rteframe._base.hashing import digest
from rteframe._data.classes import UNLABELLED, as_labels
from rteframe._data.pairs import Pairs
from rteframe._data.sentences import View
from rteframe._data.side import Side


@frozen(slots=False, eq=False)
class Selection:
    """Some pairs of a side, with their labels. Parts get only its `pairs`, and its `labels` when they are fitted."""

    side: Side
    positions: Ints
    # Which of the side's hypotheses it covers, and the table rows of the texts that go with those.
    hypotheses: Bools
    corpus: Ints
    # Equal keys mean the same pairs, labels and corpus.
    key: str
    # For a part of a larger selection: that selection, and which of its rows these are.
    whole: Selection | None = None
    rows: Ints | None = None
    is_fold: bool = False

    @classmethod
    def of(cls, side: Side, positions: Ints | None = None, key: str = "") -> Selection:
        """All of a side, or the pairs at some sorted positions. `key` then says how those were chosen."""
        everything = np.ones(len(side.layout.hypotheses), dtype=bool)
        if positions is None:
            positions = np.arange(len(side))
        return cls(side, positions, everything, side.layout.corpus(everything), side.identity + key)

    def __len__(self) -> int:
        return len(self.positions)

    def pairs(self, view: View) -> Pairs:
        return Pairs(self.side.layout, self.positions, (self.side.layout.table, self.corpus), view)

    @cached_property
    def gold_class(self) -> Ints:
        """The gold class index of each pair, or `UNLABELLED`."""
        return self.side.gold_class_at(self.positions)

    def labels(self, classes: int) -> Any:
        """The labels to hand to the `fit` of a part that works with so many classes."""
        return as_labels(self.side.gold.class_at(self.positions, classes), classes)

    @cached_property
    def hypothesis_of_pair(self) -> Ints:
        return self.side.layout.hypothesis_at(self.positions)

    def only(self, kept: Bools) -> Selection:
        """Some of the pairs, with the same corpus."""
        return self if kept.all() else self._cut(kept, digest(kept.tobytes()))

    def labelled(self) -> Selection:
        if not self.side.unlabelled:
            return self
        return self._cut(self.gold_class != UNLABELLED, "labelled")

    def split(self, held_out: Bools) -> tuple[Selection, Selection]:
        """A fold's training pairs and its held-out pairs. The corpus of each has only its own texts."""
        return self._fold(~held_out & self.hypotheses), self._fold(held_out & self.hypotheses)

    def _fold(self, hypotheses: Bools) -> Selection:
        cut = self._cut(hypotheses[self.hypothesis_of_pair], digest(hypotheses.tobytes()))
        return evolve(cut, hypotheses=hypotheses, corpus=self.side.layout.corpus(hypotheses), is_fold=True)

    def _cut(self, kept: Bools, name: str) -> Selection:
        rows = np.flatnonzero(kept) if self.rows is None else self.rows[kept]
        whole = self if self.whole is None else self.whole
        return evolve(self, positions=self.positions[kept], key=f"{self.key}/{name}", whole=whole, rows=rows)
