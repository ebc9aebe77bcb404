"""Two runs side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, shorten
from rteframe._metrics import significance
from rteframe._metrics.metrics import SUMMED, unit_totals
from rteframe._reports.blocks import Block, Sheet, fraction, number
from rteframe._reports.ranking import tested_metric
from rteframe._reports.report import Report
from rteframe._reports.run_view import table_title
from rteframe._store.record import Result

_GROUPS_ON_SCREEN = 12


def _said_yes(run: Result) -> Ints:
    return run.decisions.positions[run.decisions.predicted & (run.decisions.gold >= 0)]


def _signed(value: float) -> str:
    return f"{value:+.3f}"


class Comparison(Report):
    """From a first run to a second: `difference` is the second's metric less the first's.

    `fixed` counts the pairs that only the second gets right, and `broken` those that only the first does.
    """

    def __init__(self, first: Result, second: Result, metric: str | None, top: int) -> None:
        if first.record.table != second.record.table:
            raise InputError(
                f"the runs were tested on different data or folds, so they cannot be compared: {first.record.name} on "
                f"{table_title(first.record)} (table {first.record.table}), {second.record.name} on "
                f"{table_title(second.record)} (table {second.record.table})."
            )
        self._runs, self._top, self._inputs = (first, second), top, [*first.inputs, *second.inputs]
        self.metric = tested_metric(metric, first.record.task)
        tested = SUMMED[self.metric]
        counts = unit_totals(tested, second.decisions), unit_totals(tested, first.decisions)
        self.difference = self._gap(first.record.metrics, second.record.metrics)
        self.interval = significance.difference_interval(tested, *counts)
        self.p_value = significance.paired_p_value(tested, *counts, first.record.task)
        self._side = first.decisions.side
        changed = np.setxor1d(_said_yes(first), _said_yes(second))
        now_right = np.isin(changed, _said_yes(second)) == (self._side.gold.at(changed) == 1)
        self._changed = {"fixed": changed[now_right], "broken": changed[~now_right]}
        self.fixed, self.broken = map(len, self._changed.values())

    def _gap(self, first: Any, second: Any) -> float:
        return float(second[self.metric] - first[self.metric])

    def _groups(self) -> dict[str, dict[str, Any]]:
        first, second = self._runs
        names, layout = self._side.groups, self._side.layout
        changes = {kind: np.bincount(layout.groups_at(at), minlength=len(names)) for kind, at in self._changed.items()}
        return {
            name: {
                "first": first.record.groups[name][self.metric],
                "second": second.record.groups[name][self.metric],
                "difference": self._gap(first.record.groups[name], second.record.groups[name]),
                **{kind: int(counts[place]) for kind, counts in changes.items()},
            }
            for place, name in enumerate(names)
            if name in first.record.groups
        }

    def _json(self) -> dict[str, Any]:
        first, second = (
            {"id": run.record.id, "name": run.record.name, "value": run.record.metrics[self.metric]}
            for run in self._runs
        )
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
            **{f"{kind}_ids": self._side.layout.pair_ids(at) for kind, at in self._changed.items()},
        }

    def _records(self) -> list[dict[str, Any]]:
        groups = [{"group": name, **row} for name, row in self._groups().items()]
        first, second = (run.record.metrics[self.metric] for run in self._runs)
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
        title = f"{self.metric} of A, {first.record.name}, and B, {second.record.name}, on {table_title(first.record)}"
        bounds = f"95% interval {' to '.join(map(_signed, self.interval))}, " if self.interval else ""
        verdict = "significant" if self.p_value < significance.LEVEL else "not significant: it may be noise"
        blocks: list[Block] = [
            Sheet(title, ["group", "A", "B", "B - A", "fixed", "broken"], rows, rule_above=len(groups), notes=notes),
            f"The difference of {_signed(self.difference)} ({bounds}p = {self.p_value:.3g}) is {verdict}.",
        ]
        for kind, positions in self._changed.items():
            if pairs := self._side.pairs_at(positions[: self._top]):
                shown = [[str(pair.id), number(pair.label), shorten(pair.hypothesis, 120)] for pair in pairs]
                heading = f"{kind.capitalize()} by B: {len(pairs)} of {counted(len(positions), 'pair')}"
                blocks.append(Sheet(heading, ["pair", "gold", "hypothesis"], shown, prose=(2,)))
        return blocks
