"""The records that a reader gives, and how they are checked and laid out."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from rteframe._base.arrays import Ints, find_sorted
from rteframe._base.errors import InputError
from rteframe._base.limits import TEXT_CHARACTERS
from rteframe._base.messages import listing, shorten, warn
from rteframe._data.classes import CLASSES as CLASSES
from rteframe._data.classes import CONTRADICTION, ENTAILMENT, NOT_ENTAILED, UNLABELLED
from rteframe._data.classes import Class as Class
from rteframe._data.layout import Items, Layout, Listing, Task
from rteframe._data.sentences import Documents, SentenceTable, same_text
from rteframe._files.cells import with_arrays_as_lists
from rteframe._files.ids import distinct_ids

NO_GROUP = "all"


class Pair(NamedTuple):
    """One pair, whose `text` may be given as a list of documents. `line` is for messages.

    `label` is True for entailment and None where unknown; or, in three-way data, the name of its class.
    """

    text: str
    hypothesis: str
    label: bool | Class | None = None
    id: str | None = None
    group: str | None = None
    meta: Mapping[str, str] | None = None
    line: int | None = None


class _NegativePair(Pair):
    """A pair of a three-way dataset. Its label is False, and its type keeps its class for a dataset that it joins."""

    __slots__ = ()
    gold_class: ClassVar[Class]

    def _replace(self, **changes: Any) -> Pair:  # type: ignore[override]
        kind = Pair if "label" in changes else type(self)
        return kind(*Pair(*self)._replace(**changes))

    def __repr__(self) -> str:
        return repr(Pair(*self))


class NeutralPair(_NegativePair):
    __slots__ = ()
    gold_class = "neutral"


class ContradictionPair(_NegativePair):
    __slots__ = ()
    gold_class = "contradiction"


class Topic(NamedTuple):
    """One search topic, with its strings by id.

    `positives` and `candidates` hold `(hypothesis id, text id)`. Without `positives` the topic is
    unlabelled; without `candidates` every hypothesis meets every text.
    """

    id: str
    texts: Mapping[str, str]
    hypotheses: Mapping[str, str]
    positives: Collection[tuple[str, str]] | None = None
    candidates: Collection[tuple[str, str]] | None = None


class Gold(NamedTuple):
    """The sorted positions of the positive and the unlabelled pairs. A blind dataset has no label at all."""

    positive: Ints
    unlabelled: Ints
    blind: bool
    # None unless every negative is known to be neutral or a contradiction.
    contradiction: Ints | None = None

    def class_at(self, positions: Ints, classes: int) -> Ints:
        """The class index at each of some sorted positions, among two classes or three.

        Among three, a negative that may be of either class is `UNLABELLED`.
        """
        negatives_unknown = self.blind or (classes == 3 and self.contradiction is None)
        indexes = np.full(len(positions), UNLABELLED if negatives_unknown else NOT_ENTAILED, dtype=np.int8)
        indexes[find_sorted(positions, self.positive)[0]] = ENTAILMENT
        indexes[find_sorted(positions, self.unlabelled)[0]] = UNLABELLED
        if classes == 3 and self.contradiction is not None:
            indexes[find_sorted(positions, self.contradiction)[0]] = CONTRADICTION
        return indexes

    def at(self, positions: Ints) -> Ints:
        """1, 0, or -1 for no label, at each of some sorted positions."""
        labels = np.full(len(positions), -1 if self.blind else 0, dtype=np.int8)
        labels[find_sorted(positions, self.positive)[0]] = 1
        labels[find_sorted(positions, self.unlabelled)[0]] = -1
        return labels

    def classes_at(self, positions: Ints) -> Ints:
        """The place in `CLASSES`, or -1 for no label, at each of some sorted positions."""
        assert self.contradiction is not None
        labels = self.at(positions)
        classes = np.where(labels < 0, labels, 1 - labels)
        classes[find_sorted(positions, self.contradiction)[0]] = 2
        return classes


class _Numbering(dict[object, int]):
    def __missing__(self, key: object) -> int:
        self[key] = number = len(self)
        return number

    def of(self, keys: Iterable[object]) -> Ints:
        return np.fromiter(map(self.__getitem__, keys), dtype=np.int64)

    def strings(self) -> list[str]:
        return [key[0] if isinstance(key, tuple) else str(key) for key in self]


def _fault(string: object) -> str | None:
    if not isinstance(string, str):
        return f"is {shorten(repr(string))}, not a string"
    if len(string) > TEXT_CHARACTERS:
        return f"has {len(string):,} characters; the limit is {TEXT_CHARACTERS:,}. Split it up"
    if not string.isascii():
        try:
            string.encode()
        except UnicodeEncodeError:
            return "holds half of a character (a lone surrogate). Remove it"
    return None


def _name(pair: Pair, pair_id: str) -> str:
    return f"pair {shorten(pair_id)!r}" + (f" (line {pair.line})" if pair.line else "")


def _check_pairs(pairs: Sequence[Pair], ids: Sequence[str]) -> None:
    for pair_id, pair in zip(ids, pairs, strict=True):
        for role, string in (("text", pair.text), ("hypothesis", pair.hypothesis)):
            if fault := _fault(string):
                raise InputError(f"the {role} of {_name(pair, pair_id)} {fault}.")
        # Integers are refused, as 0 means entailment in some corpora and 1 in others.
        if not isinstance(pair.label, bool | np.bool_ | None) and not (
            isinstance(pair.label, str) and pair.label in CLASSES
        ):
            raise InputError(
                f"{_name(pair, pair_id)} has the label {pair.label!r}. Use True, False or None, or {listing(CLASSES)}."
            )


def _with_documents(pair: Pair) -> Pair:
    items: Any = with_arrays_as_lists(pair.text)
    listed = isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)
    return pair._replace(text=Documents.of(items)) if listed else pair


def pair_ids(pairs: Sequence[Pair]) -> tuple[list[str], list[str]]:
    """Each pair's own id or else its number, made distinct; and a note, where any was repeated."""
    return distinct_ids([str(number if pair.id is None else pair.id) for number, pair in enumerate(pairs, 1)])


