"""Listing folders. Pathlib's globs pass over what they may not read, which would lose data without a word."""

import os
from collections.abc import Iterator
from pathlib import Path

from rteframe import InputError


def is_readable(path: Path) -> bool:
    """Whether a file can be read, or a folder both listed and entered."""
    return os.access(path, os.R_OK) and (not path.is_dir() or os.access(path, os.X_OK))


def require_readable(path: Path) -> None:
    if not is_readable(path):
        reason = "permission denied" if os.access(path, os.F_OK) else "it leads to nothing that can be reached"
        raise InputError(f"{path}: cannot be read: {reason}.")


def entries(folder: Path) -> list[Path]:
    require_readable(folder)
    return sorted(folder.iterdir())


def visible_paths(folder: Path) -> Iterator[Path]:
    """Everything below a folder, in order. A folder that cannot be read is given, but not entered."""
    if not is_readable(folder):
        return
    for path in entries(folder):
        # Hidden files are what editors and archivers leave behind.
        if path.name.startswith((".", "__MACOSX")):
            continue
        yield path
        if not path.is_symlink() and path.is_dir():
            yield from visible_paths(path)
