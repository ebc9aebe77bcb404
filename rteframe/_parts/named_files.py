"""The files and folders that a part's options name as plain strings, as in `checkpoint: str`.

Nothing says whether such a string is meant as a path. So it counts as one wherever the file exists, and a match by
chance must cost little and break nothing.
"""

import functools
import inspect
import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import Any, Literal, get_origin

from rteframe._base.hashing import digest, path_digest
from rteframe._parts.entry import Entry
from rteframe._parts.option_values import items_of
from rteframe._parts.plugins import FilePlugin

# The run gives these their values, which are names.
_FROM_THE_RUN = {"language", "normaliser", "expander", "metric"}
# More than this is not read for the sake of a bare word. Sizes and times then stand for the content.
_MOST_BYTES_FOR_A_WORD = 100_000_000


def is_bare_word(value: object) -> bool:
    """Whether a value, such as `stem`, has nothing of a path about it."""
    return isinstance(value, str) and not set(value) & set("./\\~")


def file_digests(
    entry: Entry, values: Mapping[str, Any], *, inner_scorers: Collection[str], hashed: Collection[str]
) -> dict[str, str]:
    """For each option that names any files or folders, a hash of their content.

    `inner_scorers` are the options that take a scorer. `hashed` are those whose `Path`s the stamp covers already.
    """
    if entry.built_in:  # Those take a `Path`, or cover the file in `identity()`.
        return {}
    folders = [Path()]
    if isinstance(entry.plugin, FilePlugin):
        folders.append(entry.plugin.origin.path.parent)
    if entry.is_object:
        values = _values_of_object(entry)

    ignored = _FROM_THE_RUN | entry.untracked | set(inner_scorers)
    ignored |= {name for name, option in entry.declared_options.items() if _is_a_choice(option.type)}
    ignored |= {name for name in hashed if _is_paths(values.get(name))}
    digests = {}
    for name, value in sorted(values.items()):
        if name in ignored or name.lstrip("_") in ignored:
            continue
        contents = [_content(item, folders) for item in _strings_and_paths(value)]
        if any(contents):
            digests[name] = digest(contents)[:12]
    return digests


def _values_of_object(entry: Entry) -> dict[str, Any]:
    """The values that may name a file, in an object that was passed in."""
    target = entry.target
    if isinstance(target, functools.partial):
        return {str(place): value for place, value in enumerate(target.args)} | target.keywords
    attributes = entry.tags.attributes or {}
    strings = {name: value for name, value in attributes.items() if isinstance(value, str | Path)}
    return strings | entry.tags.attribute_values(entry.declared_options)


def _is_paths(value: Any) -> bool:
    return all(isinstance(item, Path) for item in items_of(value))


def _is_a_choice(hint: Any) -> bool:
    return get_origin(hint) is Literal or (inspect.isclass(hint) and issubclass(hint, Enum))


def _strings_and_paths(value: Any) -> Iterator[str | Path]:
    if isinstance(value, str | Path):
        yield value
    elif isinstance(value, Mapping):
        yield from _strings_and_paths(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings_and_paths(item)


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
        for name in names:
            file = Path(parent, name)
            if not name.startswith(".") and file.is_file():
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
