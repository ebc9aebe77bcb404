"""A metric as the core calls it, by either route of the contract.

A metric with `statistics` and `value` is a function of sums, so resampling needs only each unit's sums. A plain
function is called anew on each draw. A metric of whole units, such as consistency, also has `unit_statistics`, which
turns each unit's sums into the statistics that are then added up.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property, partial
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Floats, Ints, compact, members
from rteframe._base.errors import PluginError
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._metrics.answers import NO, YES, Answers
from rteframe._metrics.estimates import Estimate, FromDraws, FromSums
from rteframe._metrics.significance import SEED, Interval

# What a parameter of each name is handed a copy of, which a metric may change.
_INPUTS: dict[str, Callable[[Answers], Any]] = {
    "gold": lambda answers: answers.gold == YES,
    "predicted": lambda answers: answers.predicted == YES,
    "gold_class": lambda answers: answers.gold.astype(np.int64),
    "predicted_class": lambda answers: answers.predicted.astype(np.int64),
    "confidence": lambda answers: answers.confidence,
    "probability": lambda answers: answers.confidence,
}
_IN_SCIKIT_LEARN = {"y_true": "gold", "y1": "gold", "y_pred": "predicted", "y2": "predicted", "y_score": "confidence"}
_IN_SCIKIT_LEARN |= {"y_prob": "probability", "y_proba": "probability"}
_ROWS_AT_ONCE = 250_000
_FEWEST_DRAWS, _MOST_DRAWS, _PAIRS_DRAWN = 200, 1_000, 20_000_000
_TELLING_RANKS = 20


def _are_probabilities(confidences: Floats) -> bool:
    if confidences.min(initial=0) < 0 or confidences.max(initial=0) > 1:
        return False
    # A ranked run file has no scores, and is imported with evenly spaced ones.
    count = len(confidences)
    spaced = count > _TELLING_RANKS and math.isclose(confidences.mean(), (count + 1) / (2 * count))
    return not (spaced and np.allclose(np.sort(confidences), np.arange(1, count + 1) / count))


@frozen(slots=False, eq=False)
class BoundMetric:
    # Its name in JSON.
    key: str
    metric: Any
    guard: Callable[[], AbstractContextManager[None]] = nullcontext

    @property
    def name(self) -> str:
        return self.key.replace("_", "-")

    def title(self, task: Task) -> str:
        return str(getattr(self.metric, "title", self.name))

    @property
    def sign(self) -> int:
        """Times this, a higher value is better. In scikit-learn a name that ends so says that lower is."""
        lower = getattr(self.metric, "__name__", "").endswith(("_loss", "_error"))
        return -1 if getattr(self.metric, "lower_is_better", lower) else 1

    @property
    def bounds(self) -> Interval | None:
        with self.guard():
            bounds = getattr(self.metric, "bounds", None)
            return (float(bounds[0]), float(bounds[1])) if bounds else None

    def test_name(self, task: Task) -> str:
        raise NotImplementedError

    @property
    def _function(self) -> Callable[..., Any]:
        raise NotImplementedError

    def estimate(self, answers: Answers) -> Estimate:
        raise NotImplementedError

    def by_segment(self, answers: Answers, segments: Ints) -> list[float | None]:
        """The value in each segment, in order. `segments` numbers them from 0, and has one for each row."""
        return [self.estimate(answers[rows]).value for rows in members(segments, int(segments.max()) + 1)]

    @cached_property
    def inputs(self) -> list[str]:
        """What its parameters ask for, by their names."""
        with self.guard():
            every = inspect.signature(self._function).parameters.values()
            required = (each for each in every if each.default is each.empty and each.name != "sample_weight")
            names = [each.name for each in required if each.kind <= each.POSITIONAL_OR_KEYWORD]
            inputs = [_IN_SCIKIT_LEARN.get(name, name) for name in names]
            if not inputs or not _INPUTS.keys() >= set(inputs):
                raise TypeError(f"its parameters are ({', '.join(names)}). Name them from: {', '.join(_INPUTS)}.")
        return inputs

    @property
    def reads_confidences(self) -> bool:
        return not {"confidence", "probability"}.isdisjoint(self.inputs)

    @property
    def reads_units(self) -> bool:
        """Whether it depends on which pairs go together, and so cannot be worked out from counts."""
        return hasattr(self.metric, "unit_statistics")

    def obstacle(self, decisions: Decisions) -> str | None:
        """Why the metric does not apply to a run, if it does not."""
        if self.reads_units and decisions.side.task == "search" and decisions.side.units is None:
            return "in search it needs the units that --unit names"
        if self.reads_confidences and not decisions.ranked:
            return "it needs confidences, and the run has only decisions"
        if "probability" in self.inputs and not _are_probabilities(decisions.confidences):
            low, high = decisions.confidences.min(), decisions.confidences.max()
            found = "only ranks" if 0 <= low <= high <= 1 else f"from {low:.3g} to {high:.3g}"
            return f"it needs probabilities, as --decider logistic gives, and the run's confidences are {found}"
        if self._needs_every_confidence and (dropped := decisions.counts.sum() - (decisions.gold >= 0).sum()):
            return f"it needs every pair's confidence, and {dropped:,} were not scored"
        return None

    @property
    def _needs_every_confidence(self) -> bool:
        return "probability" in self.inputs

    def answers(self, decisions: Decisions) -> Answers:
        return Answers.of(decisions, self.reads_confidences)

    def _arguments(self, answers: Answers) -> list[Any]:
        return [_INPUTS[name](answers) for name in self.inputs]

    def _common(self, value: float, answers: Answers) -> dict[str, Any]:
        # Where no unit is wrong, it is the rarest class that leaves most doubt.
        rarest = min(
            (len(compact(answers.unit[answers.gold == each])[0]) for each in compact(answers.gold)[0]), default=0
        )
        value_or_none = value if math.isfinite(value) else None
        sizes = {"units": answers.units, "pairs": answers.pairs, "trials": lambda: rarest}
        return {"value": value_or_none, "bounds": self.bounds, "extremes": self._extremes(answers), **sizes}

    def _value_of(self, answers: Answers) -> float:
        raise NotImplementedError

    def _extremes(self, answers: Answers) -> Interval | None:
        """For a rate or a correlation that declares no bounds, its values where every answer is right, and wrong."""
        if self.bounds:
            return None
        entailed = answers.gold == YES
        right = evolve(answers, predicted=answers.gold, confidence=entailed.astype(float))
        wrong = evolve(answers, predicted=np.where(entailed, NO, YES), confidence=(~entailed).astype(float))
        with suppress(PluginError):
            low, high = sorted(map(self._value_of, (right, wrong)))
            if -1 <= low < high <= 1:
                return low, high
        return None


class Summed(BoundMetric):
    def test_name(self, task: Task) -> str:
        return "paired permutation test"

    @property
    def _function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = self.metric.statistics
        return function

    @property
    def _needs_every_confidence(self) -> bool:
        return self.reads_confidences

    def statistics(self, answers: Answers) -> Any:
        """A row for each statistic, and a column for each row of answers."""
        with self.guard(), np.errstate(all="ignore"):
            given = self._function(*map(np.copy, self._arguments(answers)))
            # A list holds an array a statistic; a matrix has a row a pair.
            found = np.atleast_2d(np.array(given) if isinstance(given, list | tuple) else np.asarray(given).T)
            if found.shape[1:] != (len(answers),) or found.dtype.kind not in "biuf":
                raise ValueError("statistics() must give a list of arrays, each with a number for every pair.")
        return found

    def _sums_by(self, answers: Answers, segments: Ints) -> Any:
        """A row of sums for each segment. A unit that reaches into several counts in each with the pairs there."""
        if not self.reads_units:
            return self._pair_sums(answers, segments)
        unit_count = int(answers.own_unit.max()) + 1
        pieces, piece = np.unique(segments.astype(np.int64) * unit_count + answers.own_unit, return_inverse=True)
        sums = self._pair_sums(answers, piece)
        with self.guard(), np.errstate(all="ignore"):
            statistics = np.array(self.metric.unit_statistics(sums.T))
            if statistics.shape[1:] != (len(pieces),) or statistics.dtype.kind not in "biuf":
                raise ValueError("unit_statistics() must give a list of arrays, each with a number for every unit.")
        segment = compact(pieces // unit_count)[1]
        added = np.column_stack([np.bincount(segment, each) for each in statistics])
        return added if statistics.dtype.kind == "f" else added.astype(np.int64)

    def _pair_sums(self, answers: Answers, segments: Ints) -> Any:
        present, segment = compact(segments)
        sums, counts = np.zeros(1), True
        for start in range(0, len(answers), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            statistics, own = self.statistics(answers[rows]), segment[rows].astype(np.intp)
            weight = answers.weight[rows].astype(float)
            sums = sums + np.array([np.bincount(own, each * weight, len(present)) for each in statistics])
            counts &= statistics.dtype.kind != "f"
        return np.transpose(sums).astype(np.int64 if counts else float)

    def _value(self, sums: Floats) -> float:
        with suppress(ZeroDivisionError):
            return math.nan if (value := self.metric.value(sums.copy())) is None else float(value)
        return math.nan

    def _at_once(self, sums: Floats) -> Floats | None:
        """Most metrics are plain arithmetic, which works on all rows together as it does on one."""
        with suppress(Exception):
            values, tried = np.asarray(self.metric.value(sums.T.copy()), dtype=float), [0, len(sums) // 2, -1]
            alone = [self._value(row) for row in sums[tried]]
            if values.shape == (len(sums),) and np.allclose(values[tried], alone, 1e-9, 0, equal_nan=True):
                return values
        return None

    def values(self, sums: Any) -> Floats:
        """The value for each row of sums; NaN where it is undefined."""
        sums = np.asarray(sums, dtype=float)
        with self.guard(), np.errstate(all="ignore"):
            values = self._at_once(sums) if len(sums) > 1 else None
            values = np.array(list(map(self._value, sums))) if values is None else values
        return np.where(np.isfinite(values), values, np.nan)

    def by_segment(self, answers: Answers, segments: Ints) -> list[float | None]:
        values = self.values(self._sums_by(answers, segments)).tolist()
        return [None if math.isnan(value) else value for value in values]

    def _value_of(self, answers: Answers) -> float:
        return float(self.values(self._sums_by(answers, np.zeros_like(answers.unit)))[0])

    def estimate(self, answers: Answers) -> FromSums:
        sums = self._sums_by(answers, answers.unit)
        value = float(self.values([sums.sum(axis=0)])[0])
        return FromSums(sums=sums, statistic=self.values, **self._common(value, answers))


class Whole(BoundMetric):
    def test_name(self, task: Task) -> str:
        return "paired bootstrap test"

    @property
    def _function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(self.metric, "value", self.metric)
        return function

    @cached_property
    def _takes_weights(self) -> bool:
        with self.guard():
            return "sample_weight" in inspect.signature(self._function).parameters

    def obstacle(self, decisions: Decisions) -> str | None:
        if not self._takes_weights and len(decisions.side) > PAIRS_WITHOUT_RETRIEVER:
            return f"it has no sample_weight parameter, and so cannot take {len(decisions.side):,} pairs"
        return super().obstacle(decisions)

    def _with_dropped_last(self, answers: Answers) -> Answers:
        if not (dropped := np.isneginf(answers.confidence)).any():
            return answers
        below = 2 * answers.confidence[~dropped].min(initial=0) - 1
        return evolve(answers, confidence=np.where(dropped, below, answers.confidence))

    def _value(self, arguments: list[Any], gold: Ints, weight: Ints) -> float:
        rows = weight > 0 if self._takes_weights else np.repeat(np.arange(len(weight)), weight)
        weighted = {"sample_weight": weight[rows]} if self._takes_weights else {}
        # A function may refuse pairs that are all of one class, as some of scikit-learn's do.
        refusals = [ValueError] * bool(np.ptp(gold[rows]) == 0)
        with self.guard(), np.errstate(all="ignore"), suppress(ZeroDivisionError, *refusals):
            value = self._function(*(each[rows] for each in arguments), **weighted)
            if value is not None and math.isfinite(value := float(value)):
                return float(value)
        return math.nan

    def _value_of(self, answers: Answers) -> float:
        return self._value(self._arguments(answers), answers.gold, answers.weight)

    def _resample(self, answers: Answers) -> Floats:
        # Sorted once here, the pairs cost a ranking metric little to sort in each draw.
        answers = answers[np.argsort(answers.confidence, kind="stable")] if self.reads_confidences else answers
        (units, unit), arguments = compact(answers.unit), self._arguments(answers)
        random, count = np.random.default_rng(SEED), len(units)
        draws = min(max(_PAIRS_DRAWN // answers.pairs, _FEWEST_DRAWS), _MOST_DRAWS)
        times = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(draws))
        return np.array([self._value(arguments, answers.gold, each[unit] * answers.weight) for each in times])

    def estimate(self, answers: Answers) -> Estimate:
        answers = self._with_dropped_last(answers)
        return FromDraws(resample=partial(self._resample, answers), **self._common(self._value_of(answers), answers))
