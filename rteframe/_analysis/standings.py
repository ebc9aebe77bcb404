"""Each run of a table: its figures, its interval, and its test against the best run or a baseline."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from attrs import evolve, frozen

from rteframe._analysis import run_grouping
from rteframe._data.side import Side
from rteframe._metrics import significance
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.estimates import Estimate
from rteframe._metrics.figures import Figures
from rteframe._metrics.intervals import Interval
from rteframe._store import naming
from rteframe._store.record import Record
from rteframe._store.result import Result


class Difference(NamedTuple):
    """A figure less that of the whole system, with its 95% interval."""

    value: float
    interval: Interval | None


@frozen(kw_only=True, eq=False)
class Standing:
    """How one run fares in its table."""

    run: Result
    # The words that tell its training set from the table's others. Empty where they all have the same one.
    training: str
    # A figure is None where it is undefined, or where its metric does not apply.
    figures: Figures
    # By the name of each metric that does not apply to the run, the reason.
    obstacles: Mapping[str, str]
    interval: Interval | None
    rank: int = 0
    # Corrected for the number of tests. None for the reference run, and for a run without a figure.
    p_value: float | None = None
    # An asterisk has one meaning on a board, so a table that lacks the board's baseline has none.
    may_be_marked: bool = True
    # In an ablation. None for the whole system, and where either figure is undefined.
    difference: Difference | None = None

    @property
    def record(self) -> Record:
        return self.run.record

    @property
    def full_name(self) -> str:
        return run_grouping.with_training(self.record.name, self.training)

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < significance.LEVEL


def merit(value: float | None, metric: BoundMetric) -> float:
    """A figure as a number that is higher where it is better. A missing figure is the worst."""
    return -math.inf if value is None else value * metric.sign


def competition_ranks(merits: Sequence[float]) -> list[int]:
    """Equals share a rank, and the ranks after it are skipped: 1, 2, 2, 4."""
    ascending = sorted(merits)
    return [1 + len(merits) - bisect_right(ascending, each) for each in merits]


def measure_runs(
    runs: Sequence[Result], side: Side, tested: BoundMetric, ranked_by: BoundMetric
) -> dict[Standing, Estimate | None]:
    """Each run's standing before any test, best first, with the estimate that a test needs."""
    labels = run_grouping.training_labels(run.record for run in runs)
    measured = []
    for run in runs:
        training = labels.get(run_grouping.training_of(run.record), "")
        measured.append(_measure(run, training, side, tested, ranked_by))
    measured.sort(key=lambda each: (-_merit_of(each[0], ranked_by), each[0].record.name))
    ranks = competition_ranks([_merit_of(standing, ranked_by) for standing, _ in measured])
    return {evolve(standing, rank=rank): estimate for rank, (standing, estimate) in zip(ranks, measured, strict=True)}


def _measure(
    run: Result, training: str, side: Side, tested: BoundMetric, ranked_by: BoundMetric
) -> tuple[Standing, Estimate | None]:
    decisions = run.on(side, ranked=tested.reads_confidences or ranked_by.reads_confidences)
    figures = dict(run.record.metrics)
    obstacles = {}
    estimate = None
    for metric in distinct_metrics([ranked_by, tested]):
        obstacle = metric.obstacle(decisions)
        if obstacle:
            obstacles[metric.name] = obstacle
            figures[metric.key] = None
        elif metric is tested:
            found = metric.estimate(metric.answers(decisions))
            figures.setdefault(metric.key, found.value)
            if figures[metric.key] is not None:
                estimate = found.settled()
        elif metric.key not in figures:
            figures[metric.key] = metric.value(metric.answers(decisions))
    interval = estimate.interval if estimate else None
    return Standing(run=run, training=training, figures=figures, obstacles=obstacles, interval=interval), estimate


def distinct_metrics(metrics: Sequence[BoundMetric]) -> list[BoundMetric]:
    return list({metric.key: metric for metric in metrics}.values())


def _merit_of(standing: Standing, metric: BoundMetric) -> float:
    return merit(standing.figures[metric.key], metric)


def best_run(standings: Sequence[Standing], systems: Sequence[Sequence[Standing]], metric: BoundMetric) -> Standing:
    """The best run of the system with the best mean. `systems` has the standings again, a system's seeds together."""
    means: dict[Standing, float] = {}
    for seeds in systems:
        means |= dict.fromkeys(seeds, fmean(_merit_of(standing, metric) for standing in seeds))
    return max(standings, key=lambda standing: (means[standing], _merit_of(standing, metric)))


def p_values_against(
    reference: Standing, estimates: Mapping[Standing, Estimate | None], against_best: bool
) -> dict[Standing, float]:
    """The corrected p-value of each other run that has a figure."""
    reference_estimate = estimates[reference]
    if reference_estimate is None:
        return {}
    raw = {
        standing: estimate.p_value(reference_estimate)
        for standing, estimate in estimates.items()
        if estimate is not None and standing is not reference
    }
    return dict(zip(raw, corrected(list(raw.values()), against_best), strict=True))


def differences_from(whole: Standing, estimates: Mapping[Standing, Estimate | None]) -> dict[Standing, Difference]:
    """Each other system's run is set against the whole system's run of the same seed, which had the same sample."""
    system = naming.seed_group_key(whole.record)
    of_whole = [standing for standing in estimates if naming.seed_group_key(standing.record) == system]
    by_seed = {standing.record.seed: estimates[standing] for standing in of_whole}
    differences = {}
    for standing, estimate in estimates.items():
        other = by_seed.get(standing.record.seed)
        if standing in of_whole or estimate is None or other is None:
            continue
        if estimate.value is not None and other.value is not None:
            differences[standing] = Difference(estimate.value - other.value, estimate.difference_interval(other))
    return differences


def corrected(p_values: Sequence[float], against_best: bool) -> list[float]:
    """Holm's correction for testing k - 1 runs against one more.

    The data picks the best run, so any of the k(k - 1)/2 pairs could have been tested. A baseline is named in advance.
    """
    runs = len(p_values) + 1
    return significance.holm(p_values, runs * (runs - 1) // 2 if against_best else len(p_values))
