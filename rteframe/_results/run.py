"""A run: one system on one dataset."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from rteframe._data.layout import Task
from rteframe._reports.blocks import Block
from rteframe._reports.report import Report
from rteframe._results.metrics import Judged, Metrics
from rteframe._results.predictions import Predictions
from rteframe._results.record import Record
from rteframe._results.run_view import run_blocks

_PRIVATE_KEYS = ("recipe", "fold_deciders", "from_cache", "benchmark")


class Run(Report):
    """One system's result on one dataset. Print it for the table; `to_json()` has everything."""

    def __init__(self, record: Record, load: Callable[[], Judged]) -> None:
        self._record, self._load = record, load

    @cached_property
    def _judged(self) -> Judged:
        return self._load()

    @property
    def id(self) -> str:
        return self._record["id"]

    @property
    def name(self) -> str:
        return self._record["name"]

    @property
    def signature(self) -> str:
        """One line that says what produced the run."""
        return self._record["signature"]

    @property
    def table(self) -> str:
        """Runs can be compared only where this is the same."""
        return self._record["table"]

    @property
    def task(self) -> Task:
        return self._record["task"]

    @property
    def metrics(self) -> Metrics:
        return self._record["metrics"]

    @property
    def groups(self) -> Mapping[str, Metrics]:
        return self._record["groups"]

    @property
    def decider(self) -> Mapping[str, Any]:
        """What the decider learned, such as its `threshold`."""
        return self._record["decider"]

    @property
    def _ranked(self) -> bool:
        return self.metrics["average_precision"] is not None

    def predictions(self, *, scored_only: bool = False) -> Predictions:
        """The decision on each test pair. `scored_only` leaves out the pairs that a retriever dropped."""
        judged = self._judged
        predictions = Predictions(judged.dataset, judged.outcome, self.name, self._ranked, scored_only)
        predictions._inputs = self._inputs
        return predictions

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.name} on {self._record['test']['name']}>"

    def _blocks(self) -> Sequence[Block]:
        return list(run_blocks(self._record))

    def _json(self) -> dict[str, Any]:
        return {key: value for key, value in self._record.items() if key not in _PRIVATE_KEYS}

    def _records(self) -> list[dict[str, Any]]:
        sizes = {**self._record["test"], "baseline": self._record["baseline"]}
        rows = [(name, self._record["group_sizes"][name], each) for name, each in self.groups.items()]
        rows = [*(rows if len(rows) > 1 else []), ("all", sizes, self.metrics)]
        keys = ("pairs", "positive", "baseline")
        return [{"group": name, **{key: size[key] for key in keys}, **each} for name, size, each in rows]
