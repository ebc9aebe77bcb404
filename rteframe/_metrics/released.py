"""The five metrics that every run's record holds. So the core has them, whichever plugins are loaded.

Where one is undefined, a record and its JSON have 0, as does a draw of the bootstrap.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Bools, Floats, Ints, compact, ratio
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._metrics.answers import YES, Answers
from rteframe._metrics.bound_metric import BoundMetric, Summed, Whole
from rteframe._metrics.estimates import Estimate, FromSums
from rteframe._metrics.precision_curve import average_precisions
from rteframe.hookspecs import hookimpl

Figures: TypeAlias = dict[str, float | None]


class _Ratio:
    """One count over another, each made of the hits, false alarms, misses and rejections."""

    bounds = (0, 1)

    def statistics(self, gold: Bools, predicted: Bools) -> list[Bools]:
        return [gold & predicted, ~gold & predicted, gold & ~predicted, ~gold & ~predicted]

    def terms(self, hit: Any, alarm: Any, miss: Any, rejection: Any) -> tuple[Any, Any]:
        raise NotImplementedError

    def value(self, sums: Any) -> Any:
        return np.divide(*self.terms(*sums))


class Accuracy(_Ratio):
    """The share of pairs that are given the right class, of two or of three."""

    title = "acc."

    def statistics(self, gold_class: Any, predicted_class: Any) -> list[Bools]:
        right, yes = gold_class == predicted_class, predicted_class == YES
        return [right & yes, ~right & yes, ~right & ~yes, right & ~yes]

    def terms(self, hit: Any, alarm: Any, miss: Any, rejection: Any) -> tuple[Any, Any]:
        return hit + rejection, hit + alarm + miss + rejection


class Precision(_Ratio):
    """The share of the pairs said to be entailed that are."""

    title = "P"

    def terms(self, hit: Any, alarm: Any, miss: Any, rejection: Any) -> tuple[Any, Any]:
        return hit, hit + alarm


class Recall(_Ratio):
    """The share of the entailed pairs that are said to be."""

    title = "R"

    def terms(self, hit: Any, alarm: Any, miss: Any, rejection: Any) -> tuple[Any, Any]:
        return hit, hit + miss


class F1(_Ratio):
    """The harmonic mean of precision and recall."""

    title = "F1"

    def terms(self, hit: Any, alarm: Any, miss: Any, rejection: Any) -> tuple[Any, Any]:
        return 2 * hit, 2 * hit + alarm + miss


class AveragePrecision:
    """The mean precision at each entailed pair, ranked by confidence; in search, its mean over hypotheses."""

    bounds = (0, 1)

    def value(self, gold: Bools, confidence: Floats, sample_weight: Ints) -> Any:
        order = np.argsort(confidence, kind="stable")[::-1]
        confidence, weight = confidence[order], sample_weight[order]
        # Tied confidences are one step, and a pair that was dropped is never reached.
        ends = np.flatnonzero(np.append(confidence[1:] != confidence[:-1], True) & np.isfinite(confidence))
        hits, said = np.cumsum(weight * gold[order]), np.cumsum(weight)
        return np.divide((np.diff(hits[ends], prepend=0) * hits[ends] / said[ends]).sum(), hits[-1])


class _Counted(Summed):
    def test_name(self, task: Task) -> str:
        return f"{'exact ' * (self.key == 'accuracy' and task == 'pairs')}paired permutation test"

    def or_zero(self, sums: Any) -> Any:
        return ratio(*self.metric.terms(*np.transpose(sums)))

    def estimate(self, answers: Answers) -> FromSums:
        estimate = super().estimate(answers)
        above, below = self.metric.terms(*estimate.sums.T)
        right = above if self.key == "accuracy" and answers.task == "pairs" else None
        trials = int(np.count_nonzero(below))
        # F1 counts a hit twice, and so is no share of trials.
        is_binomial = self.key != "f1" and bool(below.sum() == trials)
        return evolve(estimate, statistic=self.or_zero, right=right, trials=lambda: trials, is_binomial=is_binomial)


class _Ranked(Whole):
    """In search it is a mean over hypotheses, and so a function of sums."""

    def title(self, task: Task) -> str:
        return "AP" if task == "pairs" else "MAP"

    def test_name(self, task: Task) -> str:
        return super().test_name(task) if task == "pairs" else "paired permutation test"

    def obstacle(self, decisions: Decisions) -> str | None:
        lone = decisions.ranked and not decisions.has_ranking
        return "each hypothesis has one text, so there is nothing to rank" if lone else super().obstacle(decisions)

    def _with_dropped_last(self, answers: Answers) -> Answers:
        return answers

    def estimate(self, answers: Answers) -> Estimate:
        if answers.task == "pairs":
            return super().estimate(answers)
        (hypotheses, hypothesis), scored = compact(answers.hypothesis), np.isfinite(answers.confidence)
        positives = np.bincount(hypothesis, answers.weight * (answers.gold == YES))
        each = average_precisions(1 - answers.gold[scored], answers.confidence[scored], hypothesis[scored], positives)
        unit = np.empty_like(hypotheses)
        unit[hypothesis] = compact(answers.unit)[1]
        sums = np.column_stack([np.bincount(unit, each), np.bincount(unit, positives > 0)])

        def mean(drawn: Any) -> Any:
            return np.where(drawn[..., 1] > 0, ratio(drawn[..., 0], drawn[..., 1]), np.nan)

        return FromSums(sums=sums, statistic=mean, **self._common(float(mean(sums.sum(axis=0))), answers))


_RATIOS = {"accuracy": Accuracy, "precision": Precision, "recall": Recall, "f1": F1}
COUNTED = {key: _Counted(key, kind()) for key, kind in _RATIOS.items()}
RELEASED: dict[str, BoundMetric] = {**COUNTED, "average_precision": _Ranked("average_precision", AveragePrecision())}
MAIN_METRIC: dict[Task, str] = {"pairs": "accuracy", "search": "f1"}


@hookimpl
def rteframe_metrics() -> Mapping[str, Any]:
    return {measure.name: type(measure.metric) for measure in RELEASED.values()}
