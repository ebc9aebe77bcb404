"""The labels of audited logs: those of a log's own column, and those of `--labels`, a table of `id` and `label`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from attrs import define, field

from rteframe._base.arrays import Bools, Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, listing, shorten, warn
from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED, UNLABELLED
from rteframe._data.reading import is_path
from rteframe._data.sentences import same_text
from rteframe._data.side import Side
from rteframe._files.labels import parse_class
from rteframe._files.records import records_table
from rteframe._files.table import Table
from rteframe._files.table_files import read_table

_COLUMNS = ("id", "label", "fingerprint", "log", "answer")
_WORDS = {ENTAILMENT: "supported", NOT_ENTAILED: "unsupported", UNLABELLED: None}


class _Row(NamedTuple):
    id: str
    label: int
    # The page's hash of the answer that was labelled; "" in a table of the user's own.
    fingerprint: str
    # The name of the log that it is for, or "".
    log: str
    # The answer that was labelled, where the table shows it, or "".
    answer: str
    # The file and the line, for messages.
    place: str

    def to_json(self) -> dict[str, Any]:
        optional = {"fingerprint": self.fingerprint, "log": self.log}
        return {"id": self.id, "label": _WORDS[self.label]} | {key: text for key, text in optional.items() if text}


@define(eq=False)
class LogLabels:
    """What is known of each answer of one log."""

    side: Side
    fingerprints: Sequence[str]
    # `ENTAILMENT` for supported, `NOT_ENTAILED` or `UNLABELLED`.
    classes: Ints
    # Whether the label was made on the page, and whether the reader of the page could not tell.
    from_page: Bools
    skipped: Bools
    # The rows of `--labels`, by position.
    given: dict[int, _Row] = field(factory=dict)
    # Its rows that are for no answer of this audit.
    others: list[_Row] = field(factory=list)

    @classmethod
    def of(cls, side: Side, fingerprints: Sequence[str]) -> LogLabels:
        """With the labels of the log's own column."""
        classes = side.gold.class_at(np.arange(len(side)), 2)
        return cls(side, fingerprints, classes, np.zeros(len(side), dtype=bool), np.zeros(len(side), dtype=bool))

    def add(self, position: int, row: _Row) -> None:
        if row.label == UNLABELLED:
            if row.fingerprint and self.classes[position] == UNLABELLED:
                self.skipped[position] = True
                self.given[position] = row
            return
        earlier = self.given.get(position)
        if earlier and earlier.label not in (UNLABELLED, row.label):
            raise InputError(
                f"{row.place} and {earlier.place} give answer {shorten(row.id)!r} opposite labels. Keep one."
            )
        if self.classes[position] == UNLABELLED:
            self.from_page[position] = bool(row.fingerprint)
        self.classes[position] = row.label
        self.skipped[position] = False
        self.given[position] = row

    def file_rows(self) -> list[dict[str, Any]]:
        """The rows of `--labels`, for the page to put in its download again."""
        return [row.to_json() for row in (*self.given.values(), *self.others)]


def add_labels(sources: Sequence[Any], logs: Mapping[str, LogLabels]) -> None:
    """Give each row of some tables to its log. Two tables for two logs go to one each, in order."""
    is_one_each = len(sources) == len(logs) == 2
    for source, name in zip(sources, cycle(logs)):
        rows = _rows_of(source)
        if is_one_each:
            rows = [row if row.fingerprint or row.log else row._replace(log=name) for row in rows]
        for log_name, log in logs.items():
            _refuse_repeated_ids([row for row in rows if row.log in ("", log_name)], log.side)
        _add_rows(rows, logs)
    for name, log in logs.items():
        _refuse_other_answers(log)
        own_classes = log.side.gold.class_at(np.arange(len(log.side)), 2)
        changed = int(((own_classes != UNLABELLED) & (own_classes != log.classes)).sum())
        if changed:
            warn(f"--labels overrules {counted(changed, 'label')} of the label column of {name}.")


def _refuse_other_answers(log: LogLabels) -> None:
    """Two versions of a log share their ids. A spreadsheet may alter a few answers, but not most of them."""
    rows = {position: row for position, row in log.given.items() if row.answer and not row.fingerprint}
    _, answers = log.side.layout.strings(np.array(list(rows), dtype=np.int64))
    differing = [
        row for row, answer in zip(rows.values(), answers, strict=True) if same_text(row.answer) != same_text(answer)
    ]
    if 2 * len(differing) > len(rows):
        raise InputError(
            f"{differing[0].place}: this answer, like most of the table's, is not the one that {log.side.name} has "
            "under its id. So the labels were made for another log. If they were not, remove the answer column."
        )


