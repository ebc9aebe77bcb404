"""Which text meets which hypothesis in a dataset. Nothing here knows a label.

Every pair has a position, from 0 up. A listed dataset names its pairs one by one. In a crossed one each
hypothesis in turn meets the texts of its topic, so positions are worked out and never stored.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from attrs import field, frozen

from rteframe._base.arrays import Bools, Ints, compact, offsets, ranges
from rteframe._data.sentences import Documents, SentenceTable, same_text

Task: TypeAlias = Literal["pairs", "search"]
_IN_A_DOCUMENT = re.compile(r"(.+):([0-9]{1,9})", re.DOTALL)
# Wider than any sentence number, so that no step leads from one document into the next.
_DOCUMENT_WIDTH = 10**10


def pick(values: Sequence[str], places: Ints) -> list[str]:
    """The strings at some places."""
    return list(map(values.__getitem__, places.tolist()))


def renumber(numbers: Ints, kept: Bools) -> Ints:
    """The numbers that some kept items have once all the items that are not kept are gone."""
    return (np.cumsum(kept) - 1)[numbers]


def _as_given(string: str) -> str | tuple[str, ...]:
    """Two lists of documents may join to one string, and are still two texts."""
    return tuple(string.items) if isinstance(string, Documents) else string


@frozen(eq=False)
class Items:
    """The texts, or the hypotheses: each one's id, row in the sentence table, and group."""

    ids: list[str]
    sentence: Ints
    group: Ints

    def __len__(self) -> int:
        return len(self.ids)


@frozen(eq=False)
class Listing:
    """The text and hypothesis of each pair, with the pairs' own ids where they have any."""

    text: Ints
    hypothesis: Ints
    ids: list[str] | None = None
    meta: dict[str, list[str]] = field(factory=dict)
    # What each pair's hypothesis answers, or "". None where no pair has a question.
    questions: list[str] | None = None


