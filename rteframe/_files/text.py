"""Reading a file's bytes and text, within the limits on size."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from rteframe._base.errors import InputError
from rteframe._base.inputs import note_inputs
from rteframe._base.limits import FILE_BYTES
from rteframe._base.messages import warn

# The memory that even an empty cell of a table takes.
CELL_BYTES = 8
_HEAD_BYTES = 65_536
_BLOCK_BYTES = 1 << 20
_PIECE_BYTES = 1 << 24
# In UTF-16, zero bytes keep this from matching, so such a file stays in one piece.
_BEFORE_JSON_RECORD = re.compile(rb'\n(?=\{ ?"[^\0])')
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_ERRORS = (gzip.BadGzipFile, EOFError, zlib.error)
# Tried in order, unless a byte-order mark names the encoding. Statistical detectors misread short files.
# Latin-1 accepts any bytes, so the library never goes on to a detector that happens to be installed.
_ENCODINGS = ("utf-8", "windows-1252", "latin-1")


def check_size(path: Path, size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(f"{path}: holds {size:,} bytes; the limit is {FILE_BYTES:,}. Split it up.")


def check_cell_count(path: Path, cells: int) -> None:
    """A small file can describe a table with any number of empty cells."""
    check_size(path, CELL_BYTES * cells)


def check_unpacked(path: Path, sizes: Iterable[int]) -> None:
    """A small file can unpack to any size, so its pieces are measured before any of them is kept."""
    if any(total > FILE_BYTES for total in accumulate(sizes)):
        raise InputError(f"{path}: unpacks to too much; the limit is {FILE_BYTES:,} bytes. Split it up.")


def suffix_of(path: Path) -> str:
    """The lower-case suffix, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC


def _read_gzip(path: Path) -> bytes:
    with gzip.open(path) as stream:
        blocks = iter(lambda: stream.read(_BLOCK_BYTES), b"")
        check_unpacked(path, map(len, blocks))
        stream.seek(0)
        return stream.read()


def read_bytes(path: Path) -> bytes:
    """A file's bytes, unpacked if it is gzipped. An empty file is an error."""
    note_inputs(path)
    try:
        check_size(path, path.stat().st_size)
        data = _read_gzip(path) if path.is_file() and _is_gzip(path) else path.read_bytes()
    except _GZIP_ERRORS as error:
        raise InputError(f"{path}: is a damaged gzip file ({error}).") from error
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if not data or data.isspace():
        raise InputError(f"{path}: the file is empty.")
    return data


def head(path: Path) -> str:
    """The ASCII characters near the start of a file, enough to tell its format; nothing for a folder."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return ""
    try:
        with gzip.open(path) if _is_gzip(path) else path.open("rb") as stream:
            start = stream.read(_HEAD_BYTES)
    except _GZIP_ERRORS:
        return ""
    # Without zero bytes, ASCII is the same in every encoding that `read_text` finds.
    return start.replace(b"\0", b"").decode("ascii", "ignore").lstrip()


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text. Unless `encoding` says otherwise it is Unicode, or else Windows-1252 with a warning."""
    return _decode(read_bytes(path), path, encoding)


def read_text_in_pieces(path: Path, encoding: str | None = None) -> Iterator[str]:
    """As `read_text`, but a large file of JSON Lines comes in pieces of whole lines.

    As one string it could take four times its size, since a single emoji makes Python widen every character.
    """
    data = read_bytes(path)
    start = 0
    while start < len(data):
        boundary = _BEFORE_JSON_RECORD.search(data, start + _PIECE_BYTES)
        end = boundary.end() if boundary else len(data)
        yield _decode(data[start:end], path, encoding)
        start = end


def _decode(data: bytes, path: Path, encoding: str | None) -> str:
    if encoding:
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{path}: cannot be read as {encoding}: {error}.") from error
        _check_is_text(text, path)
        return text

    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup or ""
    _check_is_text(text, path)
    if not str(decoded.original_encoding).startswith("utf"):
        warn(
            f"{path} is not UTF-8 and was read as {decoded.original_encoding}. "
            "If that is wrong, save it as UTF-8, or give the reader encoding=."
        )
    return text


def _check_is_text(text: str, path: Path) -> None:
    if "\0" in text:
        raise InputError(
            f"{path}: holds zero bytes, so it is either not text or UTF-16 without a byte-order mark. "
            "For the latter, give the reader encoding=utf-16-le."
        )


def split_lines(text: str) -> list[str]:
    """Only CR and LF end a line, as in an editor."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    return [(number, line) for number, line in enumerate(split_lines(text), 1) if line.strip()]
