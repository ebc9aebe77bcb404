"""From pairs or topics to a layout and its gold labels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np

from rteframe._base.arrays import Ints, find_sorted
from rteframe._base.errors import InputError
from rteframe._data.gold import Gold
from rteframe._data.layout import Items, Layout, Listing, Task
from rteframe._data.record_checks import check_pairs, check_topics, warn_of_similar_groups
from rteframe._data.records import Pair, Topic
from rteframe._data.sentences import Documents, SentenceTable
from rteframe._files.cells import with_arrays_as_lists
from rteframe._files.ids import distinct_ids

NO_GROUP = "all"


class _Numbering(dict[object, int]):
    """Gives each distinct key the next number, from 0."""

    def __missing__(self, key: object) -> int:
        number = len(self)
        self[key] = number
        return number

    def numbers(self, keys: Iterable[object]) -> Ints:
        return np.fromiter(map(self.__getitem__, keys), dtype=np.int64)

    def strings(self) -> list[str]:
        """The keys in order. Of a tuple from `_sentence_key`, its string."""
        return [key[0] if isinstance(key, tuple) else str(key) for key in self]


def pair_ids(pairs: Sequence[Pair]) -> tuple[list[str], list[str]]:
    """Each pair's own id or else its number, made distinct; and a note, where any was repeated."""
    return distinct_ids([str(number if pair.id is None else pair.id) for number, pair in enumerate(pairs, 1)])


def lay_out_pairs(pairs: Sequence[Pair], task: Task) -> tuple[Layout, Gold]:
    if not pairs:
        raise InputError("there are no pairs.")
    pairs = [pair if isinstance(pair.text, str) else _with_documents(pair) for pair in pairs]
    ids, _ = pair_ids(pairs)
    check_pairs(pairs, ids)

    groups = _Numbering()
    group_of_pair = groups.numbers(str(pair.group or NO_GROUP) for pair in pairs)
    warn_of_similar_groups(groups.strings())

    sentences = _Numbering()
    text_rows = sentences.numbers(_sentence_key(pair.text) for pair in pairs)
    hypothesis_rows = sentences.numbers(_sentence_key(pair.hypothesis) for pair in pairs)
    if task == "pairs":
        texts = Items(ids, text_rows, group_of_pair)
        hypotheses = Items(ids, hypothesis_rows, group_of_pair)
        text_of_pair = hypothesis_of_pair = np.arange(len(pairs))
    else:
        texts, text_of_pair = _distinct_items(text_rows, group_of_pair, id_prefix="t")
        hypotheses, hypothesis_of_pair = _distinct_items(hypothesis_rows, group_of_pair, id_prefix="h")

    listing = Listing(text_of_pair, hypothesis_of_pair, ids, _meta_columns(pairs), _questions(pairs))
    layout = Layout(task, SentenceTable(sentences.strings()), groups.strings(), texts, hypotheses, listing)
    return layout, Gold.of(pairs)


def _with_documents(pair: Pair) -> Pair:
    """The pair with its text joined, if that is a list of strings."""
    items: Any = with_arrays_as_lists(pair.text)
    if isinstance(items, list | tuple) and all(isinstance(item, str) for item in items):
        return pair._replace(text=items[0] if len(items) == 1 else Documents.of(items))
    return pair


def _sentence_key(string: str) -> object:
    """Equal strings that are cut into different documents are different sentences."""
    if isinstance(string, Documents) and len(string.items) > 1:
        return string, string.items
    return string


def _distinct_items(rows: Ints, groups: Ints, id_prefix: str) -> tuple[Items, Ints]:
    """The distinct sentences of each topic, with made-up ids; and the number of each pair's among them."""
    item_of_pair = _Numbering().numbers(zip(groups.tolist(), rows.tolist(), strict=True))
    _, first_pair = np.unique(item_of_pair, return_index=True)
    ids = [f"{id_prefix}{number}" for number in range(1, len(first_pair) + 1)]
    return Items(ids, rows[first_pair], groups[first_pair]), item_of_pair


def _meta_columns(pairs: Sequence[Pair]) -> dict[str, list[str]]:
    # A new dictionary for each pair would slow the reading of a large table.
    no_meta: Mapping[str, Any] = {}
    metas = [pair.meta or no_meta for pair in pairs]
    names = sorted({name for meta in metas for name in meta})
    return {name: [str(meta.get(name, "")) for meta in metas] for name in names}


def _questions(pairs: Sequence[Pair]) -> list[str] | None:
    if not any(pair.question for pair in pairs):
        return None
    return [pair.question or "" for pair in pairs]


def lay_out_topics(topics: Sequence[Topic]) -> tuple[Layout, Gold]:
    check_topics(topics)
    sentences = _Numbering()
    texts = _topic_items([topic.texts for topic in topics], sentences)
    hypotheses = _topic_items([topic.hypotheses for topic in topics], sentences)
    listing = None
    if topics[0].candidates is not None:
        listing = Listing(*_resolve_ids(topics, "candidates", named_by="a candidate list"))
    names = [str(topic.id) for topic in topics]
    layout = Layout("search", SentenceTable(sentences.strings()), names, texts, hypotheses, listing)
    if not len(layout):
        raise InputError("the candidate lists are empty.")

    text, hypothesis = _resolve_ids(topics, "positives", named_by="the gold")
    if listing:
        # Only candidates are judged, so a positive outside them is no pair of this dataset.
        candidates = listing.hypothesis * len(texts) + listing.text
        positive, _ = find_sorted(candidates, hypothesis * len(texts) + text)
    else:
        positive = layout.crossed_positions(text, hypothesis)
    return layout, Gold(positive, unlabelled=np.empty(0, dtype=np.int64), blind=topics[0].positives is None)


def _topic_items(by_topic: Sequence[Mapping[str, str]], sentences: _Numbering) -> Items:
    ids = [str(item_id) for strings in by_topic for item_id in strings]
    rows = sentences.numbers(string for strings in by_topic for string in strings.values())
    groups = np.repeat(np.arange(len(by_topic)), [len(strings) for strings in by_topic])
    return Items(ids, rows, groups)


def _resolve_ids(
    topics: Sequence[Topic], field: Literal["positives", "candidates"], named_by: str
) -> tuple[Ints, Ints]:
    """The text and the hypothesis, as item numbers, of each of the topics' positives or candidates."""
    found: set[tuple[int, int]] = set()
    first_text = first_hypothesis = 0
    for topic in topics:
        named = getattr(topic, field)
        if named:
            text_of = {key: number for number, key in enumerate(topic.texts, first_text)}
            hypothesis_of = {key: number for number, key in enumerate(topic.hypotheses, first_hypothesis)}
            for hypothesis, text in named:
                if hypothesis not in hypothesis_of:
                    raise InputError(f"{named_by} names hypothesis {hypothesis!r}, which topic {topic.id!r} lacks.")
                if text not in text_of:
                    raise InputError(f"{named_by} names sentence {text!r}, which topic {topic.id!r} lacks.")
                found.add((hypothesis_of[hypothesis], text_of[text]))
        first_text += len(topic.texts)
        first_hypothesis += len(topic.hypotheses)
    ordered = np.array(sorted(found), dtype=np.int64).reshape(-1, 2)
    return ordered[:, 1], ordered[:, 0]