def _refuse_repeated_ids(rows: Sequence[_Row], log: Side) -> None:
    """A log's repeated ids are numbered, as in `a`, `a#2`. In a table that ignores this, `a` could be either answer."""
    rows = [row for row in rows if row.label != UNLABELLED and not row.fingerprint]
    if any("#" in row.id for row in rows):
        return
    seconds = log.layout.positions_by_id([f"{row.id}#2" for row in rows])
    for row, second in zip(rows, seconds.tolist(), strict=True):
        if second >= 0:
            shown = shorten(row.id)
            raise InputError(
                f"{row.place}: {log.name} has several answers with the id {shown!r}. Give each answer its own id, or "
                f"label on the page. Or number them in the table as in the log's order: {shown!r}, {shown + '#2'!r}."
            )


def _add_rows(rows: Sequence[_Row], logs: Mapping[str, LogLabels]) -> None:
    ids = [row.id for row in rows]
    positions = {name: log.side.layout.positions_by_id(ids).tolist() for name, log in logs.items()}
    first = next(iter(logs.values()))
    unknown = []
    others = []
    for number, row in enumerate(rows):
        found = {name: own[number] for name, own in positions.items() if own[number] >= 0 and row.log in ("", name)}
        meant = _logs_meant(row, found, logs)
        for name in meant:
            logs[name].add(found[name], row)
        if meant:
            continue
        if row.fingerprint or (row.log and row.log not in logs):
            others.append(row)
        else:
            unknown.append(row)

    if unknown:
        example = first.side.layout.pair_ids(np.arange(1))[0]
        raise InputError(
            f"{unknown[0].place}: no answer of {unknown[0].log or ' or '.join(logs)} has the id "
            f"{listing((repr(row.id) for row in unknown), 3)}. The log's first id is {shorten(example)!r}. Remove "
            "those rows, or name the log's id column with --reader table:id=NAME."
        )
    if not others:
        return
    if len(others) == len(rows):
        raise InputError(
            f"{others[0].place}: this label, like all of its file, was made for another log, or for an answer that "
            "has changed since. Audit the log that they were made for."
        )
    warn(
        f"--labels has {counted(len(others), 'row')} for another log, or for answers that have changed since. Those "
        f"are not used. The first is {others[0].place}."
    )
    first.others += others


def _logs_meant(row: _Row, found: Mapping[str, int], logs: Mapping[str, LogLabels]) -> list[str]:
    """Of the logs that have a row's id, those that have the answer that it labels."""
    prints = {name: logs[name].fingerprints[position] for name, position in found.items()}
    if row.fingerprint:
        return [name for name in found if prints[name] == row.fingerprint]
    if len(set(prints.values())) > 1:
        raise InputError(
            f"{row.place}: both logs have an answer with the id {shorten(row.id)!r}. Give --labels twice, with a table "
            "for each log, or name each row's log in a column called log."
        )
    return list(found)


def _rows_of(source: Any) -> list[_Row]:
    name = str(source) if is_path(source) else "labels"
    table = _table_of(source)
    ids, words, prints, logs, answers = (_column(table, column) for column in _COLUMNS)
    if ids is None or words is None:
        raise InputError(f"{name} needs the columns id and label. It has: {listing(table.header)}.")
    blanks = [""] * len(ids)
    distinct_words = set(words)
    rows = []
    for answer_id, word, fingerprint, log, answer, line in zip(
        ids, words, prints or blanks, logs or blanks, answers or blanks, table.lines, strict=True
    ):
        place = f"{name}, {table.unit} {line}"
        label = _class_of(word, distinct_words, place)
        if answer_id.strip() or label != UNLABELLED:
            rows.append(_Row(answer_id.strip(), label, fingerprint.strip(), log.strip(), answer.strip(), place))
    if all(row.label == UNLABELLED for row in rows):
        raise InputError(f"{name} has no labels. Write supported or unsupported in its label column.")
    return rows


def _table_of(source: Any) -> Table:
    if is_path(source):
        return read_table(Path(source), _COLUMNS)
    if isinstance(source, Mapping):
        return records_table({"id": answer_id, "label": label} for answer_id, label in source.items())
    if not hasattr(source, "columns"):
        raise InputError(f"labels must be a path, a DataFrame or a dict from id to label, not {type(source).__name__}.")
    return records_table(source)


def _column(table: Table, name: str) -> list[str] | None:
    place = table.find(name)
    return None if place is None else table.column(place)


def _class_of(word: str, among: set[str], place: str) -> int:
    try:
        meaning = parse_class(word, among)
    except KeyError:
        raise InputError(f"{place}: {shorten(word)!r} is no known label. Write supported or unsupported.") from None
    if meaning is None:
        return UNLABELLED
    return ENTAILMENT if meaning == "entailment" else NOT_ENTAILED
