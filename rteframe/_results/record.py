"""What `run.json` holds, and how it is worked out."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any, TypedDict

import numpy as np

from rteframe._base.hashing import digest
from rteframe._base.messages import warn
from rteframe._data.dataset import Dataset
from rteframe._data.layout import Task
from rteframe._engine.evaluation import Evaluation
from rteframe._engine.pipeline import Pipeline
from rteframe._engine.trial import Trial
from rteframe._results import significance
from rteframe._results.metrics import MAIN_METRIC, Judged, Metrics, from_counts

_CLEARLY_BELOW_CHANCE = -3


class Record(TypedDict):
    id: str
    name: str
    signature: str
    table: str
    task: Task
    protocol: str
    benchmark: str | None
    train: dict[str, Any] | None
    test: dict[str, Any]
    metrics: Metrics
    baseline: float
    groups: dict[str, Metrics]
    group_sizes: dict[str, dict[str, Any]]
    retriever: dict[str, float] | None
    features: list[str]
    decider: dict[str, Any]
    fold_deciders: list[dict[str, Any]]
    precision_interval: list[float] | None
    seconds: float | None
    from_cache: int
    created: str
    notes: list[str]
    # What is needed to fit the system again; None for imported predictions.
    recipe: dict[str, Any] | None


def run_id(signature: str) -> str:
    return digest(signature)[:12]


def _describe(dataset: Dataset) -> dict[str, Any]:
    counts = {"pairs": dataset.positive + dataset.negative, "positive": dataset.positive}
    return {"name": dataset.name, **counts, "unlabelled": dataset.unlabelled, "hash": dataset._digest}


def _baseline(trial: Trial, counts: Any) -> Any:
    """The main metric of always answering the training side's majority class; in search, always yes."""
    positive, negative = counts[..., 0] + counts[..., 2], counts[..., 1] + counts[..., 3]
    known = trial.train or trial.test
    yes = trial.test.task == "search" or known.positive >= known.negative
    constant = [positive * yes, negative * yes, positive * (not yes), negative * (not yes)]
    return from_counts(MAIN_METRIC[trial.test.task], np.stack(constant, axis=-1)).tolist()


def describe_outcome(name: str, signature: str, trial: Trial, judged: Judged, ranked: bool = True) -> Record:
    """A record with all that follows from the outcome alone."""
    test, counts = trial.test, judged.group_counts
    sizes = {
        group: {"pairs": sum(row), "positive": row[0] + row[2], "baseline": baseline}
        for group, row, baseline in zip(test.groups, counts.tolist(), _baseline(trial, counts), strict=True)
        if any(row)
    }
    if judged.standard_errors_above_chance() < _CLEARLY_BELOW_CHANCE:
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
        train=None if trial.train is None else _describe(trial.train),
        test=_describe(test),
        metrics=judged.metrics(ranked),
        baseline=_baseline(trial, counts.sum(axis=0)),
        groups=judged.group_metrics(ranked),
        group_sizes=sizes,
        retriever=None,
        features=[],
        decider={},
        fold_deciders=[],
        precision_interval=None,
        seconds=None,
        from_cache=0,
        created=now(),
        notes=trial.notes,
        recipe=None,
    )


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def describe_run(pipeline: Pipeline, trial: Trial, evaluation: Evaluation, judged: Judged) -> Record:
    assert trial.train is not None
    record = describe_outcome(pipeline.name, trial.signature(pipeline.identity), trial, judged)
    record["features"] = list(evaluation.columns)
    record["decider"] = evaluation.summary
    record["fold_deciders"] = evaluation.fold_summaries
    record["seconds"], record["from_cache"] = evaluation.seconds, evaluation.from_cache
    record["notes"] += evaluation.notes
    record["recipe"] = {
        "system": pipeline.recipe,
        "system_hash": digest(pipeline.identity),
        "data": trial.training_recipe,
        "data_hash": trial.train._identity,
        "cv": trial.data.cv,
        "seed": trial.factory.seed,
    }
    if pipeline.retriever and trial.test.task == "search":
        recall = int((judged.gold == 1).sum()) / max(trial.test.positive, 1)
        record["retriever"] = {"recall": recall, "kept": len(judged.gold) / len(trial.test)}
    if "target_precision" in evaluation.summary:
        hits, false_alarms = judged.counts.sum(axis=0).tolist()[:2]
        # Resampling pairs cannot see the doubt in a precision of 1.
        exact = significance.exact_interval(hits, hits + false_alarms)
        by_topic = significance.interval("precision", judged.unit_counts) if trial.test.task == "search" else None
        low, high = by_topic or exact
        record["precision_interval"] = [min(low, exact[0]), max(high, exact[1])] if hits + false_alarms else None
    return record
