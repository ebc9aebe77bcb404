"""From a path or records in memory to a side, through the right reader."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias

from attrs import evolve

from rteframe._base.errors import InputError, PluginError
from rteframe._base.inputs import note_inputs
from rteframe._base.messages import listing, warn
from rteframe._data.dataset import Dataset, side_of
from rteframe._data.records import Pair
from rteframe._data.side import Side
from rteframe._parts.factory import Factory
from rteframe._parts.part import Part

SideName: TypeAlias = Literal["train", "test"]
# Makes a reader, for the side in hand, from a spec or an object.
_MakeReader: TypeAlias = Callable[[Any], Part]
_RECORDS_READER = "table"


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def read_source(source: Any, reader: Any, factory: Factory, side: SideName = "test", needs_labels: bool = True) -> Side:
    """`source` is a path, a `Dataset` or records in memory. Without a `reader`, a file's format is detected."""
    if isinstance(source, Dataset):
        given = side_of(source)
        if given.path:
            note_inputs(given.path)
        return given
    make_reader = partial(factory.part, "reader", side=side, needs_labels=needs_labels)
    if not is_path(source):
        return _read_records(source, reader, make_reader)
    note_inputs(source)
    try:
        return _read_path(Path(source), reader, factory, make_reader)
    except OSError as error:
        raise InputError(f"{source}: cannot be read: {error.strerror}.") from error


def read_with(reader: Part, path: Path) -> Side:
    try:
        with reader.guard(f"on {path}"):
            side = _as_side(reader.main(reader.instance)(path), reader)
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(f"{path}: {error}") from error
    folder_and_name = "/".join(path.absolute().parts[-2:]).lstrip("/")
    return evolve(side, name=folder_and_name, path=path.absolute())


def reader_claims(path: Path, factory: Factory) -> dict[str, float]:
    """How sure each reader is that a path is in its format, from 0 to 1."""
    claims: dict[str, float] = {}
    for entry in factory.registry.entries("reader"):
        if not entry.tags.has_detect:
            continue
        try:
            reader = factory.part("reader", entry)
            with reader.guard(f"on {path}"):
                claim = float(reader.instance.detect(path) or 0)
        except (PluginError, InputError) as error:
            warn(str(error))
        else:
            claims[entry.name] = max(claims.get(entry.name, 0), claim)
    return claims


def _read_path(path: Path, reader: Any, factory: Factory, make_reader: _MakeReader) -> Side:
    _check_readable(path)
    part = make_reader(reader or _detect_reader(path, factory))
    try:
        return read_with(part, path)
    except InputError:
        # One --reader serves all of a command's files, and some may plainly be in another format.
        certain = [name for name, claim in reader_claims(path, factory).items() if claim >= 1]
        if len(certain) != 1 or certain[0] == part.name:
            raise
    warn(f"{path} is not for the reader {part.name}, and is read by {certain[0]}.")
    return read_with(make_reader(certain[0]), path)


def _check_readable(path: Path) -> None:
    try:
        path.stat()  # `exists` would also be False inside a folder that may not be entered.
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(f"{path}: there is no such file or folder.") from None
    if not path.is_dir() and not path.is_file():
        raise InputError(f"{path}: is a pipe or a device, and a reader needs a file. Save it first.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path}: cannot be read: permission denied.")


def _detect_reader(path: Path, factory: Factory) -> str:
    claims = reader_claims(path, factory)
    highest = max(claims.values(), default=0)
    if highest <= 0:
        kind = "folder" if path.is_dir() else "file"
        readers = listing(factory.registry.names("reader"))
        raise InputError(f"{path}: no reader knows this {kind}. Name one with --reader: {readers}.")
    best = [name for name, claim in claims.items() if claim == highest]
    if len(best) > 1:
        raise InputError(f"{path}: several readers could read this ({listing(best)}). Name one with --reader.")
    return best[0]


def _read_records(source: Any, reader: Any, make_reader: _MakeReader) -> Side:
    """Tuples are pairs already. Mappings, DataFrames and Hugging Face datasets go through a reader."""
    if not isinstance(source, Iterable):
        raise InputError(f"data must be a path, a Dataset or records, not {type(source).__name__}.")
    is_table = hasattr(source, "columns") or hasattr(source, "features")
    if not is_table:
        rest = iter(source)
        first = next(rest, ())
        source = chain([first], rest)
        if not isinstance(first, Mapping):
            return side_of(Dataset.from_pairs(map(_as_pair, source)))
    part = make_reader(reader or _RECORDS_READER)
    read_records = part.tags.read_records
    if read_records is None:
        raise InputError(f"{part} reads files only, not records in memory.")
    name = getattr(source, "attrs", {}).get("name")
    with part.guard():
        side = _as_side(read_records(source), part)
    return evolve(side, name=str(name)) if name else side


def _as_pair(given: Any) -> Pair:
    if isinstance(given, Pair):
        return given
    if not isinstance(given, tuple | list) or not 2 <= len(given) <= len(Pair._fields):
        raise InputError("data in memory must hold mappings, or tuples of (text, hypothesis, label).")
    return Pair(*given)


def _as_side(result: Any, reader: Part) -> Side:
    """A reader gives a `Dataset`, or pairs."""
    if not isinstance(result, Dataset):
        result = Dataset.from_pairs(pair if isinstance(pair, Pair) else Pair(*pair) for pair in result)
    return evolve(side_of(result), reader=reader.name)
