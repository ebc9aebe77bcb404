"""A folder with a table for each split, as GLUE and Hugging Face lay them out."""

import re
from collections.abc import Iterator
from pathlib import Path

from rteframe import InputError
from rteframe_builtin.readers.folders import entries, is_readable

_SPLITS = {"train": ("train",), "test": ("test", "validation", "dev", "val")}
_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".parquet", ".xlsx"}


def _files_of(folder: Path, split: str) -> list[Path]:
    tables = (path for path in entries(folder) if path.suffix.lower() in _SUFFIXES and path.is_file())
    return sorted(path for path in tables if split in re.split(r"[-_.]", path.stem.lower()))


def has_splits(folder: Path) -> bool:
    return is_readable(folder) and any(_files_of(folder, split) for splits in _SPLITS.values() for split in splits)


def split_files(folder: Path, side: str) -> Iterator[Path]:
    """The files that could serve a side, the likeliest first."""
    for split in _SPLITS[side]:
        if len(found := _files_of(folder, split)) > 1:
            raise InputError(f"{folder}: has several {split} files. Name one: {', '.join(p.name for p in found)}.")
        yield from found
