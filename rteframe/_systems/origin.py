"""What a fitted system remembers of where it came from. No sentence is in it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from rteframe._data.layout import Task
from rteframe._data.overlap import SideHashes, overlap_warning
from rteframe._data.side import Side
from rteframe._data.side_summary import SideSummary


@frozen(kw_only=True, eq=False)
class Origin:
    """The training data of a fitted system, and the folder that it was saved in."""

    # These four describe its training side, and are None where it had none.
    task: Task | None = None
    train: SideSummary | None = None
    reader: str | None = None
    hashes: SideHashes | None = None
    # The folder that it was loaded from, and the warnings that loading gave.
    folder: Path | None = None
    warnings: Sequence[str] = ()
    # The `state_hash` that it was saved with, which stored runs name. Upgrading its states would give another.
    state_hash: str | None = None

    def overlap_warning(self, test: Side) -> str | None:
        """What to say where it is tested on pairs that it was trained on."""
        if self.train and self.train.hash == test.digest:
            return "the system was trained on these very pairs, which flatters the figures."
        if self.hashes is not None:
            return overlap_warning(self.hashes, test)
        if self.train:
            return "the saved system does not know its training pairs, so any that are tested go unseen. Save it again."
        return None
