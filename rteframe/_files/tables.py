"""Any tabular file, or records in memory, as a header and rows."""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.inputs import note_inputs
from rteframe._base.messages import listing, shorten
from rteframe._files.binary_tables import read_arrow, read_parquet, read_workbook
from rteframe._files.cells import with_arrays_as_lists
from rteframe._files.delimited import Quoting, read_delimited
from rteframe._files.header import Names, Table, build_table
from rteframe._files.text import check_size, json_values, read_text, suffix_of

_JSON_START = re.compile(r"""\s*(\{\s*["'}]|\[\s*[\[\]{"])""")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_PACKED = {
    b"BZh91AY&": "is compressed with bzip2. Unpack it first",
    b"\xfd7zXZ": "is compressed with xz. Unpack it first",
    b"\x28\xb5\x2f\xfd": "is compressed with Zstandard. Unpack it first",
    b"ARROW1\0": "is a Feather file. Save it as Parquet",
    b"version https://git-lfs": "is only Git LFS's pointer to the data. Fetch that with `git lfs pull`",
    b"\xd0\xcf\x11\xe0": "is an old or password-protected Office file. Save it as xlsx or CSV",
    b"%PDF": "is a PDF, not a table",
}


def read_table(
    path: Path,
    names: Collection[str],
    *,
    header: bool | None = True,
    encoding: str | None = None,
    delimiter: str | None = None,
    quoting: Quoting | None = None,
    sheet: str | None = None,
    rarer_names: Collection[str] = (),
) -> Table:
    """Read CSV, TSV, JSON, JSON Lines, Parquet, Arrow or xlsx, told apart by content. Text may be gzipped.

    `names` are the column names that the caller knows, by which the header is found below a title. `rarer_names`
    count only where no row has two of those. With `header=None`, a file in which none appears has no header.
    """
    note_inputs(path)
    try:
        with path.open("rb") as stream:
            magic = stream.read(32)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    known = Names(names, rarer_names)
    if magic.startswith(b"\xff\xff\xff\xff"):
        return read_arrow(path)
    if magic.startswith(b"PAR1"):
        return read_parquet(path)
    if magic.startswith(b"PK\x03\x04"):
        return read_workbook(path, known, header, sheet)
    for start, reason in _PACKED.items():
        if magic.startswith(start):
            raise InputError(f"{path}: {reason}.")
    text = read_text(path, encoding)
    if (_JSON_START.match(text) or suffix_of(path) in _JSON_SUFFIXES) and not delimiter:
        return _read_json(text, path, known, header)
    rows, description = read_delimited(text, path, known, delimiter, quoting)
    return build_table(path, rows, description, known, header)


def _read_json(text: str, path: Path, names: Names, header: bool | None) -> Table:
    values = list(json_values(text, path))
    description = "JSON Lines"
    if len(values) == 1:
        values, description = list(enumerate(_unwrap(values[0][1], path, names), 1)), "JSON"
    if values and all(isinstance(value, list) for _, value in values):
        return build_table(path, values, description, names, header)
    return _from_mappings(values, description, path, "line" if description == "JSON Lines" else "record")


def _unwrap(document: Any, path: Path, names: Names) -> Any:
    """The records of a JSON document, in any of the shapes that pandas and people write."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if {"columns", "data"} <= document.keys() and isinstance(document["data"], list):
        return [document["columns"], *document["data"]]
    holders = [k for k, value in document.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if suffix_of(path) == ".jsonl" and holders and all(names.merit(list(document[k][0])) < 2 for k in holders):
        return [document]  # The file's only line, with nested fields.
    if len(holders) > 1:
        raise InputError(f"{path}: holds several lists of records ({listing(holders)}). Save each in its own file.")
    if holders:
        return document[holders[0]]
    columns = list(document.values())
    if columns and all(isinstance(column, dict) for column in columns):
        # Either columns keyed by row number, or rows keyed by id.
        if all(key.isdigit() for key in columns[0]):
            return [{name: column.get(row) for name, column in document.items()} for row in columns[0]]
        return [{"id": key, **row} for key, row in document.items()]
    if columns and all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    return [document]


def _from_mappings(records: Iterable[tuple[int, Any]], description: str, source: Path, unit: str) -> Table:
    numbered = list(records)
    keys: dict[Any, None] = {}
    for number, record in numbered:
        if not isinstance(record, Mapping):
            raise InputError(f"{source}, {unit} {number}: expected named fields, and found {shorten(repr(record))}.")
        keys.update(dict.fromkeys(record))
    check_size(source, 8 * len(keys) * len(numbered))
    rows: list[Any] = [tuple(map(record.get, keys)) for _, record in numbered]
    table = Table(list(map(str, keys)), rows, [number for number, _ in numbered], description, unit=unit)
    for number, record in reversed(numbered):
        if len(record) < len(keys):
            table.lacking |= {place: number for place, key in enumerate(keys) if key not in record}
    return table


def records_table(records: Any) -> Table:
    """A pandas DataFrame, a Hugging Face dataset or any iterable of mappings, as a table."""
    features = getattr(records, "features", None)
    if hasattr(records, "notna"):
        records = records.astype(object).where(records.notna(), None).to_dict("records")
    table = _from_mappings(enumerate(records, 1), "records in memory", Path("data in memory"), "record")
    table.rows = [tuple(map(with_arrays_as_lists, row)) for row in table.rows]
    if isinstance(features, Mapping):
        table.class_names = {name: list(each.names) for name, each in features.items() if hasattr(each, "names")}
    return table
