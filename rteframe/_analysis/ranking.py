"""One table of a leaderboard: the runs on one test set, ranked and tested, as rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from rteframe._analysis.options import BoardOptions
from rteframe._analysis.rounding import rounded
from rteframe._analysis.rows import Mean, Row, by_system, published_row, system_row, with_unbeaten
from rteframe._analysis.standings import (
    Standing,
    best_run,
    competition_ranks,
    differences_from,
    distinct_metrics,
    measure_runs,
    merit,
    p_values_against,
)
from rteframe._analysis.titles import table_title
from rteframe._data.classes import answer_words
from rteframe._data.layout import Task
from rteframe._data.side import Side
from rteframe._data.sources import Published
from rteframe._metrics.answers import Answers, describe_clusters
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.slices import Slicing
from rteframe._metrics.standard import MAIN_METRIC, STANDARD
from rteframe._store.result import Result


@frozen(kw_only=True, eq=False)
class Ranking:
    options: BoardOptions
    # The runs share one side, so that only one of them unpacks its sentences.
    side: Side
    # The metric that has the intervals and the tests, and the one that gives the ranks. They are usually the same.
    tested: BoundMetric
    ranked_by: BoundMetric
    # The run that the others are tested against, and whether that is the best one and no baseline.
    reference: Standing
    against_best: bool
    # The runs and the systems' rows, each in the order that was asked for.
    standings: Sequence[Standing]
    rows: Sequence[Row]
    # The rows that stand below the systems for comparison.
    majorities: Sequence[Row]
    published: Sequence[Row]
    # What was resampled, as in `80 texts`.
    units: str
    # The groups to give figures for; none where the side has only one.
    groups: Sequence[str]
    # What `by` asked for, if the side has those columns.
    slicing: Slicing | None = None
    # What the board itself says of the table.
    notes: Sequence[str] = ()

    @property
    def task(self) -> Task:
        return self.side.task

    @property
    def table(self) -> str:
        return self.reference.record.table

    @property
    def title(self) -> str:
        return table_title(self.reference.record)

    @property
    def order(self) -> str:
        """What the rows are sorted by: a metric's key, `time` or `name`."""
        return self.options.sort if isinstance(self.options.sort, str) else self.ranked_by.key

    @property
    def lacks_baseline(self) -> bool:
        return self.options.has_baseline and self.against_best

    @property
    def metrics(self) -> list[BoundMetric]:
        """Those to show, the tested one first. The standard ones give up their room to expenses or differences."""
        standard = [] if self.options.against or self.options.ablation else list(STANDARD.values())
        if self.task == "search":
            standard = [metric for metric in standard if metric.key != "accuracy"]
        return distinct_metrics([self.tested, *standard, self.ranked_by])

    def rounded_if_public(self, figures: Any) -> Any:
        return rounded(figures) if self.options.public else figures


def rank(
    runs: Sequence[Result], baseline: Result | None, published: Sequence[Published], options: BoardOptions
) -> Ranking:
    """Rank the runs of one table, and test them against the baseline, which is one of them, or else the best."""
    side = runs[0].decisions.side
    tested = options.metric or STANDARD[MAIN_METRIC[side.task]]
    ranked_by = options.sort if isinstance(options.sort, BoundMetric) else tested

    estimates = measure_runs(runs, side, tested, ranked_by)
    untested = list(estimates)
    if baseline is None:
        reference = best_run(untested, _systems(untested, options), tested)
    else:
        reference = next(each for each in untested if each.record.id == baseline.record.id)
    p_values = p_values_against(reference, estimates, against_best=baseline is None)
    may_be_marked = baseline is not None or not options.has_baseline
    differences = differences_from(reference, estimates) if options.ablation and baseline else {}
    standings = [
        evolve(each, p_value=p_values.get(each), may_be_marked=may_be_marked, difference=differences.get(each))
        for each in untested
    ]
    standings = _in_order(standings, options)

    groups = sorted(reference.record.groups) if side.task == "pairs" else list(reference.record.groups)
    return Ranking(
        options=options,
        side=side,
        tested=tested,
        ranked_by=ranked_by,
        reference=next(each for each in standings if each.run is reference.run),
        against_best=baseline is None,
        standings=standings,
        rows=with_unbeaten(_ranked_rows(standings, ranked_by, options), tested),
        majorities=_majority_rows(runs, tested, ranked_by),
        published=[published_row(each) for each in published],
        units=describe_clusters(runs[0].decisions),
        groups=groups if len(groups) > 1 else [],
    )


def _systems(standings: Sequence[Standing], options: BoardOptions) -> list[list[Standing]]:
    """The runs that make up each row."""
    return by_system(standings) if options.merge_seeds else [[standing] for standing in standings]


def _in_order(best_first: list[Standing], options: BoardOptions) -> list[Standing]:
    if options.sort == "name":
        return sorted(best_first, key=lambda standing: standing.record.name)
    if options.sort == "time":
        return sorted(best_first, key=lambda standing: standing.record.seconds or math.inf)
    return best_first


def _ranked_rows(standings: Sequence[Standing], ranked_by: BoundMetric, options: BoardOptions) -> list[Row]:
    rows = [system_row(seeds) for seeds in _systems(standings, options)]
    ranks = competition_ranks([merit(row.mean(ranked_by).value, ranked_by) for row in rows])
    ranked = list(zip(ranks, rows, strict=True))
    if not isinstance(options.sort, str):
        # The systems come in the order of their best runs, which need not be that of their means.
        ranked.sort(key=lambda each: each[0])
    return [evolve(row, rank=rank) for rank, row in ranked]


def _majority_rows(runs: Sequence[Result], tested: BoundMetric, ranked_by: BoundMetric) -> list[Row]:
    """What always giving one answer achieves, for each class that is the majority of some run's training side."""
    if tested.reads_confidences:
        return []
    trained = [run for run in runs if run.record.train]
    majorities = sorted({run.record.majority for run in trained or runs})
    decisions = runs[0].decisions
    answers = Answers.of(decisions, confidences=False)
    metrics = [each for each in distinct_metrics([*STANDARD.values(), ranked_by, tested]) if not each.reads_confidences]
    rows = []
    for majority in majorities:
        always = answers.always(majority)
        figures = {metric.key: Mean(metric.value(always)) for metric in metrics}
        # Where all its draws agree, as for MCC, the figure is so by construction and leaves no doubt.
        estimate = tested.estimate(always)
        interval = estimate.interval if estimate.value is not None and estimate.varies else None
        rows.append(Row(name=_majority_name(decisions.side, majority), figures=figures, interval=interval))
    return rows


def _majority_name(side: Side, majority: int) -> str:
    if side.task == "search":
        return "all yes"
    return f"majority ({answer_words(side.classes)[majority]})"
