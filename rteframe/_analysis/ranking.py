"""The runs of one table, ranked, with intervals and tests."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._analysis import run_grouping
from rteframe._data.building import CLASSES
from rteframe._data.decisions import Decisions
from rteframe._data.layout import Task
from rteframe._data.side import Side
from rteframe._data.sources import Published
from rteframe._metrics import significance
from rteframe._metrics.answers import NO, YES, Answers, units_of
from rteframe._metrics.estimates import Estimate
from rteframe._metrics.measure import BoundMetric
from rteframe._metrics.recorded import without_undefined
from rteframe._metrics.released import RELEASED, Figures
from rteframe._metrics.significance import Interval
from rteframe._reports.blocks import rounded
from rteframe._reports.runs.run_tables import table_title
from rteframe._store.record import Record, Result


@frozen
class Standing:
    run: Result
    rank: int
    # Those of the ranking's columns; None where one is undefined or does not apply.
    figures: Figures
    interval: Interval | None
    # Against the ranking's reference, corrected; None for the reference itself.
    p_value: float | None
    # For each metric that does not apply to the run, why.
    obstacles: dict[str, str]
    markable: bool = True

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < significance.LEVEL


@frozen
class Majority:
    """What always giving one answer achieves."""

    name: str
    figures: Figures
    interval: Interval | None


@frozen(kw_only=True)
class Ranking:
    # The metric that is tested, and the one that ranks.
    measure: BoundMetric
    ranked_by: BoundMetric
    # A metric, `time` or `name`.
    order: str
    reference: Result
    against_best: bool
    lacks_baseline: bool = False
    standings: Sequence[Standing]
    majorities: Sequence[Majority]
    # The runs share it, so that only one of them unpacks its sentences.
    side: Side
    # What was resampled, as in `80 texts`.
    units: str
    # Those to give figures for; none where the side has only one.
    groups: Sequence[str]
    # What the board itself says of the table.
    notes: Sequence[str] = ()
    published: Sequence[Published] = ()
    # Whether it may show figures only.
    public: bool = False
    # `time` or `cost`, where the figures are set against one.
    against: str | None = None

    @property
    def task(self) -> Task:
        return self.side.task

    @property
    def title(self) -> str:
        return table_title(self.reference.record)

    def shown(self, figures: Any) -> Any:
        """Figures, however nested, with no more digits than this table may give."""
        return rounded(figures) if self.public else figures

    def without_baseline(self) -> Ranking:
        """A mark has one meaning on a board, so a table that lacks the board's baseline has none."""
        return evolve(self, lacks_baseline=True, standings=[evolve(each, markable=False) for each in self.standings])

    @property
    def columns(self) -> list[BoundMetric]:
        """The metrics to show, the tested one first. Against an expense, the others make room for that."""
        usual = [each for key, each in RELEASED.items() if (key, self.task) != ("accuracy", "search")]
        usual = [] if self.against else usual
        return list({each.key: each for each in [self.measure, *usual, self.ranked_by]}.values())


@frozen
class _Measured:
    run: Result
    figures: Figures
    obstacles: dict[str, str]
    estimate: Estimate | None

    def merit(self, measure: BoundMetric) -> float:
        """Higher is better. A record's own figure counts, though it be a 0 that stands for undefined."""
        value = self.run.record.metrics.get(measure.key, self.figures[measure.key])
        return -np.inf if value is None else value * measure.sign


def _measured(run: Result, decisions: Decisions, tested: BoundMetric, ranked_by: BoundMetric) -> _Measured:
    figures, obstacles, estimate = without_undefined(run.record.metrics, decisions.counts.sum(axis=0)), {}, None
    for measure in {ranked_by.key: ranked_by, tested.key: tested}.values():
        if obstacle := measure.obstacle(decisions):
            obstacles[measure.name], figures[measure.key] = obstacle, None
        elif measure is tested or measure.key not in figures:
            found = measure.estimate(measure.answers(decisions))
            figures.setdefault(measure.key, found.value)
            if measure is tested and run.record.metrics.get(measure.key, found.value) is not None:
                estimate = found.settled()
    return _Measured(run, figures, obstacles, estimate)


