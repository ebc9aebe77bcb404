"""Short content hashes for signatures."""

import hashlib
import json
from pathlib import Path


def digest(*values: object) -> str:
    """Sixteen hex digits that stand for some bytes and JSON values."""
    state = hashlib.sha256()
    for value in values:
        data = value if isinstance(value, bytes) else json.dumps(value).encode()
        state.update(b"%d:" % len(data))
        state.update(data)
    return state.hexdigest()[:16]


def path_digest(path: Path, pattern: str = "*") -> str:
    """The digest of a file, or of the files under a folder that match `pattern`."""
    if path.is_dir():
        files = sorted(file for file in path.rglob(pattern) if file.is_file())
        return digest([(file.relative_to(path).as_posix(), path_digest(file)) for file in files])
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
