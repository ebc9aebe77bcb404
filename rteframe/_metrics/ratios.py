"""Accuracy, precision, recall and F1: each is one count over another.

They follow the plugin contract for a function of sums. Because their numerator and denominator are known, they also
get exact intervals, and accuracy gets an exact test.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from rteframe._base.arrays import Bools, Floats
from rteframe._data.classes import ENTAILMENT
from rteframe._data.layout import Task
from rteframe._metrics.answers import Answers
from rteframe._metrics.estimates import FromSums
from rteframe._metrics.summed import SummedMetric


class Ratio:
    bounds = (0, 1)
    # Whether the value is a share of successes among trials.
    is_proportion = True

    def statistics(self, gold: Bools, predicted: Bools) -> list[Bools]:
        return [gold & predicted, ~gold & predicted, gold & ~predicted, ~gold & ~predicted]

    def terms(self, hits: Any, false_alarms: Any, misses: Any, rejections: Any) -> tuple[Any, Any]:
        """The numerator and the denominator."""
        raise NotImplementedError

    def value(self, sums: Any) -> Any:
        return np.divide(*self.terms(*sums))


class Accuracy(Ratio):
    """The share of pairs that are given the right class, of two or of three."""

    title = "acc."

    def statistics(self, gold_class: Any, predicted_class: Any) -> list[Bools]:
        right = gold_class == predicted_class
        yes = predicted_class == ENTAILMENT
        return [right & yes, ~right & yes, ~right & ~yes, right & ~yes]

    def terms(self, hits: Any, false_alarms: Any, misses: Any, rejections: Any) -> tuple[Any, Any]:
        return hits + rejections, hits + false_alarms + misses + rejections


class Precision(Ratio):
    """The share of the pairs said to be entailed that are."""

    title = "P"

    def terms(self, hits: Any, false_alarms: Any, misses: Any, rejections: Any) -> tuple[Any, Any]:
        return hits, hits + false_alarms


class Recall(Ratio):
    """The share of the entailed pairs that are said to be."""

    title = "R"

    def terms(self, hits: Any, false_alarms: Any, misses: Any, rejections: Any) -> tuple[Any, Any]:
        return hits, hits + misses


class F1(Ratio):
    """The harmonic mean of precision and recall."""

    title = "F1"
    # It counts each hit twice.
    is_proportion = False

    def terms(self, hits: Any, false_alarms: Any, misses: Any, rejections: Any) -> tuple[Any, Any]:
        return 2 * hits, 2 * hits + false_alarms + misses


class RatioMetric(SummedMetric):
    """A `Ratio` as the core calls it."""

    def values(self, sums: Any) -> Floats:
        # A ratio is known to work on all rows together, which saves a large board from checking that in every test.
        with np.errstate(invalid="ignore"):
            values: Floats = self.metric.value(np.transpose(sums))
        return values

    def estimate(self, answers: Answers) -> FromSums:
        sums = self._sums(answers, answers.cluster)
        numerators, denominators = self.metric.terms(*sums.T)
        trials = int(np.count_nonzero(denominators))
        return FromSums(
            value=self._value_of_total(sums),
            clusters=len(sums),
            pairs=answers.pairs,
            trials=trials,
            bounds=self.bounds,
            is_binomial=self.metric.is_proportion and bool(denominators.sum() == trials),
            sums=sums,
            statistic=self.values,
            right_answers=numerators if self._has_exact_test(answers.task) else None,
        )

    def test_name(self, task: Task) -> str:
        return "exact paired permutation test" if self._has_exact_test(task) else super().test_name(task)

    def _has_exact_test(self, task: Task) -> bool:
        return isinstance(self.metric, Accuracy) and task == "pairs"