def _majority_answer(record: Record) -> int:
    if record.majority is not None:
        return record.majority
    known = record.train or record.test
    return YES if record.task == "search" or 2 * known["positive"] >= known["pairs"] else NO


def _majorities(
    runs: Sequence[Result], decisions: Decisions, tested: BoundMetric, ranked_by: BoundMetric
) -> list[Majority]:
    """One for each class that is the majority of some run's training side."""
    records = [run.record for run in runs if run.record.train] or [run.record for run in runs]
    answers, side, found = Answers.of(decisions, confidences=False), decisions.side, []
    measures = {each.key: each for each in [*RELEASED.values(), ranked_by, tested] if not each.reads_confidences}
    for answer in sorted(set(map(_majority_answer, records))) if tested.key in measures else ():
        estimates = {key: measure.estimate(answers.always(answer)) for key, measure in measures.items()}
        word = (CLASSES if side.classes == 3 else ("yes", "no"))[answer]
        name = "all yes" if side.task == "search" else f"majority ({word})"
        figures = {key: each.value for key, each in estimates.items()}
        # Where all its draws agree, as for MCC, the figure is so by construction and leaves no doubt.
        estimate = estimates[tested.key]
        interval = estimate.interval if estimate.value is not None and estimate.varies else None
        found.append(Majority(name, figures, interval))
    return found


def _best(measured: Sequence[_Measured], tested: BoundMetric, merge_seeds: bool) -> _Measured:
    """The best run; where seeds are one row, that of the row with the best mean."""
    rows = run_grouping.by_system(measured, lambda each: each.run.record) if merge_seeds else []
    means = {each.run: fmean(seed.merit(tested) for seed in row) for row in rows for each in row}
    return max(measured, key=lambda each: (means.get(each.run, 0), each.merit(tested)))


def corrected(p_values: Sequence[float], against_best: bool) -> list[float]:
    """Holm's correction for testing k - 1 runs against one more.

    The data picks the best run, so any of the k(k - 1)/2 pairs could have been tested. A baseline is named in advance.
    """
    runs = len(p_values) + 1
    return significance.holm(p_values, runs * (runs - 1) // 2 if against_best else len(p_values))


def rank(runs: Sequence[Result], tested: BoundMetric, sort: Any, baseline: Result | None, merge_seeds: bool) -> Ranking:
    """`sort` is a measure, `time`, `name` or None."""
    ranked_by, side = sort if isinstance(sort, BoundMetric) else tested, runs[0].decisions.side
    ranked = tested.reads_confidences or ranked_by.reads_confidences
    measured = [_measured(run, run.on(side, ranked), tested, ranked_by) for run in runs]
    measured.sort(key=lambda each: (-each.merit(ranked_by), each.run.record.name))
    best = _best(measured, tested, merge_seeds)
    reference = next((each for each in measured if baseline and each.run.record.id == baseline.record.id), best)
    raw = {
        each.run.record.id: each.estimate.p_value(reference.estimate)
        for each in measured
        if each is not reference and each.estimate and reference.estimate
    }
    p_values = dict(zip(raw, corrected(list(raw.values()), against_best=baseline is None), strict=True))
    demerits = [-each.merit(ranked_by) for each in measured]
    standings = [
        Standing(
            each.run,
            1 + bisect_left(demerits, -each.merit(ranked_by)),
            each.figures,
            each.estimate.interval if each.estimate else None,
            p_values.get(each.run.record.id),
            each.obstacles,
        )
        for each in measured
    ]
    if sort == "name":
        standings.sort(key=lambda standing: standing.run.record.name)
    elif sort == "time":
        standings.sort(key=lambda standing: standing.run.record.seconds or float("inf"))
    record = reference.run.record
    groups = sorted(record.groups) if side.task == "pairs" else list(record.groups)
    return Ranking(
        measure=tested,
        ranked_by=ranked_by,
        order=sort if isinstance(sort, str) else ranked_by.key,
        reference=reference.run,
        against_best=baseline is None,
        standings=standings,
        majorities=_majorities(runs, runs[0].decisions, tested, ranked_by),
        side=side,
        units=units_of(runs[0].decisions),
        groups=groups if len(groups) > 1 else [],
    )
