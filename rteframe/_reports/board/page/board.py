"""Putting the page together: a section for each table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rteframe._analysis import run_grouping
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.suite import LearningCurves
from rteframe._analysis.trade_off import EXPENSES
from rteframe._data.building import CLASSES
from rteframe._data.decisions import Decisions
from rteframe._metrics.answers import confusion
from rteframe._metrics.slices import Slicing, slicing
from rteframe._reports.blocks import Block, Marked, Sheet
from rteframe._reports.board.page import charts
from rteframe._reports.board.page.mistakes import Mistakes, pack
from rteframe._reports.board.page.standings import key, standings_sheet
from rteframe._reports.board.page.verdict import verdict
from rteframe._reports.board.tables import curves, groups_sheet, named_entrants, trade_off_panel
from rteframe._reports.formats.html import render_template

# For the errors and their sentences. The tables share it equally.
MOST_CHARACTERS = 10_000_000
_CURVE_POINTS = 150
# Errors can be narrowed by these without being asked, on a side of up to so many pairs.
_USUAL_SLICES, _SLICED_UNASKED = ("length", "overlap"), 300_000


class Table(NamedTuple):
    ranking: Ranking
    # What `by` asked for, if anything.
    slicing: Slicing | None
    slices: Sheet | None


def _run_names(ranking: Ranking) -> list[str]:
    records = [standing.run.record for standing in ranking.standings]
    labels = run_grouping.training_labels(records)
    names = [run_grouping.full_name(record.name, record, labels) for record in records]
    times = Counter(names)
    return [name + f" ({record.id})" * (times[name] > 1) for name, record in zip(names, records, strict=True)]


def _confusion(decisions: Decisions) -> list[list[int]]:
    """A row for each gold class."""
    if decisions.side.classes == 3:
        return [list(said.values()) for said in confusion(decisions).values()]
    matrix: list[list[int]] = np.reshape(decisions.counts.sum(axis=0), (2, 2)).T.tolist()
    return matrix


def _slicings(table: Table) -> list[Slicing]:
    side, asked = table.ranking.side, [table.slicing] if table.slicing and table.slices else []
    usual = [name for name in _USUAL_SLICES if all(name != each.name for each in asked)]
    return asked + [slicing(side, [name], list) for name in usual if len(side) <= _SLICED_UNASKED]


def _details(table: Table, slicings: Sequence[Slicing], room: int) -> dict[str, Any]:
    """What the script shows of single runs."""
    ranking, runs, mistakes = table.ranking, [], []
    for standing, name in zip(ranking.standings, _run_names(ranking), strict=True):
        record, decisions = standing.run.record, standing.run.on(ranking.side)
        runs.append(run := dict[str, Any](name=name, id=record.id, confusion=_confusion(decisions)))
        if not ranking.public:
            run |= {"signature": record.signature, "distribution": charts.distribution_chart(record, decisions)}
            mistakes.append(Mistakes.of(decisions, standing.run.findings()))
    classes = CLASSES if ranking.side.classes == 3 else ("entailed", "not entailed")
    return {"classes": classes, "runs": runs} | (pack(ranking.side, mistakes, slicings, room) if mistakes else {})


def _charts(ranking: Ranking, merge_seeds: bool) -> list[dict[str, Any]]:
    found = []
    if not ranking.public and (drawn := curves(ranking, _CURVE_POINTS)):
        found.append({"title": "Precision and recall", "chart": charts.precision_chart(drawn), "asked": False})
    for expense in EXPENSES:
        panel, asked = trade_off_panel(ranking, expense, merge_seeds), expense == ranking.against
        if any(dot.expense for dot in panel.dots) and (asked or len(panel.dots) > 1):
            title = f"{ranking.measure.name.capitalize()} against {expense}"
            found.append({"title": title, "chart": charts.trade_off_chart(panel), "asked": asked})
    return found


def _section(table: Table, merge_seeds: bool, room: int) -> dict[str, Any]:
    ranking, names = table.ranking, named_entrants(table.ranking, merge_seeds)
    slicings = [] if ranking.public else _slicings(table)
    details = _details(table, slicings, room)
    reference = next(run["name"] for run in details["runs"] if run["id"] == ranking.reference.record.id)
    return {
        "verdict": verdict(ranking, names),
        "standings": standings_sheet(ranking, list(names), merge_seeds),
        "key": key(ranking, reference),
        "groups": groups_sheet(ranking, merge_seeds, named=True) if ranking.groups else None,
        "by_group": table.slicing is not None and table.slices is None,
        "slices": table.slices,
        "slicings": slicings,
        "slicing": table.slicing,
        "charts": _charts(ranking, merge_seeds),
        "details": details,
    }


def leaderboard_page(
    tables: Sequence[Table],
    lead: Marked | None,
    across: Sequence[Block],
    learning: Sequence[LearningCurves],
    merge_seeds: bool,
) -> str:
    """`lead`, `across` and `learning` are about several tables at once."""
    return render_template(
        "leaderboard.html",
        title="Entailment leaderboard",
        public=all(table.ranking.public for table in tables),
        lead=lead,
        blocks=across,
        learning=list(map(charts.learning_chart, learning)),
        sections=[_section(table, merge_seeds, MOST_CHARACTERS // len(tables)) for table in tables],
        most_characters=MOST_CHARACTERS,
    )
