"""Predictions in the formats that the field's scoring scripts read."""

from collections.abc import Iterator
from urllib.parse import quote

import numpy as np

from rteframe._base.arrays import Ints, members
from rteframe._base.errors import InputError
from rteframe._base.messages import printable
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Layout, pick

TASK_OF_FORMAT = {"rte": "pairs", "tac": "search", "trec": "search", "qrels": "search"}
# The classes as RTE-4 and 5 spell them.
_THREE_WAY = ("ENTAILMENT", "UNKNOWN", "CONTRADICTION")


def one_word(identifier: str) -> str:
    """An id for a format whose fields are parted by spaces."""
    return "".join(quote(c) if c.isspace() or not c.isprintable() else c for c in identifier)


def document_and_sentence(text_id: str) -> tuple[str, str]:
    """TAC's two ids for a text, whose own is `DOCUMENT:SENTENCE` where it has both."""
    document, _, sentence = text_id.rpartition(":")
    return (document, sentence) if document else (text_id, "0")


def _rte(layout: Layout, decisions: Decisions) -> Iterator[str]:
    yield f"ranked: {'yes' if decisions.ranked else 'no'}\n"
    order = (
        np.argsort(-decisions.confidences, kind="stable") if decisions.ranked else np.arange(len(decisions.positions))
    )
    words = ("NO", "YES") if decisions.predicted_classes is None else _THREE_WAY
    for pair_id, answer in zip(layout.pair_ids(decisions.positions[order]), decisions.answers[order], strict=True):
        yield f"{one_word(pair_id)} {words[answer]}\n"


def _tac(layout: Layout, decisions: Decisions) -> Iterator[str]:
    from xml.sax.saxutils import quoteattr

    def attribute(value: str) -> str:
        return quoteattr(printable(value))

    texts, hypotheses = layout.locate(decisions.positions[decisions.predicted])
    found = members(hypotheses, len(layout.hypotheses))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<entailment_corpus>\n'
    for topic, own in zip(layout.group_names, members(layout.hypotheses.group, len(layout.group_names)), strict=True):
        yield f"  <TOPIC t_id={attribute(topic)}>\n"
        for hypothesis in own.tolist():
            yield f"    <H h_id={attribute(layout.hypotheses.ids[hypothesis])}>\n"
            for text_id in pick(layout.texts.ids, texts[found[hypothesis]]):
                document, sentence = map(attribute, document_and_sentence(text_id))
                yield f'      <text doc_id={document} s_id={sentence} evaluation="YES"/>\n'
            yield "    </H>\n"
        yield "  </TOPIC>\n"
    yield "</entailment_corpus>\n"


def _trec_ids(layout: Layout, positions: Ints) -> Iterator[tuple[str, str]]:
    queries = layout.hypotheses.ids
    if len(layout.group_names) > 1:
        queries = list(map("/".join, zip(pick(layout.group_names, layout.hypotheses.group), queries, strict=True)))
    texts, hypotheses = layout.locate(positions)
    query_ids, text_ids = list(map(one_word, queries)), list(map(one_word, layout.texts.ids))
    return zip(pick(query_ids, hypotheses), pick(text_ids, texts), strict=True)


def _trec(layout: Layout, decisions: Decisions, name: str) -> Iterator[str]:
    order = np.lexsort((-decisions.confidences, layout.hypothesis_at(decisions.positions)))
    previous, rank, tag = None, 0, one_word(name)
    for (query, text), score in zip(
        _trec_ids(layout, decisions.positions[order]), decisions.confidences[order].tolist(), strict=True
    ):
        previous, rank = query, rank + 1 if query == previous else 1
        yield f"{query} Q0 {text} {rank} {score!r} {tag}\n"


def exchange_lines(format: str, decisions: Decisions, name: str) -> Iterator[str]:
    side = decisions.side
    if TASK_OF_FORMAT[format] != side.task:
        fitting = " or ".join(other for other, task in TASK_OF_FORMAT.items() if task == side.task)
        raise InputError(
            f"--format {format} is for {TASK_OF_FORMAT[format]} data. For {side.task} data, use {fitting}."
        )
    layout = side.layout
    if format == "qrels":
        return (f"{query} 0 {text} 1\n" for query, text in _trec_ids(layout, side.gold.positive))
    if format == "rte":
        return _rte(layout, decisions)
    return _tac(layout, decisions) if format == "tac" else _trec(layout, decisions, name)
