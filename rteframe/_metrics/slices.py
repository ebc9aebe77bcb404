"""Cutting a test side into slices, and a run's figures in each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Ints, compact, members
from rteframe._base.errors import InputError
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._base.messages import counted
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions
from rteframe._data.side import Side
from rteframe._metrics.answers import Answers
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.metrics import Metrics, left_out_if_broken
from rteframe._metrics.slice_columns import MOST_SLICES, SliceColumn, slice_column
from rteframe._metrics.standard import STANDARD

CROSS = " × "
# Where there are too many slices, only this many of the largest are kept apart.
_LARGEST = 10


@frozen(eq=False)
class Slicing:
    """The slices of one side, by one column or by several crossed."""

    name: str
    # Those of each slice's labelled pairs, sorted.
    positions: dict[str, Ints]
    notes: Sequence[str]
    # The slices whose pairs all have one label.
    uniform: frozenset[str]

    def cut(self, decisions: Decisions) -> Iterator[tuple[str, Answers]]:
        """Each slice's name, with a run's answers in it."""
        labelled = decisions.side.labelled_positions()
        answers = Answers.at(decisions, labelled)
        for value, positions in self.positions.items():
            yield value, answers[np.searchsorted(labelled, positions)]

    def figures(
        self, decisions: Decisions, metric: BoundMetric, metrics: Metrics | None = None
    ) -> dict[str, dict[str, Any]]:
        """Each slice's size, and the value and interval of `metric`; with `metrics`, every other that applies too."""
        applies = not metric.obstacle(decisions)
        if metrics:
            measured = [each for each in STANDARD.values() if not each.obstacle(decisions)]
            measured += metrics.applying(decisions, [metric])
        else:
            measured = [metric] if applies else []
        figures = {}
        for value, answers in self.cut(decisions):
            row: dict[str, Any] = {"pairs": answers.pairs}
            if metrics:
                row |= dict.fromkeys(STANDARD)
            for each in measured:
                with left_out_if_broken():
                    row[each.key] = each.value(answers)
            interval = metric.estimate(answers).interval if applies else None
            row["interval"] = None if interval is None else list(interval)
            figures[value] = row
        return figures


def slicing(side: Side, by: Sequence[str], sources: Callable[[], Iterable[Columns]]) -> Slicing:
    """The slices of some columns, crossed. `sources` gives the stored columns of the runs on this side."""
    if len(side) > PAIRS_WITHOUT_RETRIEVER:
        raise InputError(f"{side.name} has {len(side):,} pairs, and at most {PAIRS_WITHOUT_RETRIEVER:,} can be sliced.")
    positions, notes = positions_by_value(side, side.labelled_positions(), by, sources)
    uniform = frozenset(value for value, own in positions.items() if np.ptp(side.gold_class_at(own)) == 0)
    return Slicing(CROSS.join(by), positions, notes, uniform)


def positions_by_value(
    side: Side, among: Ints, by: Sequence[str], sources: Callable[[], Iterable[Columns]]
) -> tuple[dict[str, Ints], list[str]]:
    """Some positions, by their values in these columns; and what a reader needs to know of the slices."""
    columns = [slice_column(name, side, among, sources) for name in by]
    notes = [column.note for column in columns if column.note]
    if any(len(values) > 1 for column in columns for values in column.values):
        notes.append("A pair with several values counts under each.")
    pieces = _crossed(columns, among)
    if len(pieces) > MOST_SLICES:
        notes.append(f"There are {len(pieces):,} slices, so all but the {_LARGEST} largest are taken together.")
        pieces = _largest_and_the_rest(pieces)
    return {value: np.unique(np.concatenate(own)) for value, own in pieces.items()}, notes


def _crossed(columns: Sequence[SliceColumn], positions: Ints) -> dict[str, list[Ints]]:
    """The positions in each combination of values. They come in pieces, as a cell may hold several values."""
    codes: Ints = np.zeros(len(positions), dtype=np.int64)
    for column in columns:
        _, codes = compact(codes.astype(np.int64) * len(column.values) + column.codes)
    pieces: dict[str, list[Ints]] = {}
    for rows in members(codes, codes.max() + 1):
        cells = [column.values[column.codes[rows[0]]] for column in columns]
        for combination in product(*cells):
            pieces.setdefault(CROSS.join(combination), []).append(positions[rows])
    return pieces


def _largest_and_the_rest(pieces: dict[str, list[Ints]]) -> dict[str, list[Ints]]:
    by_size = sorted(pieces, key=lambda value: -sum(map(len, pieces[value])))
    others = by_size[_LARGEST:]
    kept = {value: pieces[value] for value in by_size[:_LARGEST]}
    kept[f"({counted(len(others), 'other')})"] = [piece for value in others for piece in pieces[value]]
    return kept
