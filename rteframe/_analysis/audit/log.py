"""One audited log: its verdicts, the labels that may be used, and its figures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from attrs import frozen

from rteframe._analysis.audit import randomness
from rteframe._analysis.audit.rates import Checker, Observations, Rate, checker_quality, flagged_rate, unsupported_rate
from rteframe._analysis.audit.sample import draw_sample
from rteframe._base.arrays import Bools, Ints
from rteframe._data.classes import NOT_ENTAILED, UNLABELLED
from rteframe._data.decisions import Decisions
from rteframe._data.label_files import LogLabels


class Figures(NamedTuple):
    """Those of a log, or of a slice. The rates are shares of the answers that could be scored."""

    answers: int
    flagged: int
    no_claim: int
    failed: int
    flagged_rate: Rate | None
    unsupported_rate: Rate | None
    # How many labels the unsupported rate rests on.
    labels: int
    checker: Checker | None


class LabelUse(NamedTuple):
    # For each scored answer, whether the corrected rate may use its label.
    usable: Bools
    # For a stratum whose labels are no random sample, what shows that.
    objections: Mapping[str, str]


@frozen(eq=False, slots=False)
class AuditedLog:
    """The arrays here have a value for each answer of the log, scored or not."""

    name: str
    decisions: Decisions
    labels: LogLabels
    units: Ints
    # Equal where answers, of this log or the other, are to the same question.
    pairing: Ints
    # The answers that the checker was tuned on, where they have no out-of-fold verdict.
    tuned_on: Bools
    # For each column of `--by`, the positions that have each value.
    slices: Mapping[str, Mapping[str, Ints]]

    def __len__(self) -> int:
        return len(self.decisions.side)

    @cached_property
    def observations(self) -> Observations:
        scored = self.decisions.positions
        usable = self.label_use.usable
        return Observations(
            flagged=~self.decisions.says_yes,
            labelled=usable,
            unsupported=self.labels.classes[scored] == NOT_ENTAILED,
            tuned_on=self.tuned_on[scored] & usable,
            units=self.units[scored],
            weights=np.ones(len(scored)),
        )

    @cached_property
    def figures(self) -> Figures:
        return self._figures_at(np.arange(len(self)))

    @cached_property
    def slice_figures(self) -> dict[str, dict[str, Figures]]:
        return {
            column: {value: self._figures_at(positions) for value, positions in slices.items()}
            for column, slices in self.slices.items()
        }

    @cached_property
    def label_use(self) -> LabelUse:
        """Labels count if they are in the unbroken start of the sample, or come from a random sample of the user's.

        A label from the page counts only in the first way. So it does no harm to label while browsing, or to change
        the checker after the sample was drawn.
        """
        scored = self.decisions.positions
        has_label = self._has_label
        usable = has_label & self.tuned_on[scored]
        picked_by_user = has_label & ~usable & ~self.labels.from_page[scored]
        objections = {}
        for name, rows in (("flagged", ~self.decisions.says_yes), ("passed", self.decisions.says_yes)):
            usable[self._start_of_sample(rows)] = True
            objection = self._objection(picked_by_user, rows & ~(has_label & self.tuned_on[scored]))
            if objection is None:
                usable |= rows & picked_by_user
            elif not usable[rows & picked_by_user].all():
                objections[name] = objection
        return LabelUse(usable & has_label, objections)

    @property
    def has_labels(self) -> bool:
        return bool(self._was_offered.any())

    @property
    def unused_labels(self) -> int:
        """How many scored answers have a label that is not part of a random sample."""
        return int((self._has_label & ~self.label_use.usable).sum())

    def next_to_label(self) -> Ints:
        """The positions of the answers of the sample whose labels would give a corrected rate."""
        lacking = self.observations.labels_lacking()
        strata = self.observations.strata()
        waiting = self._sample_rows[~self._was_offered[self._sample_rows]]
        rows = [row for name, count in lacking.items() for row in waiting[strata[name][waiting]][:count]]
        return self.decisions.positions[waiting[np.isin(waiting, rows)]]

    @cached_property
    def _has_label(self) -> Bools:
        return np.not_equal(self.labels.classes[self.decisions.positions], UNLABELLED)

    @cached_property
    def _was_offered(self) -> Bools:
        """Whether each scored answer was labelled, or was looked at and skipped."""
        return self._has_label | self.labels.skipped[self.decisions.positions]

    @cached_property
    def _sample_rows(self) -> Ints:
        """The order of the sample, as places among the scored answers."""
        return np.searchsorted(self.decisions.positions, draw_sample(self.decisions))

    def _start_of_sample(self, stratum: Bools) -> Ints:
        rows = self._sample_rows[stratum[self._sample_rows]]
        return rows[np.logical_and.accumulate(self._was_offered[rows])]

    def _objection(self, picked: Bools, stratum: Bools) -> str | None:
        scored = self.decisions.positions[stratum]
        slices: dict[str, Sequence[Bools]] = {
            column: [np.isin(scored, positions) for positions in slices.values()]
            for column, slices in self.slices.items()
        }
        return randomness.objection(picked[stratum], self.decisions.confidences[stratum], self.units[scored], slices)

    def _figures_at(self, positions: Ints) -> Figures:
        is_inside = np.isin(self.decisions.positions, positions)
        answers = self.observations[is_inside]
        return Figures(
            answers=len(positions),
            flagged=int(answers.flagged.sum()),
            no_claim=int(self._makes_no_claim[is_inside].sum()),
            failed=len(positions) - len(answers),
            flagged_rate=flagged_rate(answers),
            unsupported_rate=unsupported_rate(answers),
            labels=int(answers.labelled.sum()),
            checker=checker_quality(answers),
        )

    @cached_property
    def _makes_no_claim(self) -> Bools:
        """Answers that pass as they assert nothing. An empty answer has no claim either, but is flagged."""
        findings = self.decisions.findings
        if findings is None:
            return np.zeros(len(self.decisions.positions), dtype=bool)
        has_none = [not findings.get(position) for position in self.decisions.positions.tolist()]
        return np.logical_and(has_none, self.decisions.says_yes)
