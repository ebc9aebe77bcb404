"""Average precision, and the precision-recall curve that it sums.

    AP = sum over the cuts of (positives gained at the cut * precision at the cut) / all positives

There is a cut at each positive's confidence, so tied confidences are one step, as in scikit-learn. A positive that
was not scored is never reached. In search, the figure is the mean over the hypotheses that have a positive (MAP).
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from rteframe._base.arrays import Bools, Floats, Ints, compact, ratio
from rteframe._data.classes import ENTAILMENT
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._metrics.answers import Answers
from rteframe._metrics.bound_metric import none_if_undefined
from rteframe._metrics.estimates import Estimate, FromSums
from rteframe._metrics.function import FunctionMetric

# A search's overall MAP and its MAP by topic come from the same APs, which take seconds on millions of pairs.
_KEPT_BY_HYPOTHESIS: WeakKeyDictionary[Answers, tuple[Ints, Floats]] = WeakKeyDictionary()


class PrecisionCurves:
    """The precision-recall curves of some segments of pairs, which are numbered from 0. By default there is one.

    Each pair is filed once under the first step of its curve that says yes to it. After that, a curve costs only two
    counts, so a bootstrap can ask again with other weights. The pairs are never sorted, as there may be millions.
    """

    def __init__(self, entailed: Bools, confidence: Floats, segments: Ints | None = None) -> None:
        self._positives = np.flatnonzero(entailed)
        cuts = np.unique(confidence[self._positives])
        cuts = cuts[np.isfinite(cuts)]
        # A pair's key is the number of cuts above it. The keys of each segment follow those of the one before.
        keys = len(cuts) - np.searchsorted(cuts, confidence, side="right")
        keys_per_segment = len(cuts) + 1
        segment_count = 1
        if segments is not None:
            keys += segments * np.int64(keys_per_segment)
            segment_count = int(segments.max()) + 1
        # Each curve ends in one more step, for the pairs below its last cut and those that were not scored.
        last_steps = np.arange(segment_count) * keys_per_segment + len(cuts)
        steps = np.union1d(keys[self._positives], last_steps)
        self._step_of_pair = np.searchsorted(steps, keys)
        self._segment_of_step = steps // keys_per_segment
        self._is_cut = steps % keys_per_segment < len(cuts)
        self._first_step = np.searchsorted(self._segment_of_step, self._segment_of_step)

    def average_precisions(self, weight: Ints) -> Floats:
        """The AP of each segment; NaN for one without a positive. Each pair counts `weight` times."""
        gained, _, precision = self._steps(weight)
        positives = np.bincount(self._segment_of_step, gained)
        areas = np.bincount(self._segment_of_step, np.where(self._is_cut, gained * precision, 0))
        return np.where(positives > 0, ratio(areas, positives), np.nan)

    def points(self, weight: Ints) -> tuple[Floats, Floats]:
        """Recall and precision at each cut."""
        gained, hits, precision = self._steps(weight)
        positives = np.bincount(self._segment_of_step, gained)
        recall = ratio(hits, positives[self._segment_of_step])
        return recall[self._is_cut], precision[self._is_cut]

    def _steps(self, weight: Ints) -> tuple[Any, Any, Any]:
        """At each step: the positives gained there, the positives so far, and the precision."""
        step_count = len(self._is_cut)
        gained = np.bincount(self._step_of_pair[self._positives], weight[self._positives], step_count)
        hits = self._running_totals(gained)
        said_yes = self._running_totals(np.bincount(self._step_of_pair, weight, step_count))
        return gained, hits, ratio(hits, said_yes)

    def _running_totals(self, counts: Any) -> Any:
        """The totals start again in each segment."""
        totals = counts.cumsum()
        return totals - (totals - counts)[self._first_step]


def precision_recall(decisions: Decisions, most_points: int = 400) -> tuple[Floats, Floats]:
    """Recall and precision along a run's curve, at few enough points to draw."""
    answers = Answers.of(decisions)
    recall, precision = _curves(answers).points(answers.weight)
    kept = np.unique(np.linspace(0, len(recall) - 1, min(most_points, len(recall))).astype(int))
    return recall[kept], precision[kept]


class AveragePrecision:
    """The mean precision at each entailed pair, ranked by confidence; in search, its mean over hypotheses."""

    bounds = (0, 1)

    def value(self, gold: Bools, confidence: Floats, sample_weight: Ints) -> float:
        return float(PrecisionCurves(gold, confidence).average_precisions(sample_weight)[0])


class AveragePrecisionMetric(FunctionMetric):
    """`AveragePrecision` as the core calls it. In search it is a mean over hypotheses, and so a function of sums."""

    def title(self, task: Task) -> str:
        return "AP" if task == "pairs" else "MAP"

    def test_name(self, task: Task) -> str:
        return super().test_name(task) if task == "pairs" else "paired permutation test"

    def obstacle(self, decisions: Decisions) -> str | None:
        if decisions.ranked and not decisions.has_ranking:
            return "each hypothesis has one text, so there is nothing to rank"
        return super().obstacle(decisions)

    def value(self, answers: Answers) -> float | None:
        everything = np.zeros_like(answers.clusters)
        return none_if_undefined(self.by_segment(answers, everything)[0])

    def by_segment(self, answers: Answers, segments: Ints) -> Floats:
        if answers.task == "search":
            return _mean(_sums_over_hypotheses(answers, segments))
        _, row_segments = compact(segments[answers.hypothesis])
        return _curves(answers, row_segments).average_precisions(answers.weight)

    def estimate(self, answers: Answers) -> Estimate:
        if answers.task == "pairs":
            return super().estimate(answers)
        sums = _sums_over_hypotheses(answers, answers.clusters)
        return FromSums(
            value=none_if_undefined(float(_mean(sums.sum(axis=0)))),
            clusters=len(sums),
            pairs=answers.pairs,
            trials=answers.clusters_of_rarest_class,
            bounds=self.bounds,
            sums=sums,
            statistic=_mean,
        )

    def _function_of_weights(self, answers: Answers) -> Callable[[Ints], float]:
        curves = _curves(answers)
        return lambda weight: float(curves.average_precisions(weight)[0])


def _curves(answers: Answers, row_segments: Ints | None = None) -> PrecisionCurves:
    return PrecisionCurves(answers.gold == ENTAILMENT, answers.confidence, row_segments)


def _by_hypothesis(answers: Answers) -> tuple[Ints, Floats]:
    """The hypotheses that have an answer, and the AP of each."""
    if answers not in _KEPT_BY_HYPOTHESIS:
        hypotheses, hypothesis_of_row = compact(answers.hypothesis)
        precisions = _curves(answers, hypothesis_of_row).average_precisions(answers.weight)
        _KEPT_BY_HYPOTHESIS[answers] = hypotheses, precisions
    return _KEPT_BY_HYPOTHESIS[answers]


def _sums_over_hypotheses(answers: Answers, segments: Ints) -> Floats:
    """For each segment that has an answer: the sum of its hypotheses' APs, and how many of them have an AP."""
    hypotheses, precisions = _by_hypothesis(answers)
    defined = ~np.isnan(precisions)
    _, segment = compact(segments[hypotheses])
    return np.column_stack([np.bincount(segment, np.where(defined, precisions, 0)), np.bincount(segment, defined)])


def _mean(sums: Floats) -> Floats:
    total, count = sums[..., 0], sums[..., 1]
    return np.where(count > 0, ratio(total, count), np.nan)
