"""Reading a table from a file in any format, which is told by the file's content."""

import re
from collections.abc import Callable, Collection
from itertools import chain
from pathlib import Path

from rteframe._base.errors import InputError
from rteframe._base.inputs import note_inputs
from rteframe._files.binary_tables import read_arrow, read_parquet, read_workbook
from rteframe._files.delimited import Quoting, read_delimited
from rteframe._files.header import HeaderRules, KnownNames, Match, RowRepair
from rteframe._files.records import RecordRules, read_json_table
from rteframe._files.table import Table
from rteframe._files.text import read_text_in_pieces, suffix_of

_JSON_START = re.compile(r"""\s*(\{\s*["'}]|\[\s*[\[\]{"])""")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_ARROW_MAGIC = b"\xff\xff\xff\xff"
_PARQUET_MAGIC = b"PAR1"
_ZIP_MAGIC = b"PK\x03\x04"
# The first bytes of the formats that are not read, each with what to tell the user.
_UNSUPPORTED = {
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
    repair_row: RowRepair | None = None,
    records: str | None = None,
    fits: Callable[[Table], bool] | None = None,
) -> Table:
    """Read CSV, TSV, JSON, JSON Lines, Parquet, Arrow or xlsx, told apart by content. Text may be gzipped.

    `names` are the column names that the caller knows, by which the header is found below a title. `rarer_names`
    count only where no row has two of those. With `header=None`, a file in which none appears has no header.
    `repair_row(header, cells)` is called for each row whose length is not the header's, and gives the cells to use.

    In a file that is one JSON object, `records` is the path to the list of records. Without it, the list is the one
    whose table `fits`, which by default is the one that has two of the names.
    """
    note_inputs(path)
    rules = HeaderRules(KnownNames(names, rarer_names), header, repair_row)

    def has_two_names(table: Table) -> bool:
        return rules.names.match(table.header) >= Match.TWO_NAMES

    start = _first_bytes(path)
    if start.startswith(_ARROW_MAGIC):
        return read_arrow(path)
    if start.startswith(_PARQUET_MAGIC):
        return read_parquet(path)
    if start.startswith(_ZIP_MAGIC):
        return read_workbook(path, rules, sheet)
    for magic, reason in _UNSUPPORTED.items():
        if start.startswith(magic):
            raise InputError(f"{path}: {reason}.")
    pieces = read_text_in_pieces(path, encoding)
    first_piece = next(pieces)
    if not delimiter and (_JSON_START.match(first_piece) or suffix_of(path) in _JSON_SUFFIXES):
        return read_json_table(chain([first_piece], pieces), path, rules, RecordRules(records, fits or has_two_names))
    return read_delimited("".join([first_piece, *pieces]), path, rules, delimiter, quoting)


def _first_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(32)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
