"""The columns that a board's tables share, and a table made of columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from rteframe._analysis.rows import Mean, Row
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._reports.blocks import Cell, NumberCell, figure_column, number, signed, signed_interval

# Marks a published result.
DAGGER = "†"
DIFFERENCES_NOTE = "Each difference is from the whole system, with an uncorrected 95% interval."


class Column(NamedTuple):
    heading: str
    # It is blank below its last cell.
    cells: Sequence[Cell]


def header_and_rows(columns: Sequence[Column]) -> tuple[list[str], list[Sequence[Cell]]]:
    rows = zip_longest(*(column.cells for column in columns), fillvalue="")
    return [column.heading for column in columns], list(rows)


def marked_heading(heading: str) -> str:
    """The heading of figures that may have an asterisk, which it leaves room for."""
    return f"{heading} "


def marked_figures(
    metric: BoundMetric, rows: Sequence[Row | None], below: Sequence[Row | None] = (), align: bool = True
) -> list[NumberCell]:
    """The systems' figures with their deviations and asterisks, and then those of the rows that do not compete."""
    means = [_mean(row, metric) for row in rows]
    marks = [row is not None and row.marked for row in rows]
    return figure_column(means, metric.sign, [_mean(row, metric).value for row in below], marks, align)


def plain_figures(metric: BoundMetric, rows: Sequence[Row], below: Sequence[Row]) -> list[NumberCell]:
    """The same without deviations and asterisks."""
    means = [Mean(row.mean(metric).value) for row in rows]
    return figure_column(means, metric.sign, [row.mean(metric).value for row in below])


def _mean(row: Row | None, metric: BoundMetric) -> Mean:
    return Mean(None) if row is None else row.mean(metric)


def failed_columns(rows: Sequence[Row | None]) -> list[Column]:
    """The column that counts failed pairs; or none, where no pair failed."""
    counts = [None if row is None else row.failed for row in rows]
    return [Column("failed", [number(count) for count in counts])] if any(counts) else []


def difference_columns(rows: Sequence[Row | None]) -> list[Column]:
    """In an ablation, each row's difference from the whole system, and its interval."""
    differences = [row and row.difference for row in rows]
    return [
        Column("difference", [signed(each.value) if each else "" for each in differences]),
        Column("95%", [signed_interval(each.interval) if each else "" for each in differences]),
    ]
