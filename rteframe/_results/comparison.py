"""Two runs side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, shorten
from rteframe._reports.blocks import Block, Sheet, fraction, number
from rteframe._reports.report import Report
from rteframe._results import significance
from rteframe._results.ranking import tested_metric
from rteframe._results.run import Run
from rteframe._results.run_view import table_title

_GROUPS_ON_SCREEN = 12


def _said_yes(run: Run) -> Ints:
    judged = run._judged
    return judged.outcome.positions[judged.outcome.decisions & (judged.gold >= 0)]


def _signed(value: float) -> str:
    return f"{value:+.3f}"


class Comparison(Report):
    """From a first run to a second: `difference` is the second's metric less the first's.

    `fixed` counts the pairs that only the second gets right, and `broken` those that only the first does.
    """

    def __init__(self, first: Run, second: Run, metric: str | None, top: int) -> None:
        if first.table != second.table:
            raise InputError(
                f"the runs were tested on different data or folds, so they cannot be compared: {first.name} on "
                f"{table_title(first._record)} (table {first.table}), {second.name} on "
                f"{table_title(second._record)} (table {second.table})."
            )
        self._runs, self._top, self._inputs = (first, second), top, [*first._inputs, *second._inputs]
        self.metric = tested_metric(metric, first.task)
        counts = second._judged.unit_counts, first._judged.unit_counts
        self.difference = self._gap(first.metrics, second.metrics)
        self.interval = significance.difference_interval(self.metric, *counts)
        self.p_value = significance.paired_p_value(self.metric, *counts)
        self._dataset = first._judged.dataset
        changed = np.setxor1d(_said_yes(first), _said_yes(second))
        now_right = np.isin(changed, _said_yes(second)) == (self._dataset._gold.at(changed) == 1)
        self._changed = {"fixed": changed[now_right], "broken": changed[~now_right]}
        self.fixed, self.broken = map(len, self._changed.values())

    def _gap(self, first: Any, second: Any) -> float:
        return float(second[self.metric] - first[self.metric])

    def _groups(self) -> dict[str, dict[str, Any]]:
        first, second = self._runs
        names, layout = self._dataset.groups, self._dataset._layout
        changes = {kind: np.bincount(layout.groups_at(at), minlength=len(names)) for kind, at in self._changed.items()}
        return {
            name: {
                "first": first.groups[name][self.metric],
                "second": second.groups[name][self.metric],
                "difference": self._gap(first.groups[name], second.groups[name]),
                **{kind: int(counts[place]) for kind, counts in changes.items()},
            }
            for place, name in enumerate(names)
            if name in first.groups
        }

    def _json(self) -> dict[str, Any]:
        first, second = ({"id": run.id, "name": run.name, "value": run.metrics[self.metric]} for run in self._runs)
        return {
            "metric": self.metric,
            "first": first,
            "second": second,
            "difference": self.difference,
            "interval": self.interval and list(self.interval),
            "p_value": self.p_value,
            "fixed": self.fixed,
            "broken": self.broken,
            "groups": self._groups(),
            **{f"{kind}_ids": self._dataset._layout.pair_ids(at) for kind, at in self._changed.items()},
        }

    def _records(self) -> list[dict[str, Any]]:
        groups = [{"group": name, **row} for name, row in self._groups().items()]
        first, second = (run.metrics[self.metric] for run in self._runs)
        total = {"group": "all", "first": first, "second": second, "difference": self.difference}
        total |= {"fixed": self.fixed, "broken": self.broken}
        return [*groups, total] if len(groups) > 1 else [total]

    def _blocks(self) -> Sequence[Block]:
        first, second = self._runs
        *groups, total = self._records()
        notes = []
        if len(groups) > _GROUPS_ON_SCREEN:
            notes.append(f"The {_GROUPS_ON_SCREEN} of {len(groups)} groups that changed most; --format json has all.")
            groups = sorted(groups, key=lambda row: -abs(row["difference"]))[:_GROUPS_ON_SCREEN]
        rows = [
            [
                r["group"],
                fraction(r["first"]),
                fraction(r["second"]),
                _signed(r["difference"]),
                number(r["fixed"]),
                number(r["broken"]),
            ]
            for r in [*sorted(groups, key=lambda row: row["group"]), total]
        ]
        title = f"{self.metric} of A, {first.name}, and B, {second.name}, on {table_title(first._record)}"
        bounds = f"95% interval {' to '.join(map(_signed, self.interval))}, " if self.interval else ""
        verdict = "significant" if self.p_value < significance.LEVEL else "not significant: it may be noise"
        blocks: list[Block] = [
            Sheet(title, ["group", "A", "B", "B - A", "fixed", "broken"], rows, rule_above=len(groups), notes=notes),
            f"The difference of {_signed(self.difference)} ({bounds}p = {self.p_value:.3g}) is {verdict}.",
        ]
        for kind, positions in self._changed.items():
            if pairs := self._dataset._pairs_at(positions[: self._top]):
                shown = [[str(pair.id), number(pair.label), shorten(pair.hypothesis, 120)] for pair in pairs]
                heading = f"{kind.capitalize()} by B: {len(pairs)} of {counted(len(positions), 'pair')}"
                blocks.append(Sheet(heading, ["pair", "gold", "hypothesis"], shown, prose=(2,)))
        return blocks
