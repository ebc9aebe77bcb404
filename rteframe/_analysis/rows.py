"""A row of a leaderboard. Every table, chart and sentence of a board is laid out from these."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from attrs import evolve, field, frozen

from rteframe._analysis import run_grouping
from rteframe._analysis.standings import Difference, Standing
from rteframe._analysis.trade_off import EXPENSES, as_counted, pareto_front
from rteframe._data.sources import Published
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.intervals import Interval
from rteframe._store import naming
from rteframe._store.record import Record

_TOKENS = ("input_tokens", "output_tokens")


class Mean(NamedTuple):
    """A figure's mean over seeds."""

    value: float | None
    # The sample standard deviation; None for one seed.
    deviation: float | None = None

    @classmethod
    def of(cls, values: Iterable[float | None]) -> Mean:
        """If any value is missing, so is the mean."""
        every = list(values)
        known = [value for value in every if value is not None]
        if not every or len(known) < len(every):
            return cls(None)
        return cls(fmean(known), stdev(known) if len(known) > 1 else None)


def mean_interval(intervals: Iterable[Sequence[float] | None]) -> Interval | None:
    """The mean of the lower ends and that of the upper ends. If any interval is missing, so is the mean."""
    every = list(intervals)
    known = [interval for interval in every if interval is not None]
    if len(known) < len(every):
        return None
    return sum(low for low, _ in known) / len(known), sum(high for _, high in known) / len(known)


@frozen(kw_only=True, eq=False)
class Row:
    """One system with one training set, over its seeds.

    The majority baseline and a published result are rows too. They have a name and figures, and no runs.
    """

    name: str
    # By the metric's key.
    figures: Mapping[str, Mean]
    # That of the tested metric.
    interval: Interval | None = None
    # A run for each seed, the newest first.
    standings: Sequence[Standing] = ()
    # The words that tell its training set from the table's others, if they differ.
    training: str = ""
    rank: int | None = None
    # The largest of its runs' p-values, since it differs from the reference only if all of its runs do.
    p_value: float | None = None
    significant: bool = False
    # Whether its figure gets an asterisk.
    marked: bool = False
    # In an ablation, the mean of its runs' differences from the whole system.
    difference: Difference | None = None
    # The pairs that could not be scored, summed over seeds.
    failed: int = 0
    failed_in_training: int = 0
    tokens: float | None = None
    # Both have the keys of `EXPENSES`. A value is None where it is not known.
    expenses: Mapping[str, float | None] = field(factory=dict)
    unbeaten: Mapping[str, bool | None] = field(factory=dict)
    # Where a published row's figures come from.
    published: Published | None = None

    @property
    def record(self) -> Record:
        """That of its newest run."""
        return self.standings[0].record

    @property
    def full_name(self) -> str:
        return run_grouping.with_training(self.name, self.training)

    def mean(self, metric: BoundMetric) -> Mean:
        return self.figures.get(metric.key, Mean(None))


def by_system(standings: Sequence[Standing]) -> list[list[Standing]]:
    """Each system's seeds together, in the order in which the systems first appear."""
    places = {standing: place for place, standing in enumerate(standings)}
    systems = run_grouping.by_system(standings, lambda standing: standing.record)
    return sorted(systems, key=lambda seeds: min(places[standing] for standing in seeds))


def system_row(standings: Sequence[Standing]) -> Row:
    """The row of one system's runs, before it is set beside any other."""
    first = standings[0]
    records = [standing.record for standing in standings]
    p_values = [standing.p_value for standing in standings if standing.p_value is not None]
    significant = all(standing.significant for standing in standings)
    return Row(
        name=naming.system_name(first.record) if len(standings) > 1 else first.record.name,
        figures={key: Mean.of(standing.figures.get(key) for standing in standings) for key in first.figures},
        interval=mean_interval(standing.interval for standing in standings),
        standings=standings,
        training=first.training,
        p_value=max(p_values) if len(p_values) == len(standings) else None,
        significant=significant,
        marked=significant and all(standing.may_be_marked for standing in standings),
        difference=_mean_difference(standings),
        failed=sum(record.failed for record in records),
        failed_in_training=sum(record.failed_in_training for record in records),
        tokens=Mean.of(map(_tokens, records)).value,
        expenses={name: Mean.of(map(expense_of, records)).value for name, expense_of in EXPENSES.items()},
    )


def _mean_difference(standings: Sequence[Standing]) -> Difference | None:
    known = [standing.difference for standing in standings if standing.difference]
    if len(known) < len(standings):
        return None
    return Difference(fmean(each.value for each in known), mean_interval(each.interval for each in known))


def _tokens(record: Record) -> float | None:
    counts = [record.usage[name] for name in _TOKENS if name in record.usage]
    return sum(counts) if counts else None


def published_row(published: Published) -> Row:
    figures = {key: Mean(value) for key, value in published.metrics.items()}
    return Row(name=published.system, figures=figures, published=published)


def with_unbeaten(rows: Sequence[Row], metric: BoundMetric) -> list[Row]:
    """The rows, each saying whether it is on the Pareto front of the metric and each expense. No test plays a part."""

    def point(row: Row, expense: str) -> tuple[float, float] | None:
        value = row.mean(metric).value
        spent = row.expenses[expense]
        if value is None or spent is None:
            return None
        return -metric.sign * value, as_counted(spent, expense)

    fronts = {expense: pareto_front([point(row, expense) for row in rows]) for expense in EXPENSES}
    return [
        evolve(row, unbeaten={expense: front[place] for expense, front in fronts.items()})
        for place, row in enumerate(rows)
    ]
