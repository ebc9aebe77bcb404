"""Verdicts on the answers that a checker was tuned on. Its own would flatter it."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
from attrs import evolve, frozen

from rteframe._analysis.audit.sample import fingerprints
from rteframe._api.plans import Plan
from rteframe._base.arrays import Bools, Ints
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.decisions import Decisions
from rteframe._data.overlap import SideHashes
from rteframe._data.side import Side
from rteframe._data.splits import assign_folds
from rteframe._runtime.runtime import Runtime
from rteframe._systems.cross_fitting import cross_validate
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.retrieval import select

_FOLDS = 5


@frozen(eq=False, slots=False)
class FairChecker:
    """A fitted system that decides the pairs of its own training side out of fold, where it still has that side."""

    plan: Plan
    fitted: FittedSystem
    runtime: Runtime

    def decide(self, side: Side) -> tuple[Decisions, Bools]:
        """The verdicts, and which answers it was tuned on and has no out-of-fold verdict for."""
        decisions = self.fitted.decide(select(side, None, self.runtime), self.runtime)
        pipeline = self.plan.pipeline
        if not pipeline.decider.tags.needs_training and not any(part.wants_labels for part in pipeline.scorers):
            return decisions, np.zeros(len(side), dtype=bool)
        if self.plan.train is None:
            return decisions, self._seen_before_saving(side)

        train = self.plan.train
        if train.task != "pairs":
            return decisions, np.zeros(len(side), dtype=bool)
        labelled = train.labelled_positions().tolist()
        tuned_on = _places_in(list(SideHashes.of(train).pairs()), labelled, SideHashes.of(side).pairs()) >= 0
        # A verdict's claims have places in the answer, so only an answer that is spelt the same can take it over.
        in_training = _places_in(fingerprints(train), labelled, fingerprints(side))
        replaced = in_training >= 0
        if not replaced.any() or self._held_out is None:
            return decisions, tuned_on
        warn(
            f"the checker was tuned on {counted(int(replaced.sum()), 'answer')} of {side.name}, so their verdicts "
            f"come from {_FOLDS}-fold cross-validation."
        )
        return _with_verdicts_of(self._held_out, decisions, in_training), tuned_on & ~replaced

    def _seen_before_saving(self, side: Side) -> Bools:
        origin = self.fitted.origin
        if origin.hashes is not None and origin.task == "pairs":
            seen = set(origin.hashes.pairs())
            return np.array([pair in seen for pair in SideHashes.of(side).pairs()])
        # A system that an early release saved does not know its training pairs, so any answer may be one.
        return np.full(len(side), origin.task == "pairs")

    @cached_property
    def _held_out(self) -> Decisions | None:
        """None where there are too few labels to leave any out."""
        training, name = self.plan.training(self.runtime)
        labelled = training.labelled()
        try:
            folds = assign_folds(training.side, _FOLDS, self.plan.pipeline.factory.seed)
            return cross_validate(self.plan.pipeline, labelled, self.runtime, folds, name)[0]
        except InputError:
            return None


def _places_in(keys: Sequence[Hashable], labelled: Sequence[int], wanted: Iterable[Hashable]) -> Ints:
    """For each wanted key, the position of a labelled training pair that has it, or -1."""
    position_of = {keys[position]: position for position in labelled}
    return np.array([position_of.get(key, -1) for key in wanted])


def _with_verdicts_of(held_out: Decisions, decisions: Decisions, in_training: Ints) -> Decisions:
    sources = in_training[decisions.positions]
    is_replaced = np.isin(sources, held_out.positions)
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
