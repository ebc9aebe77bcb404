"""The gold labels of a side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rteframe._base.arrays import Ints, find_sorted
from rteframe._data.classes import CONTRADICTION, ENTAILMENT, NOT_ENTAILED, UNLABELLED, Class
from rteframe._data.records import NegativePair, Pair


class Gold(NamedTuple):
    """Gold labels as sorted positions. Any other pair is a negative, so a large search takes little room."""

    positive: Ints
    unlabelled: Ints
    # True where no pair has a label. `unlabelled` need not list them all then.
    blind: bool
    # None unless every negative is known to be neutral or a contradiction.
    contradiction: Ints | None = None

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> Gold:
        labels = [_fullest_label(pair) for pair in pairs]
        positive = np.flatnonzero([label == "entailment" for label in labels])
        unlabelled = np.flatnonzero([label is None for label in labels])
        contradiction = None
        if False not in labels:
            contradiction = np.flatnonzero([label == "contradiction" for label in labels])
        return cls(positive, unlabelled, len(unlabelled) == len(pairs), contradiction)

    def class_at(self, positions: Ints, classes: int) -> Ints:
        """The class index at each of some sorted positions, among two classes or three.

        Among three, a negative that may be of either class is `UNLABELLED`.
        """
        negatives_unknown = self.blind or (classes == 3 and self.contradiction is None)
        indexes = np.full(len(positions), UNLABELLED if negatives_unknown else NOT_ENTAILED, dtype=np.int8)
        indexes[find_sorted(positions, self.positive)[0]] = ENTAILMENT
        indexes[find_sorted(positions, self.unlabelled)[0]] = UNLABELLED
        if classes == 3 and self.contradiction is not None:
            indexes[find_sorted(positions, self.contradiction)[0]] = CONTRADICTION
        return indexes

    def select(self, positions: Ints) -> Gold:
        """The labels of the pairs at some sorted positions, numbered again from 0."""
        indexes = self.class_at(positions, 2)
        positive = np.flatnonzero(indexes == ENTAILMENT)
        unlabelled = np.flatnonzero(indexes == UNLABELLED)
        contradiction = None if self.contradiction is None else find_sorted(positions, self.contradiction)[0]
        return Gold(positive, unlabelled, len(unlabelled) == len(positions), contradiction)


def _fullest_label(pair: Pair) -> Class | Literal[False] | None:
    """The name of the pair's class, where that is known. False is a negative of either class."""
    if isinstance(pair, NegativePair):
        return pair.gold_class
    if isinstance(pair.label, str | None):
        return pair.label
    return "entailment" if pair.label else False
