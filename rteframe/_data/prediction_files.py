"""Reading another system's predictions: an RTE run file, a TAC submission, or a table."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rteframe._base.errors import InputError
from rteframe._base.messages import listing, shorten, warn
from rteframe._data.exchange import document_and_sentence
from rteframe._data.layout import Layout, pick
from rteframe._files.grid import Table
from rteframe._files.labels import parse_label
from rteframe._files.tables import read_table
from rteframe._files.text import head, read_text
from rteframe._files.xml import read_xml, xml_root

_NAMES = {
    "id": ("id", "pair_id", "uid", "idx", "index"),
    "label": ("predicted", "prediction", "decision", "pred", "label"),
    "score": ("confidence", "score", "probability", "prob"),
}
_ABSENT = "none"
_RUN_FILE = re.compile(r"ranked\s*:|\S+ +(yes|no|true|false)( +[\d.]+)?\s*$", re.IGNORECASE | re.MULTILINE)


class Submitted(NamedTuple):
    """A decision and a score for each id; either list is None where the file has none."""

    ids: list[str]
    decisions: list[bool] | None
    scores: list[float | None] | None
    lists_only_yes: bool = False
    columns: str = ""


def _plain(label: str) -> str:
    return re.sub(r"(?<=\d)[.,]0+$", "", label.strip().lower())


def _decision(word: str, where: str, positive: Sequence[str]) -> bool:
    if positive and word.strip():
        return _plain(word) in map(_plain, positive)
    try:
        if (decision := parse_label(word)) is not None:
            return decision
    except KeyError:
        raise InputError(
            f"{where}: unknown label {shorten(word)!r}. Say which label means entailment with --positive."
        ) from None
    raise InputError(f"{where}: the label is missing.")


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


def _run_file(path: Path) -> Submitted:
    lines = [(number, line.strip()) for number, line in enumerate(read_text(path).splitlines(), 1) if line.strip()]
    ranked = False
    if heading := re.fullmatch(r"ranked\s*:\s*(yes|no)", lines[0][1], re.IGNORECASE):
        ranked, lines = heading[1].lower() == "yes", lines[1:]
    ids, decisions = [], []
    for number, line in lines:
        if len(fields := line.split()) != 2:
            raise InputError(f"{path}, line {number}: expected `ID YES` or `ID NO`, and found {shorten(line)!r}.")
        ids.append(fields[0])
        decisions.append(_decision(fields[1], f"{path}, line {number}", ()))
    scores: list[float | None] = [1 - place / len(ids) for place in range(len(ids))]
    return Submitted(ids, decisions, scores if ranked else None)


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
                if _decision(text.attributes.get("evaluation", "YES"), f"{path}, line {text.line}", ()):
                    key = text.attributes.get("doc_id", ""), text.attributes.get("s_id", "")
                    said_yes.append((met[-1], text_ids.get((topic_id, *key), ":".join(key))))
    expected = map("/".join, zip(pick(layout.group_names, layout.hypotheses.group), layout.hypotheses.ids, strict=True))
    check_ids(path, "hypothesis", met, list(expected))
    ids = list(map("/".join, said_yes))
    if layout.listing and layout.listing.ids:
        # The pairs of a table have ids of their own.
        texts, hypotheses = pick(layout.texts.ids, layout.listing.text), layout.listing.hypothesis
        keys = zip(
            pick(layout.group_names, layout.hypotheses.group[hypotheses]),
            pick(layout.hypotheses.ids, hypotheses),
            texts,
            strict=True,
        )
        own = dict(zip(map("/".join, keys), layout.listing.ids, strict=True))
        ids = [own.get(each, each) for each in ids]
    return Submitted(ids, [True] * len(ids), None, lists_only_yes=True)


def _place(table: Table, role: str, named: str | None, path: Path) -> int | None:
    place = table.find(named) if named else table.find(*_NAMES[role])
    if place is None and (role == "id" or named not in (None, _ABSENT)):
        raise InputError(
            f"{path}: has no {named or role!r} column among {listing(table.header)}. Name it with --{role}-column."
        )
    return place


def _table(path: Path, columns: dict[str, str | None], positive: Sequence[str]) -> Submitted:
    table = read_table(path, [*filter(None, columns.values()), *(name for names in _NAMES.values() for name in names)])
    found = {role: place for role in _NAMES if (place := _place(table, role, columns[role], path)) is not None}
    ids, labels, scores = (table.column(found[role]) if role in found else None for role in _NAMES)
    if labels is None and scores is None:
        raise InputError(
            f"{path}: has neither labels nor scores among {listing(table.header)}. "
            "Use --label-column or --score-column."
        )
    places = [f"{path}, {table.unit} {line}" for line in table.lines]
    decisions = None if labels is None else [_decision(*cell, positive) for cell in zip(labels, places, strict=True)]
    if positive and labels and not any(decisions or ()):
        warn(f"--positive matches no row of {path}, whose labels are {listing(sorted(set(labels)))}.")
    return Submitted(
        [each.strip() for each in ids or ()],
        decisions,
        list(map(_score, scores, places)) if scores and any(map(str.strip, scores)) else None,
        columns=", ".join(f"{role} = {table.header[place]}" for role, place in found.items()),
    )


def read_predictions(path: Path, layout: Layout, columns: dict[str, str | None], positive: Sequence[str]) -> Submitted:
    if xml_root(path):
        if layout.task != "search":
            raise InputError(f"{path}: is XML, as a TAC submission is, but the test data is not search data.")
        return _submission(path, layout)
    return _run_file(path) if _RUN_FILE.match(head(path)) else _table(path, columns, positive)


def check_ids(path: Path, noun: str, given: Sequence[str], expected: Sequence[str]) -> None:
    wanted, counts = set(expected), Counter(given)
    refuse_ids(path, noun, [i for i in expected if i not in counts], [i for i in counts if i not in wanted], counts)


def refuse_ids(
    path: Path, noun: str, missing: Sequence[str], extra: Sequence[str], counts: Counter[str], advice: str = ""
) -> None:
    faults = {"missing": missing, "extra": extra, "repeated": [each for each, times in counts.items() if times > 1]}
    if found := [f"{kind}: {listing(ids, 20)}" for kind, ids in faults.items() if ids]:
        raise InputError(f"{path}: the {noun} ids do not match the test data's ({'; '.join(found)}).{advice}")
