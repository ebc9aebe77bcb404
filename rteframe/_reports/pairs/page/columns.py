"""A log's own columns on the page: what its answers can be narrowed by, and where the flagged ones gather."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rteframe._base.arrays import Bools, Ints
from rteframe._data.classes import UNLABELLED
from rteframe._data.columns import Columns
from rteframe._data.side import Side
from rteframe._files.columns import column_key
from rteframe._files.labels import is_label_word
from rteframe._metrics.slice_columns import MOST_SLICES, SliceColumn, slice_column

_FEW_VALUES = 4
_BREAKDOWNS = 3
_VALUES_IN_A_BREAKDOWN = 6


class PageColumns(NamedTuple):
    """A side's columns at some sorted positions."""

    positions: Ints
    # By name, each column as `--by` would slice it.
    sliced: Mapping[str, SliceColumn]
    # The cells of the side's own columns, as they were written.
    cells: Mapping[str, Sequence[Any]]

    def at(self, position: int) -> list[dict[str, Any]]:
        """A pair's `values` in each column, and its `cell` where that says more, as a number does than its range."""
        row = np.searchsorted(self.positions, position)
        described = []
        for name, column in self.sliced.items():
            values = column.values[column.codes[row]]
            entry: dict[str, Any] = {"name": name, "values": values}
            cell = self.cells[name][position] if name in self.cells else ""
            if isinstance(cell, str) and cell.strip() and len(values) == 1 and cell.strip() != values[0]:
                entry["cell"] = cell
            described.append(entry)
        return described


class Share(NamedTuple):
    """How many of a log's answers with some value were scored and flagged. `prefix` names the log, if there are two."""

    flagged: int
    scored: int
    prefix: str

    @property
    def rate(self) -> float:
        return self.flagged / self.scored if self.scored else 0


class BreakdownRow(NamedTuple):
    value: str
    # The value's place in its filter.
    place: int
    # One for each log.
    shares: Sequence[Share]


class Breakdown(NamedTuple):
    name: str
    # The column's place among the filters.
    place: int
    rows: Sequence[BreakdownRow]
    # How many more values there are.
    others: int


class LogVerdicts(NamedTuple):
    """A log's columns, and for each of their cells whether the answer was scored and whether it was flagged."""

    columns: PageColumns
    scored: Bools
    flagged: Bools
    prefix: str


def page_columns(side: Side, positions: Ints, stored: Columns, asked: Sequence[str] = ()) -> PageColumns:
    """The columns that were `asked` for, and then those of the side that the page does not show in another way."""
    if len(positions) == 0:
        return PageColumns(positions, {}, {})
    own = {name: cells for name, cells in {**side.meta, **stored}.items() if cells is not None}
    taken = {"id", "label", *map(column_key, asked)}
    others = [name for name in own if column_key(name) not in taken and not _is_shown(own[name], side, positions)]
    sliced = {name: slice_column(name, side, positions, lambda: [stored]) for name in [*asked, *others]}
    if len(side.groups) > 1:
        group = slice_column("group", side, positions, list)
        if all(group.values != column.values for column in sliced.values()):
            sliced["group"] = group
    return PageColumns(positions, sliced, own)


def _is_shown(column: Sequence[Any], side: Side, positions: Ints) -> bool:
    """Whether the column holds the pairs' ids, questions or labels."""
    cells = [str(column[position]).strip() for position in positions.tolist()]
    if cells == side.layout.pair_ids(positions):
        return True
    questions = [question.strip() for question in side.layout.questions_at(positions)]
    if any(questions) and cells == questions:
        return True
    gold = side.gold_class_at(positions).tolist()
    labels = {cell for cell, index in zip(cells, gold, strict=True) if index != UNLABELLED}
    decides_gold = len(set(zip(cells, gold, strict=True))) == len(set(cells))
    return bool(labels) and decides_gold and all(map(is_label_word, labels))


def filters_of(logs: Sequence[PageColumns], asked: Sequence[str] = ()) -> list[dict[str, Any]]:
    """Each column that sorts answers into kinds, with its values. One that tells most answers apart is no filter."""
    filters = []
    for name in dict.fromkeys(name for columns in logs for name in columns.sliced):
        own = [columns.sliced[name] for columns in logs if name in columns.sliced]
        values = list(dict.fromkeys(value for column in own for cell in column.values for value in cell))
        most = min(MOST_SLICES, max(_FEW_VALUES, sum(len(column.codes) for column in own) // 2))
        if name in asked or 1 < len(values) <= most:
            filters.append({"name": name, "values": values})
    return filters


def breakdowns(
    logs: Sequence[LogVerdicts], filters: Sequence[Mapping[str, Any]], asked: Sequence[str]
) -> list[Breakdown]:
    """The columns that were `asked` for, or else those in which the flagged answers gather most.

    A value is ranked by its excess: how many more answers are flagged than the log's overall rate would give. So a
    value with one flagged answer out of one does not come first.
    """
    ranked = []
    for place, column in enumerate(filters):
        name = column["name"]
        if not all(name in log.columns.sliced for log in logs) or (asked and name not in asked):
            continue
        by_log = [_shares(log, name, column["values"]) for log in logs]
        rows = [BreakdownRow(value, at, [own[at] for own in by_log]) for at, value in enumerate(column["values"])]
        rows.sort(key=lambda row: -_excess(row, logs))
        shown = sorted(rows[:_VALUES_IN_A_BREAKDOWN], key=lambda row: -max(share.rate for share in row.shares))
        ranked.append((_excess(rows[0], logs), Breakdown(name, place, shown, len(rows) - len(shown))))
    if asked:
        return [breakdown for _, breakdown in ranked]
    ranked.sort(key=lambda each: -each[0])
    return [breakdown for excess, breakdown in ranked[:_BREAKDOWNS] if excess > 0]


def _shares(log: LogVerdicts, name: str, values: Sequence[str]) -> list[Share]:
    column = log.columns.sliced[name]

    def count(rows: Bools) -> Counter[str]:
        counts: Counter[str] = Counter()
        for cell, times in zip(column.values, np.bincount(column.codes[rows]).tolist(), strict=False):
            counts.update(dict.fromkeys(cell, times))
        return counts

    flagged = count(log.flagged)
    scored = count(log.scored)
    return [Share(flagged[value], scored[value], log.prefix) for value in values]


def _excess(row: BreakdownRow, logs: Sequence[LogVerdicts]) -> float:
    rates = [int(log.flagged.sum()) / max(1, int(log.scored.sum())) for log in logs]
    return float(sum(share.flagged - rate * share.scored for share, rate in zip(row.shares, rates, strict=True)))
