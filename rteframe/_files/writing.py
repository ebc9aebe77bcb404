"""Writing files whole, with users' text kept as text."""

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import UNPRINTABLE, printable
from rteframe._files.atomic import atomic_write

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?|-")


def check_writable(folder: Path, refusal: str, advice: str = "") -> None:
    """Fail before long work, not after it, where a folder can be neither written nor made."""
    folder = folder.absolute()
    nearest = next(path for path in [folder, *folder.parents] if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{refusal}: {nearest} is no folder.{advice}")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{refusal}: permission denied.{advice}")


def check_output(output: Path) -> None:
    """Fail before long work, not after it, where a file cannot be written."""
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")
    if not output.parent.is_dir():
        raise InputError(f"{output} cannot be written, as the folder {output.parent} does not exist.")
    if output.is_file() or not output.exists():
        check_writable(output.resolve().parent, f"{output} cannot be written")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """`atomic_write` for a file that the user named, which may be a link or a device. A failure is an `InputError`."""
    if path.exists() and not path.is_file():
        yield path  # A device or a pipe is written to, not replaced.
        return
    try:
        with atomic_write(path.resolve()) as draft:
            yield draft
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def write_text(path: Path, pieces: Iterable[str]) -> None:
    """Write UTF-8 text piece by piece. A failure leaves the old file as it was."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(pieces)


def _plain_json(value: Any) -> Any:
    """What stands in JSON for a value that it lacks, such as a NumPy array or a date."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def json_text(value: Any, indent: int | None = None) -> str:
    """JSON that is readable in any script and harmless on a terminal."""
    try:
        text = json.dumps(value, ensure_ascii=False, indent=indent, default=_plain_json, allow_nan=False)
    except ValueError:
        # JSON has no NaN or infinity; null says the same.
        finite = json.loads(json.dumps(value, default=_plain_json), parse_constant=lambda _: None)
        text = json.dumps(finite, ensure_ascii=False, indent=indent)
    return UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def json_array(records: Iterable[Any]) -> Iterator[str]:
    """A JSON list with a record a line, piece by piece."""
    yield "["
    separator = "\n"
    for record in records:
        yield separator + json_text(record)
        separator = ",\n"
    yield "\n]\n"


def spreadsheet_cell(value: Any) -> str:
    """A cell that no spreadsheet takes for a formula: a leading apostrophe marks it as text."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    text = json_text(value) if isinstance(value, list | dict) else printable(str(value))
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def delimited_lines(header: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = ",") -> Iterator[str]:
    """The lines of a CSV or TSV file, one at a time."""
    # `writerow` returns what `write` returns, which here is the line itself.
    # With CRLF as its line end, the writer quotes a cell that holds either character.
    writer = csv.writer(SimpleNamespace(write=str), delimiter=delimiter)
    for row in chain([header], rows):
        yield writer.writerow(map(spreadsheet_cell, row)).removesuffix("\r\n") + "\n"
