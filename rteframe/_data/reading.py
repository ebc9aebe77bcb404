"""From a path or records in memory to a dataset, through the right reader."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeAlias

from attrs import evolve

from rteframe._base.errors import InputError, PluginError
from rteframe._base.messages import listing, warn
from rteframe._data.dataset import Dataset, side_of
from rteframe._data.records import Pair
from rteframe._data.side import Side
from rteframe._parts.factory import Factory
from rteframe._parts.part import Part

SideName: TypeAlias = Literal["train", "test"]
_RECORDS_READER = "table"


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def read_source(source: Any, reader: Any, factory: Factory, side: SideName = "test", needs_labels: bool = True) -> Side:
    if isinstance(source, Dataset):
        factory.inputs.update(filter(None, [(given := side_of(source)).path]))
        return given
    choose = partial(factory.part, "reader", side=side, needs_labels=needs_labels)
    if is_path(source):
        factory.inputs.add(Path(source).absolute())
        try:
            return _read_path(Path(source), reader, factory, choose)
        except OSError as error:
            raise InputError(f"{source}: cannot be read: {error.strerror}.") from error
    if not isinstance(source, Iterable):
        raise InputError(f"data must be a path, a Dataset or records, not {type(source).__name__}.")
    if not hasattr(source, "columns") and not hasattr(source, "features"):
        rest = iter(source)
        first = next(rest, ())
        source = chain([first], rest)
        if not isinstance(first, Mapping):
            return side_of(Dataset.from_pairs(map(_as_pair, source)))
    part, name = choose(reader or _RECORDS_READER), getattr(source, "attrs", {}).get("name")
    if not hasattr(part.instance, "read_records"):
        raise InputError(f"{part} reads files only, not records in memory.")
    with part.guard():
        read = _finish(part.instance.read_records(source), part)
    return evolve(read, name=str(name)) if name else read


def _as_pair(given: Any) -> Pair:
    if isinstance(given, Pair):
        return given
    if not isinstance(given, tuple | list) or not 2 <= len(given) <= len(Pair._fields):
        raise InputError("data in memory must hold mappings, or tuples of (text, hypothesis, label).")
    return Pair(*given)


def _finish(result: Any, reader: Part) -> Side:
    if not isinstance(result, Dataset):
        result = Dataset.from_pairs(pair if isinstance(pair, Pair) else Pair(*pair) for pair in result)
    return evolve(side_of(result), reader=reader.name)


def _read_path(path: Path, reader: Any, factory: Factory, choose: Callable[[Any], Part]) -> Side:
    try:
        path.stat()  # `exists` would take a folder that cannot be entered for one without the file.
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(f"{path}: there is no such file or folder.") from None
    if not path.is_dir() and not path.is_file():
        raise InputError(f"{path}: is a pipe or a device, and a reader needs a file. Save it first.")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path}: cannot be read: permission denied.")
    part = choose(reader or _detect(path, factory))
    try:
        return read_with(part, path)
    except InputError:
        # One --reader serves all of a command's files, and some may plainly be in another format.
        sure = [name for name, claim in reader_claims(path, factory).items() if claim >= 1]
        if len(sure) != 1 or sure == [part.name]:
            raise
    warn(f"{path} is not for the reader {part.name}, and is read by {sure[0]}.")
    return read_with(choose(sure[0]), path)


def read_with(part: Part, path: Path) -> Side:
    try:
        with part.guard(f"on {path}"):
            side = _finish(part.main(part.instance)(path), part)
    except InputError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(f"{path}: {error}") from error
    return evolve(side, name="/".join(path.absolute().parts[-2:]).lstrip("/"), path=path.absolute())


def reader_claims(path: Path, factory: Factory) -> dict[str, float]:
    """How sure each reader is that a path is in its format, from 0 to 1."""
    claims: dict[str, float] = {}
    for entry in factory.registry.entries("reader"):
        if hasattr(entry.target, "detect"):
            try:
                part = factory.part("reader", entry)
                with part.guard(f"on {path}"):
                    claims[entry.name] = max(claims.get(entry.name, 0), float(part.instance.detect(path) or 0))
            except (PluginError, InputError) as error:
                warn(str(error))
    return claims


def _detect(path: Path, factory: Factory) -> str:
    claims = reader_claims(path, factory)
    best = [name for name, claim in claims.items() if claim > 0 and claim == max(claims.values())]
    if len(best) > 1:
        raise InputError(f"{path}: several readers could read this ({listing(best)}). Name one with --reader.")
    if not best:
        readers = listing(factory.registry.names("reader"))
        raise InputError(
            f"{path}: no reader knows this {'folder' if path.is_dir() else 'file'}. Name one with --reader: {readers}."
        )
    return best[0]
