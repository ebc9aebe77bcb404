"""A run as users hold it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from rteframe._data.classes import name_confusion
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._metrics.figures import Figures
from rteframe._metrics.metrics import Metrics
from rteframe._reports.blocks import Block
from rteframe._reports.experiment_file import file_of_runs
from rteframe._reports.formats.writers import Content, formats_with
from rteframe._reports.pairs.predictions import Predictions
from rteframe._reports.report import Report, with_inputs
from rteframe._reports.runs.run_tables import failed_by_group, run_blocks
from rteframe._reports.runs.warnings import warnings_cell
from rteframe._store.record import GroupSize, Record
from rteframe._store.result import Result
from rteframe._store.stored_run import UnreadableRunError


def run_json(
    record: Record, figures: Figures, groups: Mapping[str, Figures], decisions: Decisions | None
) -> dict[str, Any]:
    """A run's record, with the figures of every metric in place of the recorded ones."""
    described = record.to_json()
    described["metrics"] = dict(figures)
    described["groups"] = {name: dict(own) for name, own in groups.items()}
    if decisions and record.classes == 3:
        described["confusion"] = name_confusion(decisions.confusion)
    return described


class Run(Report):
    """One system's result on one dataset. Print it for the table; `to_json()` has everything."""

    _formats = formats_with("experiment")

    def __init__(self, result: Result, metrics: Metrics) -> None:
        self._metrics = metrics
        self._result = result
        self._record = result.record
        self._inputs = result.inputs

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
        try:
            return self._result.decisions
        except UnreadableRunError:
            return None

    @cached_property
    def metrics(self) -> Figures:
        """Each metric that applies, worked out when first asked for."""
        recorded = self._record.metrics
        return self._metrics.figures(self._decisions, recorded) if self._decisions else recorded

    @cached_property
    def groups(self) -> Mapping[str, Figures]:
        """The same for each group."""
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
        predictions = Predictions(self._result.decisions, self.name, scored_only, self._result.columns)
        return with_inputs(predictions, self._inputs)

    def __repr__(self) -> str:
        return f"<Run {self.id}: {self.name} on {self._record.test.name}>"

    def _content(self) -> Content:
        return super()._content()._replace(experiment=partial(file_of_runs, [self._record]))

    def _blocks(self) -> Sequence[Block]:
        return list(run_blocks(self._record, self._decisions))

    def _json(self) -> dict[str, Any]:
        return run_json(self._record, self.metrics, self.groups, self._decisions)

    def _records(self) -> list[dict[str, Any]]:
        record = self._record
        rows = []
        if len(self.groups) > 1:
            failed = failed_by_group(self._decisions)
            for name, figures in self.groups.items():
                rows.append(self._flat_row(name, record.group_sizes[name], figures, failed.get(name)))
        rows.append(self._flat_row("all", record.size, self.metrics, record.failed))
        return rows

    def _flat_row(self, group: str, size: GroupSize, figures: Figures, failed: int | None) -> dict[str, Any]:
        row = {"group": group, "pairs": size.pairs, "positive": size.positive, "baseline": size.baseline, **figures}
        row |= warnings_cell(self._record.warnings)
        if self._record.failed:
            row["failed"] = failed
        return row


def result_of(run: Run) -> Result:
    return run._result  # noqa: SLF001
