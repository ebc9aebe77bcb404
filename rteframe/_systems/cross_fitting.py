"""Cross-validation: each pair is decided by a system that was fitted without it."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints, members
from rteframe._data.decisions import Decisions
from rteframe._data.selection import Selection
from rteframe._runtime.runtime import Runtime
from rteframe._systems.fitting import check_classes, fit, fit_scorer
from rteframe._systems.pipeline import Pipeline


def _run_fold(
    pipeline: Pipeline, selection: Selection, runtime: Runtime, folds: Ints, name: str, fold: int
) -> tuple[Floats, Ints, Counter[str], dict[str, Any]]:
    training, held_out = selection.split(folds == fold)
    fitted = fit(pipeline, training, runtime, name=f"{name} without fold {fold + 1}")
    decisions = fitted.decide(held_out, runtime)
    return decisions.confidences, decisions.answers, decisions.tallies, fitted.summary()


def cross_validate(
    pipeline: Pipeline, selection: Selection, runtime: Runtime, folds: Ints, name: str
) -> tuple[Decisions, list[dict[str, Any]]]:
    """The decisions on every pair, and the summary of each fold's decider."""
    count = int(folds.max()) + 1
    check_classes(selection.labelled(), name)
    for part in pipeline.scorers:
        if not part.learns:  # Before the folds are sent out, so that they share it.
            fit_scorer(part, selection, runtime).scores(selection, runtime)
    work = partial(_run_fold, pipeline, selection, runtime, folds, name)
    needs_cache = any(part.learns and part.trait("cache") for part in pipeline.scorers)
    confidences, answers = np.empty(len(selection)), np.empty(len(selection), dtype=np.int8)
    rows, tallies = members(folds[selection.hypothesis_of_pair], count), Counter[str]()
    summaries: list[dict[str, Any]] = [{}] * count
    with runtime.progress("folds", count) as advance:
        for fold, finished in runtime.map(work, range(count), needs_cache):
            confidences[rows[fold]], answers[rows[fold]], counted, summaries[fold] = finished
            tallies += counted
            advance(1)
    return Decisions.of(selection.side, selection.positions, confidences, answers, tallies=tallies), summaries
