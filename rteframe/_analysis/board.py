"""A whole leaderboard: its tables, and what is worked out across them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from rteframe._analysis import run_grouping
from rteframe._analysis.learning_curves import LearningCurves, learning_curves
from rteframe._analysis.options import BoardOptions
from rteframe._analysis.ranking import Ranking, rank
from rteframe._analysis.standings import Standing
from rteframe._analysis.suite import DatasetColumn, Suite, dataset_columns
from rteframe._base.errors import InputError
from rteframe._data.sources import Published
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.standard import STANDARD
from rteframe._store.result import Result


@frozen(slots=False, eq=False)
class Board:
    options: BoardOptions
    rankings: Sequence[Ranking]

    @property
    def standings(self) -> list[Standing]:
        return [standing for ranking in self.rankings for standing in ranking.standings]

    @cached_property
    def datasets(self) -> list[DatasetColumn]:
        return dataset_columns(self.rankings)

    @cached_property
    def suite(self) -> Suite | None:
        """Systems by datasets, where that was asked for or is the only place for a system's mean over seeds."""
        columns = []
        if self.options.by_data:
            columns = self.datasets
        elif self.options.merge_seeds:
            # Seeds that draw other folds or samples have a table each, and meet only here.
            columns = [column for column in self.datasets if len(column.rankings) > 1]
        return Suite.of(columns) if columns else None

    @cached_property
    def learning_curves(self) -> list[LearningCurves]:
        return learning_curves(self.rankings)


def rank_tables(
    runs: Sequence[Result],
    baselines: Sequence[Result],
    published: Mapping[str, Sequence[Published]],
    options: BoardOptions,
) -> list[Ranking]:
    """A ranking for each table that has some of the runs. Its baseline is the first of `baselines` that is in it."""
    tables = {run.record.table for run in runs}
    baseline_of = {table: own[0] for table, own in _by_table(baselines).items() if table in tables}
    named = run_grouping.told_apart([*runs, *baseline_of.values()], options.merge_seeds, options.public)
    rankings = [
        rank(own, baseline_of.get(table), published.get(table, ()), options)
        for table, own in _by_table(named.values()).items()
    ]
    _require_that_metrics_apply(rankings, options)
    return sorted(rankings, key=lambda ranking: (ranking.title, ranking.table))


def _by_table(runs: Iterable[Result]) -> dict[str, list[Result]]:
    tables = defaultdict(list)
    for run in runs:
        tables[run.record.table].append(run)
    return dict(tables)


def _require_that_metrics_apply(rankings: Sequence[Ranking], options: BoardOptions) -> None:
    """Refuse a metric that was asked for and applies to no run."""
    asked = [options.metric] if options.metric else []
    # Sorting by a standard metric that no run has only leaves the order open.
    if isinstance(options.sort, BoundMetric) and options.sort.key not in STANDARD:
        asked.append(options.sort)
    standings = [standing for ranking in rankings for standing in ranking.standings]
    for metric in asked:
        if standings and all(metric.name in standing.obstacles for standing in standings):
            first = standings[0]
            raise InputError(f"{metric.name} does not apply to {first.record.name}: {first.obstacles[metric.name]}.")
