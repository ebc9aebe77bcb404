"""How a run's errors are shown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from rteframe._analysis import error_analysis
from rteframe._analysis.titles import table_title
from rteframe._base.messages import shorten
from rteframe._metrics.answers import describe_clusters
from rteframe._metrics.metrics import Metrics
from rteframe._metrics.slices import Slicing
from rteframe._metrics.standard import MAIN_METRIC, STANDARD
from rteframe._reports.blocks import Aside, Block, Sheet, fraction, interval, number, with_failures
from rteframe._reports.notes import names_by_id, slices_on_screen
from rteframe._reports.report import Report, flat_slice
from rteframe._reports.runs.run_tables import confusion_sheet
from rteframe._reports.runs.warnings import note_lines, warning_lines, warnings_cell
from rteframe._store.result import Result

_HEADINGS = {
    error_analysis.FALSE_POSITIVE: "Wrongly said yes",
    error_analysis.FALSE_NEGATIVE: "Wrongly said no",
    error_analysis.WRONG_CLASS: "Took neutral for contradiction, or the reverse",
}
_SHOWN_CHARACTERS = 400


class Errors(Report):
    """A run's confusion matrix and its most confident errors."""

    def __init__(self, run: Result, top: int, slicing: Slicing | None, metrics: Metrics) -> None:
        self._record = run.record
        self._decisions = run.decisions
        self._slicing = slicing
        self._metrics = metrics
        self._main_metric = STANDARD[MAIN_METRIC[run.record.task]]
        self.confusion = error_analysis.confusion_counts(run.decisions)
        self.errors = error_analysis.worst_errors(run.decisions, top)

    def _slices_by_every_metric(self, slicing: Slicing) -> dict[str, dict[str, Any]]:
        return error_analysis.errors_by_slice(self._decisions, slicing, self._main_metric, self._metrics)

    def _json(self) -> dict[str, Any]:
        record = self._record
        described = {
            "id": record.id,
            "name": record.name,
            "classes": record.classes,
            "failed": record.failed,
            "warnings": list(record.warnings),
            "confusion": self.confusion,
        }
        if self._slicing:
            described["slices"] = {self._slicing.name: self._slices_by_every_metric(self._slicing)}
        described["errors"] = self.errors
        return described

    def _records(self) -> list[dict[str, Any]]:
        rows = self.errors
        if self._slicing:
            slices = self._slices_by_every_metric(self._slicing)
            rows = [{"slice": name, **flat_slice(row)} for name, row in slices.items()]
        return [row | warnings_cell(self._record.warnings) for row in rows]

    def _blocks(self) -> Sequence[Block]:
        named = [(self._record.name, self._record)]
        notes = [*warning_lines(named), *note_lines(named)]
        blocks: list[Block] = [evolve(self._confusion_sheet(), notes=notes, runs=names_by_id([self._record]))]
        if self._slicing:
            blocks.append(self._slices_sheet(self._slicing))
        for kind, heading in _HEADINGS.items():
            rows = [row for error in self.errors if error["error"] == kind for row in _error_rows(error)]
            if rows:
                blocks.append(Sheet(heading, ["pair", "confidence", "", "sentences"], rows, prose=(2, 3)))
        blocks.append(Aside(f"For one pair in detail: rteframe explain {self._record.id} PAIR"))
        return blocks

    def _confusion_sheet(self) -> Sheet:
        title = f"{with_failures(self._record.name, self._record.failed)} on {table_title(self._record)}"
        if self._record.classes == 3:
            return confusion_sheet(title, self._decisions)
        hits, false_alarms, misses, rejections = map(number, self.confusion.values())
        rows = [["entailed", hits, misses], ["not entailed", false_alarms, rejections]]
        return Sheet(title, ["gold", "said yes", "said no"], rows)

    def _slices_sheet(self, slicing: Slicing) -> Sheet:
        metric = self._main_metric
        names, notes = slices_on_screen(slicing, metric)
        slices = error_analysis.errors_by_slice(self._decisions, slicing, metric)
        rows = []
        for name in names:
            row = slices[name]
            figures = [fraction(row[metric.key]), interval(row["interval"])]
            errors = [number(row["false_positive"]), number(row["false_negative"])]
            rows.append([name, number(row["pairs"]), *figures, *errors])
        header = [slicing.name, "pairs", metric.title(self._record.task), "95%", "wrong yes", "wrong no"]
        notes.append(f"Intervals are over {describe_clusters(self._decisions).split()[-1]}.")
        return Sheet("", header, rows, notes=notes, runs=names_by_id([self._record]))


def _error_rows(error: Mapping[str, Any]) -> list[list[str]]:
    """Each sentence has a cell to itself, so that a page lays it out in its own direction."""
    rows = [
        [error["id"], number(error["confidence"]), "T:", shorten(error["text"], _SHOWN_CHARACTERS)],
        ["", "", "H:", shorten(error["hypothesis"], _SHOWN_CHARACTERS)],
    ]
    if "gold_class" in error:
        rows.append(["", "", "", f"Said {error['predicted_class']}; the gold is {error['gold_class']}."])
    return rows
