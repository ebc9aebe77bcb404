"""Recognising the same pairs and labels in files that differ in their order, ids, groups or format.

Each pair gets a 64-bit key. The keys come from Python's own hash of strings, so they are never stored.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeAlias, TypeVar

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray

from rteframe._base.arrays import Ints
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions
from rteframe._data.layout import pick
from rteframe._data.side import Side

_Keys: TypeAlias = NDArray[np.uint64]
_Value = TypeVar("_Value")


@frozen(slots=False, eq=False)
class Content:
    """What a side tests: its pairs, its labels, and which pairs belong together.

    `folds` has the fold of each hypothesis, under cross-validation.
    """

    side: Side
    folds: Ints | None = None

    @cached_property
    def keys(self) -> _Keys:
        """For each pair, a number that stands for its sentences, its label, and all that is in its unit or fold."""
        side = self.side
        layout = side.layout
        every = np.arange(len(side))
        texts, hypotheses = layout.locate(every)
        # Formats differ in whether they keep the spaces round a sentence.
        sentences = _keys_of(raw.strip() for raw in layout.table.raws)
        keys = _mixed(sentences[layout.texts.sentence[texts]], sentences[layout.hypotheses.sentence[hypotheses]])
        keys = _mixed(keys, side.gold_class_at(every).astype(np.uint64))
        partitions = [side.units, self.folds]
        if side.task == "search":
            partitions += [np.arange(len(layout.hypotheses)), layout.hypotheses.group]
        for partition in partitions:
            if partition is not None:
                keys = _mixed(keys, _sum_of_part(keys, partition[hypotheses]))
        return keys

    @cached_property
    def fingerprint(self) -> int:
        """Equal for two sides with the same content, in whatever order."""
        return int(self.keys.sum())


@frozen(slots=False, eq=False)
class Alignment:
    """Moves what is known of the pairs of a `copy` to the same pairs of the `target`."""

    copy: Content
    target: Content

    @cached_property
    def positions(self) -> Ints:
        """For each pair of the copy, its position in the target."""
        both = [self.copy, self.target]
        keys = [content.keys for content in both]
        # A pair that is there several times is matched by whatever else the two sides agree on, and else in order.
        repeated = [_repeated(each) for each in keys]
        for detail in (_questions, _groups, _ids):
            refined = [each.copy() for each in keys]
            for content, own, at in zip(both, refined, repeated, strict=True):
                own[at] = _mixed(own[at], _keys_of(detail(content.side, at)))
            if refined[0].sum() == refined[1].sum():
                keys = refined
        in_copy, in_target = (_in_order(content.side, own) for content, own in zip(both, keys, strict=True))
        positions = np.empty_like(in_target)
        positions[in_copy] = in_target
        return positions

    def decisions(self, decisions: Decisions) -> Decisions:
        positions = self.positions[decisions.positions]
        rows = np.argsort(positions)
        failed = decisions.failed_positions
        return evolve(
            decisions,
            side=self.target.side,
            positions=positions[rows],
            confidences=decisions.confidences[rows],
            predicted_class=decisions.predicted_class[rows],
            probabilities=None if decisions.probabilities is None else decisions.probabilities[rows],
            failed_positions=None if failed is None else np.sort(self.positions[failed]),
            findings=None if decisions.findings is None else self.by_position(decisions.findings),
            skipped=self.by_position(decisions.skipped),
            folds=None if decisions.folds is None else self.target.folds,
        )

    def by_position(self, values: Mapping[int, _Value]) -> dict[int, _Value]:
        return {int(self.positions[position]): value for position, value in values.items()}

    def columns(self, columns: Columns) -> Columns:
        rows = np.argsort(self.positions).tolist()
        return {name: None if cells is None else [cells[row] for row in rows] for name, cells in columns.items()}


def _keys_of(strings: Iterable[str]) -> _Keys:
    return np.fromiter(map(hash, strings), np.int64).view(np.uint64)


def _mixed(keys: _Keys, more: _Keys) -> _Keys:
    """A key for each two keys, by SplitMix64's finaliser. Sums of such keys collide only by chance."""
    mixed: _Keys = keys * np.uint64(0x9E3779B97F4A7C15) + more
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed


def _sum_of_part(keys: _Keys, parts: Ints) -> _Keys:
    """For each key, the sum of those in its part. That stands for the part, however the parts are numbered."""
    sums = np.zeros(int(parts.max()) + 1, dtype=np.uint64)
    np.add.at(sums, parts, keys)
    return sums[parts]


def _repeated(keys: _Keys) -> Ints:
    _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.flatnonzero(counts[places] > 1)


def _in_order(side: Side, keys: _Keys) -> Ints:
    """The positions by their keys. Of two hypotheses that are alike, the pairs of the first come first."""
    return np.lexsort((side.layout.hypothesis_at(np.arange(len(side))), keys))


def _questions(side: Side, positions: Ints) -> list[str]:
    return side.layout.questions_at(positions)


def _groups(side: Side, positions: Ints) -> list[str]:
    return pick(side.groups, side.layout.groups_at(positions))


def _ids(side: Side, positions: Ints) -> list[str]:
    return side.layout.pair_ids(positions)
