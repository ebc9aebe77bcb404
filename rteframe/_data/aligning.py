"""Recognising the same pairs and labels in files that differ in their groups, ids or order."""

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Ints
from rteframe._data.decisions import Decisions
from rteframe._data.side import Side


def _sorted_pairs(side: Side) -> tuple[list[tuple[str, str, int]], Ints]:
    every = np.arange(len(side))
    labels = side.gold_class_at(every)
    pairs = list(zip(*side.layout.strings(every), labels.tolist(), strict=True))
    order = sorted(range(len(pairs)), key=pairs.__getitem__)
    return [pairs[at] for at in order], np.array(order)


def _same_units(side: Side, here: Ints, other: Side, there: Ints) -> bool:
    if side.units is None or other.units is None:
        return side.units is other.units
    matched = np.unique(np.column_stack([side.units[here], other.units[there]]), axis=0)
    return len(matched) == len(np.unique(side.units)) == len(np.unique(other.units))


def moved_to(side: Side, decisions: Decisions, reordered: bool) -> Decisions | None:
    """Decisions on another side, as they would be on this one; None unless it has the same pairs, labels and units."""
    other = decisions.side
    if (side.task, other.task, side.classes, len(side)) != ("pairs", "pairs", other.classes, len(other)):
        return None
    (pairs, here), (others, there) = _sorted_pairs(side), _sorted_pairs(other)
    if pairs != others or not (reordered or np.array_equal(here, there)):
        return None
    if not _same_units(side, here, other, there):
        return None
    positions = here[np.argsort(there)][decisions.positions]
    order = np.argsort(positions)
    return evolve(
        decisions,
        side=side,
        positions=positions[order],
        confidences=decisions.confidences[order],
        predicted_class=decisions.predicted_class[order],
    )
