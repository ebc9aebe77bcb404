"""Reading another system's predictions: an RTE or TREC run file, a TAC submission, or a table."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from rteframe._base.errors import InputError
from rteframe._base.messages import listing, shorten, warn
from rteframe._data.building import CLASSES
from rteframe._data.exchange import document_and_sentence
from rteframe._data.layout import Layout, pick
from rteframe._data.prediction_columns import KNOWN_NAMES, find_columns, plain_label
from rteframe._data.reading import is_path
from rteframe._files.header import Table
from rteframe._files.labels import is_label_word, parse_class
from rteframe._files.tables import read_table, records_table
from rteframe._files.text import head, read_text
from rteframe._files.xml import read_xml, xml_root

IN_MEMORY = "predictions in memory"
_RUN_FILE = re.compile(
    r"ranked\s*:|\S+ +(yes|no|true|false|entailment|unknown|neutral|contradiction)( +[\d.]+)?\s*$",
    re.IGNORECASE | re.MULTILINE,
)
_TREC_RUN = re.compile(r"\S+[ \t]+Q0[ \t]+\S+[ \t]+\d+[ \t]", re.IGNORECASE)


class Submitted(NamedTuple):
    """An answer and a score for each id; either list is None where the file has none.

    An answer is 1 or 0; or, with three classes, a place in `CLASSES`.
    """

    ids: list[str]
    answers: list[int] | None
    scores: list[float | None] | None
    lists_only_yes: bool = False
    # The name of a table's column for each of the roles id, label and score.
    columns: Mapping[str, str] = {}
    # Those of them that were guessed by a name that gold labels go by too.
    doubtful: Mapping[str, str] = {}
    # The cells of a table's text and hypothesis columns, where it has them.
    sentences: tuple[Sequence[Any], Sequence[Any]] = ((), ())


class Wording(NamedTuple):
    """How labels are understood. `named` has the labels that the user gave for each of `CLASSES`."""

    classes: int = 2
    named: Sequence[Sequence[str]] = ((), (), ())

    def _answer(self, word: str, among: Collection[str]) -> int:
        named = [plain_label(word) in map(plain_label, labels) for labels in self.named]
        if self.classes == 3 and any(named):
            return named.index(True)
        if self.classes == 2 and (any(named) or (self.named[0] and word.strip())):
            return int(named[0])
        try:
            meaning = parse_class(plain_label(word), [plain_label(each) for each in among])
        except KeyError:
            advice = (
                "entailment with --positive"
                if self.classes == 2
                else "what with --positive, --neutral and --contradiction"
            )
            raise ValueError(f"unknown label {shorten(word)!r}. Say which label means {advice}.") from None
        if meaning is None:
            raise ValueError("the label is missing.")
        if self.classes == 2:
            return int(meaning == "entailment")
        if meaning is False:
            raise ValueError(f"{shorten(word)!r} does not tell neutral from contradiction, as --classes 3 needs.")
        return CLASSES.index(meaning)

    def answers(self, words: Sequence[str], places: Sequence[str]) -> list[int]:
        meanings = dict.fromkeys(words, 0)
        for word in meanings:
            try:
                meanings[word] = self._answer(word, meanings)
            except ValueError as error:
                raise InputError(f"{places[words.index(word)]}: {error}") from None
        return [meanings[word] for word in words]

    def check_positive(self, words: Collection[str], source: str) -> None:
        """A label that matches no row makes every answer a no, which is right only if the system never said yes."""
        labels = sorted(set(map(plain_label, words)))
        if not self.named[0] or not set(map(plain_label, self.named[0])).isdisjoint(labels):
            return
        unknown = [label for label in labels if not is_label_word(label)]
        message = f"--positive matches no row of {source}, whose labels are {listing(labels)}."
        says_yes = any(parse_class(label) == "entailment" for label in labels if label not in unknown)
        if self.classes == 2 and (says_yes or (unknown and len(labels) > 1)):
            raise InputError(f"{message} Name the one that means entailment.")
        warn(message)


def _score(cell: str, where: str) -> float | None:
    if not cell.strip():
        return None
    try:
        # A score is never grouped in thousands, so a comma is a decimal mark.
        if math.isfinite(score := float(cell.replace(",", "."))):
            return score
    except ValueError:
        pass
    raise InputError(f"{where}: the score {shorten(cell)!r} is not a finite number.")


def _lines(path: Path) -> list[tuple[int, str]]:
    return [(number, line.strip()) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]


def _run_file(path: Path, wording: Wording) -> Submitted:
    lines, ranked = _lines(path), False
    if heading := re.fullmatch(r"ranked\s*:\s*(yes|no)", lines[0][1], re.IGNORECASE):
        ranked, lines = heading[1].lower() == "yes", lines[1:]
    ids, words = [], []
    for number, line in lines:
        if len(fields := line.split()) != 2:
            raise InputError(f"{path}, line {number}: expected `ID YES` or `ID NO`, and found {shorten(line)!r}.")
        ids.append(fields[0])
        words.append(fields[1])
    scores: list[float | None] = [1 - place / len(ids) for place in range(len(ids))]
    wording.check_positive(words, str(path))
    answers = wording.answers(words, [f"{path}, line {number}" for number, _ in lines])
    return Submitted(ids, answers, scores if ranked else None)


def _submission(path: Path, layout: Layout) -> Submitted:
    root = read_xml(path)
    topics = pick(layout.group_names, layout.texts.group)
    text_ids = {(topic, *document_and_sentence(i)): i for topic, i in zip(topics, layout.texts.ids, strict=True)}
    met, said_yes = [], []
    for topic in root.find_all("topic"):
        topic_id = topic.attributes.get("t_id", "")
        for hypothesis in topic.find_all("h"):
            met.append(f"{topic_id}/{hypothesis.attributes.get('h_id', '')}")
            for text in hypothesis.find_all("text"):
                if Wording().answers([text.attributes.get("evaluation", "YES")], [f"{path}, line {text.line}"])[0]:
                    key = text.attributes.get("doc_id", ""), text.attributes.get("s_id", "")
                    said_yes.append((met[-1], text_ids.get((topic_id, *key), ":".join(key))))
    expected = map("/".join, zip(pick(layout.group_names, layout.hypotheses.group), layout.hypotheses.ids, strict=True))
    check_ids(path, "hypothesis", met, list(expected))
    ids = _own_ids(list(map("/".join, said_yes)), layout)
    return Submitted(ids, [1] * len(ids), None, lists_only_yes=True)


def _own_ids(ids: list[str], layout: Layout) -> list[str]:
    """For each `TOPIC/HYPOTHESIS/TEXT`, the pair's id. The pairs of a table have ids of their own."""
    if not (layout.listing and layout.listing.ids):
        return ids
    texts, hypotheses = pick(layout.texts.ids, layout.listing.text), layout.listing.hypothesis
    topics = pick(layout.group_names, layout.hypotheses.group[hypotheses])
    keys = zip(topics, pick(layout.hypotheses.ids, hypotheses), texts, strict=True)
    own = dict(zip(map("/".join, keys), layout.listing.ids, strict=True))
    return [own.get(each, own.get(unquote(each), each)) for each in ids]


