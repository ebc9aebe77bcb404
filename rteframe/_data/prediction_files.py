"""Reading another system's predictions: an RTE or TREC run file, a TAC submission, or a table."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from attrs import frozen

from rteframe._base.errors import InputError
from rteframe._base.messages import listing, shorten, warn
from rteframe._data.classes import CLASSES, ENTAILMENT, NOT_ENTAILED
from rteframe._data.exchange import document_and_sentence
from rteframe._data.layout import Layout, pick
from rteframe._data.prediction_columns import KNOWN_NAMES, PredictionColumns
from rteframe._data.reading import is_path
from rteframe._files.labels import is_label_word, normalise_label, parse_class, parse_label
from rteframe._files.records import records_table
from rteframe._files.table import Table
from rteframe._files.table_files import read_table
from rteframe._files.text import head, numbered_lines, read_text
from rteframe._files.xml import Element, read_xml, xml_root

_IN_MEMORY = "predictions in memory"
_RTE_RUN = re.compile(
    r"ranked\s*:|\S+ +(yes|no|true|false|entailment|unknown|neutral|contradiction)( +[\d.]+)?\s*$",
    re.IGNORECASE | re.MULTILINE,
)
_RTE_HEADING = re.compile(r"ranked\s*:\s*(yes|no)", re.IGNORECASE)
_TREC_RUN = re.compile(r"\S+[ \t]+Q0[ \t]+\S+[ \t]+\d+[ \t]", re.IGNORECASE)


@frozen
class Submission:
    """What a system said of each pair, in the order of its file. `source` names that file in messages."""

    source: str
    ids: list[str]
    # Class indexes, or None where the file has no labels.
    answers: list[int] | None
    # None where the file has no scores. A blank one is NaN.
    scores: list[float] | None
    # Whether the format leaves out the pairs that are a no.
    lists_only_yes: bool = False
    # The rest are for a table: its columns, and the cells of its texts and hypotheses where it has them.
    columns: PredictionColumns | None = None
    texts: Sequence[Any] = ()
    hypotheses: Sequence[Any] = ()


class LabelParser:
    """Turns a system's labels into class indexes. `named` has the labels that the user gave for each class."""

    def __init__(self, classes: int = 2, named: Sequence[Sequence[str]] = ((), (), ())) -> None:
        self.classes = classes
        self.has_named_labels = any(named)
        self._named = [set(map(normalise_label, labels)) for labels in named]
        self._positive = self._named[ENTAILMENT]

    def parse(self, cells: Sequence[str], locations: Sequence[str], source: str) -> list[int]:
        """The class index of each cell. `locations` name each cell's line in messages, and `source` the file."""
        class_of = dict.fromkeys(cells, NOT_ENTAILED)
        for cell in class_of:
            try:
                class_of[cell] = self._class_of(cell, class_of)
            except ValueError as error:
                raise InputError(f"{locations[cells.index(cell)]}: {error}") from None
        self._check_positive(class_of, source)
        return [class_of[cell] for cell in cells]

    def _class_of(self, cell: str, among: Collection[str]) -> int:
        word = normalise_label(cell)
        for index, labels in enumerate(self._named):
            if word in labels:
                return index if self.classes == 3 else min(index, NOT_ENTAILED)
        if self.classes == 2 and self._positive and cell.strip():
            return NOT_ENTAILED
        if not is_label_word(word):
            options = "what with --positive, --neutral and --contradiction"
            advice = options if self.classes == 3 else "entailment with --positive"
            raise ValueError(f"unknown label {shorten(cell)!r}. Say which label means {advice}.")
        meaning = parse_class(word, among)
        if meaning is None:
            raise ValueError("the label is missing.")
        if self.classes == 2:
            return ENTAILMENT if meaning == "entailment" else NOT_ENTAILED
        if meaning is False:
            raise ValueError(f"{shorten(cell)!r} does not tell neutral from contradiction, as --classes 3 needs.")
        return CLASSES.index(meaning)

    def _check_positive(self, cells: Collection[str], source: str) -> None:
        """A --positive that matches no row makes every answer a no. That is right only if the system never said yes."""
        words = set(map(normalise_label, cells))
        if not words or not self._positive or self._positive & words:
            return
        message = f"--positive matches no row of {source}, whose labels are {listing(sorted(cells))}."
        known = set(filter(is_label_word, words))
        says_yes = any(map(parse_label, known))
        may_say_yes = known != words and len(words) > 1
        if self.classes == 2 and (says_yes or may_say_yes):
            raise InputError(f"{message} Name the one that means entailment.")
        warn(message)


