"""A run inside the core: its record, and its decision on each pair."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Bools, Ints
from rteframe._data.columns import Columns, columns_of
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.side import Side
from rteframe._data.splits import related_to
from rteframe._store.record import Record


@frozen(slots=False, eq=False)
class Result(ABC):
    """A run, whether it is held in memory (`NewRun`) or read from a store (`StoredRun`)."""

    record: Record

    @property
    @abstractmethod
    def decisions(self) -> Decisions: ...

    @property
    def original(self) -> Result:
        """The run on its own test file. A board may show it in the table of a copy of that file."""
        return self

    @property
    def inputs(self) -> Sequence[str | Path]:
        """The files and folders that it was made from, which no output may overwrite."""
        return self.record.inputs

    def on(self, side: Side, ranked: bool = True) -> Decisions:
        """Its decisions, for a caller that has the side of any run of its table.

        This spares a stored run from unpacking its sentences. Without `ranked`, its confidences are not read either.
        """
        return self.decisions

    def columns(self) -> Columns:
        """The other columns of the table that its test side was read from."""
        return columns_of(self.decisions.side)

    def findings(self) -> Findings | None:
        """Its claims and their evidence, which `on` may leave out."""
        return self.decisions.findings

    def folds(self) -> Ints | None:
        """The fold of each hypothesis; None unless rteframe cross-validated the run."""
        return self.decisions.folds if self.record.cv else None

    def withheld(self, fold: int) -> Bools:
        """The hypotheses that a fold's system was not trained on."""
        tested: Bools = np.asarray(self.folds() == fold)
        return tested if self.record.folds_leak else related_to(self.decisions.side, tested)


@frozen(slots=False, eq=False)
class NewRun(Result):
    """A run in memory. `columns` take the place of those of its test side."""

    _decisions: Decisions
    _columns: Columns | None = None

    @property
    def decisions(self) -> Decisions:
        return self._decisions

    def columns(self) -> Columns:
        return super().columns() if self._columns is None else self._columns
