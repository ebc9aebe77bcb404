"""Where a run went wrong: its confusion matrix and its most confident errors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rteframe._base.arrays import find_sorted
from rteframe._base.messages import shorten
from rteframe._reports.blocks import Block, Sheet, number
from rteframe._reports.report import Report
from rteframe._reports.run_view import table_title
from rteframe._store.record import Result

_KINDS = {"false positive": "Wrongly said yes", "false negative": "Wrongly said no"}
_SHOWN_CHARACTERS = 400


def worst_errors(run: Result, top: int) -> list[dict[str, Any]]:
    """Up to `top` errors of each kind, the most confident first. A dropped positive is the worst miss."""
    decisions, side = run.decisions, run.decisions.side
    positive = side.gold.positive
    dropped = positive[~find_sorted(decisions.positions, positive)[1]][:top]
    found: list[tuple[str, int, float | None]] = []
    for kind, said_yes in zip(_KINDS, (True, False), strict=True):
        rows = np.flatnonzero((decisions.predicted == said_yes) & (decisions.gold == (not said_yes)))
        rows = rows[np.argsort(decisions.confidences[rows] * (-1 if said_yes else 1), kind="stable")]
        if not said_yes:
            found += [(kind, int(position), None) for position in dropped]
        rows = rows[: top if said_yes else top - len(dropped)]
        found += [(kind, int(decisions.positions[row]), float(decisions.confidences[row])) for row in rows]
    errors = []
    for kind, position, confidence in found:
        pair = side.pairs_at(np.array([position]))[0]
        described = {"id": pair.id, "group": pair.group, "text": pair.text, "hypothesis": pair.hypothesis}
        answer = {
            "confidence": confidence if run.decisions.ranked else None,
            "predicted": not pair.label,
            "gold": pair.label,
        }
        errors.append({"error": kind, **described, **answer})
    return errors


class Errors(Report):
    """A run's confusion matrix and its most confident errors."""

    def __init__(self, run: Result, top: int) -> None:
        self._run, self._inputs = run, run.inputs
        names = ("true_positive", "false_positive", "false_negative", "true_negative")
        self.confusion: dict[str, int] = dict(zip(names, run.decisions.counts.sum(axis=0).tolist(), strict=True))
        self.errors = worst_errors(run, top)

    def _json(self) -> dict[str, Any]:
        return {
            "id": self._run.record.id,
            "name": self._run.record.name,
            "confusion": self.confusion,
            "errors": self.errors,
        }

    def _records(self) -> list[dict[str, Any]]:
        return self.errors

    def _blocks(self) -> Sequence[Block]:
        hit, false_alarm, miss, rejection = map(number, self.confusion.values())
        matrix = [["entailed", hit, miss], ["not entailed", false_alarm, rejection]]
        title = f"{self._run.record.name} on {table_title(self._run.record)}"
        blocks: list[Block] = [Sheet(title, ["gold", "said yes", "said no"], matrix)]
        for kind, heading in _KINDS.items():
            rows = []
            for error in (each for each in self.errors if each["error"] == kind):
                rows.append(
                    [error["id"], number(error["confidence"]), f"T: {shorten(error['text'], _SHOWN_CHARACTERS)}"]
                )
                rows.append(["", "", f"H: {shorten(error['hypothesis'], _SHOWN_CHARACTERS)}"])
            if rows:
                blocks.append(Sheet(heading, ["pair", "confidence", "sentences"], rows, prose=(2,)))
        return [*blocks, f"For one pair in detail: rteframe explain {self._run.record.id} PAIR"]
