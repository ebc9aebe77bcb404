"""Warnings that a test side repeats what was trained on.

Sides are compared by hashes, so that a saved system need hold no sentence.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rteframe._base.arrays import Ints, compact, members
from rteframe._base.messages import counted, listing, warn
from rteframe._data.clusters import joins_most, merge_clusters
from rteframe._data.layout import Items, Layout, pick
from rteframe._data.sentences import same_text
from rteframe._data.side import Side


class _TopicHashes(NamedTuple):
    name: int
    texts: frozenset[int]
    hypotheses: frozenset[int]


class SideHashes(NamedTuple):
    """The hash of each text and each hypothesis of a side, with its topic. With pairs, the nth of each go together."""

    texts: Ints
    hypotheses: Ints
    text_topics: Ints
    hypothesis_topics: Ints

    @classmethod
    def of(cls, side: Side) -> SideHashes:
        layout = side.layout
        names = _hashes(layout.group_names)
        return cls(
            texts=_item_hashes(layout, layout.texts),
            hypotheses=_item_hashes(layout, layout.hypotheses),
            text_topics=names[layout.texts.group],
            hypothesis_topics=names[layout.hypotheses.group],
        )

    @classmethod
    def of_training(cls, side: Side) -> SideHashes:
        """Without the unlabelled pairs, which take no part in training."""
        hashes = cls.of(side)
        if side.task != "pairs":
            return hashes
        labelled = side.labelled_positions()
        return cls(*(array[labelled] for array in hashes))

    def pairs(self) -> Iterator[tuple[int, int]]:
        return zip(self.texts.tolist(), self.hypotheses.tolist(), strict=True)

    def topics(self) -> list[_TopicHashes]:
        names = np.unique(self.text_topics)

        def by_topic(hashes: Ints, topics: Ints) -> list[frozenset[int]]:
            places = members(np.searchsorted(names, topics), len(names))
            return [frozenset(hashes[own].tolist()) for own in places]

        texts = by_topic(self.texts, self.text_topics)
        hypotheses = by_topic(self.hypotheses, self.hypothesis_topics)
        return list(map(_TopicHashes, names.tolist(), texts, hypotheses))


def overlap_warning(train: SideHashes, test: Side) -> str | None:
    """What to say where a test side has pairs or hypotheses, or in search topics, that were trained on."""
    shared = _shared_by_pairs(train, test) if test.task == "pairs" else _shared_by_topics(train, test)
    if shared is None:
        return None
    return f"the training and test sets share {shared}, which can flatter the figures."


def warn_of_shared_texts(side: Side) -> None:
    """For leaving one topic of a search out. Topics often share a heading, so only texts that entail count."""
    layout = side.layout
    topics = len(side.groups)
    if topics < 2:
        return
    entailing, _ = layout.locate(side.gold.positive)
    text_in_topic = np.unique(layout.same_texts[entailing] * topics + layout.texts.group[entailing])
    topics_of_text = np.bincount(text_in_topic // topics)
    shared = int((topics_of_text > 1).sum())
    if shared:
        warn(f"the groups, and so the folds, share {counted(shared, 'text')}, which can flatter the figures.")


def _shared_by_pairs(train: SideHashes, test: Side) -> str | None:
    hashes = SideHashes.of(test)
    seen = set(train.pairs())
    ids = [pair_id for pair_id, pair in zip(test.layout.texts.ids, hashes.pairs(), strict=True) if pair in seen]
    hypotheses = _pairs_with_seen_hypothesis(train, hashes)
    if not ids:
        return f"the hypotheses of {counted(hypotheses, 'pair')} of the {len(test):,} tested" if hypotheses else None
    shared = _some_of(ids, "pair", len(test))
    if hypotheses > len(ids):
        shared += f", and the hypotheses of {hypotheses - len(ids):,} more"
    return shared


def _pairs_with_seen_hypothesis(train: SideHashes, test: SideHashes) -> int:
    """How many test pairs have a hypothesis that was trained on; or 0, unless most do.

    It is also 0 where a few fixed hypotheses serve the whole task, as folds do not keep those together either.
    """
    seen = int(np.isin(test.hypotheses, train.hypotheses).sum())
    if 2 * seen <= len(test.hypotheses):
        return 0
    _, texts = np.unique(np.concatenate([train.texts, test.texts]), return_inverse=True)
    _, hypotheses = np.unique(np.concatenate([train.hypotheses, test.hypotheses]), return_inverse=True)
    if joins_most(texts, merge_clusters(texts, hypotheses)):
        return 0
    return seen


def _shared_by_topics(train: SideHashes, test: Side) -> str | None:
    by_name = {topic.name: topic for topic in train.topics()}
    by_texts = {topic.texts: topic for topic in by_name.values()}
    trained_texts = frozenset().union(*by_texts)
    layout = test.layout

    def hashes(items: Items, places: Ints) -> frozenset[int]:
        return frozenset(_hashes(pick(layout.table.raws, items.sentence[places])).tolist())

    shared = []
    texts_by_topic = members(layout.texts.group, len(test.groups))
    hypotheses_by_topic = members(layout.hypotheses.group, len(test.groups))
    for name, texts, hypotheses in zip(test.groups, texts_by_topic, hypotheses_by_topic, strict=True):
        trained = by_name.get(_hashes([name]).item())
        # Hashing is slow, and one new text is enough to show that a topic with a new name is new.
        if trained is None and not hashes(layout.texts, texts[-1:]) <= trained_texts:
            continue
        own_texts = hashes(layout.texts, texts)
        trained = by_texts.get(own_texts) or trained
        # One collection under other hypotheses, as in BEIR, is not the same topic.
        if trained and trained.texts & own_texts and trained.hypotheses & hashes(layout.hypotheses, hypotheses):
            shared.append(name)
    return _some_of(shared, "topic", len(test.groups)) if shared else None


def _some_of(names: list[str], noun: str, tested: int) -> str:
    return f"{counted(len(names), noun)} of the {tested:,} tested ({listing(names, 3)})"


def _hashes(strings: Iterable[str]) -> Ints:
    digests = (hashlib.blake2b(same_text(string).encode(), digest_size=8).digest() for string in strings)
    return np.frombuffer(b"".join(digests), dtype="<i8")


def _item_hashes(layout: Layout, items: Items) -> Ints:
    rows, places = compact(items.sentence)
    return _hashes(pick(layout.table.raws, rows))[places]
