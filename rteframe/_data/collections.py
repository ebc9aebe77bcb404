"""Texts with ids, for searching: from a file of lines, a table's column, a dataset or memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import counted, listing, warn
from rteframe._data.dataset import Dataset, side_of
from rteframe._data.layout import pick
from rteframe._data.reading import is_path, read_source, reader_claims
from rteframe._data.side import Side
from rteframe._files.ids import distinct_ids
from rteframe._files.records import records_table
from rteframe._files.table import Table
from rteframe._files.table_files import read_table
from rteframe._files.text import head, numbered_lines, read_text, suffix_of
from rteframe._parts.factory import Factory

_TABLE_SUFFIXES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".arrow", ".xlsx"}
_QUERY_NAMES = ("hypothesis", "claim", "query")
_ID_NAMES = ("id", "qid", "uid", "pair_id", "idx")


def corpus_column_names(factory: Factory, role: str) -> list[str]:
    """The names that corpora give to their `text` or `label` column, as the readers declare them."""
    return [name for entry in factory.registry.entries("reader") for name in entry.tags.column_names.get(role, ())]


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
    """Each text by its id: a line's number, a row's id or number, or a dataset's own id.

    With `hypotheses`, the source holds the queries and not the collection that they search.
    """
    if isinstance(source, Dataset):
        return _from_side(side_of(source), hypotheses)
    if isinstance(source, Mapping):
        return {str(key): text for key, text in source.items()}
    columns = _Columns(column, id_column, corpus_column_names(factory, "text"), hypotheses)
    if not is_path(source):
        return _from_memory(source, columns)
    path = Path(source)
    if reader or path.is_dir() or max(reader_claims(path, factory).values(), default=0) >= 1:
        return _from_side(read_source(path, reader, factory, needs_labels=False), hypotheses)
    if _is_table(path) or ((column or id_column) and not hypotheses):
        header = None if column and column.isdecimal() else True
        texts = _from_table(read_table(path, columns.known_names(), header=header, encoding=encoding), path, columns)
    else:
        texts = {str(number): line.strip() for number, line in numbered_lines(read_text(path, encoding))}
    if not texts:
        raise InputError(f"{path}: has no texts.")
    return texts


class _Columns:
    """Chooses a table's columns of texts and ids.

    The user's `column` and `id_column` are those of the collection, so a table of queries need not have them.
    """

    def __init__(
        self, column: str | None, id_column: str | None, corpus_names: Sequence[str], for_queries: bool
    ) -> None:
        self._column = column
        self._id_column = id_column
        self._for_queries = for_queries
        self._text_names = ["text", "question", "sentence", *corpus_names, "query", "title", "hypothesis", "claim"]
        if for_queries:
            self._text_names = [*_QUERY_NAMES, *self._text_names]

    def known_names(self) -> list[str]:
        given = [name for name in (self._column, self._id_column) if name]
        return [*given, *self._text_names, *_ID_NAMES]

    def text_place(self, table: Table, path: Path) -> int:
        place = self._find(table, self._column, "--column", self._text_names, path)
        if place is None:
            raise InputError(f"{path}: say which column to search with --column: {listing(table.header)}.")
        return place

    def id_place(self, table: Table, path: Path) -> int | None:
        return self._find(table, self._id_column, "--id-column", _ID_NAMES, path)

    def _find(self, table: Table, given: str | None, option: str, usual: Sequence[str], path: Path) -> int | None:
        if not given:
            return table.find(*usual)
        if self._for_queries:
            return table.find(given, *usual)
        place = table.find_named(given)
        if place is None:
            raise InputError(f"{path}: {option} names {given!r}, and the columns are {listing(table.header)}.")
        return place


def _is_table(path: Path) -> bool:
    """By its suffix, or because its first two lines have the same number of tabs."""
    tabs = [line.count("\t") for line in head(path).splitlines()[:2]]
    return suffix_of(path) in _TABLE_SUFFIXES or (len(tabs) == 2 and tabs[0] == tabs[1] > 0)


def _from_side(side: Side, hypotheses: bool) -> dict[str, str]:
    layout = side.layout
    items = layout.hypotheses if hypotheses else layout.texts
    ids = items.ids
    if side.task == "search" and len(side.groups) > 1:
        topics = pick(layout.group_names, items.group)
        ids = list(map("/".join, zip(topics, ids, strict=True)))
    return dict(zip(ids, pick(layout.table.raws, items.sentence), strict=True))


def _from_memory(source: Any, columns: _Columns) -> dict[str, str]:
    is_frame = hasattr(source, "columns") or hasattr(source, "features")
    items = source if is_frame else list(source)
    if is_frame or (items and isinstance(items[0], Mapping)):
        return _from_table(records_table(items), Path("data in memory"), columns)
    return {str(number): text for number, text in enumerate(items, 1)}


def _from_table(table: Table, path: Path, columns: _Columns) -> dict[str, str]:
    text_place = columns.text_place(table, path)
    id_place = columns.id_place(table, path)
    ids = list(map(str, range(1, len(table.rows) + 1))) if id_place is None else table.column(id_place)
    ids, id_notes = distinct_ids(ids)
    texts = {}
    for text_id, cell in zip(ids, table.documents(text_place), strict=True):
        text = cell if isinstance(cell, str) else " ".join(cell)
        if text.strip():
            texts[text_id] = text
    for note in [*table.notes, *id_notes]:
        warn(note)
    if len(texts) < len(ids):
        warn(f"Skipped {counted(len(ids) - len(texts), 'row')} of {path.name} with no text.")
    return texts
