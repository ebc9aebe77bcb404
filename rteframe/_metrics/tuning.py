"""A metric as a decider tunes it."""

from __future__ import annotations

from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints
from rteframe._metrics.answers import COUNTED_ANSWER, COUNTED_GOLD, Answers
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.summed import SummedMetric
from rteframe._parts.part import Part

# A plain function is called once for each candidate, so of more than this only some are tried.
_MOST_CALLS = 1_000


def why_never_tuned(metric: BoundMetric, classes: int) -> str | None:
    """Deciders rate a candidate by its four counts of right and wrong answers, which not every metric depends on."""
    if metric.reads_confidences:
        return "it measures the confidences, which no threshold changes"
    if metric.reads_units:
        return "it measures whole units, and deciders count single pairs"
    if classes == 3:
        return "only decisions between two classes are tuned, and this run has three"
    return None


class Tuned(str):
    """What a decider's `metric` option receives: the metric's spec, which can also be called to rate candidates."""

    metric: BoundMetric
    part: Part

    @classmethod
    def of(cls, metric: BoundMetric, part: Part) -> Tuned:
        tuned = cls(part.spec)
        tuned.metric = metric
        tuned.part = part
        return tuned

    @property
    def sign(self) -> int:
        return self.metric.sign

    def __call__(self, counts: Any) -> Floats:
        """For rows of true positives, false positives, false negatives and true negatives: higher is better."""
        values = self._values(np.asarray(counts, dtype=np.int64))
        ratings: Floats = np.where(np.isnan(values), -np.inf, values * self.sign)
        return ratings

    def _values(self, counts: Ints) -> Floats:
        if isinstance(self.metric, SummedMetric):
            statistics = self.metric.statistics(_answers_with(np.ones(4, dtype=np.int64)))
            return self.metric.values(counts @ statistics.T)
        values = np.full(len(counts), np.nan)
        for row in np.unique(np.linspace(0, len(counts) - 1, _MOST_CALLS).astype(int)):
            values[row] = self.metric.value(_answers_with(counts[row]))
        return values


def _answers_with(counts: Ints) -> Answers:
    """A row for each of the four counts that is not 0."""
    rows = np.arange(4)
    answers = Answers("pairs", rows, rows, COUNTED_GOLD, COUNTED_ANSWER, np.zeros(4), counts)
    return answers[counts > 0]
