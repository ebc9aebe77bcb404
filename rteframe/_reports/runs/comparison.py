"""Two runs side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from rteframe._analysis import run_grouping
from rteframe._analysis.comparison import Change, PairedRuns
from rteframe._analysis.titles import table_title
from rteframe._base.arrays import Ints
from rteframe._base.messages import counted, shorten
from rteframe._data.classes import answer_words
from rteframe._data.decisions import Decisions
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.slices import Slicing
from rteframe._reports.blocks import Block, Sheet, fraction, number, signed, signed_interval
from rteframe._reports.notes import JSON_HAS_ALL, names_by_id, slices_on_screen, test_words
from rteframe._reports.pairs.page.differences import differences_page
from rteframe._reports.report import Report, flat_slice
from rteframe._reports.runs.run_tables import FAILED
from rteframe._reports.runs.warnings import note_lines, warning_lines, warnings_cell
from rteframe._store.record import Record
from rteframe._store.result import Result

_GROUPS_ON_SCREEN = 12
_SHOWN_CHARACTERS = 120
_GROUP_HEADER = ("A", "B", "B - A", "fixed", "broken")
_SLICE_HEADER = ("pairs", "A", "B", "B - A", "95%", "fixed", "broken")


class Comparison(Report):
    """From a first run to a second: `difference` is the second's metric less the first's.

    `fixed` counts the pairs that only the second gets right, and `broken` those that only the first does.
    `worse` says whether the second is significantly worse. Where the metric is undefined for either run,
    `difference`, `interval`, `p_value` and `worse` are None.
    """

    def __init__(
        self,
        runs: Sequence[Result],
        decisions: Sequence[Decisions],
        metric: BoundMetric,
        top: int,
        slicing: Slicing | None,
    ) -> None:
        """`decisions` are the two runs' own, on one side."""
        self._paired = PairedRuns([run.record for run in runs], decisions, metric, slicing)
        self._runs = runs
        self._top = top
        overall = self._paired.overall
        self.metric = metric.key
        self.difference = overall.difference
        self.interval = overall.interval
        self.p_value = overall.p_value
        self.worse = self._paired.is_worse
        self.fixed = overall.fixed
        self.broken = overall.broken

    def _json(self) -> dict[str, Any]:
        paired = self._paired
        first, second = paired.records
        described: dict[str, Any] = {
            "metric": self.metric,
            "first": _run_json(first, paired.overall.first),
            "second": _run_json(second, paired.overall.second),
            "difference": self.difference,
            "interval": None if self.interval is None else list(self.interval),
            "units": paired.units,
            "p_value": self.p_value,
            "worse": self.worse,
            "fixed": self.fixed,
            "broken": self.broken,
            "groups": {name: _group_json(change) for name, change in paired.by_group.items()},
        }
        if paired.slicing:
            slices = {name: _slice_json(change) for name, change in paired.by_slice.items()}
            described["slices"] = {paired.slicing.name: slices}
        described["fixed_ids"] = paired.side.layout.pair_ids(paired.fixed)
        described["broken_ids"] = paired.side.layout.pair_ids(paired.broken)
        return described

    def _records(self) -> list[dict[str, Any]]:
        paired = self._paired
        if paired.slicing:
            rows = [{"slice": name, **flat_slice(_slice_json(change))} for name, change in paired.by_slice.items()]
        else:
            changes = [*_several(paired.by_group).items(), ("all", paired.overall)]
            rows = [{"group": name, **_group_json(change)} for name, change in changes]
        doubts = _doubt_columns(*paired.records)
        return [row | doubts for row in rows]

    def _blocks(self) -> Sequence[Block]:
        paired = self._paired
        blocks: list[Block] = [_sheet(paired), _verdict(paired)]
        for heading, positions in [("Fixed by B", paired.fixed), ("Broken by B", paired.broken)]:
            if self._top > 0 and len(positions) > 0:
                blocks.append(self._pairs_sheet(heading, positions))
        return blocks

    def _page(self) -> str:
        paired = self._paired
        first, second = paired.records
        title = f"{first.name} (A) and {second.name} (B) on {table_title(first)}"
        return differences_page(title, paired, self._runs, _headline(paired), _verdict(paired), _sheet(paired))

    def _pairs_sheet(self, heading: str, positions: Ints) -> Sheet:
        side = self._paired.side
        shown = positions[: self._top]
        words = answer_words(side.classes)
        rows = [
            [str(pair.id), words[gold], shorten(pair.hypothesis, _SHOWN_CHARACTERS)]
            for pair, gold in zip(side.pairs_at(shown), side.gold_class_at(shown), strict=True)
        ]
        title = f"{heading}: {len(rows)} of {counted(len(positions), 'pair')}"
        return Sheet(title, ["pair", "gold", "hypothesis"], rows, prose=(2,))


def _run_json(record: Record, value: float | None) -> dict[str, Any]:
    warnings = list(record.warnings)
    return {"id": record.id, "name": record.name, "value": value, "failed": record.failed, "warnings": warnings}


