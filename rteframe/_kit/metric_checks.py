"""The contract of metrics."""

import math

import numpy as np
from attrs import evolve

from rteframe._kit.suite import BrokenError, DoubtfulError, NotApplicableError, Suite
from rteframe._metrics.answers import NO, YES, Answers
from rteframe._metrics.measure import Summed
from rteframe._metrics.metrics import measure_of
from rteframe._parts.part import Part

_PAIRS = 40


def _system(skill: float, classes: int = 2) -> Answers:
    """One that is right on about this share of the pairs, with tied confidences."""
    random, rows = np.random.default_rng(0), np.arange(_PAIRS)
    gold = rows % classes
    predicted = np.where(random.random(_PAIRS) < skill, gold, (gold + 1) % classes)
    confidence = np.where(predicted == YES, 0.55, 0.05) + random.integers(5, size=_PAIRS) / 10
    return Answers("pairs", rows, rows, gold, predicted, confidence, np.ones_like(rows))


def _same(first: float | None, second: float | None) -> bool:
    return first is second if first is None or second is None else math.isclose(first, second, abs_tol=1e-9)


class MetricChecks(Suite):
    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self._measure, self._answers = measure_of(part), _system(0.7)

    def _value(self, answers: Answers) -> float | None:
        return self._measure.estimate(answers).value

    def check_shape(self) -> None:
        if self._value(self._answers) is None:
            raise BrokenError(f"it is undefined on {_PAIRS} pairs with both classes, most of them answered rightly.")

    def check_one_class(self) -> None:
        self.needs("shape")
        answers = self._answers
        for answer in (YES, NO):
            for each in (answers[answers.gold == answer], answers.always(answer), answers[answer : answer + 1]):
                self._value(each)

    def check_three_classes(self) -> None:
        self.needs("shape")
        self._value(_system(0.7, classes=3))

    def check_repeatable(self) -> None:
        self.needs_repeatability()
        if not _same(first := self._value(self._answers), second := self._value(self._answers)):
            raise BrokenError(f"it gave {first}, and then {second} for the same pairs.")

    def check_order(self) -> None:
        self.needs_repeatability()
        if not _same(first := self._value(self._answers), second := self._value(self._answers[::-1])):
            raise BrokenError(f"it gave {first}, but {second} for the same pairs in reverse. Ties must be one step.")

    def check_pairs_add_up(self) -> None:
        self.needs("shape", "repeatable", "one-class", "order")
        measure, answers = self._measure, self._answers
        if isinstance(measure, Summed):
            alone = np.hstack([measure.statistics(answers[row : row + 1]) for row in range(_PAIRS)])
            if not np.allclose(alone, measure.statistics(answers)):
                raise BrokenError("a pair's statistics change with the pairs beside it. Give a plain function instead.")
        times = np.arange(_PAIRS) % 3 + 1
        weighted = self._value(evolve(self._answers, weight=times))
        if not _same(weighted, repeated := self._value(self._answers[np.repeat(np.arange(_PAIRS), times)])):
            raise BrokenError(
                f"it gave {weighted} with sample_weight, but {repeated} with the pairs repeated so often."
            )

    def check_bounds(self) -> None:
        self.needs("shape")
        if not (bounds := self._measure.bounds):
            raise NotApplicableError("it declares no bounds, so it has no interval where all pairs agree")
        for value in (self._value(_system(skill)) for skill in (0, 0.7, 1)):
            if value is not None and not bounds[0] - 1e-9 <= value <= bounds[1] + 1e-9:
                raise BrokenError(f"it gave {value}, outside its bounds of {bounds[0]:g} and {bounds[1]:g}.")

    def check_direction(self) -> None:
        self.needs("shape")
        good, bad = self._value(_system(0.9)), self._value(_system(0.3))
        if good is not None and bad is not None and (good - bad) * self._measure.sign < 0:
            advice = f"lower_is_better = {self._measure.sign > 0}"
            raise DoubtfulError(f"a good system gets {good:.3g} and a bad one {bad:.3g}. Should it have {advice}?")
