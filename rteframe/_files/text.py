"""Reading a file's bytes, text and JSON, within the limits."""

import gzip
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.inputs import note_inputs
from rteframe._base.limits import FILE_BYTES
from rteframe._base.messages import warn

_HEAD_BYTES = 65_536
_QUOTED = 30
_BLOCK_BYTES = 1 << 20
_GZIP = b"\x1f\x8b"
_GZIP_FAULTS = (gzip.BadGzipFile, EOFError, zlib.error)


def check_size(path: Path, size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(f"{path}: holds {size:,} bytes; the limit is {FILE_BYTES:,}. Split it up.")


def check_unpacked(path: Path, sizes: Iterable[int]) -> None:
    """A small file can unpack to any size, so its pieces are measured, and let go, before any is kept."""
    if any(total > FILE_BYTES for total in accumulate(sizes)):
        raise InputError(f"{path}: unpacks to too much; the limit is {FILE_BYTES:,} bytes. Split it up.")


def suffix_of(path: Path) -> str:
    """The lower-case suffix, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _is_gzip(path: Path) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(_GZIP)) == _GZIP


def _unpacked(path: Path) -> bytes:
    with gzip.open(path) as stream:
        check_unpacked(path, map(len, iter(lambda: stream.read(_BLOCK_BYTES), b"")))
        stream.seek(0)
        return stream.read()


def read_bytes(path: Path) -> bytes:
    note_inputs(path)
    try:
        check_size(path, path.stat().st_size)
        data = _unpacked(path) if path.is_file() and _is_gzip(path) else path.read_bytes()
    except _GZIP_FAULTS as error:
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
    with suppress(*_GZIP_FAULTS), gzip.open(path) if _is_gzip(path) else path.open("rb") as stream:
        return stream.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    return ""


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text. Unless `encoding` says otherwise it is Unicode, or else Windows-1252."""
    data = read_bytes(path)
    if encoding:
        try:
            text = data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise InputError(f"{path}: cannot be read as {encoding}: {error}.") from error
    else:
        from bs4.dammit import UnicodeDammit

        decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"])
        text, encoding = decoded.unicode_markup or "", str(decoded.original_encoding)
        if not encoding.startswith("utf") and "\0" not in text:
            warn(f"{path} is not UTF-8 and was read as {encoding}. If that is wrong, give the reader encoding=.")
    if "\0" in text:
        raise InputError(
            f"{path}: holds zero bytes, so it is either not text or UTF-16 without a byte-order mark. "
            "For the latter, give the reader encoding=utf-16-le."
        )
    return text


def _parse_json(source: str | bytes, path: Path, line: int = 1) -> Any:
    try:
        return json.loads(source)
    except json.JSONDecodeError as error:
        near = error.doc[max(error.pos - error.colno + 1, error.pos - _QUOTED) : error.pos + _QUOTED].partition("\n")[0]
        where = f"{path}, line {line + error.lineno - 1}"
        raise InputError(f"{where}: not valid JSON: {error.msg}." + f" It has {near!r}." * bool(near)) from error
    except RecursionError:
        raise InputError(f"{path}, line {line}: the JSON is nested too deeply.") from None
    except UnicodeError as error:
        raise InputError(f"{path}: JSON must be Unicode, and this is not. Save it as UTF-8.") from error
    except ValueError as error:
        raise InputError(f"{path}, line {line}: {error}.") from error


def read_json(path: Path) -> Any:
    """The one JSON value that a file holds."""
    return _parse_json(read_bytes(path), path)


def json_values(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """Each value of a JSON or JSON Lines text, with the line that it starts on."""
    lines = [(number, line) for number, line in enumerate(re.split("\r\n|\r|\n", text), 1) if line.strip()]
    try:
        _parse_json(lines[0][1] if lines else "", path)
    except InputError:
        # The first line is not a value by itself, so the value spans lines.
        yield 1, _parse_json(text, path)
        return
    for number, line in lines:
        yield number, _parse_json(line, path, number)
