"""Seeded folds and samples. Both keep a hypothesis whole, and in search a topic."""

from typing import Literal, TypeAlias

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Bools, Ints, compact
from rteframe._base.errors import InputError
from rteframe._base.messages import counted
from rteframe._data.side import Side

Folds: TypeAlias = int | Literal["group"]
_SAMPLE = "A sample of"


def _positives(side: Side) -> Ints:
    layout = side.layout
    return np.bincount(layout.hypothesis_at(side.gold.positive), minlength=len(layout.hypotheses))


def has_twins(side: Side) -> bool:
    """Whether some texts of a pairs dataset differ only in case, spacing or Unicode form."""
    return side.task == "pairs" and bool((side.layout.same_texts != side.layout.texts.sentence).any())


def fold_units(side: Side, among: Bools, part_twins: bool = False) -> Ints:
    """For each of some hypotheses, a number shared by those that a fold must not part."""
    layout = side.layout
    units = layout.texts.sentence if part_twins and layout.task == "pairs" else layout.units
    if layout.task == "search" and len(np.unique(units[among])) == 1:
        units = np.arange(len(among))
    return compact(units[among])[1]


def assign_folds(side: Side, folds: Folds, seed: int, among: Bools | None = None, part_twins: bool = False) -> Ints:
    """The fold of each hypothesis, or -1 for one that is not `among` those to split.

    `part_twins` gives the folds of release 0.1.0, which kept only identical texts together.
    """
    layout = side.layout
    among = np.ones(len(layout.hypotheses), dtype=bool) if among is None else among
    units = fold_units(side, among, part_twins)
    if folds == "group" and layout.task == "pairs":
        units = compact(layout.hypotheses.group[among])[1]
    count = int(units.max()) + 1
    sampled = " after --limit cut it down" if any(note.startswith(_SAMPLE) for note in side.notes) else ""
    if folds == "group":
        if count < 2:
            raise InputError(f"{side.name} has one group{sampled}, so none can be left out. Use --cv 5.")
        fold_of_unit: Ints = np.arange(count)
    elif count < folds:
        unit = "distinct texts" if layout.task == "pairs" else "topics (or hypotheses of its one topic)"
        raise InputError(f"{folds} folds need as many {unit}, and {side.name} has {count}{sampled}.")
    else:
        # Dealing out units that are sorted by size and positives gives each fold the same mix.
        sizes = np.bincount(units, layout.sizes[among])
        positives = np.bincount(units, _positives(side)[among])
        shuffle = np.random.default_rng(seed).permutation(count)
        keys = (shuffle, positives, sizes) if layout.task == "pairs" else (shuffle, positives > 0)
        fold_of_unit = np.argsort(np.lexsort(keys)) % folds
    assigned = np.full(len(among), -1)
    assigned[among] = fold_of_unit[units]
    return assigned


def sample(side: Side, limit: int | None, seed: int) -> Side:
    """About `limit` pairs, with the classes in proportion; in search, whole topics until there are enough."""
    if limit is None or limit >= len(side):
        return side
    layout = side.layout
    units = np.arange(len(side)) if layout.task == "pairs" else layout.units
    order = np.random.default_rng(seed).permutation(int(units.max()) + 1)
    if layout.task == "pairs":
        positive = _positives(side)[order] > 0
        progress = np.empty(len(order))
        for alike in (positive, ~positive):
            progress[alike] = np.linspace(0, 1, int(alike.sum()), endpoint=False)
        order = order[np.argsort(progress, kind="stable")]
    enough = np.searchsorted(np.cumsum(np.bincount(units, layout.sizes)[order]), limit) + 1
    part = side.select(np.isin(units, order[:enough]))
    return evolve(part, notes=[*side.notes, f"{_SAMPLE} {side.name}: {counted(len(part), 'pair')} of {len(side):,}."])
