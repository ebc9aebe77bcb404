"""The labels of audited logs: those of a log's own column, and those of `--labels`, a table of `id` and `label`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from attrs import define, field

from rteframe._base.arrays import Bools, Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, listing, shorten, warn
from rteframe._data.classes import ENTAILMENT, NOT_ENTAILED, UNLABELLED
from rteframe._data.reading import is_path
from rteframe._data.side import Side
from rteframe._files.labels import parse_class
from rteframe._files.records import records_table
from rteframe._files.table import Table
from rteframe._files.table_files import read_table

_COLUMNS = ("id", "label", "fingerprint")
_WORDS = {ENTAILMENT: "supported", NOT_ENTAILED: "unsupported", UNLABELLED: None}


class _Row(NamedTuple):
    id: str
    label: int
    # The page's hash of the answer that was labelled, or "".
    fingerprint: str
    # The file and the line, for messages.
    place: str


@define(eq=False)
class LogLabels:
    """What is known of each answer of one log."""

    side: Side
    fingerprints: Sequence[str]
    # `ENTAILMENT` for supported, `NOT_ENTAILED` or `UNLABELLED`.
    classes: Ints
    # Whether the label was made on the page, and whether the reader of the page passed the answer over.
    from_page: Bools
    skipped: Bools
    # The rows of `--labels`, by position.
    given: dict[int, _Row] = field(factory=dict)

    @classmethod
    def of(cls, side: Side, fingerprints: Sequence[str]) -> LogLabels:
        """With the labels of the log's own column."""
        classes = side.gold.class_at(np.arange(len(side)), 2)
        return cls(side, fingerprints, classes, np.zeros(len(side), dtype=bool), np.zeros(len(side), dtype=bool))

    def add(self, position: int, row: _Row) -> None:
        if row.label == UNLABELLED:
            self.skipped[position] |= bool(row.fingerprint)
            if row.fingerprint:
                self.given.setdefault(position, row)
            return
        earlier = self.given.get(position)
        if earlier and earlier.label not in (UNLABELLED, row.label):
            raise InputError(
                f"{row.place} and {earlier.place} give answer {shorten(row.id)!r} opposite labels. Keep one."
            )
        if self.classes[position] == UNLABELLED:
            self.from_page[position] = bool(row.fingerprint)
        self.classes[position] = row.label
        self.given[position] = row

    def file_rows(self) -> list[dict[str, Any]]:
        """The rows of `--labels`, for the page to put in its download again."""
        rows = []
        for row in self.given.values():
            fields = {"id": row.id, "label": _WORDS[row.label]}
            if row.fingerprint:
                fields["fingerprint"] = row.fingerprint
            rows.append(fields)
        return rows


def add_labels(sources: Sequence[Any], logs: Mapping[str, LogLabels]) -> None:
    """Give each row of some tables to its log. Two tables for two logs go to one each, in order."""
    is_one_each = len(sources) == len(logs) == 2
    for number, source in enumerate(sources):
        own = list(logs)[number : number + 1] if is_one_each else list(logs)
        _add_rows(list(_rows_of(source)), logs, own)
    for name, log in logs.items():
        own_classes = log.side.gold.class_at(np.arange(len(log.side)), 2)
        changed = int(((own_classes != UNLABELLED) & (own_classes != log.classes)).sum())
        if changed:
            warn(f"--labels overrules {counted(changed, 'label')} of the label column of {name}.")


def _add_rows(rows: Sequence[_Row], logs: Mapping[str, LogLabels], own: Sequence[str]) -> None:
    """A row with a fingerprint finds its answer in any log. One without is looked for in the `own` logs."""
    ids = [row.id for row in rows]
    positions = {name: log.side.layout.positions_by_id(ids).tolist() for name, log in logs.items()}
    unknown = []
    for number, row in enumerate(rows):
        names = logs if row.fingerprint else own
        found = {name: positions[name][number] for name in names if positions[name][number] >= 0}
        if not found:
            unknown.append(row)
            continue
        for name in _logs_meant(row, found, logs):
            logs[name].add(found[name], row)
    if unknown:
        example = logs[own[0]].side.layout.pair_ids(np.arange(1))[0]
        raise InputError(
            f"{unknown[0].place}: {' and '.join(own)} {'has' if len(own) == 1 else 'have'} no answer with the id "
            f"{listing((repr(row.id) for row in unknown), 3)}. The log's first id is {shorten(example)!r}. Remove "
            "those rows, or name the log's id column with --reader table:id=NAME."
        )


def _logs_meant(row: _Row, found: Mapping[str, int], logs: Mapping[str, LogLabels]) -> list[str]:
    """Of the logs that have a row's id, those that have the answer that it labels."""
    prints = {name: logs[name].fingerprints[position] for name, position in found.items()}
    if row.fingerprint:
        meant = [name for name in found if prints[name] == row.fingerprint]
        if not meant:
            raise InputError(
                f"{row.place}: this label was made for another answer than the one that has the id {shorten(row.id)!r} "
                "now. Audit the log that it was made for, or remove the row."
            )
        return meant
    if len(set(prints.values())) > 1:
        raise InputError(
            f"{row.place}: both logs have an answer with the id {shorten(row.id)!r}. Give --labels twice, with a table "
            "for each log, or put the labels in the logs' own label columns."
        )
    return list(found)


def _rows_of(source: Any) -> Iterator[_Row]:
    name = str(source) if is_path(source) else "labels"
    table = _table_of(source)
    ids, words, prints = (_column(table, column) for column in _COLUMNS)
    if ids is None or words is None:
        raise InputError(f"{name} needs the columns id and label. It has: {listing(table.header)}.")
    distinct_words = set(words)
    for row, line in enumerate(table.lines):
        place = f"{name}, {table.unit} {line}"
        label = _class_of(words[row], distinct_words, place)
        yield _Row(ids[row].strip(), label, prints[row].strip() if prints else "", place)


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
