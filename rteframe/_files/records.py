"""Tables made of records with named fields: JSON, JSON Lines, and data in memory."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rteframe._base.errors import InputError
from rteframe._base.messages import listing, shorten
from rteframe._files.cells import with_arrays_as_lists
from rteframe._files.fields import field_of
from rteframe._files.header import HeaderRules, KnownNames, Match, build_table
from rteframe._files.json import json_values
from rteframe._files.table import Table
from rteframe._files.text import check_cell_count, suffix_of

# How far an object is searched for lists of records.
_DEEPEST_LIST = 4
_MOST_LISTS = 100


class RecordRules(NamedTuple):
    """How to find the records in a file that is one JSON object."""

    # Where they are, if the user said.
    path: str | None
    # Whether a table that is made of one candidate has what the caller needs.
    fits: Callable[[Table], bool]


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


def read_json_table(pieces: Iterator[str], path: Path, rules: HeaderRules, record_rules: RecordRules) -> Table:
    values = json_values(pieces, path)
    format, unit = "JSON Lines", "line"
    if len(values) == 1:
        _, document = values[0]
        where, records = _records_in(document, path, rules.names, record_rules)
        values = list(enumerate(records, 1))
        format, unit = f"JSON, records at {where}" if where else "JSON", "record"
    if values and all(isinstance(value, list) for _, value in values):
        return build_table(path, values, format, rules)
    return _from_mappings(values, format, path, unit)


def _records_in(document: Any, path: Path, names: KnownNames, rules: RecordRules) -> tuple[str, list[Any]]:
    """Where in a JSON document its records are, and those records. The path is empty for the document itself."""
    if not isinstance(document, dict):
        return "", document if isinstance(document, list) else [document]
    if "columns" in document and isinstance(document.get("data"), list):
        return "", [document["columns"], *document["data"]]
    top_lists = {key: value for key, value in document.items() if _is_list_of_records(value)}
    lists = top_lists | dict(islice(_lists_of_records(document, _DEEPEST_LIST), _MOST_LISTS))
    if rules.path:
        records = field_of(document, rules.path.split("."))
        if not isinstance(records, list):
            raise InputError(f"{path}: records={rules.path} names no list. The lists are: {listing(lists) or 'none'}.")
        return rules.path, records

    def fits(records: list[Any]) -> bool:
        mappings = [record for record in records if isinstance(record, dict)]
        return rules.fits(_from_mappings(list(enumerate(mappings, 1)), "JSON", path, "record"))

    own_records = _from_columns(document)
    for candidates in (top_lists, {"": own_records}, {"": [document]}, lists):
        fitting = {where: records for where, records in candidates.items() if fits(records)}
        if fitting:
            return _only_list(fitting, path)
    # Nothing fits, so the likeliest is taken, and the caller will say what it lacks.
    is_one_line = suffix_of(path) == ".jsonl"
    if is_one_line or not lists or names.match(list(own_records[0])) >= Match.TWO_NAMES:
        return "", own_records
    return _only_list(top_lists or lists, path)


def _only_list(lists: Mapping[str, list[Any]], path: Path) -> tuple[str, list[Any]]:
    if len(lists) > 1:
        raise InputError(
            f"{path}: holds several lists of records ({listing(lists)}). "
            "Name one with --reader table:records=PATH, or save it in its own file."
        )
    return next(iter(lists.items()))


def _lists_of_records(document: dict[str, Any], depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Each list of records in an object, or in the objects inside it, with its path."""
    for key, value in document.items():
        if _is_list_of_records(value):
            yield key, value
        elif isinstance(value, dict) and depth > 1:
            for where, records in _lists_of_records(value, depth - 1):
                yield f"{key}.{where}", records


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
        # Rows have fields in common, and the nested parts of one record do not.
        if len(values) == 1 or not values[0].keys().isdisjoint(values[1]):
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
    table = Table(
        list(map(str, keys)), rows, [number for number, _ in records], format, unit=unit, has_named_cells=True
    )
    for number, record in records:
        if len(record) == len(keys):
            continue
        for place, key in enumerate(keys):
            if key not in record:
                table.lacking.setdefault(place, number)
    return table
