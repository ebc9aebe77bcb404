"""What a system said of a side's pairs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from attrs import field, frozen

from rteframe._base.arrays import Bools, Floats, Ints
from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED, UNLABELLED, from_labels
from rteframe._data.side import Side


class Finding(NamedTuple):
    """What a system made of one claim. Its evidence is a document's number and words, best first."""

    claim: str
    confidence: float
    verdict: Literal["supported", "contradicted", "unverified"]
    evidence: Sequence[tuple[int, str]]


# Each scored pair's, by its position.
Findings: TypeAlias = Mapping[int, Sequence[Finding]]


@frozen(slots=False, eq=False)
class Decisions:
    """The pairs that were scored, in order. Any other pair counts as a no."""

    side: Side
    positions: Ints
    confidences: Floats
    # The class index of each decision.
    predicted_class: Ints | Any
    # False where the confidences only repeat the decisions.
    ranked: bool = True
    # For each thing that a scorer counts, in its own words, the number of pairs.
    tallies: Counter[str] = field(factory=Counter)
    _predicted_classes: Ints | None = None
    # The pairs that are left out because a scorer could not score them; None where that would have stopped the job.
    failed_positions: Ints | None = None
    # The names of the features that they were made from.
    columns: tuple[str, ...] = ()
    # None where no scorer gives evidence.
    findings: Findings | None = None
    # Under cross-validation, the fold of each hypothesis.
    folds: Ints | None = None

    @classmethod
    def of(cls, side: Side, positions: Ints, confidences: Floats, answers: Ints, **more: Any) -> Decisions:
        """`answers` are 1 or 0; or, on a three-way side, places in `CLASSES`."""
        return cls(side, positions, confidences, from_labels(answers, side.classes), **more)

    def __attrs_post_init__(self) -> None:
        if self._predicted_classes is not None:
            object.__setattr__(self, "predicted_class", self._predicted_classes)
            object.__setattr__(self, "_predicted_classes", None)
        elif self.predicted_class.dtype == bool:
            object.__setattr__(self, "predicted_class", from_labels(self.predicted_class, 2))

    @property
    def predicted(self) -> Bools:
        return self.says_yes

    @property
    def predicted_classes(self) -> Ints | None:
        return self.predicted_class if self.side.classes == 3 else None

    @cached_property
    def says_yes(self) -> Bools:
        """Whether each decision is entailment."""
        return np.equal(self.predicted_class, ENTAILMENT)

    @cached_property
    def gold_class(self) -> Ints:
        """The gold class index of each scored pair, or `UNLABELLED`."""
        return self.side.gold_class_at(self.positions)

    @cached_property
    def confusion(self) -> Ints:
        """How many labelled pairs have each gold class (the row) and each answer (the column)."""
        classes = self.side.classes
        labelled = self.gold_class != UNLABELLED
        cells = self.gold_class[labelled] * classes + self.predicted_class[labelled]
        matrix = np.bincount(cells, minlength=classes * classes).reshape(classes, classes)
        unscored = self.side.class_counts - matrix.sum(axis=1)
        matrix[:, NOT_ENTAILED] += unscored
        return matrix

    def claims_at(self, position: int) -> list[dict[str, Any]]:
        """A pair's claims, as JSON shows them."""
        return [
            each._asdict() | {"evidence": [{"document": n, "sentence": words} for n, words in each.evidence]}
            for each in (self.findings or {}).get(position, ())
        ]

    @property
    def failed(self) -> int:
        return 0 if self.failed_positions is None else len(self.failed_positions)

    @cached_property
    def asked(self) -> Ints:
        """The pairs that a retriever kept, scored or not."""
        return self.positions if self.failed_positions is None else np.union1d(self.positions, self.failed_positions)

    @property
    def answers(self) -> Ints:
        return self.predicted.astype(np.int8) if self.predicted_classes is None else self.predicted_classes

    @cached_property
    def gold(self) -> Ints:
        return self.side.gold.at(self.positions)

    @property
    def has_ranking(self) -> bool:
        """Whether AP means anything. In search it is 1 whatever the scores, if no hypothesis has two texts."""
        return self.ranked and (self.side.task == "pairs" or bool((self.side.layout.sizes > 1).any()))

    @cached_property
    def counts(self) -> Ints:
        """True positives, false positives, false negatives and true negatives, a row a hypothesis."""
        layout, gold = self.side.layout, self.side.gold

        def count(positions: Ints) -> Ints:
            return np.bincount(layout.hypothesis_at(positions), minlength=len(layout.hypotheses))

        hit, false_alarm = (count(self.positions[self.predicted & (self.gold == label)]) for label in (1, 0))
        positive = count(gold.positive)
        negative = layout.sizes - positive - count(gold.unlabelled)
        return np.column_stack([hit, false_alarm, positive - hit, negative - false_alarm])
