"""A run's figures, overall and by group. A figure is None where its metric is undefined or does not apply."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from rteframe._data.decisions import Decisions
from rteframe._data.layout import pick
from rteframe._metrics.answers import Answers
from rteframe._metrics.bound_metric import BoundMetric, none_if_undefined
from rteframe._metrics.standard import MAIN_METRIC, STANDARD

Figures: TypeAlias = dict[str, float | None]

_MACRO_AVERAGED = ("precision", "recall", "f1")


class RunFigures(NamedTuple):
    overall: Figures
    # Only the groups that have a labelled pair.
    by_group: dict[str, Figures]


class Evaluator:
    """Measures one run by any number of metrics, which share the run's answers."""

    def __init__(self, decisions: Decisions) -> None:
        self._decisions = decisions
        self._layout = decisions.side.layout
        self._overall: dict[BoundMetric, float | None] = {}

    def overall(self, metric: BoundMetric) -> float | None:
        if metric not in self._overall:
            applies = not metric.obstacle(self._decisions)
            self._overall[metric] = metric.value(self._answers_for(metric)) if applies else None
        return self._overall[metric]

    def by_group(self, metric: BoundMetric) -> Figures:
        if len(self.groups) == 1:
            # The group holds every pair, and millions are slow to measure twice.
            return {self.groups[0]: self.overall(metric)}
        if metric.obstacle(self._decisions):
            return dict.fromkeys(self.groups)
        values = metric.by_segment(self._answers_for(metric), self._layout.hypotheses.group)
        return dict(zip(self.groups, map(none_if_undefined, values.tolist()), strict=True))

    def macro_averages(self) -> Figures:
        """For a search: means over the topics, and over the hypotheses, where each metric is defined."""
        hypotheses = self._layout.hypotheses
        averages: Figures = {}
        for unit, segments in [("topic", hypotheses.group), ("hypothesis", np.arange(len(hypotheses)))]:
            for key in _MACRO_AVERAGED:
                values = STANDARD[key].by_segment(self._counted_answers, segments)
                defined = values[~np.isnan(values)]
                averages[f"macro_{unit}_{key}"] = float(defined.mean()) if len(defined) else None
        return averages

    @cached_property
    def groups(self) -> list[str]:
        """The groups that have a labelled pair."""
        labelled_pairs = np.bincount(self._layout.hypotheses.group, self._decisions.counts.sum(axis=1))
        return list(pick(self._layout.group_names, np.flatnonzero(labelled_pairs)))

    def _answers_for(self, metric: BoundMetric) -> Answers:
        return self._scored_answers if metric.reads_confidences else self._counted_answers

    @cached_property
    def _scored_answers(self) -> Answers:
        return Answers.of(self._decisions)

    @cached_property
    def _counted_answers(self) -> Answers:
        if self._layout.task == "pairs":
            return self._scored_answers
        return Answers.of(self._decisions, confidences=False)


def values_by_group(metric: BoundMetric, decisions: Decisions) -> Figures:
    """One metric in each group that has a labelled pair."""
    return Evaluator(decisions).by_group(metric)


def standard_figures(decisions: Decisions) -> RunFigures:
    """The figures that a run's record holds."""
    evaluator = Evaluator(decisions)
    overall = {key: evaluator.overall(metric) for key, metric in STANDARD.items()}
    if decisions.side.task == "search":
        overall |= evaluator.macro_averages()
    by_group: dict[str, Figures] = {group: {} for group in evaluator.groups}
    for key, metric in STANDARD.items():
        for group, value in evaluator.by_group(metric).items():
            by_group[group][key] = value
    return RunFigures(overall, by_group)


def baseline_figures(decisions: Decisions, answer: int) -> tuple[float, dict[str, float]]:
    """The main metric of always giving one answer, overall and by group. It is defined wherever there is a pair."""
    metric = STANDARD[MAIN_METRIC[decisions.side.task]]
    answers = metric.answers(decisions).always(answer)
    overall = metric.value(answers)
    assert overall is not None
    by_group = metric.by_segment(answers, decisions.side.layout.hypotheses.group)
    return overall, dict(zip(Evaluator(decisions).groups, by_group.tolist(), strict=True))
