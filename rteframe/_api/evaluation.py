"""One system on one trial."""

import time
from typing import Any

from attrs import evolve

from rteframe._api.recording import describe_side, precision_interval, record_of
from rteframe._base.errors import PluginError
from rteframe._data.decisions import Decisions
from rteframe._data.sources import Data
from rteframe._data.splits import assign_folds
from rteframe._data.trial import Trial, load_trial, names_training
from rteframe._parts.factory import Factory
from rteframe._runtime.runtime import Runtime
from rteframe._store.record import Record
from rteframe._systems.caching import usage_of
from rteframe._systems.failures import failures_of
from rteframe._systems.fitting import FittedSystem, Saving, announce_fits, fit, tally_notes
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.retrieval import check_pair_count, select


def trial_for(data: Data, factory: Factory, learns: bool) -> Trial:
    return load_trial(data, factory, trains=learns or names_training(data), learns=learns)


def origin_of(trial: Trial) -> dict[str, Any]:
    """What a fitted system remembers of its training side. No path and no sentence is in it."""
    if (train := trial.train) is None:
        return {}
    described = describe_side(train)
    return {"task": train.task, "train": described, "reader": (trial.training_recipe or {}).get("reader")}


def evaluate(
    pipeline: Pipeline, trial: Trial, runtime: Runtime, fitted: FittedSystem | None = None, saving: Saving = "no"
) -> tuple[Record, Decisions, FittedSystem]:
    """Train and test, or cross-validate; or only test a system that is `fitted` already."""
    # Before the work, which can change an object that was passed in. A missing resource shows now, too.
    signature = trial.signature(pipeline.signature + (f"|fitted={fitted.state_hash}" if fitted else ""))
    more: dict[str, Any] = {"recipe": _recipe(pipeline, trial, fitted)}
    started, runtime, test, training, name = time.perf_counter(), runtime.for_run(), trial.test, None, ""
    check_pair_count(test, pipeline.retriever)
    if trial.train is not None and (pipeline.learns or trial.data.cv):
        training = select(trial.train, pipeline.retriever, runtime)
        name = trial.training_name + (", as retrieved," if len(training) < len(trial.train) else "")
    folds = assign_folds(test, trial.data.cv, trial.factory.seed) if trial.data.cv else None
    if fitted is None:
        announce_fits(pipeline, 1 if folds is None else int(folds.max()) + 2)
        fitted = evolve(fit(pipeline, training, runtime, name, saving), origin=origin_of(trial))
    in_training = runtime.owed["cached"]
    more["failed_in_training"] = failures_of(runtime) if folds is None else 0
    if training is not None and folds is not None:
        from rteframe._systems.cross_fitting import cross_validate

        decisions, more["fold_deciders"] = cross_validate(pipeline, training, runtime, folds, name)
    else:
        decisions = fitted.decide(select(test, pipeline.retriever, runtime), runtime)
    if decisions.failed and not len(decisions.positions):
        raise PluginError(f"no pair of {test.name} could be scored, so there is nothing to measure.")
    more |= {"features": list(decisions.columns), "decider": fitted.summary()}
    more |= {"seconds": time.perf_counter() - started + runtime.owed["seconds"], "usage": usage_of(runtime)}
    more |= {
        "from_cache": runtime.owed["cached"] - in_training or in_training,
        "cache_is_timed": not runtime.owed["untimed"],
    }
    more["inputs"] = sorted(map(str, trial.factory.inputs))
    notes = tally_notes(decisions.tallies)
    if pipeline.retriever and test.task == "search":
        kept = test.gold.at(decisions.asked)
        more["retriever"] = {"recall": int((kept == 1).sum()) / max(test.positive, 1), "kept": len(kept) / len(test)}
    elif pipeline.retriever:
        notes.append("The retriever has no effect here, as each hypothesis has one text.")
    if "target_precision" in more["decider"]:
        more["precision_interval"] = precision_interval(decisions)
    return record_of(pipeline.name, signature, trial, decisions, notes, **more), decisions, fitted


def _recipe(pipeline: Pipeline, trial: Trial, fitted: FittedSystem | None) -> dict[str, Any]:
    recipe: dict[str, Any] = {"system": pipeline.recipe(), "stamps": [m.identity.stamp for m in pipeline.members]}
    recipe |= {"data": trial.training_recipe, "data_hash": trial.train and trial.train.identity, "cv": trial.data.cv}
    recipe |= {"seed": trial.factory.seed, "metric": trial.factory.metric}
    return recipe | ({"saved": {"folder": fitted.origin.get("folder"), "hash": fitted.state_hash}} if fitted else {})
