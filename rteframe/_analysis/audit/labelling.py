"""Which of a log's labels the corrected rate may use. They must be a random sample of their stratum.

A label counts if it is in the unbroken start of the page's sample, or if it is one of a set that the user picked and
that looks random. A label from the page counts only in the first way. So it does no harm to label while browsing, or
to change the checker after the sample was drawn.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from attrs import frozen

from rteframe._analysis.audit import randomness
from rteframe._analysis.audit.rates import FEWEST_LABELS
from rteframe._base.arrays import Bools, Floats, Ints


class LabelUse(NamedTuple):
    # For each scored answer, whether the corrected rate may use its label.
    usable: Bools
    # How many labels it may not use.
    unused: int
    # For a stratum whose labels are no random sample, what shows that.
    objections: Mapping[str, str]


@frozen(eq=False)
class Labelling:
    """How a log was labelled. Each array has a row for each scored answer."""

    flagged: Bools
    scores: Floats
    units: Ints
    has_label: Bools
    # The reader of the page could not tell.
    skipped: Bools
    from_page: Bools
    tuned_on: Bools
    # The rows in the order of the page's sample.
    sample: Ints
    # For each column of `--by`, the rows of each slice.
    slices: Mapping[str, Sequence[Bools]]

    @property
    def was_offered(self) -> Bools:
        return self.has_label | self.skipped

    def use(self) -> LabelUse:
        # These stand only for themselves, so it does not matter how they were picked.
        known = self.has_label & self.tuned_on
        usable = known.copy()
        objections = {}
        for name, stratum in (("flagged", self.flagged & ~known), ("passed", ~self.flagged & ~known)):
            labelled = stratum & self.has_label
            counted = labelled & self._start_of_sample(stratum)
            picked = labelled & ~self.from_page
            if (picked & ~counted).any():
                objection = self._objection(picked, stratum)
                if objection:
                    objections[name] = objection
                else:
                    counted |= picked
            # Labels that were picked in another way hit the first few answers of the sample by chance.
            if counted.sum() >= min(FEWEST_LABELS, labelled.sum()):
                usable |= counted
        return LabelUse(usable, int((self.has_label & ~usable).sum()), objections)

    def next_in(self, stratum: Bools) -> Ints:
        """The rows to label, so that a stratum's sample starts with enough labels whatever its other labels are."""
        candidates = stratum & ~self.skipped & ~self.tuned_on
        first = self.sample[candidates[self.sample]][:FEWEST_LABELS]
        return first[~self.has_label[first]]

    def _start_of_sample(self, stratum: Bools) -> Bools:
        rows = self.sample[stratum[self.sample]]
        is_in_start = np.zeros(len(stratum), dtype=bool)
        is_in_start[rows] = np.logical_and.accumulate(self.was_offered[rows])
        return is_in_start

    def _objection(self, picked: Bools, stratum: Bools) -> str | None:
        places = np.argsort(self.sample)
        slices = {column: [rows[stratum] for rows in own] for column, own in self.slices.items()}
        return randomness.objection(picked[stratum], self.scores[stratum], places[stratum], self.units[stratum], slices)
