"""One system on one trial: train and test, or cross-validate."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from rteframe._base.arrays import Bools, Floats, Ints
from rteframe._base.messages import counted
from rteframe._data.dataset import Dataset
from rteframe._data.splits import Folds, assign_folds
from rteframe._engine.fitting import Decisions, check_classes, fit_scorer, fit_system
from rteframe._engine.pipeline import Pipeline
from rteframe._engine.progress import progress_bar
from rteframe._engine.retrieval import check_pair_count, choose_pairs
from rteframe._engine.side import Side
from rteframe._engine.trial import Trial
from rteframe._engine.workers import spread


class Outcome(NamedTuple):
    """The pairs that were scored, in order. Any other pair counts as predicted negative."""

    positions: Ints
    confidences: Floats
    decisions: Bools


class Evaluation(NamedTuple):
    outcome: Outcome
    columns: tuple[str, ...]
    # Under cross-validation this is the summary of a fit on all rows, and the folds' own follow.
    summary: dict[str, Any]
    fold_summaries: list[dict[str, Any]]
    notes: list[str]
    seconds: float
    from_cache: int


def split(side: Side, folds: Ints, cv: Folds, seed: int, fold: int) -> tuple[Side, Side]:
    """The training and held-out parts of one fold."""
    name = f"fold {fold} of {cv}, seed {seed}"
    return side.fold(folds != fold, f"not {name}"), side.fold(folds == fold, name)


def _run_fold(
    pipeline: Pipeline, side: Side, folds: Ints, cv: Folds, described: str, fold: int
) -> tuple[Decisions, dict[str, Any]]:
    training, held_out = split(side, folds, cv, pipeline.factory.seed, fold)
    fitted = fit_system(pipeline, training, f"{described} without fold {fold + 1}")
    return fitted.decide(held_out), fitted.summary()


def _cross_validate(
    pipeline: Pipeline, side: Side, cv: Folds, described: str
) -> tuple[Decisions, list[dict[str, Any]]]:
    folds = assign_folds(side.dataset, cv, pipeline.factory.seed)
    count = int(folds.max()) + 1
    for step in pipeline.scorers:
        if not step.learns:
            fit_scorer(step, side).scores(side)  # Before the folds are sent out, so that they share it.
    work = partial(_run_fold, pipeline, side, folds, cv, described)
    # Only this process has the cache.
    here = any(step.learns and step.cached for step in pipeline.scorers)
    finished: Iterable[tuple[int, tuple[Decisions, dict[str, Any]]]]
    finished = enumerate(map(work, range(count))) if here else spread(work, range(count))
    confidences, decisions = np.empty(len(side)), np.empty(len(side), dtype=bool)
    summaries: list[dict[str, Any]] = [{}] * count
    tallies: Counter[str] = Counter()
    from_cache = 0
    with progress_bar("folds", count) as advance:
        for fold, (decided, summary) in finished:
            rows = folds[side.hypothesis_of_pair] == fold
            confidences[rows], decisions[rows], summaries[fold] = (decided.confidences, decided.decisions, summary)
            tallies += decided.tallies
            from_cache = max(from_cache, decided.from_cache)
            advance(1)
    return Decisions(confidences, decisions, tallies, from_cache), summaries


def evaluate(pipeline: Pipeline, trial: Trial) -> Evaluation:
    assert trial.train is not None
    started = time.perf_counter()
    trial.memo.start_run()
    check_pair_count(trial.test, pipeline.retriever)
    training = choose_pairs(trial.train, pipeline.retriever, trial.memo)
    described = trial.training_name + (", as retrieved," if len(training) < len(trial.train) else "")
    fold_summaries: list[dict[str, Any]] = []
    if trial.data.cv:
        check_classes(training.labelled(), described)
        tested = training
        decided, fold_summaries = _cross_validate(pipeline, training, trial.data.cv, described)
        fitted = fit_system(pipeline, training, described)
    else:
        fitted = fit_system(pipeline, training, described)
        tested = choose_pairs(trial.test, pipeline.retriever, trial.memo)
        decided = fitted.decide(tested)
    summary = fitted.summary()
    seconds = time.perf_counter() - started + trial.memo.borrowed_seconds
    outcome = Outcome(tested.positions, decided.confidences, decided.decisions)
    notes = tally_notes(decided.tallies) + _retriever_notes(pipeline, trial.test)
    return Evaluation(outcome, fitted.columns, summary, fold_summaries, notes, seconds, decided.from_cache)


def tally_notes(tallies: Counter[str]) -> list[str]:
    return [f"{words.replace('{}', counted(number, 'pair'), 1)}." for words, number in tallies.items() if number]


def _retriever_notes(pipeline: Pipeline, test: Dataset) -> list[str]:
    if pipeline.retriever and test.task == "pairs":
        return ["The retriever has no effect here, as each hypothesis has one text."]
    return []