def read_predictions(
    source: Any, layout: Layout, given_columns: Mapping[str, str], gold_names: Sequence[str], parser: LabelParser
) -> Submission:
    """`source` is a path, or records in memory. `given_columns` and `gold_names` are as for `PredictionColumns`."""
    if is_path(source):
        path = Path(source)
        if xml_root(path):
            return _read_tac_submission(path, layout)
        start = head(path)
        if _TREC_RUN.match(start):
            return _read_trec_run(path, layout)
        if _RTE_RUN.match(start):
            return _read_rte_run(path, parser)
        name = str(path)
        table = read_table(path, [*given_columns.values(), *KNOWN_NAMES, *gold_names])
    else:
        name = _IN_MEMORY
        table = records_table(_with_index_as_column(source))
    columns = PredictionColumns(table, given_columns, gold_names, parser.classes, name)
    return _from_table(table, columns, name, layout, parser)


def _with_index_as_column(records: Any) -> Any:
    """A DataFrame may hold its ids as its index."""
    index_name = getattr(getattr(records, "index", None), "name", None)
    if index_name is None or index_name in getattr(records, "columns", ()):
        return records
    return records.reset_index()


def _parse_score(cell: str, location: str) -> float:
    if not cell.strip():
        return math.nan
    with suppress(ValueError):
        # A score is never grouped in thousands, so a comma is a decimal mark.
        score = float(cell.replace(",", "."))
        if math.isfinite(score):
            return score
    raise InputError(f"{location}: the score {shorten(cell)!r} is not a finite number.")


def _from_table(
    table: Table, columns: PredictionColumns, source: str, layout: Layout, parser: LabelParser
) -> Submission:
    id_cells = columns.cells("id")
    if id_cells is not None:
        ids = [cell.strip() for cell in id_cells]
    elif len(table.rows) == len(layout):
        ids = layout.pair_ids(np.arange(len(layout)))
    else:
        raise InputError(
            f"{source}: without ids it needs a row for each of {len(layout):,} pairs, and has {len(table.rows):,}."
        )
    locations = [f"{source}, {table.unit} {line}" for line in table.lines]

    answers = None
    labels = columns.cells("label")
    if labels is not None:
        if not parser.has_named_labels:
            labels = _with_class_names(labels, table.class_names.get(columns.names["label"], ()))
        answers = parser.parse(labels, locations, source)

    scores = None
    score_cells = columns.cells("score") or []
    if any(map(str.strip, score_cells)):
        scores = list(map(_parse_score, score_cells, locations))

    texts = _raw_cells(table, "text", "premise")
    hypotheses = _raw_cells(table, "hypothesis")
    return Submission(source, ids, answers, scores, columns=columns, texts=texts, hypotheses=hypotheses)


def _with_class_names(labels: list[str], class_names: Sequence[str]) -> list[str]:
    name_of_number = {str(number): name for number, name in enumerate(class_names)}
    return [name_of_number.get(label, label) for label in labels]


def _raw_cells(table: Table, *names: str) -> list[Any]:
    place = table.find(*names)
    return [] if place is None else [row[place] for row in table.rows]


def _read_rte_run(path: Path, parser: LabelParser) -> Submission:
    """`ID YES` or `ID NO` on each line. Under `ranked: yes`, the surest entailment comes first."""
    lines = numbered_lines(read_text(path))
    _, first_line = lines[0]
    heading = _RTE_HEADING.fullmatch(first_line.strip())
    if heading:
        lines = lines[1:]
    ids, labels, locations = [], [], []
    for number, line in lines:
        location = f"{path}, line {number}"
        fields = line.split()
        if len(fields) != 2:
            raise InputError(f"{location}: expected `ID YES` or `ID NO`, and found {shorten(line.strip())!r}.")
        ids.append(fields[0])
        labels.append(fields[1])
        locations.append(location)
    scores = None
    if heading and heading[1].lower() == "yes":
        scores = [1 - rank / len(ids) for rank in range(len(ids))]
    return Submission(str(path), ids, parser.parse(labels, locations, str(path)), scores)


