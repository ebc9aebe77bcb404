"""The contract of metrics."""

import math

import numpy as np
from attrs import evolve

from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED
from rteframe._kit.suite import CheckFailedError, CheckSkippedError, CheckWarningError, Suite
from rteframe._metrics.answers import Answers
from rteframe._metrics.metrics import bind
from rteframe._metrics.summed import SummedMetric
from rteframe._parts.part import Part

_PAIRS = 40


def _system(skill: float, classes: int = 2) -> Answers:
    """The answers of a system that is right on about this share of the pairs. Many confidences are tied."""
    random = np.random.default_rng(0)
    rows = np.arange(_PAIRS)
    gold = rows % classes
    predicted = np.where(random.random(_PAIRS) < skill, gold, (gold + 1) % classes)
    confidence = np.where(predicted == ENTAILMENT, 0.55, 0.05) + random.integers(5, size=_PAIRS) / 10
    return Answers("pairs", rows, rows, gold, predicted, confidence, np.ones_like(rows))


def _same(first: float | None, second: float | None) -> bool:
    if first is None or second is None:
        return first is second
    return math.isclose(first, second, abs_tol=1e-9)


class MetricChecks(Suite):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self._metric = bind(part)
        self._answers = _system(0.7)

    def _value(self, answers: Answers) -> float | None:
        return self._metric.estimate(answers).value

    def check_shape(self) -> None:
        if self._value(self._answers) is None:
            raise CheckFailedError(
                f"it is undefined on {_PAIRS} pairs with both classes, most of them answered rightly."
            )

    def check_one_class(self) -> None:
        self.needs("shape")
        answers = self._answers
        for class_index in (ENTAILMENT, NOT_ENTAILED):
            of_one_class = answers[answers.gold == class_index]
            self._value(of_one_class)
            self._value(answers.always(class_index))
            self._value(of_one_class[:1])

    def check_three_classes(self) -> None:
        self.needs("shape")
        self._value(_system(0.7, classes=3))

    def check_repeatable(self) -> None:
        self.needs_repeatability()
        first = self._value(self._answers)
        second = self._value(self._answers)
        if not _same(first, second):
            raise CheckFailedError(f"it gave {first}, and then {second} for the same pairs.")

    def check_order(self) -> None:
        self.needs_repeatability()
        first = self._value(self._answers)
        second = self._value(self._answers[::-1])
        if not _same(first, second):
            raise CheckFailedError(
                f"it gave {first}, but {second} for the same pairs in reverse. Ties must be one step."
            )

    def check_pairs_add_up(self) -> None:
        self.needs("shape", "repeatable", "one-class", "order")
        if isinstance(self._metric, SummedMetric):
            alone = np.hstack([self._metric.statistics(self._answers[row : row + 1]) for row in range(_PAIRS)])
            if not np.allclose(alone, self._metric.statistics(self._answers)):
                raise CheckFailedError(
                    "a pair's statistics change with the pairs beside it. Give a plain function instead."
                )
        times = np.arange(_PAIRS) % 3 + 1
        weighted = self._value(evolve(self._answers, weight=times))
        repeated = self._value(self._answers[np.repeat(np.arange(_PAIRS), times)])
        if not _same(weighted, repeated):
            raise CheckFailedError(
                f"it gave {weighted} with sample_weight, but {repeated} with the pairs repeated so often."
            )

    def check_bounds(self) -> None:
        self.needs("shape")
        bounds = self._metric.bounds
        if not bounds:
            raise CheckSkippedError("it declares no bounds, so it has no interval where all pairs agree")
        for skill in (0, 0.7, 1):
            value = self._value(_system(skill))
            if value is not None and not bounds[0] - 1e-9 <= value <= bounds[1] + 1e-9:
                raise CheckFailedError(f"it gave {value}, outside its bounds of {bounds[0]:g} and {bounds[1]:g}.")

    def check_direction(self) -> None:
        self.needs("shape")
        good = self._value(_system(0.9))
        bad = self._value(_system(0.3))
        if good is not None and bad is not None and (good - bad) * self._metric.sign < 0:
            advice = f"lower_is_better = {self._metric.sign > 0}"
            raise CheckWarningError(f"a good system gets {good:.3g} and a bad one {bad:.3g}. Should it have {advice}?")
