"""A run as users hold it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from attrs import asdict

from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._metrics.answers import confusion
from rteframe._metrics.metrics import Metrics
from rteframe._metrics.released import Figures
from rteframe._reports.blocks import Block
from rteframe._reports.report import Report
from rteframe._reports.runs.run_tables import failed_by_group, run_blocks
from rteframe._reports.runs.warnings import warnings_cell, warnings_of
from rteframe._store.folders import UnreadableRunError
from rteframe._store.record import Record, Result

if TYPE_CHECKING:
    from rteframe._reports.pairs.predictions import Predictions

_PRIVATE_KEYS = {
    *("recipe", "fold_deciders", "from_cache", "cache_is_timed", "inputs"),
    *("benchmark", "majority", "name_is_given", "settings"),
}


def run_json(
    record: Record, figures: Figures, groups: Mapping[str, Figures], decisions: Decisions | None
) -> dict[str, Any]:
    described = asdict(record, filter=lambda field, _: field.name not in _PRIVATE_KEYS)
    described |= {"metrics": dict(figures), "groups": {name: dict(own) for name, own in groups.items()}}
    return described | ({"confusion": confusion(decisions)} if decisions and record.classes == 3 else {})


class Run(Report):
    """One system's result on one dataset. Print it for the table; `to_json()` has everything."""

    def __init__(self, result: Result, metrics: Metrics) -> None:
        self._metrics = metrics
        self._result, self._record, self._inputs = result, result.record, result.inputs

    @property
    def id(self) -> str:
        return self._record.id

    @property
    def name(self) -> str:
        return self._record.name

    @property
    def signature(self) -> str:
        """One line that says what produced the run."""
        return self._record.signature

    @property
    def table(self) -> str:
        """Runs can be compared only where this is the same."""
        return self._record.table

    @property
    def task(self) -> Task:
        return self._record.task

    @cached_property
    def _decisions(self) -> Decisions | None:
        """None once the run has been removed from its store, when only its record is left."""
        with suppress(UnreadableRunError):
            return self._result.decisions
        return None

    @cached_property
    def metrics(self) -> Figures:
        """Each metric that applies, worked out when first asked for."""
        recorded = self._record.metrics
        return self._metrics.figures(self._decisions, recorded) if self._decisions else recorded

    @cached_property
    def groups(self) -> Mapping[str, Figures]:
        recorded = self._record.groups
        if len(recorded) == 1:  # It holds every pair, and millions are slow to measure twice.
            added = {key: value for key, value in self.metrics.items() if key not in self._record.metrics}
            return {name: own | added for name, own in recorded.items()}
        return self._metrics.by_group(self._decisions, recorded) if self._decisions else recorded

    @property
    def decider(self) -> Mapping[str, Any]:
        """What the decider learned, such as its `threshold`."""
        return self._record.decider

    def predictions(self, *, scored_only: bool = False) -> Predictions:
        """The decision on each test pair. `scored_only` leaves out the pairs that a retriever dropped."""
        from rteframe._reports.pairs.predictions import Predictions

        return Predictions(self._result.decisions, self.name, self._inputs, scored_only)

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.name} on {self._record.test['name']}>"

    def _blocks(self) -> Sequence[Block]:
        return list(run_blocks(self._record, self._decisions))

    def _json(self) -> dict[str, Any]:
        return run_json(self._record, self.metrics, self.groups, self._decisions)

    def _records(self) -> list[dict[str, Any]]:
        sizes = {**self._record.test, "baseline": self._record.baseline}
        rows = [(name, self._record.group_sizes[name], each) for name, each in self.groups.items()]
        rows = [*(rows if len(rows) > 1 else []), ("all", sizes, self.metrics)]
        keys = ("pairs", "positive", "baseline")
        records = [{"group": name, **{key: size[key] for key in keys}, **each} for name, size, each in rows]
        records = [record | warnings_cell(warnings_of(self._record)) for record in records]
        if self._record.failed:
            by_group = failed_by_group(self._decisions)
            records = [record | {"failed": by_group.get(record["group"])} for record in records]
            records[-1]["failed"] = self._record.failed
        return records


def result_of(run: Run) -> Result:
    return run._result  # noqa: SLF001
