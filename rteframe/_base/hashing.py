"""Short content hashes for signatures."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_ITEMS_AT_ONCE = 20_000


def digest(*values: object) -> str:
    """Sixteen hex digits that stand for some bytes and JSON values."""
    state = hashlib.sha256()
    for value in values:
        if _has_long_list(value):
            # A large dataset's JSON is made twice, first for its length, so that it is never held whole.
            length = sum(map(len, _json_pieces(value)))
            pieces = _json_pieces(value)
        else:
            data = value if isinstance(value, bytes) else json.dumps(value).encode()
            length = len(data)
            pieces = iter([data])
        state.update(b"%d:" % length)
        for piece in pieces:
            state.update(piece)
    return state.hexdigest()[:16]


def _has_long_list(value: object) -> bool:
    if not isinstance(value, list):
        return False
    return len(value) > _ITEMS_AT_ONCE or any(map(_has_long_list, value))


def _json_pieces(value: Any) -> Iterator[bytes]:
    """What `json.dumps` gives, a piece at a time."""
    if not _has_long_list(value):
        yield json.dumps(value).encode()
    elif len(value) > _ITEMS_AT_ONCE:
        for start in range(0, len(value), _ITEMS_AT_ONCE):
            yield b", " if start else b"["
            yield json.dumps(value[start : start + _ITEMS_AT_ONCE])[1:-1].encode()
        yield b"]"
    else:
        for place, item in enumerate(value):
            yield b", " if place else b"["
            yield from _json_pieces(item)
        yield b"]"


def path_digest(path: Path, pattern: str = "*") -> str:
    """The digest of a file, or of the files under a folder that match `pattern`."""
    if path.is_dir():
        files = sorted(file for file in path.rglob(pattern) if file.is_file())
        return digest([(file.relative_to(path).as_posix(), path_digest(file)) for file in files])
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
