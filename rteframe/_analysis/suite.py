"""Systems by datasets: the rows of several tables side by side, with each system's mean."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from attrs import frozen

from rteframe._analysis import run_grouping
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Mean, Row, by_system, system_row
from rteframe._analysis.standings import Standing
from rteframe._analysis.titles import table_title
from rteframe._metrics.bound_metric import BoundMetric


@frozen(eq=False)
class DatasetColumn:
    """The tables of one dataset. There are several where seeds draw other folds or other samples."""

    rankings: Sequence[Ranking]
    # A system's row has its runs from all of those tables.
    rows: Sequence[Row]

    @classmethod
    def of(cls, rankings: Sequence[Ranking]) -> DatasetColumn:
        standings = [standing for ranking in rankings for standing in ranking.standings]
        return cls(rankings, [system_row(seeds) for seeds in by_system(standings)])

    @property
    def metric(self) -> BoundMetric:
        return self.rankings[0].tested

    @property
    def title(self) -> str:
        return table_title(self.rankings[0].reference.record, with_seed=len(self.rankings) == 1)


@frozen(eq=False)
class SuiteRow:
    """A system's row on each dataset."""

    name: str
    # None where it has no run on the dataset.
    cells: Sequence[Row | None]
    # The plain mean over the datasets, for a system that has them all.
    mean: Mean
    # The words for its training sets, where the runs on some dataset differ in theirs.
    training: str = ""


@frozen(eq=False)
class Suite:
    columns: Sequence[DatasetColumn]
    # The systems, best first, and what stands below them for comparison.
    rows: Sequence[SuiteRow]
    majorities: Sequence[SuiteRow]
    published: Sequence[SuiteRow]

    @classmethod
    def of(cls, columns: Sequence[DatasetColumn]) -> Suite:
        rows = _in_order(_system_rows(columns), columns[0].rankings[0])
        return cls(columns, rows, _majority_rows(columns), _published_rows(columns))

    @property
    def rankings(self) -> list[Ranking]:
        return [ranking for column in self.columns for ranking in column.rankings]

    def mean_over_datasets(self, standing: Standing) -> float | None:
        """That of the run's system. None for a run that a newer one has displaced."""
        for row in self.rows:
            if any(cell and standing in cell.standings for cell in row.cells):
                return row.mean.value
        return None


def dataset_columns(rankings: Sequence[Ranking]) -> list[DatasetColumn]:
    datasets = run_grouping.across_seeds(
        rankings,
        key=lambda ranking: run_grouping.dataset_of(ranking.reference.record),
        seeds=lambda ranking: {standing.record.seed for standing in ranking.standings},
    )
    return [DatasetColumn.of(tables) for tables in datasets]


def _system_rows(columns: Sequence[DatasetColumn]) -> list[SuiteRow]:
    """A row for each system, or for each of its training sets where it has several on one dataset."""
    split_names = _names_with_several_trainings(columns)
    systems: dict[Hashable, dict[DatasetColumn, Row]] = defaultdict(dict)
    for column in columns:
        for row in column.rows:
            training = run_grouping.training_of(row.record) if row.name in split_names else None
            cells = systems[row.name, training]
            if column not in cells or row.record.created >= cells[column].record.created:
                cells[column] = row
    labels = _training_labels(columns)
    return [_suite_row(cells, columns, labels) for cells in systems.values()]


def _suite_row(
    by_column: Mapping[DatasetColumn, Row], columns: Sequence[DatasetColumn], labels: Mapping[Hashable, str]
) -> SuiteRow:
    rows = list(by_column.values())
    trainings = dict.fromkeys(labels.get(run_grouping.training_of(row.record), "-") for row in rows)
    return SuiteRow(
        name=rows[0].name,
        cells=[by_column.get(column) for column in columns],
        mean=_mean_over_datasets(by_column) if len(by_column) == len(columns) else Mean(None),
        training=", ".join(trainings) if labels else "",
    )


def _names_with_several_trainings(columns: Sequence[DatasetColumn]) -> set[str]:
    trainings = defaultdict(set)
    for column in columns:
        for row in column.rows:
            trainings[column, row.name].add(run_grouping.training_of(row.record))
    return {name for (_, name), own in trainings.items() if len(own) > 1}


def _training_labels(columns: Sequence[DatasetColumn]) -> dict[Hashable, str]:
    """Each dataset has its own training set, so they need labels only where one dataset has several."""
    if not any(run_grouping.training_labels(row.record for row in column.rows) for column in columns):
        return {}
    return run_grouping.training_labels(row.record for column in columns for row in column.rows)


def _mean_over_datasets(rows: Mapping[DatasetColumn, Row]) -> Mean:
    """It has a deviation only where the system has the same seeds on every dataset."""
    by_seed = [
        {standing.record.seed: standing.figures[column.metric.key] for standing in row.standings}
        for column, row in rows.items()
    ]
    seeds = by_seed[0].keys()
    if all(figures.keys() == seeds for figures in by_seed):
        return Mean.of(Mean.of(figures[seed] for figures in by_seed).value for seed in seeds)
    return Mean(Mean.of(row.mean(column.metric).value for column, row in rows.items()).value)


def _in_order(rows: list[SuiteRow], first: Ranking) -> list[SuiteRow]:
    if first.order == "name":
        return sorted(rows, key=lambda row: row.name)
    if first.order == first.tested.key:
        return sorted(rows, key=lambda row: (row.mean.value is None, -first.tested.sign * (row.mean.value or 0)))
    return rows


def _comparison_row(name: str, values: Sequence[float | None], columns: Sequence[DatasetColumn]) -> SuiteRow:
    cells = [
        Row(name=name, figures={column.metric.key: Mean(value)}) for column, value in zip(columns, values, strict=True)
    ]
    return SuiteRow(name, cells, Mean(Mean.of(values).value))


def _majority_rows(columns: Sequence[DatasetColumn]) -> list[SuiteRow]:
    rankings = [ranking for column in columns for ranking in column.rankings]
    if not any(ranking.majorities for ranking in rankings):
        return []
    name = "all yes" if all(ranking.task == "search" for ranking in rankings) else "majority"
    values = [Mean.of(map(_best_majority, column.rankings)).value for column in columns]
    return [_comparison_row(name, values, columns)]


def _best_majority(ranking: Ranking) -> float | None:
    """A table has several majority rows where its training sets differ in their majority."""
    values = [row.mean(ranking.tested).value for row in ranking.majorities]
    known = [value for value in values if value is not None]
    return max(known, key=lambda value: value * ranking.tested.sign, default=None)


def _published_rows(columns: Sequence[DatasetColumn]) -> list[SuiteRow]:
    by_name: dict[str, list[float | None]] = {}
    for place, column in enumerate(columns):
        for row in column.rankings[0].published:
            values = by_name.setdefault(row.name, [None] * len(columns))
            values[place] = row.mean(column.metric).value
    return [_comparison_row(name, values, columns) for name, values in by_name.items()]
