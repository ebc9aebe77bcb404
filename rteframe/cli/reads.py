"""Noticing that a command has read the file that it is about to write, whichever part read it."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_watches: list[set[Path]] = []


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    reads = event == "sqlite3.connect" or (event == "open" and not arguments[2] & os.O_WRONLY)
    if reads and isinstance(arguments[0], str | bytes | os.PathLike):
        for read in _watches:
            read.add(Path(os.fsdecode(arguments[0])).absolute())


@cache
def _listen() -> None:
    sys.addaudithook(_note)


@contextmanager
def files_read(targets: Iterable[Path]) -> Iterator[set[Path]]:
    """The files that are opened for reading meanwhile. Where no target exists, none is at risk and none is noted."""
    if not any(target.is_file() for target in targets):
        yield set()
        return
    _listen()
    _watches.append(read := set[Path]())
    try:
        yield read
    finally:
        _watches.remove(read)
