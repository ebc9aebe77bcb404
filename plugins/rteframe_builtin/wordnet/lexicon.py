"""Looking words up in an SQLite index of WordNet, which is built in the cache folder when first needed."""

import functools
import sqlite3
import threading
import zlib
from contextlib import closing
from pathlib import Path
from typing import Literal, TypeAlias

from rteframe import ResourceError, files, memoised, warn
from rteframe_builtin.nltk_data import WORDNET, cache_folder
from rteframe_builtin.wordnet import building

Relation: TypeAlias = Literal["synonyms", "derived", "hypernyms"]
# It is in the index's file name, and is raised when the tables change.
_LAYOUT = 1
# One thread at a time builds, uses or replaces the connection.
_using_database = threading.RLock()


@functools.cache
def version() -> str:
    """A hash of WordNet's files, for signatures."""
    return f"wordnet-{zlib.crc32(repr(sorted(WORDNET.checksums().items())).encode()):08x}"


def _build(path: Path) -> None:
    warn("indexing WordNet, which takes some seconds and is done once.")
    try:
        with (
            building.open_wordnet(WORDNET.locate()) as wordnet,
            files.atomic_write(path) as draft,
            closing(sqlite3.connect(draft)) as database,
            database,
        ):
            database.execute("CREATE TABLE lemmas (form PRIMARY KEY, lemma) WITHOUT ROWID")
            database.execute("CREATE TABLE related (lemma PRIMARY KEY, synonyms, derived, hypernyms) WITHOUT ROWID")
            database.executemany("INSERT INTO lemmas VALUES (?, ?)", building.lemma_rows(wordnet))
            database.executemany("INSERT INTO related VALUES (?, ?, ?, ?)", building.relation_rows(wordnet))
    except (OSError, sqlite3.Error) as error:
        raise ResourceError(
            f"WordNet could not be indexed into {path.parent}: {error}. RTEFRAME_CACHE names another folder."
        ) from error


def _path() -> Path:
    return cache_folder() / f"{version()}-{_LAYOUT}.sqlite"


@functools.cache
def _database() -> sqlite3.Connection:
    path = _path().absolute()
    if not path.exists():
        _build(path)
    return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)


def _look_up(query: str, word: str) -> str:
    with _using_database:
        try:
            row = _database().execute(query, (word,)).fetchone()
        except sqlite3.DatabaseError:
            warn(f"the WordNet index {_path()} was damaged.")
            _database().close()
            _database.cache_clear()
            _path().unlink(missing_ok=True)
            row = _database().execute(query, (word,)).fetchone()
    return str(row[0]) if row else ""


def lemma_of(word: str) -> str | None:
    return _look_up("SELECT lemma FROM lemmas WHERE form = ?", word) or None


def related(lemma: str, relation: Relation) -> tuple[str, ...]:
    return _related((lemma, relation))


@memoised(100_000)
def _related(asked: tuple[str, Relation]) -> tuple[str, ...]:
    lemma, relation = asked
    return tuple(_look_up(f"SELECT {relation} FROM related WHERE lemma = ?", lemma).split())
