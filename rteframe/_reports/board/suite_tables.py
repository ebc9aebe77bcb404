"""Systems by datasets, and learning curves, as tables."""

from collections.abc import Sequence

from rteframe._analysis.suite import Column, LearningCurves, Mean, suite_rows
from rteframe._reports.blocks import Cell, Sheet, figure_column, number
from rteframe._reports.board.tables import notes_on, stored_remarks
from rteframe._reports.board.usage_columns import failed_cells


def _majority(column: Column) -> float | None:
    """The best of always giving one answer, where training sets differ in theirs."""
    key, sign = column.measure.key, column.measure.sign
    each = ([v for m in ranking.majorities if (v := m.figures[key]) is not None] for ranking in column.rankings)
    return Mean.of(max(values, key=lambda value: value * sign, default=None) for values in each).value


def _three_way(columns: Sequence[Column]) -> bool:
    return all(column.rankings[0].side.classes == 3 for column in columns)


def _titles(columns: Sequence[Column]) -> list[str]:
    """Without what the sheet's own title says, and with the table's id where two would be the same."""
    titles = [column.title.replace(", three-way", "") if _three_way(columns) else column.title for column in columns]
    tables = (column.rankings[0].reference.record.table for column in columns)
    return [title + f" ({table[:6]})" * (titles.count(title) > 1) for title, table in zip(titles, tables, strict=True)]


def datasets_sheet(columns: Sequence[Column]) -> Sheet:
    rows, rankings = suite_rows(columns), [ranking for column in columns for ranking in column.rankings]
    below: dict[str, list[float | None]] = {}
    if any(ranking.majorities for ranking in rankings):
        below["all yes" if all(each.task == "search" for each in rankings) else "majority"] = list(
            map(_majority, columns)
        )
    for place, column in enumerate(columns):
        for published in column.rankings[0].published:
            own = below.setdefault(f"† {published.system}", [None] * len(columns))
            own[place] = published.metrics.get(column.measure.key)
    one_metric, trained = len({column.measure.key for column in columns}) == 1, any(row.training for row in rows)
    header = ["system", *["trained on"] * trained]
    prose = range(len(header))
    cells: list[Sequence[Cell]] = [[*(row.name for row in rows), *below]]
    cells += [[row.training for row in rows] + [""] * len(below)] * trained
    for place, (column, title) in enumerate(zip(columns, _titles(columns), strict=True)):
        measure, own_cells = column.measure, [row.cells[place] for row in rows]
        means = [cell.mean(measure) if cell else Mean(None) for cell in own_cells]
        marks = [bool(cell and cell.marked) for cell in own_cells]
        cells.append(figure_column(means, measure.sign, [each[place] for each in below.values()], marks))
        header.append(f"{title} " if one_metric else f"{title}: {measure.title(column.rankings[0].task)} ")
        if failed := failed_cells(own_cells):
            cells.append(failed + [""] * len(below))
            header.append("failed")
    notes = notes_on(rankings, [cell for row in rows for cell in row.cells if cell])
    if len(columns) > 1:
        others = [Mean.of(each).value for each in below.values()]
        cells.append(figure_column([row.mean for row in rows], columns[0].measure.sign, others))
        header.append("mean")
        notes += ["Only a system that has every dataset has a mean."] * any(None in row.cells for row in rows)
    title = (
        "Systems by dataset"
        + ", three-way" * _three_way(columns)
        + (f": {columns[0].measure.name}" if one_metric else "")
    )
    joined = [place for place, heading in enumerate(header) if heading == "failed"]
    return Sheet(title, header, list(zip(*cells, strict=True)), prose, len(rows), notes, joined)


def learning_sheet(learning: LearningCurves) -> Sheet:
    curves = learning.curves
    sizes = sorted({size for curve in curves.values() for size in curve})
    means = [[curve.get(size, Mean(None)) for size in sizes] for curve in curves.values()]
    rows = list(zip(map(number, sizes), *(figure_column(each, sign=0) for each in means), strict=True))
    spread = any(mean.deviation is not None for each in means for mean in each)
    title = f"Learning curve on {learning.title}: {learning.measure.name}"
    notes = ["± is the standard deviation over seeds."] if spread else []
    notes += stored_remarks(learning.rankings)
    return Sheet(title, ["training pairs", *curves], rows, prose=(), notes=notes)
