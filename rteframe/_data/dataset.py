"""One side of an experiment: pairs and their gold labels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rteframe._base.arrays import Bools, Ints
from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._base.messages import counted
from rteframe._data.building import Gold, Pair, Topic, lay_out_pairs, lay_out_topics
from rteframe._data.layout import Layout, Task, pick

_BLOCK = 10_000


class Dataset:
    """Pairs, with gold labels where they are known. Iterating gives each as a `Pair`.

    A reader may fill in `notes` (shown with every result), `details` (shown by `data show`) and
    `source_rows` (a header and a row a pair, which `predict` writes back out).
    """

    def __init__(self, layout: Layout, gold: Gold) -> None:
        self._layout, self._gold = layout, gold
        self.name = "data in memory"
        self.reader: str | None = None
        self.notes: list[str] = []
        self.details: dict[str, str] = {}
        self.source_rows: tuple[Sequence[str], Sequence[Sequence[Any]]] | None = None

    @classmethod
    def from_pairs(cls, pairs: Iterable[Pair], task: Task = "pairs") -> Dataset:
        """A dataset of just these pairs. For the search task, a pair's group is its topic."""
        return cls(*lay_out_pairs(list(pairs), task))

    @classmethod
    def from_lists(
        cls, texts: Iterable[str], hypotheses: Iterable[str], labels: Iterable[bool | None] | None = None
    ) -> Dataset:
        """A dataset from parallel lists."""
        columns: list[list[Any]] = [list(column) for column in (texts, hypotheses, labels) if column is not None]
        if len(set(map(len, columns))) > 1:
            raise InputError(f"the lists differ in length: {', '.join(str(len(c)) for c in columns)}.")
        return cls.from_pairs(map(Pair, *columns))

    @classmethod
    def from_topics(cls, topics: Iterable[Topic]) -> Dataset:
        """A search dataset."""
        given = list(topics)
        dataset = cls(*lay_out_topics(given))
        if outside := sum(len(set(topic.positives or ())) for topic in given) - dataset.positive:
            dataset.notes.append(f"Not judged: {counted(outside, 'gold pair')} outside the candidate lists.")
        return dataset

    @property
    def task(self) -> Task:
        return self._layout.task

    def __len__(self) -> int:
        return len(self._layout)

    @property
    def positive(self) -> int:
        return len(self._gold.positive)

    @property
    def negative(self) -> int:
        return len(self) - self.positive - self.unlabelled

    @property
    def unlabelled(self) -> int:
        return len(self) if self._gold.blind else len(self._gold.unlabelled)

    @property
    def groups(self) -> Sequence[str]:
        """The names of the subtasks or topics."""
        return tuple(self._layout.group_names)

    def __iter__(self) -> Iterator[Pair]:
        for start in range(0, len(self), _BLOCK):
            yield from self._pairs_at(np.arange(start, min(start + _BLOCK, len(self))))

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self):,} pairs, {self.positive:,} positive>"

    def _pairs_at(self, positions: Ints) -> list[Pair]:
        """The pairs at some sorted positions."""
        layout = self._layout
        labels = [None if label < 0 else bool(label) for label in self._gold.at(positions).tolist()]
        groups = pick(layout.group_names, layout.groups_at(positions))
        meta = [{name: column[at] for name, column in self._meta.items()} or None for at in positions.tolist()]
        return list(map(Pair, *layout.strings(positions), labels, layout.pair_ids(positions), groups, meta))

    @property
    def _meta(self) -> Mapping[str, Sequence[str]]:
        return self._layout.listing.meta if self._layout.listing else {}

    @cached_property
    def _digest(self) -> str:
        """Stands for the ids, groups, strings and gold, whatever file they came from."""
        layout, gold = self._layout, self._gold
        strings = [layout.table.raws, layout.group_names, layout.texts.ids, layout.hypotheses.ids]
        arrays = [layout.texts.sentence, layout.texts.group, layout.hypotheses.sentence, layout.hypotheses.group]
        arrays += [gold.positive, gold.unlabelled]
        if layout.listing:
            strings.append(layout.listing.ids or [])
            arrays += [layout.listing.text, layout.listing.hypothesis]
        return digest(layout.task, gold.blind, strings, *(array.astype("<i8").tobytes() for array in arrays))

    @cached_property
    def _identity(self) -> str:
        """The digest, and `meta` too: that can change a score, though not what is being tested."""
        return f"{self._digest}+{digest(self._meta)[:8]}" if self._meta else self._digest

    def _select(self, hypotheses: Bools) -> Dataset:
        layout, gold = self._layout.select(hypotheses), self._gold
        if self._layout.listing:
            positions = self._layout.positions_of(hypotheses)
            labels = gold.at(positions)
            gold = Gold(np.flatnonzero(labels == 1), np.flatnonzero(labels < 0), bool((labels < 0).all()))
        else:
            text, hypothesis = self._layout.locate(gold.positive)
            kept = hypotheses[hypothesis]
            text = (np.cumsum(self._layout.texts_beside(hypotheses)) - 1)[text[kept]]
            hypothesis = (np.cumsum(hypotheses) - 1)[hypothesis[kept]]
            gold = gold._replace(positive=layout.crossed_positions(text, hypothesis))
        part = Dataset(layout, gold)
        part.name, part.reader, part.notes = self.name, self.reader, list(self.notes)
        if self.source_rows:
            header, rows = self.source_rows
            part.source_rows = header, [rows[at] for at in self._layout.positions_of(hypotheses).tolist()]
        return part
