"""The score cache: what costly scorers gave, written as it comes so that an interrupted run resumes."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from rteframe._base.errors import InputError, ResourceError
from rteframe._base.messages import counted, logger
from rteframe._files.writing import replacing
from rteframe._migrations import upgrade_cache_row
from rteframe._runtime.salvage import checksum, whole_rows

CACHE_FILE = "scores.sqlite"
_Result = TypeVar("_Result")
# SQLITE_ERROR is what a damaged table or column name gives.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_JOURNALS = ("-journal", "-wal", "-shm")
_WAIT_SECONDS = 60


class CachedRow(NamedTuple):
    """One scorer's scores for one pair."""

    columns: dict[str, float]
    # What scoring the pair took, such as its `seconds`. It is empty where that is not known.
    cost: dict[str, float]


def cache_key(scorer: str, text: str, hypothesis: str, context: Mapping[str, object] | None = None) -> bytes:
    """`context` is what else the scorer reads of the pair."""
    facts = [scorer, text, hypothesis, context] if context else [scorer, text, hypothesis]
    return hashlib.sha256(json.dumps(facts).encode()).digest()[:20]


def _decode(row: bytes) -> CachedRow:
    return CachedRow(*upgrade_cache_row(json.loads(row)))


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_WAIT_SECONDS)
    # Damage can turn a row into text that is no UTF-8.
    connection.text_factory = bytes
    try:
        connection.executescript(
            # WAL needs shared memory, which a network file system cannot give.
            "PRAGMA journal_mode = DELETE; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS scores (key BLOB PRIMARY KEY, row BLOB, checksum INTEGER) WITHOUT ROWID"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def _insert(connection: sqlite3.Connection, rows: Mapping[bytes, bytes]) -> None:
    values = ((key, row, checksum(key, row)) for key, row in rows.items())
    connection.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?, ?)", values)


def _is_damage(error: Exception) -> bool:
    """A file that is locked, full or read-only is not damaged. SQLite's message may quote damaged bytes."""
    if isinstance(error, UnicodeDecodeError):
        return True
    # The lowest byte of an extended result code is its primary code.
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return primary_code in _DAMAGE


def _was_replaced(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_READONLY_DBMOVED


class ScoreCache:
    """An SQLite file of scores, which is opened on first use. It holds hashes and numbers, never a sentence.

    Damage changes no figure, so it is logged and not stored with a run's warnings.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connection: sqlite3.Connection | None = None

    def get(self, keys: Sequence[bytes]) -> dict[bytes, CachedRow]:
        """A row that fails its checksum is left out, so its pair is scored again and the row replaced."""

        def read(connection: sqlite3.Connection) -> dict[bytes, CachedRow]:
            found = {}
            damaged = 0
            for key in keys:
                for row, stored in connection.execute("SELECT row, checksum FROM scores WHERE key = ?", (key,)):
                    if isinstance(row, bytes) and checksum(key, row) == stored:
                        found[key] = _decode(row)
                    else:
                        damaged += 1
            if damaged:
                logger.warning("the score cache has %s, to be worked out again.", counted(damaged, "damaged score"))
            return found

        return self._attempt(read)

    def put(self, rows: Mapping[bytes, CachedRow], replacing: Iterable[bytes] = ()) -> None:
        """Store rows, and delete those with the keys in `replacing`, in one transaction."""
        encoded = {key: json.dumps(row).encode() for key, row in rows.items()}

        def write(connection: sqlite3.Connection) -> None:
            with connection:
                _insert(connection, encoded)
                connection.executemany("DELETE FROM scores WHERE key = ?", ((key,) for key in replacing))

        self._attempt(write)

    def count(self) -> int:
        if not os.path.lexists(self.path):
            return 0
        return self._attempt(lambda connection: int(connection.execute("SELECT count(*) FROM scores").fetchone()[0]))

    def clear(self) -> None:
        self.close()
        for suffix in ("", *_JOURNALS, ".damaged", ".lock"):
            self._beside(suffix).unlink(missing_ok=True)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _beside(self, suffix: str) -> Path:
        return Path(f"{self.path}{suffix}")

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = _connect(self.path)
        return self._connection

    def _attempt(self, action: Callable[[sqlite3.Connection], _Result]) -> _Result:
        """Do something with the database. A damaged file is salvaged, and any other trouble is a `ResourceError`."""
        try:
            try:
                return action(self._open())
            except (sqlite3.Error, UnicodeDecodeError) as error:
                if not (_is_damage(error) or _was_replaced(error)):
                    raise
            return self._recover(action)
        except (sqlite3.Error, OSError, InputError) as error:
            self.close()
            raise ResourceError(
                f"the score cache {self.path} cannot be used ({error}). Its scores are kept. "
                "Put that right, or go on without them with --no-cache."
            ) from error

    def _recover(self, action: Callable[[sqlite3.Connection], _Result]) -> _Result:
        """Try once more on a new connection, as another process may have salvaged the file. Otherwise salvage it."""
        self.close()
        with self._salvage_lock():
            try:
                return action(self._open())
            except (sqlite3.Error, UnicodeDecodeError) as error:
                if not _is_damage(error):
                    raise
            self.close()
            self._salvage()
        return action(self._open())

    @contextmanager
    def _salvage_lock(self) -> Iterator[None]:
        """An empty database serves as the lock, as it works wherever the cache itself does."""
        with closing(sqlite3.connect(self._beside(".lock"), timeout=_WAIT_SECONDS)) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield

    def _salvage(self) -> None:
        """The damaged file is replaced only once the new one is complete, and a copy of it stays."""
        rows = whole_rows(self.path)
        with replacing(self.path) as draft:
            with closing(_connect(draft)) as connection, connection:
                _insert(connection, rows)
            copy = shutil.copy(self.path, self._beside(".damaged"))
            # SQLite would apply the old file's journals to the new one.
            for suffix in _JOURNALS:
                self._beside(suffix).unlink(missing_ok=True)
        saved = counted(len(rows), "score")
        logger.warning("the score cache was damaged. %s could be saved, and the old file is %s.", saved, copy)
