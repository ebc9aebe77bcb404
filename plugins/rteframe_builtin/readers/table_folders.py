"""A folder with a table for each split, as GLUE and Hugging Face lay them out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from rteframe import InputError, files, warn
from rteframe_builtin.readers.folders import entries, is_readable

_SPLITS = {"train": ("train",), "test": ("test", "validation", "dev", "val")}
_PLAIN = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".parquet", ".xlsx")
_TABLES = (*_PLAIN, ".arrow", *(f"{suffix}.gz" for suffix in _PLAIN))
_BOOKKEEPING = re.compile(r"\..*|__MACOSX|state\.json|dataset_(infos?|dict)\.json|cache-\w+\.arrow")
# As in train-00000-of-00004.parquet, which may have a hash after the total, and in train/0000.parquet.
_SHARD = re.compile(r"-\d{5}-of-(?P<total>\d{5})(-[0-9a-f]+)?(?=\.)|^\d{4}(?=\.parquet$)")
_DEPTH = 3


class Split(NamedTuple):
    """A split such as `dev`, and the tables that bear its name. Each table is one file, or its shards."""

    name: str
    tables: list[list[Path]]


def _is_folder(path: Path) -> bool:
    return is_readable(path) and path.is_dir()


def _levels(folder: Path) -> Iterator[list[Path]]:
    """A folder's table files, a level at a time from the top.

    Each level is given twice, at first without archives and caches, which often lie beside the same data.
    """
    folders = [folder]
    for _ in range(_DEPTH):
        inside = [path for each in folders for path in entries(each) if not _BOOKKEEPING.fullmatch(path.name)]
        for suffixes in (_PLAIN, _TABLES):
            yield [path for path in inside if path.name.lower().endswith(suffixes) and not _is_folder(path)]
        folders = [path for path in inside if _is_folder(path)]


def _tables(paths: Sequence[Path]) -> list[list[Path]]:
    """The files of each table: one, or its shards."""
    shards = defaultdict(list)
    for path in paths:
        shards[path.parent, _SHARD.sub("", path.name)].append(path)
    return list(shards.values())


def _splits_of(path: Path, folder: Path) -> set[str]:
    words = re.split(r"[-_./]", path.relative_to(folder).as_posix().lower())
    return {split for splits in _SPLITS.values() for split in splits if split in words}


def split_tables(folder: Path, side: str) -> list[Split]:
    """Each split that could serve a side, the likeliest first."""
    for paths in _levels(folder):
        tables = _tables(paths)
        splits = []
        for name in _SPLITS[side]:
            named = [shards for shards in tables if name in _splits_of(shards[0], folder)]
            if named:
                splits.append(Split(name, named))
        if splits:
            return splits
        # What `save_to_disk` writes for one split has no name.
        if len(tables) == 1 and paths[0].parent == folder and _SHARD.search(paths[0].name):
            return [] if _splits_of(paths[0], folder) else [Split(side, tables)]
    return []


def has_splits(folder: Path) -> bool:
    return is_readable(folder) and any(split_tables(folder, side) for side in _SPLITS)


def _name_of(shards: Sequence[Path], folder: Path) -> str:
    first = shards[0].relative_to(folder).as_posix()
    return f"{first} and {len(shards) - 1} more" if len(shards) > 1 else first


def only_table_name(split: Split, folder: Path) -> str:
    """The name of a split's table. It is an error if the split has several."""
    names = [_name_of(shards, folder) for shards in split.tables]
    if len(names) > 1:
        raise InputError(f"{folder}: has several {split.name} files. Name one: {', '.join(names)}.")
    return names[0]


def _shard_count(path: Path) -> int | None:
    """How many shards the file's name says that its table has."""
    shard = _SHARD.search(path.name)
    return int(shard["total"]) if shard and shard["total"] else None


def warn_of_other_shards(path: Path) -> None:
    total = _shard_count(path)
    if total is not None and total > 1:
        warn(f"{path} is one of {total} shards. To read them all, name a folder where no other split has their name.")


def require_all_shards(shards: Sequence[Path]) -> None:
    total = _shard_count(shards[0])
    if total is not None and total != len(shards):
        raise InputError(
            f"{shards[0]}: its split has {total} shards, and the folder holds {len(shards)}. "
            "Download it again, or name one file."
        )


def join_shards(shards: Sequence[files.Table]) -> files.Table:
    """One table of several, with its rows numbered from 1 to the end."""
    first = shards[0]
    if len(shards) == 1:
        return first
    whole = evolve(first, rows=[], unit="record", lacking={})
    for number, shard in enumerate(shards, 1):
        if (shard.header, shard.class_names) != (first.header, first.class_names):
            raise InputError(f"shard {number} has other columns or class names than the first.")
        for place, line in shard.lacking.items():
            whole.lacking.setdefault(place, len(whole.rows) + shard.lines.index(line) + 1)
        whole.rows += shard.rows
    whole.lines = list(range(1, len(whole.rows) + 1))
    return whole
