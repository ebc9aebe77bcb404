"""A metric as a decider tunes it."""

from __future__ import annotations

from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints
from rteframe._metrics.answers import CELLS, Answers
from rteframe._metrics.bound_metric import BoundMetric, Summed
from rteframe._parts.part import Part

# A plain function is called once for each candidate, so of more than this only some are tried.
_MOST_CALLS = 1_000


def why_never_tuned(measure: BoundMetric, classes: int) -> str | None:
    """Deciders rate a candidate by its four counts of right and wrong answers, which not every metric depends on."""
    if measure.reads_confidences:
        return "it measures the confidences, which no threshold changes"
    if measure.reads_units:
        return "it measures whole units, and deciders count single pairs"
    if classes == 3:
        return "only decisions between two classes are tuned, and this run has three"
    return None


class Tuned(str):
    """The metric's spec, which can also be called to rate candidates."""

    measure: BoundMetric
    part: Part

    @classmethod
    def of(cls, measure: BoundMetric, part: Part) -> Tuned:
        tuned = cls(part.spec)
        tuned.measure, tuned.part = measure, part
        return tuned

    @property
    def sign(self) -> int:
        return self.measure.sign

    def __call__(self, counts: Any) -> Floats:
        """For rows of true positives, false positives, false negatives and true negatives: higher is better."""
        counts, measure = np.asarray(counts, dtype=np.int64), self.measure
        if isinstance(measure, Summed):
            values = measure.values(counts @ measure.statistics(_cells(np.ones(4, dtype=np.int64))).T)
        else:
            values = np.full(len(counts), np.nan)
            for row in np.unique(np.linspace(0, len(counts) - 1, _MOST_CALLS).astype(int)):
                values[row] = measure.estimate(_cells(counts[row])[counts[row] > 0]).value
        rated: Floats = np.where(np.isnan(values), -np.inf, values * measure.sign)
        return rated


def _cells(weights: Ints) -> Answers:
    return Answers("pairs", np.arange(4), np.arange(4), *CELLS, np.zeros(4), weights)
