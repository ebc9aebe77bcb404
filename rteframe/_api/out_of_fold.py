"""Verdicts on the answers that a checker was tuned on. Its own would flatter it."""

from collections.abc import Iterable, Sequence

import numpy as np
from attrs import evolve

from rteframe._analysis.audit.sample import fingerprints
from rteframe._api.plans import Plan
from rteframe._base.arrays import Bools, Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.decisions import Decisions
from rteframe._data.overlap import SideHashes
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._data.splits import assign_folds
from rteframe._runtime.runtime import Runtime
from rteframe._systems.cross_fitting import cross_validate
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.pipeline import Pipeline

_FOLDS = 5


def decide_fairly(answers: Selection, plan: Plan, fitted: FittedSystem, runtime: Runtime) -> tuple[Decisions, Bools]:
    """The verdicts, and which answers of the log the checker was tuned on and has no out-of-fold verdict for."""
    log = answers.side
    decisions = fitted.decide(answers, runtime)
    tuned_on = _tuned_on(log, plan, fitted)
    training = _training_set(log, tuned_on, plan, fitted, runtime) if tuned_on.any() else None
    held_out = _cross_validate(plan.pipeline, training, runtime) if training else None
    if held_out is None:
        return decisions, tuned_on

    # A verdict's claims have places in the answer, so only an answer that is spelt the same can take it over.
    in_training = _places_in(fingerprints(held_out.side), held_out.positions.tolist(), fingerprints(log))
    replaced = in_training >= 0
    if replaced.any():
        warn(
            f"the checker was tuned on {counted(int(replaced.sum()), 'answer')} of {log.name}, so their verdicts "
            f"come from {_FOLDS}-fold cross-validation."
        )
    return _with_verdicts_of(held_out, decisions, in_training), tuned_on & ~replaced


def _tuned_on(log: Side, plan: Plan, fitted: FittedSystem) -> Bools:
    pipeline = plan.pipeline
    learns_from_labels = pipeline.decider.tags.needs_training or any(part.wants_labels for part in pipeline.scorers)
    if not learns_from_labels or fitted.origin.task != "pairs":
        return np.zeros(len(log), dtype=bool)
    hashes = SideHashes.of_training(plan.train) if plan.train else fitted.origin.hashes
    if hashes is None:
        # A system that an early release saved does not know its training pairs, so any answer may be one.
        return np.ones(len(log), dtype=bool)
    seen = set(hashes.pairs())
    return np.array([pair in seen for pair in SideHashes.of(log).pairs()])


def _training_set(log: Side, tuned_on: Bools, plan: Plan, fitted: FittedSystem, runtime: Runtime) -> Selection | None:
    """A saved system holds no sentence. But where all its training pairs are labelled answers, the log has them."""
    if plan.train:
        return plan.training(runtime)[0].labelled()
    hashes = fitted.origin.hashes
    if hashes is None or not set(hashes.pairs()) <= set(SideHashes.of_training(log).pairs()):
        return None
    return Selection.of(log, np.intersect1d(np.flatnonzero(tuned_on), log.labelled_positions()), "tuned on")


def _cross_validate(pipeline: Pipeline, training: Selection, runtime: Runtime) -> Decisions | None:
    """None where there are too few labels to leave any out."""
    try:
        folds = assign_folds(training.side, _FOLDS, pipeline.factory.seed)
        return cross_validate(pipeline, training, runtime, folds, training.side.name)[0]
    except InputError:
        return None


def _places_in(keys: Sequence[str], positions: Sequence[int], wanted: Iterable[str]) -> Ints:
    """For each wanted key, one of these positions that has it, or -1."""
    position_of = {keys[position]: position for position in positions}
    return np.array([position_of.get(key, -1) for key in wanted])


def _with_verdicts_of(held_out: Decisions, decisions: Decisions, in_training: Ints) -> Decisions:
    sources = in_training[decisions.positions]
    is_replaced = sources >= 0
    rows = np.searchsorted(held_out.positions, sources[is_replaced])
    confidences = decisions.confidences.copy()
    confidences[is_replaced] = held_out.confidences[rows]
    predicted_class = decisions.predicted_class.copy()
    predicted_class[is_replaced] = held_out.predicted_class[rows]
    findings = decisions.findings
    if findings is not None and held_out.findings is not None:
        findings = dict(findings)
        for position, source in zip(
            decisions.positions[is_replaced].tolist(), sources[is_replaced].tolist(), strict=True
        ):
            findings[position] = held_out.findings[source]
    return evolve(decisions, confidences=confidences, predicted_class=predicted_class, findings=findings)
