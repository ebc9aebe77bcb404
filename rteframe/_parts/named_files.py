"""The files and folders that a part's options name as plain strings, as in `checkpoint: str`.

Nothing says whether such a string is meant as a path. So it counts as one wherever the file exists, and a match by
chance must cost little and break nothing.
"""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_origin

from rteframe._base.hashing import digest, path_digest
from rteframe._parts.options import declared_options
from rteframe._parts.plugins import FilePlugin

if TYPE_CHECKING:
    from rteframe._parts.part import Part

# The run gives these their values, which are names.
_FROM_THE_RUN = {"language", "normaliser", "expander", "metric"}
# More than this is not read for the sake of a bare word. Sizes and times then stand for the content.
_MOST_BYTES_FOR_A_WORD = 100_000_000


def is_bare_word(value: object) -> bool:
    """Whether a value, such as `stem`, has nothing of a path about it."""
    return isinstance(value, str) and not set(value) & set("./\\~")


def file_digests(part: Part) -> dict[str, str]:
    """For each option that names any files or folders, a hash of their content."""
    if part.entry.built_in:  # Those take a `Path`, or cover the file in `identity()`.
        return {}
    folders = [Path()]
    if isinstance(part.entry.plugin, FilePlugin):
        folders.append(part.entry.plugin.origin.path.parent)
    digests = {}
    for name, value in sorted(_candidates(part).items()):
        found = [_content(item, folders) for item in _items(value)]
        if any(found):
            digests[name] = digest(found)[:12]
    return digests


def _candidates(part: Part) -> dict[str, Any]:
    """The values that may name a file. An object that was passed in holds its own."""
    target = part.entry.target
    options = declared_options(target)
    if inspect.isclass(target) or inspect.isfunction(target):
        values = dict(part.values)
    elif isinstance(target, functools.partial):
        values = {str(place): value for place, value in enumerate(target.args)} | target.keywords
    else:
        attributes = getattr(target, "__dict__", {})
        values = {name: value for name, value in attributes.items() if isinstance(value, str | Path)}
        values |= {name: getattr(target, name) for name in options if hasattr(target, name)}
    ignored = _FROM_THE_RUN | part.untracked | part.held.keys()
    ignored |= {name for name, option in options.items() if _is_a_choice(option.type)}
    # The content of these is in the stamp already.
    ignored |= {name for name in part.identity.settings if _is_paths(values.get(name))}
    return {name: value for name, value in values.items() if name.lstrip("_") not in ignored and name not in ignored}


def _is_paths(value: Any) -> bool:
    items = value if isinstance(value, list | tuple) else [value]
    return all(isinstance(item, Path) for item in items)


def _is_a_choice(hint: Any) -> bool:
    return get_origin(hint) is Literal or (inspect.isclass(hint) and issubclass(hint, Enum))


def _items(value: Any) -> Iterator[str | Path]:
    if isinstance(value, str | Path):
        yield value
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _items(item)


def _content(value: str | Path, folders: list[Path]) -> str | None:
    """A hash of what a value names, in the first of some folders that has it."""
    for folder in folders:
        # Most strings are no path at all: too long, say.
        with suppress(OSError, ValueError, RuntimeError):
            path = folder / Path(value).expanduser()
            if path.is_file():
                return _hash({"": path}, is_bare_word(value))
            if path.is_dir():
                # `.`, `/` and the like hold the job's own output, and are more often separators than paths.
                if Path.cwd().is_relative_to(path.resolve()):
                    return None
                return _hash(_files_under(path), is_bare_word(value))
    return None


def _files_under(folder: Path) -> dict[str, Path]:
    """Hidden files are left out: they hold version control, and the store."""
    files = {}
    for parent, inner_folders, names in os.walk(folder):
        inner_folders[:] = [name for name in inner_folders if not name.startswith(".") and name != "__pycache__"]
        for file in (Path(parent, name) for name in names if not name.startswith(".")):
            if file.is_file():
                files[file.relative_to(folder).as_posix()] = file
    return dict(sorted(files.items()))


def _hash(files: Mapping[str, Path], bare_word: bool) -> str:
    states = {name: file.stat() for name, file in files.items()}
    too_large = bare_word and sum(state.st_size for state in states.values()) > _MOST_BYTES_FOR_A_WORD
    hashes = {}
    for name, file in files.items():
        if too_large or not os.access(file, os.R_OK):
            hashes[name] = digest(states[name].st_size, states[name].st_mtime_ns)
        else:
            hashes[name] = path_digest(file)
    return digest(hashes)
