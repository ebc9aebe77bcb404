"""The runs of one table, ranked, with intervals and tests."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from rteframe._base.errors import InputError
from rteframe._base.messages import suggestion
from rteframe._data.layout import Task
from rteframe._engine.sources import Published
from rteframe._results import significance
from rteframe._results.metrics import COUNT_METRICS, MAIN_METRIC, METRICS
from rteframe._results.run import Run
from rteframe._results.run_view import table_title

SORT_KEYS = (*METRICS, "time", "name")


@frozen
class Standing:
    run: Run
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
    reference: Run
    against_best: bool
    standings: Sequence[Standing]
    published: Sequence[Published] = ()

    @property
    def task(self) -> Task:
        return self.reference.task

    @property
    def title(self) -> str:
        return table_title(self.reference._record)


def tested_metric(metric: str | None, task: Task) -> str:
    if metric is not None and metric not in COUNT_METRICS:
        raise InputError(f"{metric!r} cannot be tested. Choose from: {', '.join(COUNT_METRICS)}.")
    return metric or MAIN_METRIC[task]


def rank(runs: Sequence[Run], metric: str | None, sort: str | None, baseline: Run | None) -> Ranking:
    if sort is not None and sort not in SORT_KEYS:
        raise InputError(f"runs cannot be sorted by {sort!r}. {suggestion(sort, SORT_KEYS)}")
    tested = tested_metric(metric, runs[0].task)
    ranked_by = sort if sort in METRICS else tested

    def value(run: Run, name: str = ranked_by) -> float:
        return -1.0 if (figure := run.metrics[name]) is None else figure

    runs = sorted(runs, key=lambda run: (-value(run), run.name))
    reference = baseline or max(runs, key=lambda run: value(run, tested))
    others = [run for run in runs if run.id != reference.id]
    counts = {run.id: run._judged.unit_counts for run in runs}
    raw = [significance.paired_p_value(tested, counts[run.id], counts[reference.id]) for run in others]
    p_values = dict(zip((run.id for run in others), significance.holm(raw), strict=True))
    standings = [
        Standing(
            run,
            1 + sum(value(other) > value(run) for other in runs),
            significance.interval(tested, counts[run.id]),
            p_values.get(run.id),
        )
        for run in runs
    ]
    if sort == "name":
        standings.sort(key=lambda standing: standing.run.name)
    elif sort == "time":
        standings.sort(key=lambda standing: standing.run._record["seconds"] or float("inf"))
    return Ranking(tested, reference, baseline is None, standings)
