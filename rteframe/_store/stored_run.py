"""A run in a folder: writing one, and opening one."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from attrs import frozen

from rteframe._base.errors import InputError
from rteframe._data.columns import Columns
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.side import Side
from rteframe._files.writing import json_text
from rteframe._migrations import RUN_FORMAT, upgrade_decisions, upgrade_record
from rteframe._store import run_files
from rteframe._store.record import Record
from rteframe._store.result import Result

_RECORD = "run.json"
_REQUIRED_FIGURES = {"accuracy", "precision", "recall", "f1", "average_precision"}


class UnreadableRunError(InputError):
    """A run's folder is damaged, gone, closed to this user, or of a later format."""


@frozen(slots=False, eq=False)
class StoredRun(Result):
    """A run whose files are unpacked only when they are needed."""

    folder: Path

    @cached_property
    def decisions(self) -> Decisions:
        record = self.record
        with self._reading():
            side = run_files.read_side(self.folder, record.task, record.test.name)
            decisions = run_files.read_decisions(self.folder, side, record.ranked)
        if record.imported:
            return decisions
        return upgrade_decisions(decisions, record.cv, record.seed, record.table)

    @property
    def inputs(self) -> Sequence[str | Path]:
        return [self.folder, *self.record.inputs]

    def on(self, side: Side, ranked: bool = True) -> Decisions:
        if "decisions" in vars(self):  # They are unpacked already.
            return self.decisions
        with self._reading():
            return run_files.read_bare_decisions(self.folder, side, ranked and self.record.ranked)

    def columns(self) -> Columns:
        with self._reading():
            return run_files.read_columns(self.folder)

    def findings(self) -> Findings | None:
        with self._reading():
            return run_files.read_findings(self.folder)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UnreadableRunError(f"the run folder {self.folder} was removed or replaced while in use.") from error


def write_run(run: Result, folder: Path) -> None:
    run_files.write_files(folder, run.decisions, run.columns())
    checksums = {file.name: _checksum(file) for file in sorted(folder.iterdir())}
    stored = {"format": RUN_FORMAT, **run.record.to_stored(), "checksums": checksums}
    (folder / _RECORD).write_text(json_text(stored, 1) + "\n", encoding="utf-8")


def read_run(folder: Path) -> StoredRun:
    """The run in a folder, once its files have been checked."""
    try:
        return StoredRun(_read_record(folder), folder)
    except PermissionError as error:
        raise UnreadableRunError(f"the run folder {folder} cannot be read: permission denied.") from error
    except KeyError as error:
        raise UnreadableRunError(f"the run folder {folder} is damaged ({_RECORD} lacks {error}).") from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        # A validator of attrs gives its message first, and then the whole field.
        reason = error.args[0] if isinstance(error, TypeError) else error
        raise UnreadableRunError(f"the run folder {folder} is damaged ({reason}).") from error


def _read_record(folder: Path) -> Record:
    stored = json.loads((folder / _RECORD).read_bytes())
    if stored["format"] > RUN_FORMAT:
        raise UnreadableRunError(
            f"{folder} was stored in format {stored['format']}, and this rteframe reads up to {RUN_FORMAT}. "
            "Upgrade rteframe to open it."
        )
    _check_files(folder, stored["checksums"])
    for figures in [stored["metrics"], *stored["groups"].values()]:
        if not figures.keys() >= _REQUIRED_FIGURES:
            raise ValueError("figures are missing")
    upgrade_record(stored, partial(_read_answers, folder, stored))
    return Record.from_stored(stored)


def _read_answers(folder: Path, stored: dict[str, Any]) -> Decisions:
    side = run_files.read_side(folder, stored["task"], stored["test"]["name"])
    return run_files.read_bare_decisions(folder, side, ranked=False)


def _check_files(folder: Path, checksums: dict[str, int]) -> None:
    optional = [name for name in run_files.OPTIONAL_FILES if name in checksums]
    for name in [*run_files.REQUIRED_FILES, *optional]:
        if _checksum(folder / name) != checksums[name]:
            raise ValueError(f"{name} has changed")


def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())
