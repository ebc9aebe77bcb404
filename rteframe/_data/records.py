"""The records that a reader gives: pairs, and the topics of a search."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, ClassVar, NamedTuple

from rteframe._data.classes import Class


class Pair(NamedTuple):
    """One pair, whose `text` may be given as a list of documents. `line` is for messages.

    `label` is True for entailment and None where unknown; or, in three-way data, the name of its class.
    `question` is what the hypothesis answers. It is context for reading the hypothesis, and never evidence for it.
    """

    text: str
    hypothesis: str
    label: bool | Class | None = None
    id: str | None = None
    group: str | None = None
    meta: Mapping[str, str] | None = None
    line: int | None = None
    question: str | None = None


class NegativePair(Pair):
    """A pair from a three-way dataset whose label is False.

    Its type remembers whether it is neutral or a contradiction, so that a new dataset made from it is three-way too.
    """

    __slots__ = ()
    gold_class: ClassVar[Class]

    def _replace(self, **changes: Any) -> Pair:  # type: ignore[override]
        changed = Pair(*self)._replace(**changes)
        return changed if "label" in changes else type(self)(*changed)

    def __repr__(self) -> str:
        return repr(Pair(*self))


class NeutralPair(NegativePair):
    __slots__ = ()
    gold_class = "neutral"


class ContradictionPair(NegativePair):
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
