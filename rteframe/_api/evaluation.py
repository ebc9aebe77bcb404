"""One system on one trial."""

import time
from typing import Any, NamedTuple

from rteframe._api.plans import Plan
from rteframe._api.recording import precision_interval, record_of
from rteframe._base.errors import PluginError
from rteframe._base.inputs import current_inputs
from rteframe._base.messages import warn
from rteframe._data.classes import ENTAILMENT
from rteframe._data.decisions import Decisions
from rteframe._data.options import Data
from rteframe._data.splits import assign_folds
from rteframe._data.training import names_training, training_recipe
from rteframe._data.trial import Trial, load_trial
from rteframe._parts.factory import Factory
from rteframe._runtime.runtime import Runtime
from rteframe._store.record import Record
from rteframe._systems.fitting import FittedSystem, Saving, tally_notes
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.retrieval import check_pair_count, select


class Evaluation(NamedTuple):
    record: Record
    decisions: Decisions
    fitted: FittedSystem


def trial_for(data: Data, factory: Factory, learns: bool) -> Trial:
    return load_trial(data, factory, trains=learns or names_training(data), learns=learns)


def evaluate(
    pipeline: Pipeline,
    trial: Trial,
    runtime: Runtime,
    fitted: FittedSystem | None = None,
    saving: Saving = Saving.NEVER,
) -> Evaluation:
    """Train and test, or cross-validate; or only test a system that is `fitted` already."""
    plan = Plan.of_fitted(fitted) if fitted else Plan.of_side(pipeline, trial.data, trial.train)
    # These come before the work, which can change an object that was passed in. A missing resource shows now, too.
    signature = trial.signature(pipeline.signature + (f"|fitted={fitted.state_hash}" if fitted else ""))
    facts: dict[str, Any] = {
        "recipe": _recipe(pipeline, trial, fitted),
        "name_is_given": pipeline.name_is_given,
        "settings": pipeline.settings,
    }
    check_pair_count(trial.test, pipeline.retriever)

    with runtime.new_run() as run:
        _warn_of_overlap(plan, trial)
        fitted, decisions, work = _fit_and_decide(plan, trial, run, saving)
    facts |= work
    facts["warnings"] = list(dict.fromkeys([*fitted.origin.warnings, *trial.warnings, *run.account.warnings]))
    facts["features"] = list(decisions.columns)
    facts["decider"] = fitted.summary()
    facts["inputs"] = current_inputs()
    if "target_precision" in facts["decider"]:
        facts["precision_interval"] = precision_interval(decisions)

    notes = tally_notes(decisions.tallies)
    if pipeline.retriever and trial.test.task == "search":
        facts["retriever"] = _retrieved_shares(decisions)
    elif pipeline.retriever:
        notes.append("The retriever has no effect here, as each hypothesis has one text.")
    return Evaluation(record_of(pipeline.name, signature, trial, decisions, notes, **facts), decisions, fitted)


def _warn_of_overlap(plan: Plan, trial: Trial) -> None:
    if not plan.pipeline.learns:
        return
    warning = plan.fitted.origin.overlap_warning(trial.test) if plan.fitted else trial.overlap_warning
    if warning:
        warn(warning)


def _fit_and_decide(
    plan: Plan, trial: Trial, runtime: Runtime, saving: Saving
) -> tuple[FittedSystem, Decisions, dict[str, Any]]:
    """The third value has the record's fields that describe the work."""
    started = time.perf_counter()
    folds = assign_folds(trial.test, trial.data.cv, trial.factory.seed) if trial.data.cv else None
    fitted = plan.fit(runtime, saving, 0 if folds is None else int(folds.max()) + 1)
    cached_in_training = runtime.account.cached_scores
    work: dict[str, Any] = {}
    if folds is None:
        work["failed_in_training"] = len(runtime.account.failed_pairs)
        decisions = fitted.decide(select(trial.test, plan.pipeline.retriever, runtime), runtime)
    else:
        from rteframe._systems.cross_fitting import cross_validate

        training, name = plan.training(runtime)
        decisions, work["fold_deciders"] = cross_validate(plan.pipeline, training, runtime, folds, name)
    if decisions.failed and not len(decisions.positions):
        raise PluginError(f"no pair of {trial.test.name} could be scored, so there is nothing to measure.")
    work["seconds"] = time.perf_counter() - started + runtime.account.reused_seconds
    work["usage"] = runtime.account.usage_totals()
    work["from_cache"] = runtime.account.cached_scores - cached_in_training or cached_in_training
    work["cache_is_timed"] = not runtime.account.untimed_scores
    return fitted, decisions, work


def _retrieved_shares(decisions: Decisions) -> dict[str, float]:
    test = decisions.side
    kept = test.gold_class_at(decisions.asked)
    return {"recall": int((kept == ENTAILMENT).sum()) / max(test.positive, 1), "kept": len(kept) / len(test)}


def _recipe(pipeline: Pipeline, trial: Trial, fitted: FittedSystem | None) -> dict[str, Any]:
    recipe = {
        "system": pipeline.recipe(),
        "stamps": [member.identity.stamp for member in pipeline.members],
        "data": training_recipe(trial.data, trial.factory, trial.train),
        "data_hash": trial.train and trial.train.identity,
        "cv": trial.data.cv,
        "seed": trial.factory.seed,
        "metric": trial.factory.metric,
    }
    if fitted:
        folder = fitted.origin.folder
        recipe["saved"] = {"folder": folder and str(folder), "hash": fitted.state_hash}
    return recipe
