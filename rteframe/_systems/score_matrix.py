"""Putting scores that arrive in batches back in the order of their pairs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from rteframe._base.arrays import Bools, Ints
from rteframe._base.errors import PluginError
from rteframe._data.pairs import Features
from rteframe._parts.part import Part
from rteframe._systems.claim_calls import PairClaims

Rows: TypeAlias = slice | Ints


class Batch(NamedTuple):
    """What came of scoring some rows."""

    rows: Rows
    scores: Features
    usage: Mapping[str, float]
    # A message for each pair that failed.
    failures: list[str]
    # Each row's claims, where the scores were worked out from those.
    claims: Sequence[PairClaims] = ()


def unscored(size: int) -> Features:
    """The scores of pairs that all failed. They have no columns, as the scorer has not said what those are."""
    return Features(np.empty((size, 0)), ())


def take_rows(scores: Features, rows: Rows | Bools) -> Features:
    return Features(scores[rows], scores.columns, scores.scorers)


def differing_columns(part: Part) -> PluginError:
    return PluginError(f"{part} must return the same columns for every batch.")


class ScoreMatrix:
    """One scorer's scores for some pairs. A row that has not been given, or that failed, is NaN."""

    def __init__(self, part: Part, size: int) -> None:
        self._part = part
        self.scores = unscored(size)

    def put(self, rows: Rows | Bools, scores: Features) -> None:
        if not scores.columns:
            return
        if not self.scores.columns:
            self.scores = Features(np.full((len(self.scores), len(scores.columns)), np.nan), scores.columns)
        elif scores.columns != self.scores.columns:
            raise differing_columns(self._part)
        self.scores[rows] = scores

    def add(self, batches: Iterable[Batch]) -> None:
        for batch in batches:
            self.put(batch.rows, batch.scores)
