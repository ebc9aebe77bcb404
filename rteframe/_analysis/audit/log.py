"""One audited log: its verdicts, the labels that may be used, and its figures."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from attrs import frozen

from rteframe._analysis.audit.labelling import Labelling, LabelUse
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

    @property
    def unscored(self) -> Ints:
        return np.setdiff1d(np.arange(len(self)), self.decisions.positions)

    @property
    def labelled_unsupported(self) -> int:
        """How many scored answers have that label, whether or not the corrected rate may use it."""
        return int(self.observations.unsupported.sum())

    @property
    def has_labels(self) -> bool:
        return bool(self._labelling.was_offered.any())

    @cached_property
    def label_use(self) -> LabelUse:
        return self._labelling.use()

    def next_to_label(self) -> dict[str, Ints]:
        """For each stratum that is short of labels, the positions of the answers whose labels would mend that."""
        strata = self.observations.strata()
        return {
            name: self.decisions.positions[self._labelling.next_in(strata[name])]
            for name in self.observations.short_of_labels()
        }

    @cached_property
    def _labelling(self) -> Labelling:
        scored = self.decisions.positions
        return Labelling(
            flagged=~self.decisions.says_yes,
            scores=self.decisions.confidences,
            units=self.units[scored],
            has_label=self.labels.classes[scored] != UNLABELLED,
            skipped=self.labels.skipped[scored],
            from_page=self.labels.from_page[scored],
            tuned_on=self.tuned_on[scored],
            sample=np.searchsorted(scored, draw_sample(self.decisions)),
            slices={
                column: [np.isin(scored, positions) for positions in slices.values()]
                for column, slices in self.slices.items()
            },
        )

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