def _group_json(change: Change) -> dict[str, Any]:
    return {
        "first": change.first,
        "second": change.second,
        "difference": change.difference,
        "fixed": change.fixed,
        "broken": change.broken,
    }


def _slice_json(change: Change) -> dict[str, Any]:
    return {
        "pairs": change.pairs,
        "first": change.first,
        "second": change.second,
        "difference": change.difference,
        "interval": None if change.interval is None else list(change.interval),
        "p_value": change.p_value,
        "fixed": change.fixed,
        "broken": change.broken,
    }


def _doubt_columns(first: Record, second: Record) -> dict[str, Any]:
    """The failures and warnings that every flat row repeats, where there are any."""
    columns: dict[str, Any] = {}
    if first.failed or second.failed:
        columns["first_failed_in_all"] = first.failed
        columns["second_failed_in_all"] = second.failed
    return columns | warnings_cell(first.warnings, "first_warnings") | warnings_cell(second.warnings, "second_warnings")


def _several(groups: Mapping[str, Change]) -> Mapping[str, Change]:
    """A single group would only repeat the total."""
    return groups if len(groups) > 1 else {}


def _sheet(paired: PairedRuns) -> Sheet:
    header: Sequence[str]
    if paired.slicing:
        header = _SLICE_HEADER
        names, notes = slices_on_screen(paired.slicing, paired.metric)
        changes = {name: paired.by_slice[name] for name in names}
    else:
        header = _GROUP_HEADER
        changes, notes = _groups_on_screen(_several(paired.by_group))
    cells_by_row = [(name, _cells(change)) for name, change in [*changes.items(), ("all", paired.overall)]]
    first, second = paired.records
    if first.failed or second.failed:
        cells_by_row.append(("failed", {"A": number(first.failed), "B": number(second.failed)}))
        notes.append(FAILED)
    rows = [[name, *(cells.get(title, "") for title in header)] for name, cells in cells_by_row]

    labels = run_grouping.training_labels(paired.records)
    first_name, second_name = (run_grouping.full_name(record.name, record, labels) for record in paired.records)
    named = [(first_name, first), (second_name, second)]
    notes += [*warning_lines(named), *note_lines(named)]
    title = f"{paired.metric.name} of A, {first_name}, and B, {second_name}, on {table_title(first)}"
    row_title = paired.slicing.name if paired.slicing else "group"
    runs = names_by_id(paired.records)
    return Sheet(title, [row_title, *header], rows, rule_above=len(changes), notes=notes, runs=runs)


def _groups_on_screen(groups: Mapping[str, Change]) -> tuple[dict[str, Change], list[str]]:
    """The groups that a table has room for, and the notes on them."""
    kept = sorted(groups, key=lambda name: -abs(groups[name].difference or 0))[:_GROUPS_ON_SCREEN]
    notes = []
    if len(kept) < len(groups):
        notes += [f"The {len(kept)} of {len(groups)} groups that changed most.", JSON_HAS_ALL]
    return {name: groups[name] for name in sorted(kept)}, notes


def _cells(change: Change) -> dict[str, str]:
    return {
        "pairs": number(change.pairs),
        "A": fraction(change.first),
        "B": fraction(change.second),
        "B - A": signed(change.difference),
        "95%": signed_interval(change.interval),
        "fixed": number(change.fixed),
        "broken": number(change.broken),
    }


def _headline(paired: PairedRuns) -> str:
    """Whether B beats A."""
    change = paired.overall
    counts = f"B fixes {counted(change.fixed, 'pair')} and breaks {change.broken:,}."
    if change.difference is None:
        return counts
    outcome = "B and A cannot be told apart"
    if change.is_significant:
        outcome = "A beats B" if paired.is_worse else "B beats A"
    figures = f"{paired.metric.name} {fraction(change.second)} for B and {fraction(change.first)} for A"
    return f"{outcome}, with {figures}. {counts}"


def _verdict(paired: PairedRuns) -> str:
    change = paired.overall
    metric = paired.metric
    if change.difference is None:
        undefined = " and ".join(role for role, value in [("A", change.first), ("B", change.second)] if value is None)
        return f"There is no difference to test, as {metric.name} is undefined for {undefined}. Try another --metric."
    evidence = f"p = {change.p_value:.3g}"
    if change.interval:
        evidence = f"95% interval {signed_interval(change.interval)}, {evidence}"
    verdict = "not significant: it may be noise"
    if change.is_significant:
        verdict = "significant: B is worse" if paired.is_worse else "significant: B is better"
    sentences = [
        f"The difference of {signed(change.difference)} ({evidence}) is {verdict}.",
        f"That is by the {test_words(metric, paired.side.task, paired.units)}.",
    ]
    if metric.sign < 0:
        sentences.append(f"Lower {metric.name} is better.")
    return " ".join(sentences)
