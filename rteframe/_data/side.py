"""One side of an experiment: pairs and their gold labels."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
from attrs import evolve, field, frozen

from rteframe._base.arrays import Bools, Ints, compact
from rteframe._base.hashing import digest
from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED, UNLABELLED
from rteframe._data.clusters import Clusters, clusters_of
from rteframe._data.gold import Gold
from rteframe._data.layout import Layout, Task, pick, renumber
from rteframe._data.records import Pair
from rteframe._data.sentences import Documents
from rteframe._files.labels import FOLDED

# Iterating makes this many pairs at a time.
_BLOCK = 10_000
_PAIR_LABELS = {ENTAILMENT: True, NOT_ENTAILED: False, UNLABELLED: None}


@frozen(slots=False, eq=False)
class Side:
    """The training data or the test data, with what is known of where it came from."""

    layout: Layout
    gold: Gold
    name: str = "data in memory"
    reader: str | None = None
    notes: Sequence[str] = ()
    details: Mapping[str, str] = field(factory=dict)
    # The header and the rows of the table that it was read from.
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

    def with_classes(self, classes: int) -> Side:
        """The side as it is judged among two classes or three. With three, the note on merged classes goes."""
        notes = [note for note in self.notes if classes == 2 or note != FOLDED]
        return evolve(self, classes=classes, notes=notes)

    def without_questions(self) -> Side:
        listing = self.layout.listing
        if listing is None:
            return self
        return evolve(self, layout=evolve(self.layout, listing=evolve(listing, questions=None)))

    def gold_class_at(self, positions: Ints) -> Ints:
        """The gold class index, or `UNLABELLED`, at each of some sorted positions."""
        return self.gold.class_at(positions, self.classes)

    def labelled_positions(self) -> Ints:
        every = np.arange(len(self))
        if not self.unlabelled:
            return every
        return np.flatnonzero(self.gold_class_at(every) != UNLABELLED)

    @property
    def groups(self) -> Sequence[str]:
        """The names of the subtasks or topics."""
        return self.layout.group_names

    def __iter__(self) -> Iterator[Pair]:
        for start in range(0, len(self), _BLOCK):
            yield from self.pairs_at(np.arange(start, min(start + _BLOCK, len(self))))

    def pairs_at(self, positions: Ints) -> list[Pair]:
        """The pairs at some sorted positions. Their labels are True, False or None, even with three classes."""
        layout = self.layout
        texts, hypotheses = layout.strings(positions)
        labels = [_PAIR_LABELS[index] for index in self.gold.class_at(positions, 2).tolist()]
        groups = pick(layout.group_names, layout.groups_at(positions))
        meta = self.meta
        metas = [{name: column[at] for name, column in meta.items()} if meta else None for at in positions.tolist()]
        ids = layout.pair_ids(positions)
        no_lines = repeat(None)
        questions = [question or None for question in layout.questions_at(positions)]
        return list(map(Pair, texts, hypotheses, labels, ids, groups, metas, no_lines, questions))

    @property
    def source_table(self) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        """`source_rows` where they have a row for each pair, and else an empty table."""
        if self.source_rows and len(self.source_rows[1]) == len(self):
            return self.source_rows
        return (), ()

    @property
    def meta(self) -> Mapping[str, Sequence[str]]:
        return self.layout.listing.meta if self.layout.listing else {}

    @property
    def pair_columns(self) -> Mapping[str, Sequence[str]]:
        """What the pairs themselves offer for units and slices: their meta, and their questions."""
        if self.layout.questions is None:
            return self.meta
        return {"question": self.layout.questions, **self.meta}

    @cached_property
    def digest(self) -> str:
        """A hash of the ids, groups, strings and gold, whatever file they came from.

        Stored runs hold it, so what goes into it must not change.
        """
        layout = self.layout
        sentences, row_of = self._distinct_strings()
        strings = [sentences, layout.group_names, layout.texts.ids, layout.hypotheses.ids]
        arrays = [
            row_of[layout.texts.sentence],
            layout.texts.group,
            row_of[layout.hypotheses.sentence],
            layout.hypotheses.group,
            self.gold.positive,
            self.gold.unlabelled,
        ]
        if self.classes == 3 and self.gold.contradiction is not None:
            arrays.append(self.gold.contradiction)
        if layout.listing:
            strings.append(layout.listing.ids or [])
            arrays += [layout.listing.text, layout.listing.hypothesis]
        return digest(layout.task, self.gold.blind, strings, *(array.astype("<i8").tobytes() for array in arrays))

    def _distinct_strings(self) -> tuple[list[str], Ints]:
        """Each string once, and each table row's place among them.

        The table has a row for each way in which a string was cut into documents.
        """
        raws = self.layout.table.raws
        if not self.documents:
            return raws, np.arange(len(raws))
        place_of = {raw: place for place, raw in enumerate(dict.fromkeys(raws))}
        return list(place_of), np.array([place_of[raw] for raw in raws])

    @cached_property
    def identity(self) -> str:
        """The digest, with all that can change a result but not what is tested: meta, documents, units, questions."""
        if self.layout.questions is None:
            return self.identity_without_questions
        return f"{self.identity_without_questions}?{digest(self.layout.questions)[:8]}"

    @cached_property
    def identity_without_questions(self) -> str:
        """The identity, as far as it matters to a part that reads no question."""
        identity = self.digest
        raws = self.layout.table.raws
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
        """A side of just some hypotheses and their pairs."""
        layout = self.layout.select(hypotheses)
        if self.layout.listing:
            gold = self.gold.select(self.layout.positions_of(hypotheses))
        else:
            gold = self._select_crossed_gold(hypotheses, layout)
        units = None if self.units is None else compact(self.units[hypotheses])[1]
        source_rows = self.source_rows
        if source_rows:
            header, rows = source_rows
            source_rows = header, [rows[position] for position in self.layout.positions_of(hypotheses).tolist()]
        return evolve(self, layout=layout, gold=gold, units=units, source_rows=source_rows)

    def _select_crossed_gold(self, hypotheses: Bools, selected: Layout) -> Gold:
        """Only the positives are moved, as a crossed side may have too many pairs to list."""
        text, hypothesis = self.layout.locate(self.gold.positive)
        kept = hypotheses[hypothesis]
        text = renumber(text[kept], self.layout.texts_beside(hypotheses))
        hypothesis = renumber(hypothesis[kept], hypotheses)
        return self.gold._replace(positive=selected.crossed_positions(text, hypothesis))
