"""The store: a folder of run folders, which any number of processes may share."""

from __future__ import annotations

import os
import platform
import re
import shutil
import time
import uuid
from contextlib import suppress
from pathlib import Path

import numpy as np
from attrs import frozen

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._base.messages import counted, listing, logger, shorten, suggestion, warn
from rteframe._files.atomic import atomic_write
from rteframe._files.writing import check_writable
from rteframe._store.naming import answers_to
from rteframe._store.result import Result
from rteframe._store.stored_run import StoredRun, UnreadableRunError, read_run, write_run

# A folder that is being written or removed. Its name says which process on which host is at work on it.
_DRAFT = re.compile(r"\.[0-9a-f]{32}(?:\.(?P<process>\d+)\.(?P<host>\w+))?(?:\.old)?")
_LONGEST_WRITE_SECONDS = 3600


@frozen
class Store:
    path: Path

    @property
    def _runs_folder(self) -> Path:
        return self.path / "runs"

    def check_writable(self) -> None:
        check_writable(self._runs_folder, f"runs cannot be stored in {self.path}", " Name another folder with --store.")

    def save(self, run: Result) -> None:
        """Store a run whole, in place of any with its id, unless that one is complete and this one is not."""
        self._remove_abandoned_drafts()
        earlier = self.stored(run.record.id)
        if earlier:
            if earlier.record.is_complete and not run.record.is_complete:
                warn(f"this run is not stored, as the store has run {run.record.id} with every pair scored.")
                return
            _report_changes(earlier, run)
        try:
            with atomic_write(self._runs_folder / run.record.id, draft=self._new_draft()) as draft:
                draft.mkdir()
                write_run(run, draft)
        except OSError as error:
            raise InputError(f"the run cannot be stored in {self.path}: {error.strerror}.") from error

    def runs(self) -> list[StoredRun]:
        """Every run that can be read, newest first."""
        runs = []
        for folder in self._folders().values():
            try:
                runs.append(read_run(folder))
            except UnreadableRunError as error:
                if folder.exists():
                    warn(f"{error} It is skipped.")
        runs.sort(key=lambda run: run.record.created, reverse=True)
        # A copied folder holds the same run under another name.
        by_id: dict[str, StoredRun] = {}
        for run in runs:
            by_id.setdefault(run.record.id, run)
        return list(by_id.values())

    def stored(self, run_id: str) -> StoredRun | None:
        """The run with this id, if there is one that can be read."""
        try:
            return read_run(self._runs_folder / run_id)
        except UnreadableRunError:
            return None

    def find(self, reference: str) -> StoredRun:
        """The run with this id, or the newest with this name, or the only one whose id starts so."""
        folders = self._folders()
        if reference in folders:
            return read_run(folders[reference])
        runs = self.runs()
        for run in runs:
            if answers_to(run.record, reference):
                return run
        starting = [run for run in runs if reference and run.record.id.startswith(reference)]
        if len(starting) > 1:
            raise InputError(f"{reference!r} starts several ids: {listing(run.record.id for run in starting)}.")
        if not starting:
            hint = suggestion(reference, {run.record.name for run in runs}) if runs else "It has no runs yet."
            raise InputError(f"there is no run {shorten(reference)!r} in {self.path}. {hint}")
        return starting[0]

    def remove(self, reference: str) -> str:
        """Remove a run, or a damaged one by its folder's name, and give that name."""
        folder = self._folders().get(reference) or self.find(reference).folder
        # It is hidden first, so that no one reads half of it.
        shutil.rmtree(folder.rename(self._new_draft()))
        return folder.name

    def _folders(self) -> dict[str, Path]:
        """The runs' folders, by name."""
        try:
            paths = sorted(self._runs_folder.iterdir())
            return {path.name: path for path in paths if not path.name.startswith(".") and path.is_dir()}
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except OSError as error:
            raise InputError(f"the store {self.path} cannot be read: {error.strerror}.") from error

    def _new_draft(self) -> Path:
        return self._runs_folder / f".{uuid.uuid4().hex}.{os.getpid()}.{_this_host()}"

    def _remove_abandoned_drafts(self) -> None:
        """Remove the half-written folders of writers that were killed."""
        for folder in self._runs_folder.glob(".*"):
            with suppress(OSError):
                if _is_abandoned_draft(folder):
                    shutil.rmtree(folder)


def _this_host() -> str:
    return digest(platform.node())


def _is_abandoned_draft(folder: Path) -> bool:
    writer = _DRAFT.fullmatch(folder.name)
    if writer is None:
        return False
    if writer["host"] == _this_host() and os.name == "posix":
        try:
            os.kill(int(writer["process"]), 0)  # Signal 0 only asks whether the process exists.
        except ProcessLookupError:
            return True
    return time.time() - folder.stat().st_mtime > _LONGEST_WRITE_SECONDS


def _report_changes(earlier: Result, run: Result) -> None:
    """Say where a run differs from the earlier one with its id, which it is about to replace."""
    if earlier.record.name != run.record.name:
        logger.info("run %s was named %s, and is now %s.", run.record.id, earlier.record.name, run.record.name)
    if not earlier.record.is_complete:
        return
    try:
        before = earlier.decisions
    except UnreadableRunError:
        return
    after = run.decisions
    changed = len(np.setxor1d(before.positions[before.says_yes], after.positions[after.says_yes]))
    if changed:
        warn(
            f"run {run.record.id} gave other decisions than before on {counted(changed, 'pair')}, and is "
            "replaced. A part is random, or depends on something that its identity() should name."
        )
