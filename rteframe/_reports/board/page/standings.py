"""The page's main table, which adds drawn intervals and p-values to the terminal's, and its key."""

from __future__ import annotations

import inspect
from collections.abc import Sequence

from attrs import evolve

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.suite import Entrant
from rteframe._data.layout import Task
from rteframe._metrics.measure import BoundMetric
from rteframe._reports.blocks import Bar, Sheet, fraction, interval
from rteframe._reports.board.page.verdict import in_words
from rteframe._reports.board.tables import mean_bounds, metrics_sheet

_INTERVAL = "95%"


def _bars(ranking: Ranking, shown: Sequence[Entrant]) -> list[Bar]:
    """One for each row, all on one scale."""
    key = ranking.measure.key
    rows: list[tuple[float | None, Sequence[float] | None]] = [
        (each.mean(ranking.measure).value, mean_bounds(standing.interval for standing in each.standings))
        for each in shown
    ]
    rows += [(each.figures[key], each.interval) for each in ranking.majorities]
    rows += [(each.metrics.get(key), None) for each in ranking.published]
    spans = [() if value is None else ranking.shown((value, *(bounds or (value, value)))) for value, bounds in rows]
    ends = [end for span in spans for end in span]
    low, high = min(ends, default=0), max(ends, default=0)
    return [
        Bar(interval(bounds if span else None), [(end - low) / (high - low) if high > low else 0.5 for end in span])
        for span, (_, bounds) in zip(spans, rows, strict=True)
    ]


def _p_value(value: float | None) -> str:
    return "<0.001" if value is not None and value < 0.001 else fraction(value)


def standings_sheet(ranking: Ranking, shown: Sequence[Entrant], merge_seeds: bool) -> Sheet:
    sheet = metrics_sheet(ranking, merge_seeds)
    at = sheet.header.index(_INTERVAL)
    p_values = [_p_value(each.p_value) for each in shown] + ["-"] * (len(sheet.rows) - len(shown))
    rows = zip(sheet.rows, _bars(ranking, shown), p_values, strict=True)
    return evolve(
        sheet,
        header=[*sheet.header[:at], f"{_INTERVAL} interval", "p", *sheet.header[at + 1 :]],
        rows=[[*row[:at], bar, p_value, *row[at + 1 :]] for row, bar, p_value in rows],
    )


def _meaning(measure: BoundMetric, task: Task) -> str:
    described = (inspect.getdoc(measure.metric) or "").partition("\n\n")[0]
    name = f"{measure.name.replace('-', ' ').capitalize()}."
    return described if described and measure.title(task).lower() == measure.name else f"{name} {described}"


def key(ranking: Ranking, reference: str) -> dict[str, str]:
    """What each heading and mark means. `reference` names the run that the others are tested against."""
    tested, *others = ranking.columns
    meanings = {
        tested.title(ranking.task): _meaning(tested, ranking.task),
        _INTERVAL: f"The range in which {in_words(tested)} would plausibly lie on much more data of this kind.",
    }
    if any(standing.p_value is not None for standing in ranking.standings):
        meanings["p"] = (
            f"The chance of so large a gap in {in_words(tested)} from {reference} if both were equally good."
        )
        tests = "every pair of runs, as the data picks the best" if ranking.against_best else "the number of runs"
        meanings["p"] += f" It is corrected for {tests}."
        meanings["*"] = "The gap is significant: p is below 0.05."
    if ranking.lacks_baseline:
        meanings.pop("*", None)
    meanings |= {each.title(ranking.task): _meaning(each, ranking.task) for each in others}
    return meanings | {each.name: "What always giving this answer achieves." for each in ranking.majorities}
