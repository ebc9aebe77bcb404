"""A side as users and readers hold it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from attrs import evolve

from rteframe._base.errors import InputError
from rteframe._base.messages import counted
from rteframe._data.building import lay_out_pairs, lay_out_topics, pair_ids
from rteframe._data.layout import Task
from rteframe._data.records import ContradictionPair, NeutralPair, Pair, Topic
from rteframe._data.side import Side


class _Default(str):
    """A default that can be told from an equal argument."""


_UNNAMED_TASK: Any = _Default("pairs")


class Dataset:
    """Pairs, with gold labels where they are known. Iterating gives each as a `Pair`.

    A reader may fill in `notes` (shown with every result), `details` (shown by `data show`) and
    `source_rows` (a header and a row a pair, which `predict` writes back out).
    """

    def __init__(self, side: Side) -> None:
        self._side = side
        self.name = side.name
        self.reader = side.reader
        self.source_rows = side.source_rows
        self.notes = list(side.notes)
        self.details = dict(side.details)

    @classmethod
    def from_pairs(cls, pairs: Iterable[Pair], task: Task = _UNNAMED_TASK) -> Dataset:
        """A dataset of just these pairs. For the search task, a pair's group is its topic.

        By default the task is `"pairs"`, but a `Dataset` keeps its own.
        """
        if isinstance(pairs, Dataset) and (task is _UNNAMED_TASK or task == pairs.task):
            return cls(side_of(pairs))
        if task is _UNNAMED_TASK:
            task = "pairs"
        given = list(pairs)
        layout, gold = lay_out_pairs(given, task)
        _, notes = pair_ids(given)
        return cls(Side(layout, gold, notes=notes))

    @classmethod
    def from_lists(
        cls, texts: Iterable[str], hypotheses: Iterable[str], labels: Iterable[bool | None] | None = None
    ) -> Dataset:
        """A dataset from parallel lists."""
        columns: list[list[Any]] = [list(column) for column in (texts, hypotheses, labels) if column is not None]
        lengths = [len(column) for column in columns]
        if len(set(lengths)) > 1:
            raise InputError(f"the lists differ in length: {', '.join(map(str, lengths))}.")
        return cls.from_pairs(map(Pair, *columns))

    @classmethod
    def from_topics(cls, topics: Iterable[Topic]) -> Dataset:
        """A search dataset."""
        given = list(topics)
        dataset = cls(Side(*lay_out_topics(given)))
        named_positives = sum(len(set(topic.positives or ())) for topic in given)
        outside = named_positives - dataset.positive
        if outside:
            dataset.notes.append(f"Not judged: {counted(outside, 'gold pair')} outside the candidate lists.")
        return dataset

    @property
    def task(self) -> Task:
        return self._side.task

    @property
    def positive(self) -> int:
        return self._side.positive

    @property
    def negative(self) -> int:
        return self._side.negative

    @property
    def unlabelled(self) -> int:
        return self._side.unlabelled

    @property
    def groups(self) -> Sequence[str]:
        """The names of the subtasks or topics."""
        return tuple(self._side.groups)

    def __len__(self) -> int:
        return len(self._side)

    def __iter__(self) -> Iterator[Pair]:
        contradiction = self._side.gold.contradiction
        if contradiction is None:
            yield from self._side
            return
        contradicted = set(contradiction.tolist())
        for position, pair in enumerate(self._side):
            if position in contradicted:
                yield ContradictionPair(*pair)
            elif pair.label is False:
                yield NeutralPair(*pair)
            else:
                yield pair

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self):,} pairs, {self.positive:,} positive>"


def side_of(dataset: Dataset) -> Side:
    """The side that a dataset wraps, with whatever a reader or a user has filled in since."""
    return evolve(
        dataset._side,  # noqa: SLF001
        name=dataset.name,
        reader=dataset.reader,
        notes=dataset.notes,
        details=dataset.details,
        source_rows=dataset.source_rows,
    )
