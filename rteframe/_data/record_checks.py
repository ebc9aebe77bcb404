"""Checks on the pairs and topics that a reader or a user gives."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rteframe._base.errors import InputError
from rteframe._base.limits import TEXT_CHARACTERS
from rteframe._base.messages import listing, shorten, warn
from rteframe._data.classes import CLASSES
from rteframe._data.records import Pair, Topic
from rteframe._data.sentences import same_text


def check_pairs(pairs: Sequence[Pair], ids: Sequence[str]) -> None:
    for pair_id, pair in zip(ids, pairs, strict=True):
        question = "" if pair.question is None else pair.question
        for role, string in (("text", pair.text), ("hypothesis", pair.hypothesis), ("question", question)):
            fault = _string_fault(string)
            if fault:
                raise InputError(f"the {role} of {_pair_name(pair, pair_id)} {fault}.")
        if not _is_label(pair.label):
            raise InputError(
                f"{_pair_name(pair, pair_id)} has the label {pair.label!r}. "
                f"Use True, False or None, or {listing(CLASSES)}."
            )


def check_topics(topics: Sequence[Topic]) -> None:
    if not topics:
        raise InputError("there are no topics.")
    repeated = [name for name, times in Counter(topic.id for topic in topics).items() if times > 1]
    if repeated:
        raise InputError(f"topic ids are repeated: {listing(repeated)}.")
    for field in ("positives", "candidates"):
        lacking = [topic.id for topic in topics if getattr(topic, field) is None]
        if 0 < len(lacking) < len(topics):
            raise InputError(f"some topics have {field} and these have none: {listing(lacking)}.")
    for topic in topics:
        _check_topic_strings(topic)


def warn_of_similar_groups(names: Sequence[str]) -> None:
    """Warn where two groups are probably one that was spelt in two ways."""
    first_spelling: dict[str, str] = {}
    similar = []
    for name in names:
        first = first_spelling.setdefault(same_text(name), name)
        if first != name:
            similar.append((first, name))
    if not similar:
        return
    one, other = similar[0]
    look_alike = unicodedata.normalize("NFKC", one) == unicodedata.normalize("NFKC", other)
    # Escapes show a difference that the eye cannot see.
    show = ascii if look_alike else repr
    more = f" ({len(similar) - 1:,} more are like them)" if len(similar) > 1 else ""
    warn(
        f"the groups {show(shorten(one))} and {show(shorten(other))} differ only in case, spacing or "
        f"Unicode form{more}, and are kept apart. Spell them alike if they are one."
    )


def _check_topic_strings(topic: Topic) -> None:
    for role, strings in (("text", topic.texts), ("hypothesis", topic.hypotheses)):
        if not strings:
            raise InputError(f"topic {topic.id!r} has no {role}.")
        for item_id, string in strings.items():
            fault = _string_fault(string)
            if fault:
                raise InputError(f"{role} {item_id!r} of topic {topic.id!r} {fault}.")


def _string_fault(string: object) -> str | None:
    """What is wrong with a text, a hypothesis or a question, as the end of a sentence."""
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


def _is_label(label: object) -> bool:
    """Integers are not labels, as 0 means entailment in some corpora and 1 in others."""
    if isinstance(label, str):
        return label in CLASSES
    return label is None or isinstance(label, (bool, np.bool_))


def _pair_name(pair: Pair, pair_id: str) -> str:
    name = f"pair {shorten(pair_id)!r}"
    return f"{name} (line {pair.line})" if pair.line else name
