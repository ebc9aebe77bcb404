"""Where a run went wrong: its confusion matrix and its most confident errors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._base.arrays import find_sorted
from rteframe._base.messages import shorten
from rteframe._data.decisions import Decisions
from rteframe._metrics.answers import YES, Answers, confusion, units_of
from rteframe._metrics.metrics import Metrics
from rteframe._metrics.released import MAIN_METRIC, RELEASED
from rteframe._metrics.slices import Slicing
from rteframe._reports.blocks import Block, Sheet, fraction, interval, number, with_failures
from rteframe._reports.notes import slices_on_screen
from rteframe._reports.pairs.predictions import class_columns
from rteframe._reports.report import Report, flat_slice
from rteframe._reports.runs.run_tables import confusion_sheet, table_title
from rteframe._reports.runs.warnings import note_lines, warning_lines, warnings_cell, warnings_of
from rteframe._store.record import Result

_KINDS = {
    "false positive": "Wrongly said yes",
    "false negative": "Wrongly said no",
    "wrong class": "Took neutral for contradiction, or the reverse",
}
_SHOWN_CHARACTERS = 400


def worst_errors(decisions: Decisions, top: int) -> list[dict[str, Any]]:
    """Up to `top` errors of each kind, the most confident first. A dropped positive is the worst miss."""
    side, yes, gold = decisions.side, decisions.predicted, decisions.gold
    positive = side.gold.positive
    dropped = positive[~find_sorted(decisions.positions, positive)[1]][:top]
    wrong = [yes & (gold == 0), ~yes & (gold == 1)]
    if side.classes == 3:
        wrong.append(~yes & (gold == 0) & (decisions.answers != side.gold.classes_at(decisions.positions)))
    found: list[tuple[str, int, float | None]] = []
    for kind, among in zip(_KINDS, wrong, strict=False):
        rows, said_yes = np.flatnonzero(among), kind == "false positive"
        rows = rows[np.argsort(decisions.confidences[rows] * (-1 if said_yes else 1), kind="stable")]
        own: list[tuple[str, int, float | None]] = [(kind, int(at), None) for at in dropped if kind == "false negative"]
        own += [(kind, int(decisions.positions[row]), float(decisions.confidences[row])) for row in rows[:top]]
        found += own[:top]
    errors = []
    for kind, position, confidence in found:
        pair = side.pairs_at(one := np.array([position]))[0]
        described = {"id": pair.id, "group": pair.group, "text": pair.text, "hypothesis": pair.hypothesis}
        answer = {
            "confidence": confidence if decisions.ranked else None,
            "predicted": kind == "false positive",
            "gold": pair.label,
        }
        errors.append({"error": kind, **described, **answer, **class_columns(decisions, one)[0]})
    return errors


def _mistakes(answers: Answers) -> dict[str, int]:
    yes, entailed = answers.predicted == YES, answers.gold == YES
    return {"false_positive": int((yes & ~entailed).sum()), "false_negative": int((~yes & entailed).sum())}


class Errors(Report):
    """A run's confusion matrix and its most confident errors."""

    def __init__(self, run: Result, top: int, slicing: Slicing | None, metrics: Metrics) -> None:
        self._run, self._inputs, self._slicing, self._metrics = run, run.inputs, slicing, metrics
        self._measure = RELEASED[MAIN_METRIC[run.record.task]]
        names = ("true_positive", "false_positive", "false_negative", "true_negative")
        two_way = dict(zip(names, run.decisions.counts.sum(axis=0).tolist(), strict=True))
        self.confusion: dict[str, Any] = confusion(run.decisions) if run.record.classes == 3 else two_way
        self.errors = worst_errors(run.decisions, top)

    def _slices(self, slicing: Slicing, metrics: Metrics | None) -> dict[str, dict[str, Any]]:
        figures = slicing.figures(self._run.decisions, self._measure, metrics)
        return {value: figures[value] | _mistakes(answers) for value, answers in slicing.cut(self._run.decisions)}

    def _json(self) -> dict[str, Any]:
        record, slicing = self._run.record, self._slicing
        return {
            "id": record.id,
            "name": record.name,
            "classes": record.classes,
            "failed": record.failed,
            "warnings": warnings_of(record),
            "confusion": self.confusion,
            **({"slices": {slicing.name: self._slices(slicing, self._metrics)}} if slicing else {}),
            "errors": self.errors,
        }

    def _records(self) -> list[dict[str, Any]]:
        rows = self.errors
        if self._slicing:
            slices = self._slices(self._slicing, self._metrics)
            rows = [{"slice": value, **flat_slice(row)} for value, row in slices.items()]
        return [row | warnings_cell(warnings_of(self._run.record)) for row in rows]

    def _matrix(self) -> Sheet:
        title = f"{with_failures(self._run.record.name, self._run.record.failed)} on {table_title(self._run.record)}"
        if self._run.record.classes == 3:
            return confusion_sheet(title, self._run.decisions)
        hit, false_alarm, miss, rejection = map(number, self.confusion.values())
        return Sheet(
            title, ["gold", "said yes", "said no"], [["entailed", hit, miss], ["not entailed", false_alarm, rejection]]
        )

    def _slices_sheet(self, slicing: Slicing) -> Sheet:
        measure = self._measure
        (values, notes), every = slices_on_screen(slicing, measure), self._slices(slicing, None)
        rows = [
            [
                value,
                number(row["pairs"]),
                fraction(row[measure.key]),
                interval(row["interval"]),
                *(number(row[key]) for key in ("false_positive", "false_negative")),
            ]
            for value, row in every.items()
            if value in values
        ]
        header = [slicing.name, "pairs", measure.title(self._run.record.task), "95%", "wrong yes", "wrong no"]
        notes.append(f"Intervals are over {units_of(self._run.decisions).split()[-1]}.")
        return Sheet("", header, rows, notes=notes)

    def _blocks(self) -> Sequence[Block]:
        named = [(self._run.record.name, self._run.record)]
        blocks: list[Block] = [evolve(self._matrix(), notes=[*warning_lines(named), *note_lines(named)])]
        if self._slicing:
            blocks.append(self._slices_sheet(self._slicing))
        for kind, heading in _KINDS.items():
            rows = []
            for error in (each for each in self.errors if each["error"] == kind):
                # Each sentence has a cell to itself, so that a page lays it out in its own direction.
                rows.append([error["id"], number(error["confidence"]), "T:", shorten(error["text"], _SHOWN_CHARACTERS)])
                rows.append(["", "", "H:", shorten(error["hypothesis"], _SHOWN_CHARACTERS)])
                if "gold_class" in error:
                    rows.append(["", "", "", f"Said {error['predicted_class']}; the gold is {error['gold_class']}."])
            if rows:
                blocks.append(Sheet(heading, ["pair", "confidence", "", "sentences"], rows, prose=(2, 3)))
        return [*blocks, f"For one pair in detail: rteframe explain {self._run.record.id} PAIR"]
