"""Across runs and tables: a system's seeds as one entry, its mean over datasets, and its learning curve."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from attrs import frozen

from rteframe._analysis import run_grouping
from rteframe._analysis.ranking import Ranking, Standing
from rteframe._metrics.measure import BoundMetric
from rteframe._reports.blocks import with_failures
from rteframe._reports.runs.run_tables import table_title
from rteframe._store import naming
from rteframe._store.record import Record


class Mean(NamedTuple):
    value: float | None
    # The sample standard deviation over seeds; None for one seed.
    deviation: float | None = None

    @classmethod
    def of(cls, values: Iterable[float | None]) -> Mean:
        every = list(values)
        if len(known := [value for value in every if value is not None]) < len(every) or not every:
            return cls(None)
        return cls(fmean(known), stdev(known) if len(known) > 1 else None)


@frozen(eq=False)
class Entrant:
    """One system with one training set: a run for each of its seeds."""

    standings: Sequence[Standing]

    @property
    def record(self) -> Record:
        return self.standings[0].run.record

    @property
    def name(self) -> str:
        return naming.system_name(self.record) if len(self.standings) > 1 else self.record.name

    @property
    def training(self) -> Hashable:
        return run_grouping.training_of(self.record)

    @property
    def marked(self) -> bool:
        return all(standing.significant and standing.markable for standing in self.standings)

    @property
    def failed(self) -> int:
        return sum(standing.run.record.failed for standing in self.standings)

    @property
    def p_value(self) -> float | None:
        """The largest of its seeds', as a mark needs them all."""
        known = [each.p_value for each in self.standings if each.p_value is not None]
        return max(known) if len(known) == len(self.standings) else None

    def mean(self, measure: BoundMetric) -> Mean:
        return Mean.of(standing.figures[measure.key] for standing in self.standings)

    def by_seed(self, measure: BoundMetric) -> dict[int, float | None]:
        return {naming.seed_of(each.run.record): each.figures[measure.key] for each in self.standings}


def entrants(standings: Iterable[Standing]) -> list[Entrant]:
    """In the order of each one's first standing."""
    order = {standing.run.record.id: (place, standing) for place, standing in enumerate(standings)}
    gathered = run_grouping.by_system((each for _, each in order.values()), lambda each: each.run.record)
    return list(map(Entrant, sorted(gathered, key=lambda own: min(order[each.run.record.id][0] for each in own))))


@frozen(eq=False)
class Column:
    """A dataset's tables: several, where seeds draw other folds or other samples."""

    rankings: Sequence[Ranking]

    @property
    def measure(self) -> BoundMetric:
        return self.rankings[0].measure

    @property
    def title(self) -> str:
        return table_title(self.rankings[0].reference.record, with_seed=len(self.rankings) == 1)

    @property
    def entrants(self) -> list[Entrant]:
        return entrants(standing for ranking in self.rankings for standing in ranking.standings)


def columns_of(rankings: Sequence[Ranking]) -> list[Column]:
    gathered = run_grouping.across_seeds(
        rankings,
        lambda ranking: run_grouping.dataset_of(ranking.reference.record),
        lambda ranking: {naming.seed_of(standing.run.record) for standing in ranking.standings},
    )
    return list(map(Column, gathered))


@frozen(eq=False)
class SuiteRow:
    name: str
    # Words for its training set, where the runs on some dataset differ in theirs.
    training: str
    # An entrant for each column, or None.
    cells: Sequence[Entrant | None]
    # The plain mean over the datasets, for a system that has them all.
    mean: Mean


def _mean_over(columns: Sequence[Column], cells: Sequence[Entrant | None]) -> Mean:
    present = [(cell, column.measure) for column, cell in zip(columns, cells, strict=True) if cell]
    if len(present) < len(columns):
        return Mean(None)
    seeds = [cell.by_seed(measure) for cell, measure in present]
    if all(each.keys() == seeds[0].keys() for each in seeds):
        return Mean.of(Mean.of(each[seed] for each in seeds).value for seed in seeds[0])
    return Mean(Mean.of(cell.mean(measure).value for cell, measure in present).value)


def suite_rows(columns: Sequence[Column]) -> list[SuiteRow]:
    """A row for each system, or for each of its training sets where it has several on one dataset. Best first."""
    found = [(place, entrant) for place, column in enumerate(columns) for entrant in column.entrants]
    trainings: dict[tuple[int, str], set[Hashable]] = {}
    for place, entrant in found:
        trainings.setdefault((place, entrant.name), set()).add(entrant.training)
    split = {name for (_, name), own in trainings.items() if len(own) > 1}
    differ = any(
        run_grouping.training_labels(e.record for at, e in found if at == place) for place in range(len(columns))
    )
    labels = run_grouping.training_labels(entrant.record for _, entrant in found) if differ else {}
    cells: dict[tuple[str, Hashable], dict[int, Entrant]] = {}
    for place, entrant in sorted(found, key=lambda each: each[1].record.created):
        cells.setdefault((entrant.name, entrant.name in split and entrant.training), {})[place] = entrant
    rows = []
    for name, training in dict.fromkeys((each.name, each.name in split and each.training) for _, each in found):
        own = [cells[name, training].get(place) for place in range(len(columns))]
        words = ", ".join(dict.fromkeys(labels.get(cell.training, "-") for cell in own if cell)) if labels else ""
        rows.append(SuiteRow(name, words, own, _mean_over(columns, own)))
    if (first := columns[0].rankings[0]).order == "name":
        return sorted(rows, key=lambda row: row.name)
    if first.order == first.measure.key:
        rows.sort(key=lambda row: (row.mean.value is None, -first.measure.sign * (row.mean.value or 0)))
    return rows


@frozen(eq=False)
class LearningCurves:
    """Those of one dataset. Each system has its figure at each number of training pairs."""

    title: str
    measure: BoundMetric
    rankings: Sequence[Ranking]
    curves: dict[str, dict[int, Mean]]


def learning_curves(rankings: Sequence[Ranking]) -> list[LearningCurves]:
    """For each dataset on which some system was trained with several values of `train_limit`."""
    datasets: dict[Hashable, list[Ranking]] = {}
    for ranking in rankings:
        datasets.setdefault(run_grouping.dataset_of(ranking.reference.record, whatever_size=True), []).append(ranking)
    found = []
    for own in datasets.values():
        measure, series = own[0].measure, dict[tuple[str, str, str], dict[int | None, Entrant]]()
        for entrant in sorted(Column(own).entrants, key=lambda each: each.record.created):
            if train := entrant.record.train:
                key = entrant.name, train["name"], run_grouping.source_of(train)
                series.setdefault(key, {})[entrant.record.train_limit] = entrant
        series = {key: points for key, points in sorted(series.items()) if len(points) > 1}
        files = Counter(file for file, _ in {key[1:] for key in series})
        curves = {
            with_failures(
                name if files.total() == 1 else f"{name}, trained on {file}" + f" #{source[:6]}" * (files[file] > 1),
                sum(each.failed for each in points.values()),
            ): _curve(points.values(), own[0])
            for (name, file, source), points in series.items()
        }
        if curves:
            found.append(LearningCurves(Column(own).title, measure, own, curves))
    return found


def _curve(points: Iterable[Entrant], ranking: Ranking) -> dict[int, Mean]:
    return {_size(each): Mean(*ranking.shown(each.mean(ranking.measure))) for each in sorted(points, key=_size)}


def _size(entrant: Entrant) -> int:
    # In search a sample is of whole topics, so its size varies with the seed.
    return round(fmean((standing.run.record.train or {})["pairs"] for standing in entrant.standings))
