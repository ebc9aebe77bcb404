"""Working out a run's record from its decisions."""

from typing import Any

import numpy as np

from rteframe._base.arrays import sum_by
from rteframe._base.hashing import digest
from rteframe._base.messages import warn
from rteframe._data.decisions import Decisions
from rteframe._data.side import Side
from rteframe._data.trial import Trial
from rteframe._metrics import metrics
from rteframe._metrics.precision_curve import standard_errors_above_chance
from rteframe._store.record import Record

_CLEARLY_BELOW_CHANCE = -3


def run_id(signature: str) -> str:
    return digest(signature)[:12]


def _describe(side: Side) -> dict[str, Any]:
    counts = {"pairs": side.positive + side.negative, "positive": side.positive}
    return {"name": side.name, **counts, "unlabelled": side.unlabelled, "hash": side.digest}


def _baseline(trial: Trial, counts: Any) -> Any:
    """The main metric of always answering the training side's majority class; in search, always yes."""
    positive, negative = counts[..., 0] + counts[..., 2], counts[..., 1] + counts[..., 3]
    known = trial.trained_on or _describe(trial.train or trial.test)
    yes = trial.test.task == "search" or 2 * known["positive"] >= known["pairs"]
    constant = np.stack([positive * yes, negative * yes, positive * (not yes), negative * (not yes)], axis=-1)
    metric = metrics.SUMMED[metrics.MAIN_METRIC[trial.test.task]]
    return metric.value(metrics.totals(metric, constant)).tolist()


def record_of(name: str, signature: str, trial: Trial, decisions: Decisions, notes: list[str], **more: Any) -> Record:
    test = trial.test
    counts = sum_by(test.layout.hypotheses.group, decisions.counts)
    sizes = {
        group: {"pairs": sum(row), "positive": row[0] + row[2], "baseline": baseline}
        for group, row, baseline in zip(test.groups, counts.tolist(), _baseline(trial, counts), strict=True)
        if any(row)
    }
    if standard_errors_above_chance(decisions) < _CLEARLY_BELOW_CHANCE:
        warn(
            f"{name} is clearly below chance, so the labels may be reversed: check them with "
            "`rteframe data show`, and the reader's positive= option. A higher score must mean entailment."
        )
    return Record(
        id=run_id(signature),
        name=name,
        signature=signature,
        table=trial.table,
        task=test.task,
        protocol=trial.protocol,
        benchmark=trial.benchmark,
        train=trial.trained_on if trial.train is None else _describe(trial.train),
        test=_describe(test),
        metrics=metrics.overall(decisions),
        baseline=_baseline(trial, counts.sum(axis=0)),
        groups=metrics.by_group(decisions),
        group_sizes=sizes,
        notes=[*trial.notes, *notes],
        **more,
    )


def precision_interval(decisions: Decisions) -> list[float] | None:
    from rteframe._metrics import significance

    hits, false_alarms = decisions.counts.sum(axis=0).tolist()[:2]
    # Resampling pairs cannot see the doubt in a precision of 1.
    exact, precision = significance.exact_interval(hits, hits + false_alarms), metrics.SUMMED["precision"]
    search = decisions.side.task == "search"
    low, high = (search and significance.interval(precision, metrics.unit_totals(precision, decisions))) or exact
    return [min(low, exact[0]), max(high, exact[1])] if hits + false_alarms else None
