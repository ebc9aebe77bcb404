"""Reading JSON and JSON Lines, with errors that name the line."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from rteframe._base.errors import InputError
from rteframe._files.text import read_bytes, split_lines

_EXCERPT_CHARACTERS = 30


def read_json(path: Path) -> Any:
    """The one JSON value that a file holds."""
    # JSON is always Unicode, so its parser takes the bytes and no encoding is guessed.
    return _parse(read_bytes(path), path)


def json_values(pieces: Iterator[str], path: Path) -> list[tuple[int, Any]]:
    """Each value of a JSON or JSON Lines text, with the line that it starts on. A piece holds whole lines."""
    first_piece = next(pieces)
    first_line = next((line for line in split_lines(first_piece) if line.strip()), "")
    if not _is_whole_value(first_line):
        return [(1, _parse("".join([first_piece, *pieces]), path))]
    lines = chain.from_iterable(map(split_lines, chain([first_piece], pieces)))
    return [(number, _parse(line, path, number)) for number, line in enumerate(lines, 1) if line.strip()]


def _is_whole_value(line: str) -> bool:
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return False
    return True


def _parse(source: str | bytes, path: Path, first_line: int = 1) -> Any:
    try:
        return json.loads(source)
    except json.JSONDecodeError as error:
        message = f"{path}, line {first_line + error.lineno - 1}: not valid JSON: {error.msg}."
        excerpt = _excerpt(error)
        if excerpt:
            message += f" It has {excerpt!r}."
        raise InputError(message) from error
    except RecursionError:
        raise InputError(f"{path}, line {first_line}: the JSON is nested too deeply.") from None
    except UnicodeError as error:
        raise InputError(f"{path}: JSON must be Unicode, and this is not. Save it as UTF-8.") from error
    except ValueError as error:
        raise InputError(f"{path}, line {first_line}: {error}.") from error


def _excerpt(error: json.JSONDecodeError) -> str:
    """The characters around a syntax error, within its line."""
    line_start = error.pos - error.colno + 1
    start = max(line_start, error.pos - _EXCERPT_CHARACTERS)
    return error.doc[start : error.pos + _EXCERPT_CHARACTERS].partition("\n")[0]
