"""Tables made of records with named fields: JSON, JSON Lines, and data in memory."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import listing, shorten
from rteframe._files.cells import with_arrays_as_lists
from rteframe._files.header import HeaderRules, KnownNames, Match, build_table
from rteframe._files.json import json_values
from rteframe._files.table import Table
from rteframe._files.text import check_cell_count, suffix_of


def records_table(records: Any) -> Table:
    """A pandas DataFrame, a Hugging Face dataset or any iterable of mappings, as a table."""
    features = getattr(records, "features", None)
    if hasattr(records, "notna"):
        records = records.astype(object).where(records.notna(), None).to_dict("records")
    table = _from_mappings(list(enumerate(records, 1)), "records in memory", Path("data in memory"), "record")
    table.rows = [tuple(map(with_arrays_as_lists, row)) for row in table.rows]
    if isinstance(features, Mapping):
        table.class_names = {name: list(each.names) for name, each in features.items() if hasattr(each, "names")}
    return table


def read_json_table(text: str, path: Path, rules: HeaderRules) -> Table:
    values = json_values(text, path)
    if len(values) == 1:
        _, document = values[0]
        values = list(enumerate(_records_in(document, path, rules.names), 1))
        format, unit = "JSON", "record"
    else:
        format, unit = "JSON Lines", "line"
    if values and all(isinstance(value, list) for _, value in values):
        return build_table(path, values, format, rules)
    return _from_mappings(values, format, path, unit)


def _records_in(document: Any, path: Path, names: KnownNames) -> list[Any]:
    """The records of a JSON document, in any of the shapes that pandas and people write."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    if "columns" in document and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    lists: dict[str, list[Any]] = {key: value for key, value in document.items() if _is_list_of_records(value)}
    if not lists:
        return _from_columns(document)
    could_be_rows = any(names.match(list(records[0])) >= Match.TWO_NAMES for records in lists.values())
    if suffix_of(path) == ".jsonl" and not could_be_rows:
        return [document]  # It is the file's only line, and has nested fields.
    if len(lists) > 1:
        raise InputError(f"{path}: holds several lists of records ({listing(lists)}). Save each in its own file.")
    return next(iter(lists.values()))


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 0 and isinstance(value[0], dict)


def _from_columns(document: dict[str, Any]) -> list[Any]:
    """The records of an object whose values are whole columns, or rows keyed by id. Any other object is one record."""
    values = list(document.values())
    if not values:
        return [document]
    if all(isinstance(value, dict) for value in values):
        keyed_by_row_number = all(key.isdigit() for key in values[0])
        if keyed_by_row_number:
            return [{name: column.get(row) for name, column in document.items()} for row in values[0]]
        return [{"id": key, **row} for key, row in document.items()]
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    return [document]


def _from_mappings(records: Sequence[tuple[int, Any]], format: str, source: Path, unit: str) -> Table:
    """`records` are numbered, and `unit` says what the numbers count. The columns are all the keys, in order."""
    keys: dict[Any, None] = {}
    for number, record in records:
        if not isinstance(record, Mapping):
            raise InputError(f"{source}, {unit} {number}: expected named fields, and found {shorten(repr(record))}.")
        keys.update(dict.fromkeys(record))
    check_cell_count(source, len(keys) * len(records))
    rows: list[Sequence[Any]] = [tuple(map(record.get, keys)) for _, record in records]
    table = Table(list(map(str, keys)), rows, [number for number, _ in records], format, unit=unit)
    for number, record in records:
        if len(record) == len(keys):
            continue
        for place, key in enumerate(keys):
            if key not in record:
                table.lacking.setdefault(place, number)
    return table
