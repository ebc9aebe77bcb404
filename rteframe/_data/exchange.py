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
# The word for each class index in an RTE run file, with two classes and with three.
_RTE_WORDS = {2: ("YES", "NO"), 3: ("ENTAILMENT", "UNKNOWN", "CONTRADICTION")}


def one_word(identifier: str) -> str:
    """An id for a format whose fields are parted by spaces."""
    return "".join(quote(c) if c.isspace() or not c.isprintable() else c for c in identifier)


def document_and_sentence(text_id: str) -> tuple[str, str]:
    """TAC's two ids for a text, whose own is `DOCUMENT:SENTENCE` where it has both."""
    document, _, sentence = text_id.rpartition(":")
    return (document, sentence) if document else (text_id, "0")


def _rte(layout: Layout, decisions: Decisions) -> Iterator[str]:
    yield f"ranked: {'yes' if decisions.ranked else 'no'}\n"
    order = np.arange(len(decisions.positions))
    if decisions.ranked:
        order = np.argsort(-decisions.confidences, kind="stable")
    words = _RTE_WORDS[decisions.side.classes]
    pair_ids = layout.pair_ids(decisions.positions[order])
    for pair_id, answer in zip(pair_ids, decisions.predicted_class[order], strict=True):
        yield f"{one_word(pair_id)} {words[answer]}\n"


def _tac(layout: Layout, decisions: Decisions) -> Iterator[str]:
    from xml.sax.saxutils import quoteattr

    def attribute(value: str) -> str:
        return quoteattr(printable(value))

    texts, hypotheses = layout.locate(decisions.positions[decisions.says_yes])
    yeses_of_hypothesis = members(hypotheses, len(layout.hypotheses))
    hypotheses_of_topic = members(layout.hypotheses.group, len(layout.group_names))
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<entailment_corpus>\n'
    for topic, own in zip(layout.group_names, hypotheses_of_topic, strict=True):
        yield f"  <TOPIC t_id={attribute(topic)}>\n"
        for hypothesis in own.tolist():
            yield f"    <H h_id={attribute(layout.hypotheses.ids[hypothesis])}>\n"
            for text_id in pick(layout.texts.ids, texts[yeses_of_hypothesis[hypothesis]]):
                document, sentence = map(attribute, document_and_sentence(text_id))
                yield f'      <text doc_id={document} s_id={sentence} evaluation="YES"/>\n'
            yield "    </H>\n"
        yield "  </TOPIC>\n"
    yield "</entailment_corpus>\n"


def _trec_ids(layout: Layout, positions: Ints) -> Iterator[tuple[str, str]]:
    """The query and the document of each pair. A query has its topic's name before it, where there are several."""
    queries = layout.hypotheses.ids
    if len(layout.group_names) > 1:
        topics = pick(layout.group_names, layout.hypotheses.group)
        queries = list(map("/".join, zip(topics, queries, strict=True)))
    query_ids = list(map(one_word, queries))
    text_ids = list(map(one_word, layout.texts.ids))
    texts, hypotheses = layout.locate(positions)
    return zip(pick(query_ids, hypotheses), pick(text_ids, texts), strict=True)


def _trec(layout: Layout, decisions: Decisions, name: str) -> Iterator[str]:
    order = np.lexsort((-decisions.confidences, layout.hypothesis_at(decisions.positions)))
    ids = _trec_ids(layout, decisions.positions[order])
    tag = one_word(name)
    previous_query = None
    rank = 0
    for (query, text), score in zip(ids, decisions.confidences[order].tolist(), strict=True):
        rank = rank + 1 if query == previous_query else 1
        previous_query = query
        yield f"{query} Q0 {text} {rank} {score!r} {tag}\n"


def exchange_lines(format: str, decisions: Decisions, name: str) -> Iterator[str]:
    """The lines of a file in one of the formats of `TASK_OF_FORMAT`. `name` is the system's."""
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
    if format == "tac":
        return _tac(layout, decisions)
    return _trec(layout, decisions, name)