@frozen(eq=False, slots=False)
class Layout:
    """A dataset's texts and hypotheses, and the pairs that they form. Without a `listing` it is crossed."""

    task: Task
    table: SentenceTable
    group_names: list[str]
    texts: Items
    hypotheses: Items
    listing: Listing | None

    def __len__(self) -> int:
        return int(self._first_position[-1])

    @cached_property
    def first_text(self) -> Ints:
        """Where each topic's texts start, in a crossed dataset."""
        return offsets(np.bincount(self.texts.group, minlength=len(self.group_names)))

    @cached_property
    def sizes(self) -> Ints:
        """The number of pairs of each hypothesis."""
        if self.listing:
            return np.bincount(self.listing.hypothesis, minlength=len(self.hypotheses))
        return np.diff(self.first_text)[self.hypotheses.group]

    @cached_property
    def _first_position(self) -> Ints:
        """Where each hypothesis's pairs start in a crossed dataset, and then the number of pairs."""
        return offsets(self.sizes)

    def hypothesis_at(self, positions: Ints) -> Ints:
        if self.listing:
            return self.listing.hypothesis[positions]
        return np.searchsorted(self._first_position, positions, side="right") - 1

    def locate(self, positions: Ints) -> tuple[Ints, Ints]:
        """The text and the hypothesis of each position."""
        hypotheses = self.hypothesis_at(positions)
        if self.listing:
            return self.listing.text[positions], hypotheses
        return positions - self._shift[hypotheses], hypotheses

    def crossed_positions(self, texts: Ints, hypotheses: Ints) -> Ints:
        """The reverse of `locate`, in a crossed dataset."""
        return self._shift[hypotheses] + texts

    @cached_property
    def _shift(self) -> Ints:
        """For each hypothesis, what is added to a text's number to give the position of their pair."""
        return self._first_position[:-1] - self.first_text[self.hypotheses.group]

    def positions_of(self, hypotheses: Bools) -> Ints:
        """The positions of all the pairs of some hypotheses."""
        if self.listing:
            return np.flatnonzero(hypotheses[self.listing.hypothesis])
        return ranges(self._first_position[:-1][hypotheses], self.sizes[hypotheses])

    def texts_beside(self, hypotheses: Bools) -> Bools:
        """The texts that go with some hypotheses: their own, or in search those of their topics."""
        if self.task == "pairs":
            return hypotheses
        return np.isin(self.texts.group, self.hypotheses.group[hypotheses])

    def corpus(self, hypotheses: Bools) -> Ints:
        """The table rows of the distinct texts that go with some hypotheses."""
        return compact(self.texts.sentence[self.texts_beside(hypotheses)])[0]

    def groups_at(self, positions: Ints) -> Ints:
        return self.hypotheses.group[self.hypothesis_at(positions)]

    def meta_at(self, positions: Ints) -> dict[str, list[str]]:
        """What else the file says of some pairs, by column."""
        columns = self.listing.meta if self.listing else {}
        return {name: pick(values, positions) for name, values in columns.items()}

    @property
    def questions(self) -> list[str] | None:
        """Each pair's question; None where no pair has one."""
        return self.listing.questions if self.listing else None

    def questions_at(self, positions: Ints) -> list[str]:
        """The question at each position, which is empty where the pair has none."""
        return pick(self.questions, positions) if self.questions else [""] * len(positions)

    def _questions_to_list(self, positions: Ints) -> list[str] | None:
        if self.questions is None:
            return None
        questions = self.questions_at(positions)
        return questions if any(questions) else None

    def strings(self, positions: Ints) -> tuple[list[str], list[str]]:
        """The text and the hypothesis at each position, as written."""
        texts, hypotheses = self.locate(positions)
        raws = self.table.raws
        return pick(raws, self.texts.sentence[texts]), pick(raws, self.hypotheses.sentence[hypotheses])

    def pair_ids(self, positions: Ints) -> list[str]:
        """The pairs' own ids, or else `TOPIC/HYPOTHESIS/TEXT`."""
        if self.listing and self.listing.ids is not None:
            return pick(self.listing.ids, positions)
        texts, hypotheses = self.locate(positions)
        topics = pick(self.group_names, self.hypotheses.group[hypotheses])
        parts = zip(topics, pick(self.hypotheses.ids, hypotheses), pick(self.texts.ids, texts), strict=True)
        return list(map("/".join, parts))

    def positions_by_id(self, ids: Sequence[str]) -> Ints:
        """The position of each pair id, or -1 for one that the dataset lacks."""
        if self.listing:
            known = {pair_id: at for at, pair_id in enumerate(self.pair_ids(np.arange(len(self))))}
            return np.array([known.get(pair_id, -1) for pair_id in ids], dtype=np.int64)
        return np.array([self._crossed_position(pair_id) for pair_id in ids], dtype=np.int64)

    def _crossed_position(self, pair_id: str) -> int:
        hypothesis_of, text_of = self._items_by_id
        # Any of the three ids may itself hold a slash, so try each place where the last could start.
        cut = pair_id.rfind("/")
        while cut > 0:
            hypothesis = hypothesis_of.get(pair_id[:cut])
            if hypothesis is not None:
                topic = int(self.hypotheses.group[hypothesis])
                text = text_of.get((topic, pair_id[cut + 1 :]))
                if text is not None:
                    return int(self._shift[hypothesis]) + text
            cut = pair_id.rfind("/", 0, cut)
        return -1

    @cached_property
    def _items_by_id(self) -> tuple[dict[str, int], dict[tuple[int, str], int]]:
        """The number of each hypothesis by `TOPIC/HYPOTHESIS`, and of each text by its topic's number and its id."""
        topics = pick(self.group_names, self.hypotheses.group)
        hypothesis_keys = map("/".join, zip(topics, self.hypotheses.ids, strict=True))
        text_keys = zip(self.texts.group.tolist(), self.texts.ids, strict=True)
        hypothesis_of = {key: number for number, key in enumerate(hypothesis_keys)}
        text_of = {key: number for number, key in enumerate(text_keys)}
        return hypothesis_of, text_of

    def neighbours(self, texts: Ints, offset: int) -> Ints:
        """For some texts, the one that is `offset` sentences further on in its document, or -1.

        Only ids say what a document is. The order of a file may mean nothing, or give its labels away.
        """
        if offset == 0:
            return texts
        if self.task == "pairs" or abs(offset) > _DOCUMENT_WIDTH // 2:
            return np.full(len(texts), -1)
        addresses, order = self._addresses
        wanted = addresses[texts] + offset
        nearest = order[np.searchsorted(addresses, wanted, sorter=order).clip(max=len(order) - 1)]
        return np.where((addresses[nearest] == wanted) & (addresses[texts] >= 0), nearest, -1)

    @cached_property
    def _addresses(self) -> tuple[Ints, Ints]:
        """Each text's document and sentence as one number, negative where its id has none; and their order."""
        documents: dict[tuple[int, str], int] = {}
        addresses = np.full(len(self.texts), -_DOCUMENT_WIDTH)
        for text, (topic, text_id) in enumerate(zip(self.texts.group.tolist(), self.texts.ids, strict=True)):
            found = _IN_A_DOCUMENT.fullmatch(text_id)
            if found:
                document = documents.setdefault((topic, found[1]), len(documents))
                addresses[text] = document * _DOCUMENT_WIDTH + int(found[2])
        return addresses, np.argsort(addresses, kind="stable")

    def _first_alike(self, items: Items) -> Ints:
        rows, places = compact(items.sentence)
        first: dict[str, int] = {}
        firsts = [first.setdefault(same_text(self.table.raws[row]), row) for row in rows.tolist()]
        return np.array(firsts, dtype=np.int64)[places]

    @cached_property
    def same_texts(self) -> Ints:
        """For each text, the first row of the sentence table that is the same text, however it is written."""
        return self._first_alike(self.texts)

    @cached_property
    def same_hypotheses(self) -> Ints:
        """As `same_texts`, for each hypothesis."""
        return self._first_alike(self.hypotheses)

    def with_strings(self, positions: Ints, texts: Sequence[str], hypotheses: Sequence[str]) -> Layout:
        """A layout of other strings, whose pairs have the ids, groups, meta and questions of those at `positions`."""
        distinct = {_as_given(string): string for string in [*texts, *hypotheses]}
        row_of = {key: row for row, key in enumerate(distinct)}
        groups = self.groups_at(positions)

        def items(strings: Sequence[str]) -> Items:
            rows = np.array([row_of[_as_given(string)] for string in strings], dtype=np.int64)
            # The new strings have no ids, and so no place in a document.
            return Items([""] * len(strings), rows, groups)

        every = np.arange(len(positions))
        questions = self._questions_to_list(positions)
        listing = Listing(every, every, self.pair_ids(positions), self.meta_at(positions), questions)
        table = SentenceTable(list(distinct.values()))
        return Layout(self.task, table, self.group_names, items(texts), items(hypotheses), listing)

    def select(self, hypotheses: Bools) -> Layout:
        """The layout of some hypotheses and the texts that go with them."""
        texts = self.texts_beside(hypotheses)
        rows, _ = compact(np.concatenate([self.texts.sentence[texts], self.hypotheses.sentence[hypotheses]]))
        groups = np.unique(self.hypotheses.group[hypotheses])

        def narrow(items: Items, kept: Bools) -> Items:
            sentence = np.searchsorted(rows, items.sentence[kept])
            group = np.searchsorted(groups, items.group[kept])
            return Items(pick(items.ids, np.flatnonzero(kept)), sentence, group)

        listing = None
        if self.listing:
            positions = self.positions_of(hypotheses)
            listing = Listing(
                text=renumber(self.listing.text[positions], texts),
                hypothesis=renumber(self.listing.hypothesis[positions], hypotheses),
                ids=None if self.listing.ids is None else pick(self.listing.ids, positions),
                meta=self.meta_at(positions),
                questions=self._questions_to_list(positions),
            )
        return Layout(
            task=self.task,
            table=SentenceTable(pick(self.table.raws, rows)),
            group_names=pick(self.group_names, groups),
            texts=narrow(self.texts, texts),
            hypotheses=narrow(self.hypotheses, hypotheses),
            listing=listing,
        )
