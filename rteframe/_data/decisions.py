"""A system's decisions on the pairs of a side."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from attrs import field, frozen

from rteframe._base.arrays import Bools, Floats, Ints
from rteframe._contracts import Skipped
from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED, UNLABELLED
from rteframe._data.side import Side


class Quote(NamedTuple):
    """A piece of evidence: a document's number, words of that document, and where they start if that is known."""

    document: int
    sentence: str
    start: int | None = None


class Finding(NamedTuple):
    """A system's verdict on one claim, with its evidence, best first."""

    claim: str
    confidence: float
    verdict: Literal["supported", "contradicted", "unverified"]
    evidence: Sequence[Quote]
    # Where the claim starts in the hypothesis, if that is known.
    start: int | None = None
    # The sentence that was scored, where that is not the claim as written.
    checked_as: str | None = None


# The findings of each scored pair, by its position.
Findings: TypeAlias = Mapping[int, Sequence[Finding]]
# The parts that assert nothing, by the position of each pair that has any.
SkippedParts: TypeAlias = Mapping[int, Sequence[Skipped]]


def _place(words: str, start: int | None) -> dict[str, int | None]:
    return {"start": start, "end": None if start is None else start + len(words)}


def _quote_as_json(quote: Quote) -> dict[str, Any]:
    return {"document": quote.document, "sentence": quote.sentence, **_place(quote.sentence, quote.start)}


def _finding_as_json(finding: Finding) -> dict[str, Any]:
    return {
        "claim": finding.claim,
        **_place(finding.claim, finding.start),
        "checked_as": finding.claim if finding.checked_as is None else finding.checked_as,
        "confidence": finding.confidence,
        "verdict": finding.verdict,
        "evidence": [_quote_as_json(quote) for quote in finding.evidence],
    }


@frozen(slots=False, eq=False)
class Decisions:
    """The pairs that were scored, in order of position. Any other pair counts as `NOT_ENTAILED`."""

    side: Side
    positions: Ints
    confidences: Floats
    # The class index of each decision.
    predicted_class: Ints
    # False where the confidences only repeat the decisions.
    ranked: bool = True
    # For each event that a scorer reports, such as a text that it cut short, the number of pairs.
    tallies: Counter[str] = field(factory=Counter)
    # The pairs that are left out because a scorer could not score them; None where that would have stopped the job.
    failed_positions: Ints | None = None
    # The names of the features that they were made from.
    columns: tuple[str, ...] = ()
    # None where no scorer gives evidence.
    findings: Findings | None = None
    skipped: SkippedParts = field(factory=dict)
    # Under cross-validation, the fold of each hypothesis.
    folds: Ints | None = None
    # A row for each scored pair and a column for each of three classes, where the decider gives those.
    probabilities: Floats | None = None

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
        return [_finding_as_json(finding) for finding in (self.findings or {}).get(position, ())]

    def skipped_at(self, position: int) -> list[dict[str, Any]]:
        """The parts of a pair's hypothesis that assert nothing, as JSON shows them."""
        return [skipped._asdict() for skipped in self.skipped.get(position, ())]

    @property
    def failed(self) -> int:
        return 0 if self.failed_positions is None else len(self.failed_positions)

    @cached_property
    def asked(self) -> Ints:
        """The pairs that a retriever kept, scored or not."""
        return self.positions if self.failed_positions is None else np.union1d(self.positions, self.failed_positions)

    @property
    def has_ranking(self) -> bool:
        """Whether AP means anything. In search it is 1 whatever the scores, if no hypothesis has two texts."""
        return self.ranked and (self.side.task == "pairs" or bool((self.side.layout.sizes > 1).any()))

    @cached_property
    def counts(self) -> Ints:
        """True positives, false positives, false negatives and true negatives, a row a hypothesis."""
        layout = self.side.layout
        gold = self.side.gold

        def by_hypothesis(positions: Ints) -> Ints:
            return np.bincount(layout.hypothesis_at(positions), minlength=len(layout.hypotheses))

        said_yes = self.positions[self.says_yes]
        truth = gold.class_at(said_yes, 2)
        true_positives = by_hypothesis(said_yes[truth == ENTAILMENT])
        false_positives = by_hypothesis(said_yes[truth == NOT_ENTAILED])
        positives = by_hypothesis(gold.positive)
        negatives = layout.sizes - positives - by_hypothesis(gold.unlabelled)
        return np.column_stack(
            [true_positives, false_positives, positives - true_positives, negatives - false_positives]
        )
