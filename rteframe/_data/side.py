"""One side of an experiment: pairs and their gold labels."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, field, frozen

from rteframe._base.arrays import Bools, Ints, compact, find_sorted
from rteframe._base.hashing import digest
from rteframe._data.classes import UNLABELLED
from rteframe._data.clusters import Clusters, clusters_of
from rteframe._data.gold import Gold
from rteframe._data.layout import Layout, Task, pick
from rteframe._data.records import Pair
from rteframe._data.sentences import Documents

_BLOCK = 10_000


@frozen(slots=False, eq=False)
class Side:
    layout: Layout
    gold: Gold
    name: str = "data in memory"
    reader: str | None = None
    notes: Sequence[str] = ()
    details: Mapping[str, str] = field(factory=dict)
    source_rows: tuple[Sequence[str], Sequence[Sequence[Any]]] | None = None
    # The file or folder that it was read from.
    path: Path | None = None
    # With 3, neutral and contradiction are kept apart.
    classes: int = 2
    # Whether a limit cut it down.
    is_sample: bool = False
    # For a sample of a training side, the digest of the whole.
    sampled_from: str | None = None
    # For each hypothesis, the number of the unit that the user put it in; and the column that said so.
    units: Ints | None = None
    unit_column: str | None = None

    @property
    def task(self) -> Task:
        return self.layout.task

    def __len__(self) -> int:
        return len(self.layout)

    @property
    def positive(self) -> int:
        return len(self.gold.positive)

    @property
    def negative(self) -> int:
        return len(self) - self.positive - self.unlabelled

    @property
    def unlabelled(self) -> int:
        return len(self) if self.gold.blind else len(self.gold.unlabelled)

    @property
    def class_counts(self) -> Ints:
        """The number of pairs in each class, by index."""
        if self.classes == 2:
            return np.array([self.positive, self.negative])
        if self.gold.contradiction is None:
            return np.array([self.positive, 0, 0])
        contradictions = len(self.gold.contradiction)
        return np.array([self.positive, self.negative - contradictions, contradictions])

    def gold_class_at(self, positions: Ints) -> Ints:
        """The gold class index, or `UNLABELLED`, at each of some sorted positions."""
        return self.gold.class_at(positions, self.classes)

    def labelled_positions(self) -> Ints:
        every = np.arange(len(self))
        if not self.unlabelled:
            return every
        return every[self.gold_class_at(every) != UNLABELLED]

    @property
    def groups(self) -> Sequence[str]:
        """The names of the subtasks or topics."""
        return self.layout.group_names

    def __iter__(self) -> Iterator[Pair]:
        for start in range(0, len(self), _BLOCK):
            yield from self.pairs_at(np.arange(start, min(start + _BLOCK, len(self))))

    def pairs_at(self, positions: Ints) -> list[Pair]:
        """The pairs at some sorted positions."""
        layout = self.layout
        labels = [None if label < 0 else bool(label) for label in self.gold.at(positions).tolist()]
        groups = pick(layout.group_names, layout.groups_at(positions))
        meta = [{name: column[at] for name, column in self.meta.items()} or None for at in positions.tolist()]
        return list(map(Pair, *layout.strings(positions), labels, layout.pair_ids(positions), groups, meta))

    @property
    def meta(self) -> Mapping[str, Sequence[str]]:
        return self.layout.listing.meta if self.layout.listing else {}

    @cached_property
    def digest(self) -> str:
        """Stands for the ids, groups, strings and gold, whatever file they came from."""
        layout, gold = self.layout, self.gold
        raws, rows = layout.table.raws, np.arange(len(layout.table.raws))
        if self.documents:  # A string has a row for each way in which it was cut into documents.
            first = {raw: row for row, raw in enumerate(dict.fromkeys(raws))}
            raws, rows = list(first), np.array([first[raw] for raw in raws])
        strings = [raws, layout.group_names, layout.texts.ids, layout.hypotheses.ids]
        arrays = [rows[layout.texts.sentence], layout.texts.group]
        arrays += [rows[layout.hypotheses.sentence], layout.hypotheses.group]
        arrays += [gold.positive, gold.unlabelled]
        if self.classes == 3 and gold.contradiction is not None:
            arrays.append(gold.contradiction)
        if layout.listing:
            strings.append(layout.listing.ids or [])
            arrays += [layout.listing.text, layout.listing.hypothesis]
        return digest(layout.task, gold.blind, strings, *(array.astype("<i8").tobytes() for array in arrays))

    @cached_property
    def identity(self) -> str:
        """The digest, with `meta`, `documents` and `units`: those can change a score, though not what is tested."""
        identity, raws = self.digest, self.layout.table.raws
        if self.meta:
            identity += "+" + digest(self.meta)[:8]
        if self.documents and len(set(raws)) < len(raws):
            # The digest does not tell which pair has which division of a string.
            identity += "~" + digest(self.documents, self.layout.texts.sentence.tolist())[:8]
        elif self.documents:
            identity += "~" + digest(self.documents)[:8]
        if self.units is not None:
            identity += "#" + digest(self.units.tolist())[:8]
        return identity

    @cached_property
    def clusters(self) -> Clusters:
        return clusters_of(self.layout, self.units)

    @cached_property
    def documents(self) -> dict[int, list[int]]:
        """For each row of the sentence table that was given as a list, the lengths of its items."""
        raws = enumerate(self.layout.table.raws)
        return {row: list(map(len, raw.items)) for row, raw in raws if isinstance(raw, Documents)}

    def select(self, hypotheses: Bools) -> Side:
        layout, gold = self.layout.select(hypotheses), self.gold
        if self.layout.listing:
            positions = self.layout.positions_of(hypotheses)
            labels = gold.at(positions)
            contradiction = None if gold.contradiction is None else find_sorted(positions, gold.contradiction)[0]
            gold = Gold(
                np.flatnonzero(labels == 1), np.flatnonzero(labels < 0), bool((labels < 0).all()), contradiction
            )
        else:
            text, hypothesis = self.layout.locate(gold.positive)
            kept = hypotheses[hypothesis]
            text = (np.cumsum(self.layout.texts_beside(hypotheses)) - 1)[text[kept]]
            hypothesis = (np.cumsum(hypotheses) - 1)[hypothesis[kept]]
            gold = gold._replace(positive=layout.crossed_positions(text, hypothesis))
        units = None if self.units is None else compact(self.units[hypotheses])[1]
        part = evolve(self, layout=layout, gold=gold, units=units)
        if not self.source_rows:
            return part
        header, rows = self.source_rows
        return evolve(part, source_rows=(header, [rows[at] for at in self.layout.positions_of(hypotheses).tolist()]))
