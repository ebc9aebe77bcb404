"""Recognising training pairs in a test side. It goes by hashes, so that a saved system need hold no sentence."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from rteframe._base.arrays import Ints, compact, members
from rteframe._base.messages import counted, listing
from rteframe._data.layout import Items, Layout, pick
from rteframe._data.sentences import same_text
from rteframe._data.side import Side


def _hashes(strings: Iterable[str]) -> Ints:
    digests = (hashlib.blake2b(same_text(string).encode(), digest_size=8).digest() for string in strings)
    return np.frombuffer(b"".join(digests), dtype="<i8")


def _sentence_hashes(layout: Layout, rows: Ints) -> Ints:
    distinct, places = compact(rows)
    return _hashes(pick(layout.table.raws, distinct))[places]


class _Topic(NamedTuple):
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

        def hashed(items: Items) -> Ints:
            return _sentence_hashes(layout, items.sentence)

        texts, hypotheses = layout.texts, layout.hypotheses
        return cls(hashed(texts), hashed(hypotheses), names[texts.group], names[hypotheses.group])

    def pairs(self) -> Iterator[tuple[int, int]]:
        return zip(self.texts.tolist(), self.hypotheses.tolist(), strict=True)

    def topics(self) -> list[_Topic]:
        names = np.unique(self.text_topics)

        def by_topic(hashes: Ints, topics: Ints) -> list[frozenset[int]]:
            places = members(np.searchsorted(names, topics), len(names))
            return [frozenset(hashes[own].tolist()) for own in places]

        texts = by_topic(self.texts, self.text_topics)
        hypotheses = by_topic(self.hypotheses, self.hypothesis_topics)
        return list(map(_Topic, names.tolist(), texts, hypotheses))


def _shared_pairs(train: SideHashes, test: Side) -> list[str]:
    seen = set(train.pairs())
    pairs = zip(test.layout.texts.ids, SideHashes.of(test).pairs(), strict=True)
    return [pair_id for pair_id, pair in pairs if pair in seen]


def _shared_topics(train: SideHashes, test: Side) -> list[str]:
    by_name = {topic.name: topic for topic in train.topics()}
    by_texts = {topic.texts: topic for topic in by_name.values()}
    shared = set()
    for topic in SideHashes.of(test).topics():
        twin = by_texts.get(topic.texts) or by_name.get(topic.name)
        # One collection under other hypotheses, as in BEIR, is not the same topic.
        if twin and twin.texts & topic.texts and twin.hypotheses & topic.hypotheses:
            shared.add(topic.name)
    names = zip(test.groups, _hashes(test.groups).tolist(), strict=True)
    return [name for name, hashed in names if hashed in shared]


def overlap_warning(train: SideHashes, test: Side) -> str | None:
    """What to say where a test side has pairs, or in search topics, that were trained on."""
    if test.task == "pairs":
        shared, noun, total = _shared_pairs(train, test), "pair", len(test)
    else:
        shared, noun, total = _shared_topics(train, test), "topic", len(test.groups)
    if not shared:
        return None
    return (
        f"the training and test sides share {counted(len(shared), noun)} of the {total:,} tested "
        f"({listing(shared, 3)}), which can flatter the figures."
    )
