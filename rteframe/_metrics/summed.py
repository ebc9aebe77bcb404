"""Metrics that are a function of sums, such as accuracy or the Brier score.

The plugin's `statistics` gives some numbers for each pair, and its `value` turns their sums into the figure. So
resampling needs only each cluster's sums. A metric of whole units, such as consistency, also has `unit_statistics`,
which turns each unit's sums into the statistics that are then added up.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints, compact
from rteframe._data.layout import Task
from rteframe._metrics.answers import Answers
from rteframe._metrics.bound_metric import BoundMetric, none_if_undefined
from rteframe._metrics.estimates import FromSums

# A block's statistics then fit in the processor's cache.
_ROWS_AT_ONCE = 20_000


class SummedMetric(BoundMetric):
    def value(self, answers: Answers) -> float | None:
        everything = np.zeros(len(answers), dtype=np.int8)
        return self._value_of_total(self._sums(answers, everything))

    def by_segment(self, answers: Answers, segments: Ints) -> Floats:
        return self.values(self._sums(answers, segments[answers.hypothesis]))

    def estimate(self, answers: Answers) -> FromSums:
        sums = self._sums(answers, answers.cluster)
        return FromSums(
            value=self._value_of_total(sums),
            clusters=len(sums),
            pairs=answers.pairs,
            trials=answers.clusters_of_rarest_class,
            bounds=self.bounds,
            extremes=self._extremes(answers),
            sums=sums,
            statistic=self.values,
        )

    def test_name(self, task: Task) -> str:
        return "paired permutation test"

    @property
    def _function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = self.metric.statistics
        return function

    @property
    def _needs_every_confidence(self) -> bool:
        return self.reads_confidences

    def statistics(self, answers: Answers) -> Any:
        """A row for each statistic, and a column for each row of answers."""
        # The plugin may change the arrays that it is given.
        arguments = [argument.copy() for argument in self._arguments(answers)]
        with self.guard(), np.errstate(all="ignore"):
            given = self._function(*arguments)
            # A list holds an array for each statistic, but a matrix has a row for each pair.
            statistics = np.array(given) if isinstance(given, list | tuple) else np.asarray(given).T
            statistics = np.atleast_2d(statistics)
            if not _has_numbers(statistics, len(answers)):
                raise ValueError("statistics() must give a list of arrays, each with a number for every pair.")
        return statistics

    def values(self, sums: Any) -> Floats:
        """The value for each row of sums; NaN where it is undefined."""
        sums = np.asarray(sums, dtype=float)
        with self.guard(), np.errstate(all="ignore"):
            values = self._values_in_one_call(sums) if len(sums) > 1 else None
            if values is None:
                values = np.array([self._value_of_row(row) for row in sums])
        return np.where(np.isfinite(values), values, np.nan)

    def _value_of_total(self, sums: Any) -> float | None:
        return none_if_undefined(self.values([sums.sum(axis=0)])[0])

    def _value_of_row(self, sums: Floats) -> float:
        try:
            value = self.metric.value(sums.copy())
        except ZeroDivisionError:
            return math.nan
        return math.nan if value is None else float(value)

    def _values_in_one_call(self, sums: Floats) -> Floats | None:
        """Most metrics are plain arithmetic, which works on all rows together. None for one that does not."""
        checked_rows = [0, len(sums) // 2, -1]
        try:
            values = np.asarray(self.metric.value(sums.T.copy()), dtype=float)
            expected = [self._value_of_row(row) for row in sums[checked_rows]]
        except Exception:  # A real fault shows again when the rows are taken one by one.
            return None
        if values.shape != (len(sums),):
            return None
        return values if np.allclose(values[checked_rows], expected, rtol=1e-9, atol=0, equal_nan=True) else None

    def _sums(self, answers: Answers, row_segments: Ints) -> Any:
        """A row of sums for each segment that has an answer."""
        if self.reads_units:
            return self._sums_over_units(answers, row_segments)
        return self._sums_over_pairs(answers, row_segments)

    def _sums_over_pairs(self, answers: Answers, row_segments: Ints) -> Any:
        present, segments = compact(row_segments)
        sums = np.zeros(1)
        are_counts = True
        # Each block adds to the sums of every segment, so a block must not be smaller than their number.
        block_size = max(_ROWS_AT_ONCE, len(present))
        for start in range(0, len(answers), block_size):
            rows = slice(start, start + block_size)
            statistics = self.statistics(answers[rows])
            sums = sums + _sums_by_segment(
                statistics * answers.weight[rows].astype(float), segments[rows], len(present)
            )
            if statistics.dtype.kind == "f":
                are_counts = False
        return sums.T.astype(np.int64 if are_counts else float)

    def _sums_over_units(self, answers: Answers, row_segments: Ints) -> Any:
        """A unit that reaches into several segments counts in each, with the pairs that it has there."""
        unit = answers.unit
        unit_count = int(unit.max()) + 1
        pieces, piece_of_row = np.unique(row_segments.astype(np.int64) * unit_count + unit, return_inverse=True)
        piece_sums = self._sums_over_pairs(answers, piece_of_row)
        with self.guard(), np.errstate(all="ignore"):
            statistics = np.array(self.metric.unit_statistics(piece_sums.T))
            if not _has_numbers(statistics, len(pieces)):
                raise ValueError("unit_statistics() must give a list of arrays, each with a number for every unit.")
        _, segment_of_piece = compact(pieces // unit_count)
        sums = np.column_stack([np.bincount(segment_of_piece, each) for each in statistics])
        return sums if statistics.dtype.kind == "f" else sums.astype(np.int64)


def _sums_by_segment(statistics: Floats, segments: Ints, segment_count: int) -> Floats:
    """A column for each segment. A search's rows come in long runs of one segment, which are quick to add up first."""
    starts = np.flatnonzero(np.diff(segments, prepend=-1))
    run_sums = np.add.reduceat(statistics, starts, axis=1)
    return np.array([np.bincount(segments[starts], each, segment_count) for each in run_sums])


def _has_numbers(statistics: Any, columns: int) -> bool:
    return statistics.shape[1:] == (columns,) and statistics.dtype.kind in "biuf"
