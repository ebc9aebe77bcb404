"""A system's answers beside the gold, in the form that metrics are computed from."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Floats, Ints, compact, find_sorted
from rteframe._base.messages import counted
from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED, UNLABELLED
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._data.side import Side
from rteframe._data.splits import joins_texts

# The gold class and the answer that each column of `Decisions.counts` stands for.
COUNTED_GOLD = np.array([ENTAILMENT, NOT_ENTAILED, ENTAILMENT, NOT_ENTAILED], dtype=np.int8)
COUNTED_ANSWER = np.array([ENTAILMENT, ENTAILMENT, NOT_ENTAILED, NOT_ENTAILED], dtype=np.int8)

_ROW_FIELDS = ("hypothesis", "gold", "predicted", "confidence", "weight")


@frozen(slots=False, eq=False)
class Answers:
    """Labelled pairs. A row stands for `weight` pairs of one hypothesis, so that dropped pairs take no room.

    A pair that was not scored is a no, with a confidence of minus infinity.
    """

    task: Task
    hypothesis: Ints
    # For each of the side's hypotheses, its cluster. Clusters are independent, and are what is resampled.
    clusters: Ints
    # Class indexes.
    gold: Ints
    predicted: Ints
    confidence: Floats
    weight: Ints
    # For each of the side's hypotheses, the unit that the user put it in. A cluster may hold several.
    given_units: Ints | None = None

    @classmethod
    def of(cls, decisions: Decisions, confidences: bool = True) -> Answers:
        """All of a run's answers. Without confidences, a search takes only a few rows for each hypothesis."""
        side = decisions.side
        if side.task == "pairs":
            return cls.at(decisions, side.labelled_positions())
        if not confidences:
            return _from_counts(side, decisions.counts)
        scored = _scored(decisions)
        if len(scored) == decisions.counts.sum():
            return scored
        dropped = _from_counts(side, decisions.counts - _to_counts(scored))
        rows: dict[str, Any] = {}
        for name in _ROW_FIELDS:
            rows[name] = np.concatenate([getattr(scored, name), getattr(dropped, name)])
        return evolve(scored, **rows)

    @classmethod
    def at(cls, decisions: Decisions, positions: Ints) -> Answers:
        """A row for each of some sorted positions, all of which have a label."""
        if np.array_equal(decisions.positions, positions):
            return _scored(decisions)
        places, was_scored = find_sorted(decisions.positions, positions)
        predicted = np.full(len(positions), NOT_ENTAILED, dtype=np.int8)
        predicted[was_scored] = decisions.predicted_class[places]
        confidence = np.full(len(positions), -np.inf)
        confidence[was_scored] = decisions.confidences[places]
        side = decisions.side
        return _on(side, side.layout.hypothesis_at(positions), side.gold_class_at(positions), predicted, confidence)

    def __len__(self) -> int:
        return len(self.weight)

    def __getitem__(self, rows: Any) -> Answers:
        return evolve(self, **{name: getattr(self, name)[rows] for name in _ROW_FIELDS})

    def always(self, answer: int) -> Answers:
        """What a system that always gives this answer would have."""
        return evolve(self, predicted=np.full_like(self.predicted, answer))

    @cached_property
    def cluster(self) -> Ints:
        """Each row's cluster."""
        return self.clusters[self.hypothesis]

    @property
    def unit(self) -> Ints:
        """Each row's unit as the user gave it; without any, its cluster."""
        return self.cluster if self.given_units is None else self.given_units[self.hypothesis]

    @property
    def pairs(self) -> int:
        return int(self.weight.sum())

    @property
    def cluster_count(self) -> int:
        return _count_distinct(self.cluster)

    @property
    def clusters_of_rarest_class(self) -> int:
        """Where no cluster is wrong, it is the rarest class that leaves most doubt."""
        classes, _ = compact(self.gold)
        return min((_count_distinct(self.cluster[self.gold == each]) for each in classes), default=0)


def describe_clusters(decisions: Decisions) -> str:
    """What is resampled, in words, as in `80 texts`."""
    side = decisions.side
    answers = Answers.of(decisions, confidences=False)
    if joins_texts(side):
        are_given = side.units is not None and answers.cluster_count == _count_distinct(answers.unit)
        return counted(answers.cluster_count, "unit" if are_given else "cluster")
    if side.task == "pairs":
        return counted(answers.cluster_count, "pair" if answers.cluster_count == answers.pairs else "text")
    if len(side.groups) > 1:
        return counted(answers.cluster_count, "topic")
    return counted(answers.cluster_count, "hypothesis", "hypotheses")


def _on(
    side: Side, hypothesis: Ints, gold: Ints, predicted: Ints, confidence: Floats, weight: Ints | None = None
) -> Answers:
    if weight is None:
        # These ones take no memory.
        weight = np.broadcast_to(np.int64(1), len(gold))
    return Answers(side.task, hypothesis, side.clusters.numbers, gold, predicted, confidence, weight, side.units)


def _scored(decisions: Decisions) -> Answers:
    """The labelled pairs that were scored. Where that is every pair, the run's arrays are not copied."""
    side = decisions.side
    hypothesis = side.layout.hypothesis_at(decisions.positions)
    answers = _on(side, hypothesis, decisions.gold_class, decisions.predicted_class, decisions.confidences)
    labelled = answers.gold != UNLABELLED
    return answers if labelled.all() else answers[labelled]


def _from_counts(side: Side, counts: Ints) -> Answers:
    hypothesis, column = np.nonzero(counts)
    confidence = np.full(len(column), -np.inf)
    return _on(side, hypothesis, COUNTED_GOLD[column], COUNTED_ANSWER[column], confidence, counts[hypothesis, column])


def _to_counts(answers: Answers) -> Ints:
    """As `Decisions.counts`, for rows of two classes that each stand for one pair."""
    cells = answers.hypothesis * 4 + answers.predicted * 2 + answers.gold
    return np.bincount(cells, minlength=4 * len(answers.clusters)).reshape(-1, 4)


def _count_distinct(numbers: Ints) -> int:
    distinct, _ = compact(numbers)
    return len(distinct)
