"""A system's answers beside the gold, in the form that metrics are computed from."""

from __future__ import annotations

from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Floats, Ints, compact, find_sorted
from rteframe._base.messages import counted
from rteframe._data.building import CLASSES
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._data.side import Side
from rteframe._data.splits import joins_texts

# Classes are places in `CLASSES`. With two, the second stands for all that is not entailed.
YES, NO = 0, 1
# The gold and the answer of each column of `Decisions.counts`.
CELLS = np.array([YES, NO, YES, NO], dtype=np.int8), np.array([YES, YES, NO, NO], dtype=np.int8)


@frozen(eq=False)
class Answers:
    """Labelled pairs. A row stands for `weight` pairs of one hypothesis, so that dropped pairs take no room.

    A pair that was not scored is a no, with a confidence of minus infinity.
    """

    task: Task
    hypothesis: Ints
    # The independent unit that is resampled: the pair's cluster.
    unit: Ints
    gold: Ints
    predicted: Ints
    confidence: Floats
    weight: Ints
    # For each of the side's hypotheses, the unit that the user put it in. A cluster may hold several.
    given_units: Ints | None = None

    @classmethod
    def _on(cls, side: Side, hypothesis: Ints, *columns: Any) -> Answers:
        return evolve(cls(side.task, hypothesis, side.clusters.numbers[hypothesis], *columns), given_units=side.units)

    @classmethod
    def at(cls, decisions: Decisions, positions: Ints) -> Answers:
        """A row for each of some sorted positions, all of which have a label."""
        side, every = decisions.side, np.array_equal(decisions.positions, positions)
        places, scored = (slice(None), slice(None)) if every else find_sorted(decisions.positions, positions)
        predicted, confidence = np.full(len(positions), NO, dtype=np.int8), np.full(len(positions), -np.inf)
        classes = decisions.predicted_classes
        predicted[scored] = ~decisions.predicted[places] if classes is None else classes[places]
        confidence[scored] = decisions.confidences[places]
        weight = np.broadcast_to(np.int64(1), len(positions))
        return cls._on(
            side, side.layout.hypothesis_at(positions), gold_classes(side, positions), predicted, confidence, weight
        )

    @classmethod
    def _counted(cls, side: Side, counts: Ints) -> Answers:
        hypothesis, cell = np.nonzero(counts)
        confidence = np.full(len(cell), -np.inf)
        return cls._on(side, hypothesis, CELLS[0][cell], CELLS[1][cell], confidence, counts[hypothesis, cell])

    @classmethod
    def of(cls, decisions: Decisions, confidences: bool = True) -> Answers:
        """All of a run's. Without confidences, a search takes only a few rows a hypothesis."""
        side = decisions.side
        if side.task == "pairs":
            return cls.at(decisions, labelled_positions(side))
        if not confidences:
            return cls._counted(side, decisions.counts)
        scored = cls.at(decisions, decisions.positions[decisions.gold >= 0])
        if len(scored) == decisions.counts.sum():
            return scored
        cells = scored.hypothesis * 4 + scored.predicted * 2 + scored.gold
        left = decisions.counts - np.bincount(cells, minlength=decisions.counts.size).reshape(-1, 4)
        columns = map(np.concatenate, zip(scored.columns, cls._counted(side, left).columns, strict=True))
        return evolve(cls(side.task, *columns), given_units=side.units)

    @property
    def columns(self) -> tuple[Any, ...]:
        return self.hypothesis, self.unit, self.gold, self.predicted, self.confidence, self.weight

    def __len__(self) -> int:
        return len(self.weight)

    def __getitem__(self, rows: Any) -> Answers:
        return evolve(Answers(self.task, *(column[rows] for column in self.columns)), given_units=self.given_units)

    @property
    def pairs(self) -> int:
        return int(self.weight.sum())

    @property
    def units(self) -> int:
        return len(compact(self.unit)[0])

    @property
    def own_unit(self) -> Ints:
        """Each row's unit as the user gave it; without any, its cluster."""
        return self.unit if self.given_units is None else self.given_units[self.hypothesis]

    def always(self, answer: int) -> Answers:
        return evolve(self, predicted=np.full_like(self.predicted, answer))


def labelled_positions(side: Side) -> Ints:
    every = np.arange(len(side))
    return every[side.gold.at(every) >= 0] if side.unlabelled else every


def gold_classes(side: Side, positions: Ints) -> Ints:
    """The class at each of some sorted positions, all of which have a label."""
    return side.gold.classes_at(positions) if side.classes == 3 else 1 - side.gold.at(positions)


def confusion(decisions: Decisions) -> dict[str, dict[str, int]]:
    """Of a three-way run: for each gold class, how often each class was answered."""
    answers = Answers.of(decisions)
    counts = np.bincount(answers.gold * 3 + answers.predicted, minlength=9).reshape(3, 3).tolist()
    return {gold: dict(zip(CLASSES, row, strict=True)) for gold, row in zip(CLASSES, counts, strict=True)}


def units_of(decisions: Decisions) -> str:
    """What is resampled, in words, as in `80 texts`."""
    side, layout, answers = decisions.side, decisions.side.layout, Answers.of(decisions, confidences=False)
    if joins_texts(side):
        are_given = side.units is not None and answers.units == len(compact(answers.own_unit)[0])
        return counted(answers.units, "unit" if are_given else "cluster")
    if layout.task == "pairs":
        return counted(answers.units, "pair" if answers.units == answers.pairs else "text")
    if len(layout.group_names) > 1:
        return counted(answers.units, "topic")
    return counted(answers.units, "hypothesis", "hypotheses")
