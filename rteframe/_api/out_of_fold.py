"""Verdicts on a log that holds answers which the checker was tuned on. Its own verdicts would flatter it there.

So the checker is fitted again without each fold of its training set. Every answer is then judged by one of these, and
not only the answers that were tuned on. Otherwise the labelled answers would meet other thresholds than the rest of the
log, and would no longer be a sample of it.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rteframe._api.plans import Plan
from rteframe._base.arrays import Bools
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.decisions import Decisions
from rteframe._data.overlap import SideHashes
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._data.splits import assign_folds
from rteframe._runtime.runtime import Runtime
from rteframe._systems.cross_fitting import merge_folds
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.fitting import fit
from rteframe._systems.origin import Origin
from rteframe._systems.pipeline import Pipeline

_FOLDS = 5


class Verdicts(NamedTuple):
    decisions: Decisions
    # For each answer of the log, whether the checker that judged it was tuned on it.
    tuned_on: Bools


class _FoldCheckers(NamedTuple):
    """A checker for each fold, fitted without that fold."""

    checkers: Sequence[FittedSystem]
    # The fold of each training text, by its hash.
    fold_of_text: Mapping[int, int]

    def decide(self, answers: Selection, runtime: Runtime) -> Decisions:
        """An answer goes to the fold that its documents were in. Other documents are dealt out by their hash."""
        texts = SideHashes.of(answers.side).texts.tolist()
        folds = np.array([self.fold_of_text.get(text, text % _FOLDS) for text in texts])
        results = [
            checker.decide(answers.only(folds[answers.positions] == fold), runtime)
            for fold, checker in enumerate(self.checkers)
        ]
        return merge_folds(results, answers, folds, runtime)


def decide_fairly(logs: Sequence[Selection], plan: Plan, runtime: Runtime) -> list[Verdicts]:
    """Two logs are judged by the same checkers, so that they can be compared."""
    fitted = plan.fit_and_warn(runtime)
    tuned_on = [_tuned_on(log.side, plan, fitted) for log in logs]
    count = sum(int(each.sum()) for each in tuned_on)
    training = _training_set(logs, tuned_on, plan, runtime) if count else None
    by_fold = _fit_folds(plan.pipeline, training, runtime) if training else None
    if by_fold is None:
        return [Verdicts(fitted.decide(log, runtime), own) for log, own in zip(logs, tuned_on, strict=True)]
    warn(
        f"the checker was tuned on {counted(count, 'answer')} of this audit. So all verdicts come from {_FOLDS}-fold "
        "cross-validation, and may differ from those of predict."
    )
    return [Verdicts(by_fold.decide(log, runtime), np.zeros(len(log.side), dtype=bool)) for log in logs]


def _tuned_on(log: Side, plan: Plan, fitted: FittedSystem) -> Bools:
    pipeline = plan.pipeline
    learns_from_labels = pipeline.decider.tags.needs_training or any(part.wants_labels for part in pipeline.scorers)
    if not learns_from_labels or fitted.origin.task != "pairs":
        return np.zeros(len(log), dtype=bool)
    hashes = SideHashes.of_training(plan.train) if plan.train else fitted.origin.hashes
    if hashes is None:
        # A system that an early release saved does not know its training pairs. They came from a label column.
        return np.isin(np.arange(len(log)), log.labelled_positions())
    seen = set(hashes.pairs())
    return np.array([pair in seen for pair in SideHashes.of(log).pairs()])


def _training_set(
    logs: Sequence[Selection], tuned_on: Sequence[Bools], plan: Plan, runtime: Runtime
) -> Selection | None:
    """A saved system holds no sentence. But where all its training pairs are labelled answers, a log has them."""
    if plan.train:
        return plan.training(runtime)[0].labelled()
    for log, own in zip(logs, tuned_on, strict=True):
        if plan.fitted and _has_all_training_pairs(log.side, plan.fitted.origin):
            return Selection.of(log.side).only(own).labelled()
    return None


def _has_all_training_pairs(log: Side, origin: Origin) -> bool:
    if origin.hashes is None:
        return origin.train is not None and origin.train.hash == log.digest
    return set(origin.hashes.pairs()) <= set(SideHashes.of_training(log).pairs())


def _fit_folds(pipeline: Pipeline, training: Selection, runtime: Runtime) -> _FoldCheckers | None:
    """None where there are too few labels to leave any out."""
    side = training.side
    try:
        folds = assign_folds(side, _FOLDS, pipeline.factory.seed)
        checkers = [
            fit(pipeline, training.split(folds == fold)[0], runtime, f"{side.name} without fold {fold + 1}")
            for fold in range(_FOLDS)
        ]
    except InputError:
        return None
    return _FoldCheckers(checkers, dict(zip(SideHashes.of(side).texts.tolist(), folds.tolist(), strict=True)))
