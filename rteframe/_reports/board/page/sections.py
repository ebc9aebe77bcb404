"""Putting the page together: a section for each table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from rteframe._analysis.board import Board
from rteframe._analysis.curves import confidence_histograms
from rteframe._analysis.mistakes import mistakes_of
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.standings import Standing
from rteframe._analysis.trade_off import EXPENSES, as_counted
from rteframe._data.classes import CLASSES
from rteframe._metrics.slices import Slicing, slicing
from rteframe._reports.blocks import Marked, Sheet
from rteframe._reports.board import charts
from rteframe._reports.board.breakdown_tables import groups_sheet, slices_sheet
from rteframe._reports.board.page.main_table import key, main_sheet
from rteframe._reports.board.page.packing import pack
from rteframe._reports.board.page.verdict import suite_sentence, table_sentence
from rteframe._reports.board.suite_tables import spanning_sheets
from rteframe._reports.formats.html import render_template

# For the errors and their sentences. The tables share it equally.
MOST_CHARACTERS = 10_000_000
_CURVE_POINTS = 150
# Errors can be narrowed by these without being asked, unless the side has too many pairs.
_USUAL_SLICES = ("length", "overlap")
_MOST_PAIRS_SLICED_UNASKED = 300_000


@frozen(kw_only=True)
class Section:
    """What `leaderboard.html` shows of one table."""

    ranking: Ranking
    verdict: Marked
    standings: Sheet
    key: Mapping[str, str]
    groups: Sheet | None
    slices: Sheet | None
    # Each chart, and whether it is open at first.
    charts: Sequence[tuple[charts.Chart, bool]]
    # What errors can be narrowed by.
    slicings: Sequence[Slicing]
    # What the script shows of single runs. The page holds it as JSON.
    details: Mapping[str, Any]


def leaderboard_page(board: Board) -> str:
    room = MOST_CHARACTERS // len(board.rankings)
    return render_template(
        "leaderboard.html",
        title="Entailment leaderboard",
        public=board.options.public,
        lead=suite_sentence(board.suite) if board.options.by_data and board.suite else None,
        blocks=spanning_sheets(board),
        learning=[charts.learning_chart(learning) for learning in board.learning_curves],
        sections=[_section(ranking, room) for ranking in board.rankings],
        most_characters=MOST_CHARACTERS,
    )


def _section(ranking: Ranking, room: int) -> Section:
    names = _run_names(ranking.standings)
    slicings = _slicings(ranking)
    return Section(
        ranking=ranking,
        verdict=table_sentence(ranking),
        standings=main_sheet(ranking),
        key=key(ranking, names[ranking.reference]),
        groups=groups_sheet(ranking, has_room=True) if ranking.groups else None,
        slices=slices_sheet(ranking, has_room=True),
        charts=_charts(ranking),
        slicings=slicings,
        details=_details(ranking, names, slicings, room),
    )


def _run_names(standings: Sequence[Standing]) -> dict[Standing, str]:
    """Seeds that share a name get their ids, since a reader chooses among single runs."""
    times = Counter(standing.full_name for standing in standings)
    names = {}
    for standing in standings:
        name = standing.full_name
        names[standing] = f"{name} ({standing.record.id})" if times[name] > 1 else name
    return names


def _slicings(ranking: Ranking) -> list[Slicing]:
    if ranking.options.public:
        return []
    asked = [ranking.slicing] if ranking.slicing and not ranking.options.by_group else []
    if len(ranking.side) > _MOST_PAIRS_SLICED_UNASKED:
        return asked
    usual = [name for name in _USUAL_SLICES if all(name != each.name for each in asked)]
    return asked + [slicing(ranking.side, [name], sources=list) for name in usual]


def _charts(ranking: Ranking) -> list[tuple[charts.Chart, bool]]:
    found = []
    if not ranking.options.public:
        chart = charts.precision_recall_chart(ranking, _CURVE_POINTS)
        if chart.series:
            found.append((chart, False))
    for expense in EXPENSES:
        is_asked = expense == ranking.options.against
        spent = [row.expenses[expense] for row in ranking.rows if row.unbeaten[expense] is not None]
        # Where all count as equal, the chart would say no more than the table.
        differ = len({as_counted(each or 0, expense) for each in spent}) > 1
        if differ or (is_asked and any(spent)):
            found.append((charts.trade_off_chart(ranking, expense), is_asked))
    return found


def _details(ranking: Ranking, names: Mapping[Standing, str], slicings: Sequence[Slicing], room: int) -> dict[str, Any]:
    public = ranking.options.public
    runs = []
    mistakes = []
    for standing in ranking.standings:
        decisions = standing.run.on(ranking.side)
        run: dict[str, Any] = {
            "name": names[standing],
            "id": standing.record.id,
            "confusion": decisions.confusion.tolist(),
        }
        if not public:
            histograms = confidence_histograms(standing.record, decisions)
            run["signature"] = standing.record.signature
            run["distribution"] = charts.confidence_chart(histograms).to_json() if histograms else None
            mistakes.append(mistakes_of(decisions, standing.run.findings()))
        runs.append(run)
    details = {"classes": CLASSES if ranking.side.classes == 3 else ("entailed", "not entailed"), "runs": runs}
    return details if public else details | pack(ranking.side, mistakes, slicings, room)