def _trec_run(path: Path, layout: Layout) -> Submitted:
    """A query is `TOPIC/HYPOTHESIS`, or the hypothesis alone where there is one topic. What is not listed is a no."""
    if layout.task != "search":
        raise InputError(f"{path}: is a TREC run, but the test data is not search data.")
    topic = f"{layout.group_names[0]}/" if len(layout.group_names) == 1 else ""
    ids, scores = [], []
    for number, line in _lines(path):
        if len(fields := line.split()) < 5:
            raise InputError(
                f"{path}, line {number}: expected `QUERY Q0 TEXT RANK SCORE`, and found {shorten(line)!r}."
            )
        ids.append(f"{topic}{fields[0]}/{fields[2]}")
        scores.append(_score(fields[4], f"{path}, line {number}"))
    return Submitted(_own_ids(ids, layout), None, scores, lists_only_yes=True)


def _cells(table: Table, *names: str) -> list[Any]:
    return [] if (place := table.find(*names)) is None else [row[place] for row in table.rows]


def _table(table: Table, source: str, layout: Layout, columns: dict[str, str | None], wording: Wording) -> Submitted:
    found, doubtful = find_columns(table, columns, wording.classes, source)
    ids, labels, scores = (table.column(found[role]) if role in found else None for role in ("id", "label", "score"))
    if ids is None and len(table.rows) != len(layout):
        raise InputError(
            f"{source}: without ids it needs a row for each of {len(layout):,} pairs, and has {len(table.rows):,}."
        )
    places = [f"{source}, {table.unit} {line}" for line in table.lines]
    if labels and (names := table.class_names.get(table.header[found["label"]])) and not any(wording.named):
        labels = [dict(zip(map(str, range(len(names))), names, strict=True)).get(each, each) for each in labels]
    answers = None if labels is None else wording.answers(labels, places)
    if labels:
        wording.check_positive(labels, source)
    return Submitted(
        layout.pair_ids(np.arange(len(layout))) if ids is None else [each.strip() for each in ids],
        answers,
        list(map(_score, scores, places)) if scores and any(map(str.strip, scores)) else None,
        columns={role: table.header[place] for role, place in found.items()},
        doubtful=doubtful,
        sentences=(_cells(table, "text", "premise"), _cells(table, "hypothesis")),
    )


def read_predictions(source: Any, layout: Layout, columns: dict[str, str | None], wording: Wording) -> Submitted:
    """`source` is a path, or records in memory."""
    if not is_path(source):
        # A DataFrame may hold its ids as its index.
        indexed = getattr(getattr(source, "index", None), "name", None) not in (None, *getattr(source, "columns", ()))
        return _table(records_table(source.reset_index() if indexed else source), IN_MEMORY, layout, columns, wording)
    if xml_root(path := Path(source)):
        if layout.task != "search":
            raise InputError(f"{path}: is XML, as a TAC submission is, but the test data is not search data.")
        return _submission(path, layout)
    if _TREC_RUN.match(head(path)):
        return _trec_run(path, layout)
    if _RUN_FILE.match(head(path)):
        return _run_file(path, wording)
    table = read_table(path, [*filter(None, columns.values()), *KNOWN_NAMES])
    return _table(table, str(path), layout, columns, wording)


def check_ids(path: Path, noun: str, given: Sequence[str], expected: Sequence[str]) -> None:
    wanted, counts = set(expected), Counter(given)
    refuse_ids(path, noun, [i for i in expected if i not in counts], [i for i in counts if i not in wanted], counts)


def refuse_ids(
    path: object, noun: str, missing: Sequence[str], extra: Sequence[str], counts: Counter[str], advice: str = ""
) -> None:
    faults = {"missing": missing, "extra": extra, "repeated": [each for each, times in counts.items() if times > 1]}
    if found := [f"{kind}: {listing(ids, 20)}" for kind, ids in faults.items() if ids]:
        raise InputError(f"{path}: the {noun} ids do not match the test data's ({'; '.join(found)}).{advice}")
