"""The store: a folder of run folders, which any number of processes may share."""

from __future__ import annotations

import errno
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
from rteframe._files.writing import check_writable
from rteframe._store.folders import UnreadableRunError, read_run, write_run
from rteframe._store.naming import answers_to
from rteframe._store.record import Result

_HIDDEN = re.compile(r"\.[0-9a-f]{32}(?:\.(\d+)\.(\w+))?")
_LONGEST_WRITE_SECONDS = 3600


def _is_abandoned(folder: Path, process: str | None, host: str | None) -> bool:
    if process and host == digest(platform.node()) and os.name == "posix":
        try:
            os.kill(int(process), 0)
        except ProcessLookupError:
            return True
    return time.time() - folder.stat().st_mtime > _LONGEST_WRITE_SECONDS


def _newest_first(runs: list[Result]) -> list[Result]:
    return sorted(runs, key=lambda run: run.record.created, reverse=True)


def _tell_of_changes(stored: Result, run: Result) -> None:
    if stored.record.name != run.record.name:
        logger.info("run %s was named %s, and is now %s.", run.record.id, stored.record.name, run.record.name)
    if not stored.record.is_complete:
        return
    with suppress(UnreadableRunError):
        before, after = stored.decisions, run.decisions
        if changed := len(np.setxor1d(before.positions[before.predicted], after.positions[after.predicted])):
            warn(
                f"run {run.record.id} gave other decisions than before on {counted(changed, 'pair')}, and is "
                "replaced. A part is random, or depends on something that its identity() should name."
            )


@frozen
class Store:
    path: Path

    @property
    def _runs_folder(self) -> Path:
        return self.path / "runs"

    def _hidden(self) -> Path:
        return self._runs_folder / f".{uuid.uuid4().hex}.{os.getpid()}.{digest(platform.node())}"

    def check_writable(self) -> None:
        check_writable(self._runs_folder, f"runs cannot be stored in {self.path}", " Name another folder with --store.")

    def _tidy(self) -> None:
        """Remove the half-written folders of writers that were killed."""
        for folder in self._runs_folder.glob(".*"):
            with suppress(OSError):
                if (found := _HIDDEN.fullmatch(folder.name)) and _is_abandoned(folder, *found.groups()):
                    shutil.rmtree(folder)

    def save(self, run: Result) -> None:
        """Write the run under a hidden name and then rename it, so that no one sees half of it."""
        self._tidy()
        if stored := self.stored(run.record.id):
            if stored.record.is_complete and not run.record.is_complete:
                warn(f"this run is not stored, as the store has run {run.record.id} with every pair scored.")
                return
            _tell_of_changes(stored, run)
        draft, target, replaced = self._hidden(), self._runs_folder / run.record.id, []
        try:
            draft.mkdir(parents=True)
            write_run(run, draft)
            while not self._rename(draft, target):
                replaced.append(self._hidden())
                with suppress(FileNotFoundError):  # Another process moved it first.
                    target.rename(replaced[-1])
        except OSError as error:
            raise InputError(f"the run cannot be stored in {self.path}: {error.strerror}.") from error
        finally:
            for folder in [draft, *replaced]:
                shutil.rmtree(folder, ignore_errors=True)

    @staticmethod
    def _rename(draft: Path, target: Path) -> bool:
        try:
            draft.rename(target)
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                raise
            return False
        return True

    def _folders(self) -> list[Path]:
        try:
            return sorted(each for each in self._runs_folder.iterdir() if each.name[0] != "." and each.is_dir())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            raise InputError(f"the store {self.path} cannot be read: {error.strerror}.") from error

    def runs(self) -> list[Result]:
        """Every run that can be read, newest first."""
        runs = []
        for folder in self._folders():
            try:
                runs.append(read_run(folder))
            except UnreadableRunError as error:
                if folder.exists():
                    warn(f"{error} It is skipped.")
        # A copied folder holds the same run under another name.
        return list({run.record.id: run for run in reversed(_newest_first(runs))}.values())[::-1]

    def stored(self, run_id: str) -> Result | None:
        with suppress(UnreadableRunError):
            return read_run(self._runs_folder / run_id)
        return None

    def find(self, reference: str) -> Result:
        """The run with this id, or the newest with this name, or the only one whose id starts so."""
        folders = {folder.name: folder for folder in self._folders()}
        if reference in folders:
            return read_run(folders[reference])
        runs = self.runs()
        if named := [run for run in runs if answers_to(run.record, reference)]:
            return named[0]
        starting = [run for run in runs if reference and run.record.id.startswith(reference)]
        if len(starting) > 1:
            raise InputError(f"{reference!r} starts several ids: {listing(run.record.id for run in starting)}.")
        if not starting:
            hint = suggestion(reference, {run.record.name for run in runs}) if runs else "It has no runs yet."
            raise InputError(f"there is no run {shorten(reference)!r} in {self.path}. {hint}")
        return starting[0]

    def remove(self, reference: str) -> str:
        """Remove a run, or a damaged one by its folder's name, and give that name."""
        folders = {folder.name: folder for folder in self._folders()}
        folder = folders.get(reference) or Path(self.find(reference).inputs[0])
        shutil.rmtree(folder.rename(self._hidden()))
        return folder.name
