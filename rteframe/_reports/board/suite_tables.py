"""The tables that span several rankings: systems by datasets, and learning curves."""

from __future__ import annotations

from rteframe._analysis.board import Board
from rteframe._analysis.learning_curves import LearningCurves
from rteframe._analysis.rows import Mean
from rteframe._analysis.suite import Suite
from rteframe._reports.blocks import Sheet, figure_column, number, with_failures
from rteframe._reports.board.columns import (
    DAGGER,
    DIFFERENCES_NOTE,
    Column,
    difference_columns,
    failed_columns,
    header_and_rows,
    marked_figures,
    marked_heading,
)
from rteframe._reports.board.notes import notes_on, runs_of, stored_remarks

_THREE_WAY = ", three-way"


def spanning_sheets(board: Board) -> list[Sheet]:
    sheets = [_suite_sheet(board.suite)] if board.suite else []
    return sheets + [_learning_sheet(learning) for learning in board.learning_curves]


def _suite_sheet(suite: Suite) -> Sheet:
    below = [*suite.majorities, *suite.published]
    names = [row.name for row in [*suite.rows, *suite.majorities]] + [f"{DAGGER} {row.name}" for row in suite.published]
    columns = [Column("system", names)]
    if any(row.training for row in suite.rows):
        columns.append(Column("trained on", [row.training for row in suite.rows]))
    prose = range(len(columns))

    is_ablation = suite.rankings[0].options.ablation
    joined: list[int] = []
    for place, (dataset, heading) in enumerate(zip(suite.columns, _headings(suite), strict=True)):
        cells = [row.cells[place] for row in suite.rows]
        figures = marked_figures(dataset.metric, cells, [row.cells[place] for row in below])
        columns.append(Column(marked_heading(heading), figures))
        details = [*(difference_columns(cells) if is_ablation else []), *failed_columns(cells)]
        joined += range(len(columns), len(columns) + len(details))
        columns += details

    notes = notes_on(suite.rankings, [cell for row in suite.rows for cell in row.cells if cell])
    if is_ablation:
        notes.insert(0, DIFFERENCES_NOTE)
    if len(suite.columns) > 1:
        means = [row.mean for row in suite.rows]
        sign = suite.columns[0].metric.sign
        columns.append(Column("mean", figure_column(means, sign, [row.mean.value for row in below])))
        if any(None in row.cells for row in suite.rows):
            notes.append("Only a system that has every dataset has a mean.")

    header, rows = header_and_rows(columns)
    runs = runs_of(suite.rankings)
    return Sheet(_title(suite), header, rows, prose, rule_above=len(suite.rows), notes=notes, joined=joined, runs=runs)


def _is_three_way(suite: Suite) -> bool:
    return all(ranking.side.classes == 3 for ranking in suite.rankings)


def _has_one_metric(suite: Suite) -> bool:
    return len({column.metric.key for column in suite.columns}) == 1


def _title(suite: Suite) -> str:
    title = "Systems by dataset"
    if _is_three_way(suite):
        title += _THREE_WAY
    if _has_one_metric(suite):
        title += f": {suite.columns[0].metric.name}"
    return title


def _headings(suite: Suite) -> list[str]:
    """The datasets' headings say what the table's title does not, and have the table's id where two would be equal."""
    titles = [column.title for column in suite.columns]
    if _is_three_way(suite):
        titles = [title.replace(_THREE_WAY, "") for title in titles]
    headings = []
    for title, column in zip(titles, suite.columns, strict=True):
        first = column.rankings[0]
        heading = f"{title} ({first.table[:6]})" if titles.count(title) > 1 else title
        if not _has_one_metric(suite):
            heading += f": {column.metric.title(first.task)}"
        headings.append(heading)
    return headings


def _learning_sheet(learning: LearningCurves) -> Sheet:
    columns = [Column("training pairs", [number(size) for size in learning.sizes])]
    for curve in learning.curves:
        means = [curve.points.get(size, Mean(None)) for size in learning.sizes]
        # A system's figures at several sizes are no rivals, so none is the best.
        columns.append(Column(with_failures(curve.name, curve.failed), figure_column(means, sign=0)))
    notes = []
    if any(mean.deviation is not None for curve in learning.curves for mean in curve.points.values()):
        notes.append("± is the standard deviation over seeds.")
    notes += stored_remarks(learning.dataset.rankings)
    title = f"Learning curve on {learning.dataset.title}: {learning.dataset.metric.name}"
    return Sheet(title, *header_and_rows(columns), prose=(), notes=notes, runs=runs_of(learning.dataset.rankings))
