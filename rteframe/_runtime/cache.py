"""The score cache: what costly scorers gave, written as it comes so that an interrupted run resumes."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from rteframe._base.errors import ResourceError
from rteframe._base.messages import warn

CACHE_FILE = "scores.sqlite"
_Result = TypeVar("_Result")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_WAIT_SECONDS = 60


class CachedRow(NamedTuple):
    columns: dict[str, float]
    # What scoring the pair took, such as its `seconds`. Release 0.1.0 kept only the columns.
    cost: dict[str, float]


class _BadRowError(Exception):
    pass


def cache_key(scorer: str, text: str, hypothesis: str) -> bytes:
    return hashlib.sha256(json.dumps([scorer, text, hypothesis]).encode()).digest()[:20]


class ScoreCache:
    """It holds hashes and numbers, never a sentence. The file is opened on first use."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    def get(self, keys: Sequence[bytes]) -> dict[bytes, CachedRow]:
        def read(connection: sqlite3.Connection) -> dict[bytes, CachedRow]:
            found = {}
            for key in keys:
                for row, checksum in connection.execute("SELECT row, checksum FROM scores WHERE key = ?", (key,)):
                    if not isinstance(row, bytes) or zlib.crc32(key + row) != checksum:
                        raise _BadRowError
                    found[key] = CachedRow(*held) if isinstance(held := json.loads(row), list) else CachedRow(held, {})
            return found

        return self._attempt(read)

    def put(self, rows: Mapping[bytes, CachedRow], replacing: Iterable[bytes] = ()) -> None:
        encoded = {key: json.dumps(row).encode() for key, row in rows.items()}

        def write(connection: sqlite3.Connection) -> None:
            with connection:
                values = [(key, row, zlib.crc32(key + row)) for key, row in encoded.items()]
                connection.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?, ?)", values)
                connection.executemany("DELETE FROM scores WHERE key = ?", ((key,) for key in replacing))

        self._attempt(write)

    def count(self) -> int:
        if not os.path.lexists(self.path):
            return 0
        return self._attempt(lambda connection: int(connection.execute("SELECT count(*) FROM scores").fetchone()[0]))

    def clear(self) -> None:
        self.close()
        for suffix in ("", "-journal", "-wal", "-shm"):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS)
            self._connection.executescript(
                # WAL needs shared memory, which a network file system cannot give.
                "PRAGMA journal_mode = DELETE; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, row BLOB, checksum INTEGER) WITHOUT ROWID"
            )
        return self._connection

    def _attempt(self, action: Callable[[sqlite3.Connection], _Result]) -> _Result:
        try:
            return action(self._open())
        except (sqlite3.Error, OSError, _BadRowError) as error:
            if not isinstance(error, _BadRowError) and getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGE:
                raise ResourceError(f"the score cache {self.path} cannot be used ({error}). Try --no-cache.") from error
        warn(f"the score cache {self.path} was damaged, and is being rebuilt.")
        self.clear()
        return action(self._open())
