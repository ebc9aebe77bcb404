"""The runs of one table, ranked, with intervals and tests."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rteframe._base.errors import InputError
from rteframe._base.messages import suggestion
from rteframe._data.layout import Task
from rteframe._data.sources import Published
from rteframe._metrics import significance
from rteframe._metrics.metrics import MAIN_METRIC, METRICS, SUMMED, unit_totals
from rteframe._reports.run_view import table_title
from rteframe._store.record import Result

SORT_KEYS = (*METRICS, "time", "name")


@frozen
class Standing:
    run: Result
    rank: int
    interval: tuple[float, float] | None
    # Against the ranking's reference, corrected; None for the reference itself.
    p_value: float | None

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < significance.LEVEL


@frozen
class Ranking:
    metric: str
    reference: Result
    against_best: bool
    standings: Sequence[Standing]
    published: Sequence[Published] = ()

    @property
    def task(self) -> Task:
        return self.reference.record.task

    @property
    def title(self) -> str:
        return table_title(self.reference.record)


def tested_metric(metric: str | None, task: Task) -> str:
    if metric is not None and metric not in SUMMED:
        raise InputError(f"{metric!r} cannot be tested. Choose from: {', '.join(SUMMED)}.")
    return metric or MAIN_METRIC[task]


def rank(runs: Sequence[Result], metric: str | None, sort: str | None, baseline: Result | None) -> Ranking:
    if sort is not None and sort not in SORT_KEYS:
        raise InputError(f"runs cannot be sorted by {sort!r}. {suggestion(sort, SORT_KEYS)}")
    tested = tested_metric(metric, runs[0].record.task)
    ranked_by = sort if sort in METRICS else tested

    def value(run: Result, name: str = ranked_by) -> float:
        return -1.0 if (figure := run.record.metrics[name]) is None else figure

    runs = sorted(runs, key=lambda run: (-value(run), run.record.name))
    reference = baseline or max(runs, key=lambda run: value(run, tested))
    others = [run for run in runs if run.record.id != reference.record.id]
    counts = {run.record.id: unit_totals(SUMMED[tested], run.decisions) for run in runs}
    raw = [
        significance.paired_p_value(SUMMED[tested], counts[run.record.id], counts[reference.record.id], run.record.task)
        for run in others
    ]
    p_values = dict(zip((run.record.id for run in others), significance.holm(raw), strict=True))
    standings = [
        Standing(
            run,
            1 + sum(value(other) > value(run) for other in runs),
            significance.interval(SUMMED[tested], counts[run.record.id]),
            p_values.get(run.record.id),
        )
        for run in runs
    ]
    if sort == "name":
        standings.sort(key=lambda standing: standing.run.record.name)
    elif sort == "time":
        standings.sort(key=lambda standing: standing.run.record.seconds or float("inf"))
    return Ranking(tested, reference, baseline is None, standings)
