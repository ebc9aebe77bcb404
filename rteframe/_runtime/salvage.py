"""Finding the rows that are still whole in a damaged score cache.

SQLite reads nothing of a file whose header is damaged, and nothing below a damaged page. But each row has its own
checksum, so rows can be picked out of the file's bytes. See "Record Format" in SQLite's "Database File Format".
"""

import re
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

_KEY_BYTES = 20
# A record's header: its size, and the types of a 20-byte blob, of a blob of any length, and of an integer.
# It is a lookahead, so that a false match hides no true one that overlaps it.
_HEADER = re.compile(
    rb"(?=(?P<header>[\x04-\x06]\x34(?P<row_type>[\x80-\xff]{0,2}[\x00-\x7f])(?P<checksum_type>[\x01-\x05])))"
)
_BYTES_OF_INTEGER_TYPE = {b"\x01": 1, b"\x02": 2, b"\x03": 3, b"\x04": 4, b"\x05": 6}


def checksum(key: bytes, row: bytes) -> int:
    return zlib.crc32(key + row)


def whole_rows(path: Path) -> dict[bytes, bytes]:
    """Each row that matches its checksum, by its key."""
    rows = {}
    doubtful = set()
    for file in (path, Path(f"{path}-wal")):
        if not file.exists():
            continue
        for key, row, stored in _records(file.read_bytes()):
            if checksum(key, row) == stored:
                rows[key] = row
            else:
                doubtful.add(key)
    return rows | _looked_up(path, doubtful - rows.keys())


def _records(content: bytes) -> Iterator[tuple[bytes, bytes, int]]:
    """The key, row and stored checksum after everything that looks like a record's header."""
    for match in _HEADER.finditer(content):
        key_start = match.end("header")
        row_start = key_start + _KEY_BYTES
        row_end = row_start + _blob_size(match["row_type"])
        end = row_end + _BYTES_OF_INTEGER_TYPE[match["checksum_type"]]
        yield content[key_start:row_start], content[row_start:row_end], int.from_bytes(content[row_end:end])


def _blob_size(varint: bytes) -> int:
    serial_type = 0
    for byte in varint:
        serial_type = (serial_type << 7) | (byte & 0x7F)
    return (serial_type - 12) // 2


def _looked_up(path: Path, keys: set[bytes]) -> dict[bytes, bytes]:
    """A long row is spread over several pages, which only SQLite can put together."""
    rows = {}
    address = f"{path.absolute().as_uri()}?immutable=1"
    with suppress(sqlite3.Error, UnicodeDecodeError), closing(sqlite3.connect(address, uri=True)) as database:
        # Without this, SQLite refuses a file that is shorter than its header says.
        database.execute("PRAGMA writable_schema = ON")
        for key in keys:
            with suppress(sqlite3.Error):
                for row, stored in database.execute("SELECT row, checksum FROM scores WHERE key = ?", (key,)):
                    if isinstance(row, bytes) and checksum(key, row) == stored:
                        rows[key] = row
    return rows
