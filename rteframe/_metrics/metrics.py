"""Metrics as sums: each pair gives some statistics, and a metric is a function of their totals.

So any set of pairs has a value, and resampling needs only each unit's totals. Unlabelled pairs never count, and
a pair that was not scored is a no.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Bools, Ints, ratio, sum_by
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._metrics.precision_curve import average_precisions

Figures: TypeAlias = dict[str, float | None]
# The gold and the decision of each column of `Decisions.counts`.
_CELLS = np.array([True, False, True, False]), np.array([True, True, False, False])


@frozen
class Ratio:
    """One count over another, each a function of the hits, false alarms, misses and rejections."""

    title: str
    terms: Callable[..., tuple[Any, Any]]

    def statistics(self, gold: Bools, predicted: Bools) -> Any:
        return np.column_stack([gold & predicted, ~gold & predicted, gold & ~predicted, ~gold & ~predicted])

    def value(self, sums: Any) -> Any:
        return ratio(*self.terms(*np.moveaxis(sums, -1, 0)))


SUMMED = {
    "accuracy": Ratio("acc.", lambda hit, alarm, miss, rejection: (hit + rejection, hit + alarm + miss + rejection)),
    "precision": Ratio("P", lambda hit, alarm, miss, rejection: (hit, hit + alarm)),
    "recall": Ratio("R", lambda hit, alarm, miss, rejection: (hit, hit + miss)),
    "f1": Ratio("F1", lambda hit, alarm, miss, rejection: (2 * hit, 2 * hit + alarm + miss)),
}
METRICS = (*SUMMED, "average_precision")
MAIN_METRIC: dict[Task, str] = {"pairs": "accuracy", "search": "f1"}


def metric_title(metric: str, task: Task) -> str:
    return SUMMED[metric].title if metric in SUMMED else "AP" if task == "pairs" else "MAP"


def totals(metric: Ratio, counts: Ints) -> Ints:
    """A metric's sums for each row of counts. Pairs of one cell have the same statistics."""
    summed: Ints = counts @ metric.statistics(*_CELLS)
    return summed


def unit_totals(metric: Ratio, decisions: Decisions) -> Ints:
    """The sums, a row for each unit that is resampled."""
    counts = sum_by(decisions.side.layout.units, decisions.counts)
    return totals(metric, counts.compress(counts.sum(axis=1) > 0, axis=0))


def _by_segment(decisions: Decisions, segments: Ints) -> list[Figures]:
    """The figures of each set of hypotheses. In search, AP is the mean over those that have a positive."""
    counts = sum_by(segments, decisions.counts)
    columns = {name: metric.value(totals(metric, counts)).tolist() for name, metric in SUMMED.items()}
    if not decisions.ranked:
        columns["average_precision"] = [None] * len(counts)
    elif decisions.side.task == "pairs":
        columns["average_precision"] = average_precisions(decisions, segments).tolist()
    else:
        each = average_precisions(decisions, np.arange(len(segments)))
        answerable = np.bincount(segments, decisions.counts[:, 0] + decisions.counts[:, 2] > 0)
        columns["average_precision"] = ratio(np.bincount(segments, each), answerable).tolist()
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def overall(decisions: Decisions) -> Figures:
    groups = decisions.side.layout.hypotheses.group
    figures = _by_segment(decisions, np.zeros_like(groups))[0]
    if decisions.side.task == "search":
        for unit, counts in (("topic", sum_by(groups, decisions.counts)), ("hypothesis", decisions.counts)):
            for name in ("precision", "recall", "f1"):
                # A mean over the units where the metric is defined.
                above, below = SUMMED[name].terms(*counts.T)
                figures[f"macro_{unit}_{name}"] = float(ratio(ratio(above, below).sum(), np.count_nonzero(below)))
    return figures


def by_group(decisions: Decisions) -> dict[str, Figures]:
    groups = decisions.side.layout.hypotheses.group
    judged = np.bincount(groups, decisions.counts.sum(axis=1)) > 0
    rows = zip(decisions.side.groups, _by_segment(decisions, groups), judged, strict=True)
    return {name: figures for name, figures, kept in rows if kept}