def _read_trec_run(path: Path, layout: Layout) -> Submission:
    """A query is `TOPIC/HYPOTHESIS`, or the hypothesis alone where there is one topic. What is not listed is a no."""
    if layout.task != "search":
        raise InputError(f"{path}: is a TREC run, but the test data is not search data.")
    prefix = f"{layout.group_names[0]}/" if len(layout.group_names) == 1 else ""
    keys, scores = [], []
    for number, line in numbered_lines(read_text(path)):
        location = f"{path}, line {number}"
        fields = line.split()
        if len(fields) < 5:
            raise InputError(f"{location}: expected `QUERY Q0 TEXT RANK SCORE`, and found {shorten(line.strip())!r}.")
        query, _, text, _, score = fields[:5]
        keys.append(f"{prefix}{query}/{text}")
        scores.append(_parse_score(score, location))
    return Submission(str(path), _pair_ids(keys, layout), None, scores, lists_only_yes=True)


def _read_tac_submission(path: Path, layout: Layout) -> Submission:
    """It lists every hypothesis, each with the texts that entail it."""
    if layout.task != "search":
        raise InputError(f"{path}: is XML, as a TAC submission is, but the test data is not search data.")
    text_topics = pick(layout.group_names, layout.texts.group)
    text_ids = {
        (topic, *document_and_sentence(text_id)): text_id
        for topic, text_id in zip(text_topics, layout.texts.ids, strict=True)
    }
    listed_hypotheses = []
    keys = []
    for topic in read_xml(path).find_all("topic"):
        topic_id = topic.attributes.get("t_id", "")
        for hypothesis in topic.find_all("h"):
            hypothesis_key = f"{topic_id}/{hypothesis.attributes.get('h_id', '')}"
            listed_hypotheses.append(hypothesis_key)
            for text in _texts_marked_yes(hypothesis, path):
                document = text.attributes.get("doc_id", "")
                sentence = text.attributes.get("s_id", "")
                text_id = text_ids.get((topic_id, document, sentence), f"{document}:{sentence}")
                keys.append(f"{hypothesis_key}/{text_id}")
    _check_hypotheses(listed_hypotheses, layout, path)
    return Submission(str(path), _pair_ids(keys, layout), [ENTAILMENT] * len(keys), None, lists_only_yes=True)


def _texts_marked_yes(hypothesis: Element, path: Path) -> list[Element]:
    texts = list(hypothesis.find_all("text"))
    labels = [text.attributes.get("evaluation", "YES") for text in texts]
    answers = LabelParser().parse(labels, [f"{path}, line {text.line}" for text in texts], str(path))
    return [text for text, answer in zip(texts, answers, strict=True) if answer == ENTAILMENT]


def _check_hypotheses(listed: Sequence[str], layout: Layout, path: Path) -> None:
    topics = pick(layout.group_names, layout.hypotheses.group)
    expected = dict.fromkeys(map("/".join, zip(topics, layout.hypotheses.ids, strict=True)))
    counts = Counter(listed)
    missing = [key for key in expected if key not in counts]
    extra = [key for key in counts if key not in expected]
    refuse_mismatched_ids(str(path), "hypothesis", missing, extra, counts)


def _pair_ids(keys: list[str], layout: Layout) -> list[str]:
    """The pair's id for each `TOPIC/HYPOTHESIS/TEXT`. That is the key itself, unless a table gave the pairs ids."""
    pairs = layout.listing
    if not pairs or not pairs.ids:
        return keys
    topics = pick(layout.group_names, layout.hypotheses.group[pairs.hypothesis])
    hypotheses = pick(layout.hypotheses.ids, pairs.hypothesis)
    texts = pick(layout.texts.ids, pairs.text)
    all_keys = map("/".join, zip(topics, hypotheses, texts, strict=True))
    id_of = dict(zip(all_keys, pairs.ids, strict=True))
    return [id_of.get(key, id_of.get(unquote(key), key)) for key in keys]


def refuse_mismatched_ids(
    source: str, noun: str, missing: Sequence[str], extra: Sequence[str], counts: Counter[str], advice: str = ""
) -> None:
    """Raise where any id is missing, extra or repeated. `counts` says how often the file has each id."""
    repeated = [key for key, count in counts.items() if count > 1]
    faults = {"missing": missing, "extra": extra, "repeated": repeated}
    described = "; ".join(f"{kind}: {listing(ids, 20)}" for kind, ids in faults.items() if ids)
    if described:
        raise InputError(f"{source}: the {noun} ids do not match the test data's ({described}).{advice}")
