"""How a second run differs from a first on the same pairs: overall, by group and by slice."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError
from rteframe._data.classes import NOT_ENTAILED, UNLABELLED
from rteframe._data.decisions import Decisions
from rteframe._metrics.answers import Answers, describe_clusters
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.figures import values_by_group
from rteframe._metrics.intervals import Interval
from rteframe._metrics.significance import LEVEL
from rteframe._metrics.slices import Slicing
from rteframe._store.record import Record


@frozen(kw_only=True)
class Change:
    """Two runs' figures on some pairs. Where either is undefined there is no difference, interval or test."""

    first: float | None
    second: float | None
    # How many pairs only the second run gets right, and how many only the first does.
    fixed: int
    broken: int
    # A group is not tested, and has none of these three.
    pairs: int | None = None
    interval: Interval | None = None
    p_value: float | None = None

    @property
    def difference(self) -> float | None:
        if self.first is None or self.second is None:
            return None
        return self.second - self.first

    @property
    def is_significant(self) -> bool:
        return self.p_value is not None and self.p_value < LEVEL


class PairedRuns:
    """Two runs compared by one metric. `decisions` are the runs' own, on one side."""

    def __init__(
        self, records: Sequence[Record], decisions: Sequence[Decisions], metric: BoundMetric, slicing: Slicing | None
    ) -> None:
        for record, own in zip(records, decisions, strict=True):
            obstacle = metric.obstacle(own)
            if obstacle:
                raise InputError(f"{metric.name} does not apply to {record.name}: {obstacle}.")
        self.records = records
        self.metric = metric
        self.slicing = slicing
        self._first, self._second = decisions
        self.side = self._first.side
        # The positions of the pairs that only the second run gets right, and of those that only the first does.
        self.fixed, self.broken = _fixed_and_broken(self._first, self._second)
        self.overall = self._tested(metric.answers(self._first), metric.answers(self._second), self.fixed, self.broken)
        if records[0].id == records[1].id and self.overall.interval:
            self.overall = evolve(self.overall, interval=(0.0, 0.0))

    @property
    def is_worse(self) -> bool | None:
        """Whether the second run is significantly worse; None where a figure is undefined."""
        if self.overall.difference is None:
            return None
        return self.overall.is_significant and self.overall.difference * self.metric.sign < 0

    @cached_property
    def units(self) -> str:
        """What the test resamples, as in `80 texts`."""
        return describe_clusters(self._first)

    @cached_property
    def by_group(self) -> dict[str, Change]:
        """The groups that have a labelled pair."""
        first = values_by_group(self.metric, self._first)
        second = values_by_group(self.metric, self._second)
        fixed = self._count_by_group(self.fixed)
        broken = self._count_by_group(self.broken)
        return {
            name: Change(first=first[name], second=second[name], fixed=fixed[name], broken=broken[name])
            for name in first
        }

    @cached_property
    def by_slice(self) -> dict[str, Change]:
        if self.slicing is None:
            return {}
        changes = {}
        slices = zip(self.slicing.cut(self._first), self.slicing.cut(self._second), strict=True)
        for (name, first), (_, second) in slices:
            positions = self.slicing.positions[name]
            fixed = self.fixed[np.isin(self.fixed, positions)]
            broken = self.broken[np.isin(self.broken, positions)]
            changes[name] = self._tested(first, second, fixed, broken)
        return changes

    def _tested(self, first_answers: Answers, second_answers: Answers, fixed: Ints, broken: Ints) -> Change:
        first = self.metric.estimate(first_answers)
        second = self.metric.estimate(second_answers)
        change = Change(first=first.value, second=second.value, fixed=len(fixed), broken=len(broken), pairs=first.pairs)
        if change.difference is None:
            return change
        return evolve(change, interval=second.difference_interval(first), p_value=second.p_value(first))

    def _count_by_group(self, positions: Ints) -> dict[str, int]:
        counts = np.bincount(self.side.layout.groups_at(positions), minlength=len(self.side.groups))
        return dict(zip(self.side.groups, counts.tolist(), strict=True))


def _fixed_and_broken(first: Decisions, second: Decisions) -> tuple[Ints, Ints]:
    # The runs can differ only where one of them gave another answer than an unscored pair gets.
    positions = np.union1d(*(run.positions[run.predicted_class != NOT_ENTAILED] for run in (first, second)))
    positions = positions[first.side.gold_class_at(positions) != UNLABELLED]
    before = Answers.at(first, positions)
    after = Answers.at(second, positions)
    was_right = before.predicted == before.gold
    is_right = after.predicted == after.gold
    return positions[is_right & ~was_right], positions[was_right & ~is_right]
