"""Recognising the same pairs and labels in files that differ in their groups, ids or order."""

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Ints
from rteframe._data.decisions import Decisions
from rteframe._data.side import Side


def align_decisions(side: Side, decisions: Decisions, reordered: bool) -> Decisions | None:
    """Decisions on another side, as they would be on this one; None unless it has the same pairs, labels and units.

    Without `reordered`, the pairs must also be in the same order.
    """
    other = decisions.side
    if side.task != "pairs" or other.task != "pairs" or side.classes != other.classes or len(side) != len(other):
        return None
    pairs, order = _sorted_pairs(side)
    other_pairs, other_order = _sorted_pairs(other)
    if pairs != other_pairs or not _same_units(side, order, other, other_order):
        return None
    if not reordered and not np.array_equal(order, other_order):
        return None
    position_here = order[np.argsort(other_order)]
    positions = position_here[decisions.positions]
    rows = np.argsort(positions)
    return evolve(
        decisions,
        side=side,
        positions=positions[rows],
        confidences=decisions.confidences[rows],
        predicted_class=decisions.predicted_class[rows],
    )


def matching_positions(side: Side, other: Side) -> Ints:
    """For each pair of a side, its position in another side that has the same pairs."""
    order = _sorted_pairs(side)[1]
    return _sorted_pairs(other)[1][np.argsort(order)]


def _sorted_pairs(side: Side) -> tuple[list[tuple[str, str, int]], Ints]:
    """Each pair's text, hypothesis and gold class, sorted; and their positions in that order."""
    every = np.arange(len(side))
    texts, hypotheses = side.layout.strings(every)
    pairs = list(zip(texts, hypotheses, side.gold_class_at(every).tolist(), strict=True))
    order = sorted(range(len(pairs)), key=pairs.__getitem__)
    return [pairs[position] for position in order], np.array(order)


def _same_units(side: Side, order: Ints, other: Side, other_order: Ints) -> bool:
    """Whether two sides divide their pairs into the same units, however those are numbered."""
    if side.units is None or other.units is None:
        return side.units is other.units
    matched = np.unique(np.column_stack([side.units[order], other.units[other_order]]), axis=0)
    return len(matched) == len(np.unique(side.units)) == len(np.unique(other.units))
