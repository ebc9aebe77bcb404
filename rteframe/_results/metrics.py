"""Metrics, over all pairs and by group. Unlabelled pairs never count; a pair that was not scored is a no."""

from __future__ import annotations

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._data.dataset import Dataset
from rteframe._data.layout import Task
from rteframe._engine.evaluation import Outcome

Metrics: TypeAlias = dict[str, float | None]
COUNT_METRICS = ("accuracy", "precision", "recall", "f1")
METRICS = (*COUNT_METRICS, "average_precision")
MAIN_METRIC: dict[Task, str] = {"pairs": "accuracy", "search": "f1"}


def metric_title(metric: str, task: Task) -> str:
    if metric == "average_precision":
        return "AP" if task == "pairs" else "MAP"
    return {"accuracy": "acc.", "precision": "P", "recall": "R", "f1": "F1"}[metric]


def _terms(metric: str, counts: Any) -> tuple[Any, Any]:
    hit, false_alarm, miss, rejection = np.moveaxis(counts, -1, 0)
    if metric == "accuracy":
        return hit + rejection, hit + false_alarm + miss + rejection
    if metric == "f1":
        return 2 * hit, 2 * hit + false_alarm + miss
    return hit, hit + (false_alarm if metric == "precision" else miss)


def _ratio(numerator: Any, denominator: Any) -> Any:
    return numerator / np.maximum(denominator, 1)


def from_counts(metric: str, counts: Any) -> Any:
    """A metric, where the last axis holds true positives, false positives, false negatives, true negatives."""
    return _ratio(*_terms(metric, counts))


def sum_by(codes: Ints, counts: Ints) -> Ints:
    return np.column_stack([np.bincount(codes, column) for column in counts.T]).astype(np.int64)


@frozen(slots=False, eq=False)
class Judged:
    """A system's outcome beside the gold."""

    dataset: Dataset
    outcome: Outcome

    @cached_property
    def gold(self) -> Ints:
        return self.dataset._gold.at(self.outcome.positions)

    @cached_property
    def counts(self) -> Ints:
        """The four counts of `from_counts`, a row a hypothesis."""
        layout, gold = self.dataset._layout, self.dataset._gold

        def count(positions: Ints) -> Ints:
            return np.bincount(layout.hypothesis_at(positions), minlength=len(layout.hypotheses))

        positions, decisions = self.outcome.positions, self.outcome.decisions
        hit, false_alarm = (count(positions[decisions & (self.gold == label)]) for label in (1, 0))
        positive = count(gold.positive)
        negative = layout.sizes - positive - count(gold.unlabelled)
        return np.column_stack([hit, false_alarm, positive - hit, negative - false_alarm])

    @cached_property
    def unit_counts(self) -> Ints:
        """The counts, a row for each pair or topic that is resampled."""
        counts = sum_by(self.dataset._layout.units, self.counts)
        return counts.compress(counts.sum(axis=1) > 0, axis=0)

    @cached_property
    def group_counts(self) -> Ints:
        return sum_by(self.dataset._layout.hypotheses.group, self.counts)

    @cached_property
    def _ranks(self) -> tuple[Ints, Ints]:
        """Each labelled pair's hypothesis, and how many distinct confidences of positives lie above its own."""
        labelled = self.gold >= 0 if self.dataset.unlabelled else slice(None)
        steps = np.unique(-self.outcome.confidences[self.gold == 1])
        ranks = np.searchsorted(steps, -self.outcome.confidences[labelled])
        return self.dataset._layout.hypothesis_at(self.outcome.positions[labelled]), ranks

    def _average_precisions(self, segment_of_hypothesis: Ints) -> Floats:
        """Average precision within each segment. Tied confidences are one step."""
        hypotheses, ranks = self._ranks
        width = int(ranks.max(initial=0)) + 1
        keys = segment_of_hypothesis[hypotheses] * width + ranks
        positive = np.sort(keys[self.gold[self.gold >= 0] == 1])
        keys.sort()
        segments = positive // width

        def at_or_above(among: Ints) -> Ints:
            counts: Ints = np.searchsorted(among, positive, side="right") - np.searchsorted(among, segments * width)
            return counts

        total = np.bincount(segment_of_hypothesis, self.counts[:, 0] + self.counts[:, 2])
        precisions = np.bincount(segments, at_or_above(positive) / at_or_above(keys), minlength=len(total))
        ratios: Floats = _ratio(precisions, total)
        return ratios

    @cached_property
    def _by_hypothesis(self) -> Floats:
        return self._average_precisions(np.arange(len(self.counts)))

    def _summarise(self, segments: Ints, ranked: bool) -> list[Metrics]:
        counts = sum_by(segments, self.counts)
        columns = {metric: from_counts(metric, counts).tolist() for metric in COUNT_METRICS}
        if not ranked:
            columns["average_precision"] = [None] * len(counts)
        elif self.dataset.task == "pairs":
            columns["average_precision"] = self._average_precisions(segments).tolist()
        else:
            answerable = np.bincount(segments, self.counts[:, 0] + self.counts[:, 2] > 0)
            columns["average_precision"] = _ratio(np.bincount(segments, self._by_hypothesis), answerable).tolist()
        return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]

    def metrics(self, ranked: bool = True) -> Metrics:
        """For search, `average_precision` is the mean over the hypotheses that have a positive."""
        metrics = self._summarise(np.zeros(len(self.counts), dtype=np.int64), ranked)[0]
        if self.dataset.task == "search":
            for unit, counts in (("topic", self.group_counts), ("hypothesis", self.counts)):
                for metric in ("precision", "recall", "f1"):
                    # A mean over the units where the metric is defined.
                    defined = _terms(metric, counts)[1] > 0
                    metrics[f"macro_{unit}_{metric}"] = float(_ratio(from_counts(metric, counts).sum(), defined.sum()))
        return metrics

    def group_metrics(self, ranked: bool = True) -> dict[str, Metrics]:
        every = self._summarise(self.dataset._layout.hypotheses.group, ranked)
        judged = self.group_counts.sum(axis=1) > 0
        return {name: metrics for name, metrics, kept in zip(self.dataset.groups, every, judged, strict=True) if kept}

    def precision_recall(self, most_points: int = 400) -> tuple[Floats, Floats]:
        """Recall and precision at the cuts through the confidences of positives."""
        ranks = self._ranks[1]
        hits = np.cumsum(np.bincount(ranks[self.gold[self.gold >= 0] == 1]))
        said_yes = np.cumsum(np.bincount(ranks))[: len(hits)]
        kept = np.unique(np.linspace(0, len(hits) - 1, min(most_points, len(hits))).astype(int))
        return _ratio(hits, self.dataset.positive)[kept], _ratio(hits, said_yes)[kept]

    def standard_errors_above_chance(self) -> float:
        """Mann and Whitney's z for the confidences of positives against those of negatives."""
        positive, negative = (self.outcome.confidences[self.gold == label] for label in (1, 0))
        if not (crossed := len(positive) * len(negative)):
            return 0.0
        negative.sort()
        wins = (np.searchsorted(negative, positive) + np.searchsorted(negative, positive, side="right")).sum() / 2
        return float((wins - crossed / 2) / (crossed * (len(positive) + len(negative) + 1) / 12) ** 0.5)
