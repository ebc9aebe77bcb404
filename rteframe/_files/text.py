"""Reading a file's bytes, text and JSON, within the limits."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.limits import FILE_BYTES
from rteframe._base.messages import warn

_HEAD_BYTES = 65_536


def check_size(path: Path, size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(f"{path}: holds {size:,} bytes; the limit is {FILE_BYTES:,}. Split it up.")


def read_bytes(path: Path) -> bytes:
    try:
        check_size(path, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if not data or data.isspace():
        raise InputError(f"{path}: the file is empty.")
    return data


def head(path: Path) -> str:
    """The ASCII characters near the start of a file, enough to tell its format; nothing for a folder."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return ""
    with path.open("rb") as stream:
        return stream.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore").lstrip()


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
        raise InputError(f"{path}, line {line + error.lineno - 1}: not valid JSON: {error.msg}.") from error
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
