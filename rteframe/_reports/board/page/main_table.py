"""The page's main table, which adds drawn intervals and p-values to the terminal's, and its key."""

from __future__ import annotations

import inspect
from collections.abc import Sequence

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Row
from rteframe._data.layout import Task
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._reports.blocks import Bar, Sheet, fraction, interval
from rteframe._reports.board.columns import Column
from rteframe._reports.board.page.verdict import in_words
from rteframe._reports.board.ranking_table import all_rows, ranking_sheet


def main_sheet(ranking: Ranking) -> Sheet:
    rows = all_rows(ranking)
    intervals = Column("95% interval", _bars(ranking, rows))
    p_values = Column("p", [_p_value(row.p_value) for row in rows])
    return ranking_sheet(ranking, [intervals, p_values])


def _bars(ranking: Ranking, rows: Sequence[Row]) -> list[Bar]:
    """One for each row, all on one scale."""
    spans = [_span(ranking, row) for row in rows]
    every = [value for span in spans for value in span]
    low = min(every, default=0)
    width = max(every, default=0) - low
    return [
        Bar(interval(row.interval), [(value - low) / width if width else 0.5 for value in span])
        for row, span in zip(rows, spans, strict=True)
    ]


def _span(ranking: Ranking, row: Row) -> Sequence[float]:
    """The row's figure and the two ends of its interval; nothing if it has no figure."""
    value = row.mean(ranking.tested).value
    if value is None:
        return []
    low, high = row.interval or (value, value)
    span: Sequence[float] = ranking.rounded_if_public([value, low, high])
    return span


def _p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else fraction(value)


def key(ranking: Ranking, reference: str) -> dict[str, str]:
    """What each heading and mark means. `reference` names the run that the others are tested against."""
    tested, *others = ranking.metrics
    meanings = {
        tested.title(ranking.task): _meaning(tested, ranking.task),
        "95%": f"The range in which {in_words(tested)} would plausibly lie on much more data of this kind.",
    }
    if any(standing.p_value is not None for standing in ranking.standings):
        tests = "every pair of runs, as the data picks the best" if ranking.against_best else "the number of runs"
        meanings["p"] = (
            f"The chance of so large a gap in {in_words(tested)} from {reference} if both were equally good. "
            f"It is corrected for {tests}."
        )
        if not ranking.lacks_baseline:
            meanings["*"] = "The gap is significant: p is below 0.05."
    for metric in others:
        meanings[metric.title(ranking.task)] = _meaning(metric, ranking.task)
    for row in ranking.majorities:
        meanings[row.name] = "What always giving this answer achieves."
    return meanings


def _meaning(metric: BoundMetric, task: Task) -> str:
    """The first paragraph of the metric's docstring, after its name if the heading is not that name."""
    description = (inspect.getdoc(metric.metric) or "").partition("\n\n")[0]
    if description and metric.title(task).lower() == metric.name:
        return description
    return f"{metric.name.replace('-', ' ').capitalize()}. {description}"