def _warn_of_twin_groups(names: Sequence[str]) -> None:
    first: dict[str, str] = {}
    if twins := [(twin, name) for name in names if (twin := first.setdefault(same_text(name), name)) != name]:
        # Escapes show a difference that the eye cannot see.
        show = (
            ascii if unicodedata.normalize("NFKC", twins[0][0]) == unicodedata.normalize("NFKC", twins[0][1]) else repr
        )
        more = f" ({len(twins) - 1:,} more are like them)" if twins[1:] else ""
        warn(
            f"the groups {' and '.join(show(shorten(name)) for name in twins[0])} differ only in case, spacing or "
            f"Unicode form{more}, and are kept apart. Spell them alike if they are one."
        )


def lay_out_pairs(pairs: Sequence[Pair], task: Task) -> tuple[Layout, Gold]:
    if not pairs:
        raise InputError("there are no pairs.")
    pairs = [pair if isinstance(pair.text, str) else _with_documents(pair) for pair in pairs]
    _check_pairs(pairs, ids := pair_ids(pairs)[0])
    sentences, groups = _Numbering(), _Numbering()
    group = groups.of(str(pair.group or NO_GROUP) for pair in pairs)
    _warn_of_twin_groups(groups.strings())

    def items(strings: Iterable[str], prefix: str) -> tuple[Items, Ints]:
        # Equal strings that are cut into other documents are other sentences.
        rows = sentences.of(
            (each, each.items) if isinstance(each, Documents) and len(each.items) > 1 else each for each in strings
        )
        if task == "pairs":
            return Items(ids, rows, group), np.arange(len(pairs))
        item_of_pair = _Numbering().of(zip(group.tolist(), rows.tolist(), strict=True))
        first = np.unique(item_of_pair, return_index=True)[1]
        return Items([f"{prefix}{n}" for n in range(1, len(first) + 1)], rows[first], group[first]), item_of_pair

    texts, text_of_pair = items((pair.text for pair in pairs), "t")
    hypotheses, hypothesis_of_pair = items((pair.hypothesis for pair in pairs), "h")
    meta_names = sorted({name for pair in pairs for name in pair.meta or ()})
    meta = {name: [str((pair.meta or {}).get(name, "")) for pair in pairs] for name in meta_names}
    listed = Listing(text_of_pair, hypothesis_of_pair, ids, meta)
    layout = Layout(task, SentenceTable(sentences.strings()), groups.strings(), texts, hypotheses, listed)
    return layout, _gold_of(pairs)


