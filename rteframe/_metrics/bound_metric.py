"""A metric as the core calls it. Every figure of every report comes from a `BoundMetric`.

The plugin contract allows two kinds of metric, and each has a subclass: `SummedMetric` for a function of sums, and
`FunctionMetric` for a plain function of the pairs.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._base.errors import PluginError
from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED, UNLABELLED
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._metrics.answers import Answers
from rteframe._metrics.estimates import Estimate
from rteframe._metrics.intervals import Interval
from rteframe._parts.tags import Tags

# What a metric's parameter of each name receives.
_INPUTS: dict[str, Callable[[Answers], Any]] = {
    "gold": lambda answers: answers.gold == ENTAILMENT,
    "predicted": lambda answers: answers.predicted == ENTAILMENT,
    "gold_class": lambda answers: answers.gold.astype(np.int64),
    "predicted_class": lambda answers: answers.predicted.astype(np.int64),
    "confidence": lambda answers: answers.confidence,
    "probability": lambda answers: answers.confidence,
}
_SCIKIT_LEARN_NAMES = {
    "y_true": "gold",
    "y1": "gold",
    "y_pred": "predicted",
    "y2": "predicted",
    "y_score": "confidence",
    "y_prob": "probability",
    "y_proba": "probability",
}
# Up to this many confidences may be evenly spaced by chance.
_EVENLY_SPACED_BY_CHANCE = 20


def none_if_undefined(value: float) -> float | None:
    """Inside arrays an undefined value is NaN. Everywhere else it is None."""
    return float(value) if math.isfinite(value) else None


@frozen(slots=False, eq=False)
class BoundMetric:
    """A plugin's metric, with all that the core needs to measure runs by it."""

    # Its name in JSON.
    key: str
    # The plugin's function or object.
    metric: Any
    tags: Tags
    # Names the plugin in whatever its code raises.
    guard: Callable[[], AbstractContextManager[None]] = nullcontext

    def value(self, answers: Answers) -> float | None:
        """The metric's value, or None where it is undefined."""
        raise NotImplementedError

    def by_segment(self, answers: Answers, segments: Ints) -> Floats:
        """The value in each segment that has an answer, in order. `segments` has a number for each hypothesis."""
        raise NotImplementedError

    def estimate(self, answers: Answers) -> Estimate:
        """The value, with what its interval and its tests need."""
        raise NotImplementedError

    def test_name(self, task: Task) -> str:
        """The test by which two estimates are compared."""
        raise NotImplementedError

    @property
    def _function(self) -> Callable[..., Any]:
        """The plugin's function that receives the pairs."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        return self.key.replace("_", "-")

    def title(self, task: Task) -> str:
        return self.tags.title or self.name

    @property
    def sign(self) -> int:
        """1 where a higher value is better, and -1 where a lower one is."""
        return -1 if self.tags.lower_is_better else 1

    @property
    def bounds(self) -> Interval | None:
        return self.tags.bounds

    @cached_property
    def inputs(self) -> list[str]:
        """What the metric asks for, by the names of its parameters."""
        with self.guard():
            names = _required_parameters(self._function)
            inputs = [_SCIKIT_LEARN_NAMES.get(name, name) for name in names]
            if not inputs or any(name not in _INPUTS for name in inputs):
                raise TypeError(f"its parameters are ({', '.join(names)}). Name them from: {', '.join(_INPUTS)}.")
        return inputs

    @property
    def reads_confidences(self) -> bool:
        return "confidence" in self.inputs or "probability" in self.inputs

    @property
    def reads_units(self) -> bool:
        """Whether it depends on which pairs go together, and so cannot be worked out from counts."""
        return self.tags.unit_statistics is not None

    @property
    def _needs_every_confidence(self) -> bool:
        return "probability" in self.inputs

    def obstacle(self, decisions: Decisions) -> str | None:
        """Why the metric does not apply to a run, or None if it does."""
        if self.reads_units and decisions.side.task == "search" and decisions.side.units is None:
            return "in search it needs the units that --unit names"
        if self.reads_confidences and not decisions.ranked:
            return "it needs confidences, and the run has only decisions"
        if "probability" in self.inputs and not _are_probabilities(decisions.confidences):
            low, high = decisions.confidences.min(), decisions.confidences.max()
            found = "only ranks" if 0 <= low <= high <= 1 else f"from {low:.3g} to {high:.3g}"
            return f"it needs probabilities, as --decider logistic gives, and the run's confidences are {found}"
        if self._needs_every_confidence:
            dropped = decisions.counts.sum() - np.count_nonzero(decisions.gold_class != UNLABELLED)
            if dropped:
                return f"it needs every pair's confidence, and {dropped:,} were not scored"
        return None

    def answers(self, decisions: Decisions) -> Answers:
        """A run's answers, in the smallest form that serves this metric."""
        return Answers.of(decisions, self.reads_confidences)

    def _arguments(self, answers: Answers) -> list[Any]:
        return [_INPUTS[name](answers) for name in self.inputs]

    def _extremes(self, answers: Answers) -> Interval | None:
        """For a rate or a correlation that declares no bounds, its values where every answer is right, and wrong."""
        if self.bounds:
            return None
        entailed = answers.gold == ENTAILMENT
        all_right = evolve(answers, predicted=answers.gold, confidence=entailed.astype(float))
        all_wrong = evolve(
            answers, predicted=np.where(entailed, NOT_ENTAILED, ENTAILMENT), confidence=(~entailed).astype(float)
        )
        try:
            right, wrong = self.value(all_right), self.value(all_wrong)
        except PluginError:
            return None
        if right is None or wrong is None:
            return None
        low, high = sorted([right, wrong])
        return (low, high) if -1 <= low < high <= 1 else None


def _required_parameters(function: Callable[..., Any]) -> list[str]:
    names = []
    for parameter in inspect.signature(function).parameters.values():
        is_positional = parameter.kind <= parameter.POSITIONAL_OR_KEYWORD
        if is_positional and parameter.default is parameter.empty and parameter.name != "sample_weight":
            names.append(parameter.name)
    return names


def _are_probabilities(confidences: Floats) -> bool:
    if confidences.min(initial=0) < 0 or confidences.max(initial=0) > 1:
        return False
    return not _are_ranks(confidences)


def _are_ranks(confidences: Floats) -> bool:
    """A ranked run file has no scores, and is imported with evenly spaced ones."""
    count = len(confidences)
    if count <= _EVENLY_SPACED_BY_CHANCE or not math.isclose(confidences.mean(), (count + 1) / (2 * count)):
        return False
    return bool(np.allclose(np.sort(confidences), np.arange(1, count + 1) / count))
