"""Texts with ids, for searching: from a file of lines, a table's column, a dataset or memory."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import counted, listing, warn
from rteframe._data.dataset import Dataset, side_of
from rteframe._data.layout import pick
from rteframe._data.reading import is_path, read_source, reader_claims
from rteframe._data.side import Side
from rteframe._files.header import Table
from rteframe._files.ids import distinct_ids
from rteframe._files.tables import read_table, records_table
from rteframe._files.text import head, read_text, suffix_of
from rteframe._parts.factory import Factory

_TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".arrow", ".xlsx"}
_TEXT_NAMES = ("text", "question", "sentence", "premise", "sentence1", "query", "title", "hypothesis", "claim")
_QUERY_NAMES = ("hypothesis", "claim", "query", *_TEXT_NAMES)
_ID_NAMES = ("id", "qid", "uid", "pair_id", "idx")


def _from_side(side: Side, hypotheses: bool) -> dict[str, str]:
    layout = side.layout
    items = layout.hypotheses if hypotheses else layout.texts
    ids = items.ids
    if side.task == "search" and len(side.groups) > 1:
        ids = list(map("/".join, zip(pick(layout.group_names, items.group), ids, strict=True)))
    return dict(zip(ids, pick(layout.table.raws, items.sentence), strict=True))


def _place(table: Table, named: str, option: str, path: Path) -> int:
    place = table.find(named)
    if place is None and named.isdecimal() and 0 < int(named) <= len(table.header):
        return int(named) - 1
    if place is None:
        raise InputError(f"{path}: {option} names {named!r}, and the columns are {listing(table.header)}.")
    return place


def _is_table(path: Path) -> bool:
    tabs = [line.count("\t") for line in head(path).splitlines()[:2]]
    return suffix_of(path) in _TABLE_SUFFIXES or (len(tabs) == 2 and tabs[0] == tabs[1] > 0)


def _from_table(
    table: Table, path: Path, column: str | None, id_column: str | None, hypotheses: bool
) -> dict[str, str]:
    # --column names the collection's column; the queries' file may call its own something else.
    if column and not (hypotheses and table.find(column) is None):
        place = _place(table, column, "--column", path)
    elif (known := table.find(*(_QUERY_NAMES if hypotheses else _TEXT_NAMES))) is not None:
        place = known
    else:
        raise InputError(f"{path}: say which column to search with --column: {listing(table.header)}.")
    id_place = (
        _place(table, id_column, "--id-column", path)
        if id_column and not hypotheses
        else table.find(*filter(None, [id_column]), *_ID_NAMES)
    )
    ids = [str(n) for n in range(1, len(table.rows) + 1)] if id_place is None else table.column(id_place)
    ids, renamed = distinct_ids(ids)
    cells = (cell if isinstance(cell, str) else " ".join(cell) for cell in table.documents(place))
    texts = {each: text for each, text in zip(ids, cells, strict=True) if text.strip()}
    for note in [*table.notes, *renamed]:
        warn(note)
    if len(texts) < len(ids):
        warn(f"Skipped {counted(len(ids) - len(texts), 'row')} of {path.name} with no text.")
    return texts


def read_collection(
    source: Any,
    factory: Factory,
    *,
    reader: Any = None,
    column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    hypotheses: bool = False,
) -> dict[str, str]:
    """Each text by its id: a line's number, a row's id or number, or a dataset's own id."""
    if isinstance(source, Dataset):
        return _from_side(side_of(source), hypotheses)
    if isinstance(source, Mapping):
        return {str(key): text for key, text in source.items()}
    if not is_path(source):
        tabular = hasattr(source, "columns") or hasattr(source, "features")
        items = source if tabular else list(source)
        if tabular or (items and isinstance(items[0], Mapping)):
            return _from_table(records_table(items), Path("data in memory"), column, id_column, hypotheses)
        return {str(number): text for number, text in enumerate(items, 1)}
    path = Path(source)
    if reader or path.is_dir() or max(reader_claims(path, factory).values(), default=0) >= 1:
        return _from_side(read_source(path, reader, factory, needs_labels=False), hypotheses)
    if _is_table(path) or ((column or id_column) and not hypotheses):
        names = [*filter(None, [column, id_column]), *_TEXT_NAMES, *_ID_NAMES]
        table = read_table(path, names, header=None if (column or "").isdecimal() else True, encoding=encoding)
        texts = _from_table(table, path, column, id_column, hypotheses)
    else:
        lines = read_text(path, encoding).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        texts = {str(number): line.strip() for number, line in enumerate(lines, 1) if line.strip()}
    if not texts:
        raise InputError(f"{path}: has no texts.")
    return texts