def _fullest_label(pair: Pair) -> Class | Literal[False] | None:
    """The pair's class, where that is known. False is a negative of either class."""
    if isinstance(pair, _NegativePair):
        return pair.gold_class
    if isinstance(pair.label, str | None):
        return pair.label
    return "entailment" if pair.label else False


def _gold_of(pairs: Sequence[Pair]) -> Gold:
    labels = list(map(_fullest_label, pairs))
    positive = np.flatnonzero([label == "entailment" for label in labels])
    unlabelled = np.flatnonzero([label is None for label in labels])
    contradiction = None
    if False not in labels:
        contradiction = np.flatnonzero([label == "contradiction" for label in labels])
    return Gold(positive, unlabelled, len(unlabelled) == len(pairs), contradiction)


def _check_topics(topics: Sequence[Topic]) -> None:
    if not topics:
        raise InputError("there are no topics.")
    if repeated := [name for name, times in Counter(topic.id for topic in topics).items() if times > 1]:
        raise InputError(f"topic ids are repeated: {listing(repeated)}.")
    for field in ("positives", "candidates"):
        lacking = [topic.id for topic in topics if getattr(topic, field) is None]
        if 0 < len(lacking) < len(topics):
            raise InputError(f"some topics have {field} and these have none: {listing(lacking)}.")
    for topic in topics:
        for role, strings in (("text", topic.texts), ("hypothesis", topic.hypotheses)):
            if not strings:
                raise InputError(f"topic {topic.id!r} has no {role}.")
            for item_id, string in strings.items():
                if fault := _fault(string):
                    raise InputError(f"{role} {item_id!r} of topic {topic.id!r} {fault}.")


def _resolve(topics: Sequence[Topic], field: str, speaker: str) -> tuple[Ints, Ints]:
    """The texts and hypotheses, as item numbers, of the topics' positives or candidates."""
    found: set[tuple[int, int]] = set()
    first_text = first_hypothesis = 0
    for topic in topics:
        if named := getattr(topic, field):
            text_of = {key: at for at, key in enumerate(topic.texts, first_text)}
            hypothesis_of = {key: at for at, key in enumerate(topic.hypotheses, first_hypothesis)}
            for hypothesis, text in named:
                for role, key, known in (("hypothesis", hypothesis, hypothesis_of), ("sentence", text, text_of)):
                    if key not in known:
                        raise InputError(f"{speaker} names {role} {key!r}, which topic {topic.id!r} lacks.")
                found.add((hypothesis_of[hypothesis], text_of[text]))
        first_text += len(topic.texts)
        first_hypothesis += len(topic.hypotheses)
    ordered = np.array(sorted(found), dtype=np.int64).reshape(-1, 2)
    return ordered[:, 1], ordered[:, 0]


def lay_out_topics(topics: Sequence[Topic]) -> tuple[Layout, Gold]:
    _check_topics(topics)
    sentences = _Numbering()

    def items(by_topic: list[Mapping[str, str]]) -> Items:
        return Items(
            [str(item_id) for strings in by_topic for item_id in strings],
            sentences.of(string for strings in by_topic for string in strings.values()),
            np.repeat(np.arange(len(topics)), list(map(len, by_topic))),
        )

    texts = items([topic.texts for topic in topics])
    hypotheses = items([topic.hypotheses for topic in topics])
    listed = None
    if topics[0].candidates is not None:
        listed = Listing(*_resolve(topics, "candidates", "a candidate list"))
    names = [str(topic.id) for topic in topics]
    layout = Layout("search", SentenceTable(sentences.strings()), names, texts, hypotheses, listed)
    if not len(layout):
        raise InputError("the candidate lists are empty.")

    text, hypothesis = _resolve(topics, "positives", "the gold")
    if listed:
        # Only candidates are judged, so a positive outside them is no pair of this dataset.
        keys = listed.hypothesis * len(texts) + listed.text
        positive = find_sorted(keys, hypothesis * len(texts) + text)[0]
    else:
        positive = layout.crossed_positions(text, hypothesis)
    return layout, Gold(positive, np.empty(0, dtype=np.int64), topics[0].positives is None)
