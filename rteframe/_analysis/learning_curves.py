"""Learning curves: a system's figure at each number of training pairs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

from attrs import frozen

from rteframe._analysis import run_grouping
from rteframe._analysis.ranking import Ranking
from rteframe._analysis.rows import Mean, Row
from rteframe._analysis.suite import DatasetColumn


@frozen(eq=False)
class LearningCurve:
    name: str
    # The pairs that could not be scored, in all of its runs.
    failed: int
    # By the number of training pairs, ascending.
    points: dict[int, Mean]


@frozen(eq=False)
class LearningCurves:
    """Those of one dataset."""

    dataset: DatasetColumn
    curves: Sequence[LearningCurve]

    @property
    def sizes(self) -> list[int]:
        """The numbers of training pairs at which some curve has a point."""
        return sorted({size for curve in self.curves for size in curve.points})


class _CurveKey(NamedTuple):
    system: str
    # The training set that the samples were drawn from: its name and its hash.
    file: str
    source: str


def learning_curves(rankings: Sequence[Ranking]) -> list[LearningCurves]:
    """For each dataset on which some system was trained with several values of `train_limit`."""
    datasets: dict[Hashable, list[Ranking]] = defaultdict(list)
    for ranking in rankings:
        datasets[run_grouping.dataset_of(ranking.reference.record, whatever_size=True)].append(ranking)
    columns = [DatasetColumn.of(tables) for tables in datasets.values()]
    found = [LearningCurves(column, _curves(column)) for column in columns]
    return [each for each in found if each.curves]


def _curves(dataset: DatasetColumn) -> list[LearningCurve]:
    by_limit: dict[_CurveKey, dict[int | None, Row]] = defaultdict(dict)
    # Of two rows with one limit, the newer stays.
    for row in sorted(dataset.rows, key=lambda row: row.record.created):
        train = row.record.train
        if train:
            key = _CurveKey(row.name, train.name, run_grouping.source_of(train))
            by_limit[key][row.record.train_limit] = row
    keys = sorted(key for key, rows in by_limit.items() if len(rows) > 1)
    return [_curve(_name(key, keys), by_limit[key].values(), dataset) for key in keys]


def _name(key: _CurveKey, every: Sequence[_CurveKey]) -> str:
    """The system's name, with as much of its training set as tells it from the other curves."""
    trainings = {(other.file, other.source) for other in every}
    if len(trainings) == 1:
        return key.system
    is_file_name_shared = sum(file == key.file for file, _ in trainings) > 1
    label = f"{key.file} #{key.source[:6]}" if is_file_name_shared else key.file
    return run_grouping.with_training(key.system, label)


def _curve(name: str, rows: Collection[Row], dataset: DatasetColumn) -> LearningCurve:
    points = {}
    for row in sorted(rows, key=_training_pairs):
        points[_training_pairs(row)] = Mean(*dataset.rankings[0].rounded_if_public(row.mean(dataset.metric)))
    return LearningCurve(name, sum(row.failed for row in rows), points)


def _training_pairs(row: Row) -> int:
    # In search a sample is of whole topics, so its size varies with the seed.
    return round(fmean(standing.record.train.pairs for standing in row.standings if standing.record.train))
