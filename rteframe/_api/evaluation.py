"""One system on one trial: fit it, let it decide the test pairs, and make the run's record."""

import time
from typing import Any, NamedTuple

from rteframe._api.plans import Plan
from rteframe._api.recording import RunCost, SystemFacts, record_of_system
from rteframe._base.errors import PluginError
from rteframe._base.messages import warn
from rteframe._data.decisions import Decisions
from rteframe._data.options import Data
from rteframe._data.splits import assign_folds
from rteframe._data.training import has_training_or_default
from rteframe._data.trial import Trial, load_trial
from rteframe._parts.factory import Factory
from rteframe._runtime.runtime import Runtime
from rteframe._store.record import Record
from rteframe._systems.fitted_system import FittedSystem, tally_notes
from rteframe._systems.fitting import KeepState
from rteframe._systems.retrieval import check_pair_count, select


class Evaluation(NamedTuple):
    record: Record
    decisions: Decisions
    fitted: FittedSystem


def trial_for(data: Data, factory: Factory, learns: bool) -> Trial:
    """A system that learns nothing needs no training side, though it takes its baseline from one that is there."""
    load_train = learns or has_training_or_default(data)
    return load_trial(data, factory, load_train=load_train, learns=learns, may_fold=True)


def evaluate(plan: Plan, trial: Trial, runtime: Runtime, keep_state: KeepState = KeepState.NEVER) -> Evaluation:
    """Train and test, or cross-validate; or only test a system that is fitted already."""
    pipeline = plan.pipeline
    system = SystemFacts.of(pipeline, trial, plan.fitted)
    check_pair_count(trial.test, pipeline.retriever)
    with runtime.new_run() as run:
        _warn_of_overlap(plan, trial)
        fitted, decisions, cost = _fit_and_decide(plan, trial, run, keep_state)
    if decisions.failed and not len(decisions.positions):
        raise PluginError(f"no pair of {trial.test.name} could be scored, so there is nothing to measure.")

    notes = tally_notes(decisions.tallies)
    is_search = trial.test.task == "search"
    if pipeline.retriever and not is_search:
        notes.append("The retriever has no effect here, as each hypothesis has one text.")
    record = record_of_system(
        system,
        trial,
        decisions,
        cost,
        decider=fitted.summary(),
        retrieved=pipeline.retriever is not None and is_search,
        notes=notes,
        warnings=[*fitted.origin.warnings, *trial.warnings, *run.account.warnings],
    )
    return Evaluation(record, decisions, fitted)


def _warn_of_overlap(plan: Plan, trial: Trial) -> None:
    if not plan.pipeline.learns:
        return
    warning = plan.fitted.origin.overlap_warning(trial.test) if plan.fitted else trial.overlap_warning
    if warning:
        warn(warning)


def _fit_and_decide(
    plan: Plan, trial: Trial, runtime: Runtime, keep_state: KeepState
) -> tuple[FittedSystem, Decisions, RunCost]:
    """Under cross-validation, the fitted system is the one that learned from all rows."""
    started = time.perf_counter()
    account = runtime.account
    folds = assign_folds(trial.test, trial.data.cv, trial.factory.seed) if trial.data.cv else None
    if folds is not None:
        from rteframe._systems import cross_fitting

        training, name = plan.training(runtime)
        cross_fitting.score_claims_first(plan.pipeline, training, runtime, name)
    fitted = plan.fit(runtime, keep_state, folds=0 if folds is None else int(folds.max()) + 1)
    cached_in_training = account.cached_scores
    failed_in_training = len(account.failed_pairs)

    fold_deciders: list[dict[str, Any]] = []
    if folds is None:
        decisions = fitted.decide(select(trial.test, plan.pipeline.retriever, runtime), runtime)
    else:
        decisions, fold_deciders = cross_fitting.cross_validate(plan.pipeline, training, runtime, folds, name)
        failed_in_training = 0  # Every pair is tested too, and is counted there.

    cached_in_testing = account.cached_scores - cached_in_training
    cost = RunCost(
        seconds=time.perf_counter() - started + account.reused_seconds,
        usage=account.usage_totals(),
        from_cache=cached_in_testing or cached_in_training,
        untimed_scores=account.untimed_scores,
        failed_in_training=failed_in_training,
        fold_deciders=fold_deciders,
    )
    return fitted, decisions, cost
