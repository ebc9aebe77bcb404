"""Two runs side by side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from rteframe._analysis import run_grouping
from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, shorten
from rteframe._data.building import CLASSES
from rteframe._data.decisions import Decisions
from rteframe._metrics import significance
from rteframe._metrics.answers import Answers, gold_classes, units_of
from rteframe._metrics.estimates import Estimate
from rteframe._metrics.measure import BoundMetric
from rteframe._metrics.metrics import values_by_group
from rteframe._metrics.released import RELEASED
from rteframe._metrics.slices import Slicing
from rteframe._reports.blocks import Block, Sheet, fraction, number
from rteframe._reports.notes import slices_on_screen, test_words
from rteframe._reports.report import Report, flat_slice
from rteframe._reports.runs.run_tables import FAILED, table_title
from rteframe._reports.runs.warnings import note_lines, warning_lines, warnings_cell, warnings_of
from rteframe._store.record import Result

_GROUPS_ON_SCREEN = 12


def _changed(first: Decisions, second: Decisions) -> dict[str, Ints]:
    """The pairs that only the second gets right, and those that only the first does."""
    positions = np.union1d(*(each.positions[each.answers > 0] for each in (first, second)))
    if first.side.classes == 3:
        positions = np.union1d(first.positions, second.positions)
    positions = positions[first.side.gold.at(positions) >= 0]
    before, after = (each.predicted == each.gold for each in (Answers.at(run, positions) for run in (first, second)))
    return {"fixed": positions[after & ~before], "broken": positions[before & ~after]}


def _signed(value: float | None) -> str:
    return "-" if value is None else f"{value:+.3f}"


def _span(bounds: Sequence[float] | None) -> str:
    return " to ".join(map(_signed, bounds)) if bounds else "-"


def _gap(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else second - first


class Comparison(Report):
    """From a first run to a second: `difference` is the second's metric less the first's.

    `fixed` counts the pairs that only the second gets right, and `broken` those that only the first does.
    `worse` says whether the second is significantly worse.
    """

    def __init__(
        self,
        runs: tuple[Result, Result],
        decisions: Sequence[Decisions],
        measure: BoundMetric,
        top: int,
        slicing: Slicing | None,
    ) -> None:
        """`decisions` are the runs' own, on one side."""
        self._runs, self._decisions, self._measure, self._top, self._slicing = runs, decisions, measure, top, slicing
        self._side, self._inputs = decisions[0].side, [*runs[0].inputs, *runs[1].inputs]
        self.metric = measure.key
        first, second = self._estimates = list(map(self._estimate, runs, decisions))
        # A record has 0 for what is undefined.
        self._values = [
            run.record.metrics.get(self.metric, each.value) or 0.0
            for run, each in zip(runs, (first, second), strict=True)
        ]
        self.difference = self._values[1] - self._values[0]
        self.interval = second.difference_interval(first)
        if self.interval and runs[0].record.id == runs[1].record.id:
            self.interval = 0.0, 0.0
        self.p_value = second.p_value(first)
        self.worse = self.p_value < significance.LEVEL and self.difference * measure.sign < 0
        self._changed = _changed(*decisions)
        self.fixed, self.broken = map(len, self._changed.values())

    def _estimate(self, run: Result, decisions: Decisions) -> Estimate:
        measure = self._measure
        if obstacle := measure.obstacle(decisions):
            raise InputError(f"{measure.name} does not apply to {run.record.name}: {obstacle}.")
        estimate = measure.estimate(measure.answers(decisions))
        if estimate.value is None and measure.key not in RELEASED:
            raise InputError(f"{measure.name} is undefined for {run.record.name}, as where the pairs have one class.")
        return estimate

    @cached_property
    def _groups(self) -> dict[str, dict[str, Any]]:
        first, second = (values_by_group(self._measure, each) for each in self._decisions)
        names, layout = self._side.groups, self._side.layout
        changes = {kind: np.bincount(layout.groups_at(at), minlength=len(names)) for kind, at in self._changed.items()}
        return {
            name: {
                "first": first[name],
                "second": second[name],
                "difference": _gap(first[name], second[name]),
                **{kind: int(counts[place]) for kind, counts in changes.items()},
            }
            for place, name in enumerate(names)
            if name in first
        }

    def _recorded_groups(self) -> dict[str, dict[str, Any]]:
        """As a record has them, with 0 where a released metric is undefined."""
        if self.metric not in RELEASED:
            return self._groups
        zeroed = {name: (row["first"] or 0.0, row["second"] or 0.0) for name, row in self._groups.items()}
        return {
            name: self._groups[name] | {"first": a, "second": b, "difference": b - a} for name, (a, b) in zeroed.items()
        }

    def _slices(self, slicing: Slicing) -> Iterator[tuple[str, dict[str, Any]]]:
        for (value, before), (_, after) in zip(*map(slicing.cut, self._decisions), strict=True):
            first, second = self._measure.estimate(before), self._measure.estimate(after)
            difference = _gap(first.value, second.value)
            interval = None if difference is None else second.difference_interval(first)
            row = {"pairs": before.pairs, "first": first.value, "second": second.value, "difference": difference}
            changes = {kind: int(np.isin(at, slicing.positions[value]).sum()) for kind, at in self._changed.items()}
            p_value = None if difference is None else second.p_value(first)
            yield value, {**row, "interval": interval and list(interval), "p_value": p_value, **changes}

    def _json(self) -> dict[str, Any]:
        first, second = (
            {"id": run.record.id, "name": run.record.name, "value": value, "failed": run.record.failed}
            | {"warnings": warnings_of(run.record)}
            for run, value in zip(self._runs, self._values, strict=True)
        )
        return {
            "metric": self.metric,
            "first": first,
            "second": second,
            "difference": self.difference,
            "interval": self.interval and list(self.interval),
            "units": units_of(self._decisions[0]),
            "p_value": self.p_value,
            "worse": self.worse,
            "fixed": self.fixed,
            "broken": self.broken,
            "groups": self._recorded_groups(),
            **({"slices": {self._slicing.name: dict(self._slices(self._slicing))}} if self._slicing else {}),
            **{f"{kind}_ids": self._side.layout.pair_ids(at) for kind, at in self._changed.items()},
        }

    def _total(self, first: float | None, second: float | None) -> dict[str, Any]:
        figures = {"first": first, "second": second, "difference": _gap(first, second)}
        return {**figures, "fixed": self.fixed, "broken": self.broken}

    def _records(self) -> list[dict[str, Any]]:
        first, second = (run.record.failed for run in self._runs)
        doubts: dict[str, Any] = {}
        if first or second:
            doubts |= {"first_failed_in_all": first, "second_failed_in_all": second}
        for role, run in zip(("first", "second"), self._runs, strict=True):
            doubts |= warnings_cell(warnings_of(run.record), f"{role}_warnings")
        if self._slicing:
            return [{"slice": value, **flat_slice(row), **doubts} for value, row in self._slices(self._slicing)]
        groups = [{"group": name, **row, **doubts} for name, row in self._recorded_groups().items()]
        return [*(groups if len(groups) > 1 else []), {"group": "all", **self._total(*self._values), **doubts}]

    def _sheet(self) -> Sheet:
        total = self._total(*(each.value for each in self._estimates))
        columns: dict[str, tuple[str, Any]] = {"A": ("first", fraction), "B": ("second", fraction)}
        columns["B - A"] = "difference", _signed
        if slicing := self._slicing:
            (values, notes), every = slices_on_screen(slicing, self._measure), dict(self._slices(slicing))
            rows = {value: every[value] for value in values}
            columns = {"pairs": ("pairs", number), **columns, "95%": ("interval", _span)}
            total |= {"pairs": self._runs[0].record.test["pairs"], "interval": self.interval}
        else:
            rows, notes = self._groups if len(self._groups) > 1 else {}, []
            kept = sorted(rows, key=lambda name: -abs(rows[name]["difference"] or 0))[:_GROUPS_ON_SCREEN]
            if len(kept) < len(rows):
                notes.append(f"The {len(kept)} of {len(rows)} groups that changed most; --format json has all.")
            rows = {name: rows[name] for name in sorted(kept)}
        columns |= {kind: (kind, number) for kind in self._changed}
        cells = [
            [name, *(show(row[key]) for key, show in columns.values())] for name, row in [*rows.items(), ("all", total)]
        ]
        records = [run.record for run in self._runs]
        if any(record.failed for record in records):
            failed = dict(zip("AB", (number(record.failed) for record in records), strict=True))
            cells.append(["failed", *(failed.get(heading, "") for heading in columns)])
            notes.append(FAILED)
        first, second = (
            run_grouping.full_name(each.name, each, run_grouping.training_labels(records)) for each in records
        )
        named = list(zip((first, second), records, strict=True))
        notes += [*warning_lines(named), *note_lines(named)]
        title = f"{self._measure.name} of A, {first}, and B, {second}, on {table_title(records[0])}"
        return Sheet(title, [slicing.name if slicing else "group", *columns], cells, rule_above=len(rows), notes=notes)

    def _verdict(self) -> str:
        measure = self._measure
        bounds = f"95% interval {_span(self.interval)}, " if self.interval else ""
        verdict = f"significant: B is {'worse' if self.worse else 'better'}"
        verdict = verdict if self.p_value < significance.LEVEL else "not significant: it may be noise"
        said = [f"The difference of {_signed(self.difference)} ({bounds}p = {self.p_value:.3g}) is {verdict}."]
        said.append(f"That is by the {test_words(measure, self._side.task, units_of(self._decisions[0]))}.")
        said += [f"Lower {measure.name} is better."] * (measure.sign < 0)
        said += ["What is undefined counts as 0."] * any(each.value is None for each in self._estimates)
        return " ".join(said)

    def _blocks(self) -> Sequence[Block]:
        blocks: list[Block] = [self._sheet(), self._verdict()]
        words = CLASSES if self._side.classes == 3 else ("yes", "no")
        for kind, positions in self._changed.items():
            if pairs := self._side.pairs_at(first := positions[: self._top]):
                gold = zip(pairs, gold_classes(self._side, first), strict=True)
                shown = [[str(pair.id), words[label], shorten(pair.hypothesis, 120)] for pair, label in gold]
                heading = f"{kind.capitalize()} by B: {len(pairs)} of {counted(len(positions), 'pair')}"
                blocks.append(Sheet(heading, ["pair", "gold", "hypothesis"], shown, prose=(2,)))
        return blocks
