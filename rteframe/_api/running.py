"""Running one system."""

import time
from typing import Any

from rteframe._api.recording import precision_interval, record_of
from rteframe._api.workspace import Workspace, context_of
from rteframe._data.decisions import Decisions
from rteframe._data.sources import Data, as_data, input_paths
from rteframe._data.splits import assign_folds
from rteframe._data.trial import Trial, load_trial
from rteframe._reports.run import Run
from rteframe._runtime.runtime import Runtime
from rteframe._store.record import Record, Result
from rteframe._systems.cross_fitting import cross_validate
from rteframe._systems.fitting import fit, tally_notes
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.retrieval import check_pair_count, select


def evaluate(pipeline: Pipeline, trial: Trial, runtime: Runtime) -> tuple[Record, Decisions]:
    """Train and test, or cross-validate."""
    assert trial.train is not None
    # Before the work, which can change an object that was passed in. A missing resource shows now, too.
    signature, recipe = trial.signature(pipeline.signature), _recipe(pipeline, trial)
    started, runtime, test = time.perf_counter(), runtime.for_run(), trial.test
    check_pair_count(test, pipeline.retriever)
    training = select(trial.train, pipeline.retriever, runtime)
    name = trial.training_name + (", as retrieved," if len(training) < len(trial.train) else "")
    more: dict[str, Any] = {}
    if trial.data.cv:
        folds = assign_folds(trial.train, trial.data.cv, trial.factory.seed)
        decisions, more["fold_deciders"] = cross_validate(pipeline, training, runtime, folds, name)
    fitted = fit(pipeline, training, runtime, name=name)
    in_training = runtime.owed["cached"]
    if not trial.data.cv:
        decisions = fitted.decide(select(test, pipeline.retriever, runtime), runtime)
    more |= {"features": list(fitted.columns), "decider": fitted.summary(), "recipe": recipe}
    more["seconds"] = time.perf_counter() - started + runtime.owed["seconds"]
    more["from_cache"] = runtime.owed["cached"] - in_training or in_training
    notes = tally_notes(decisions.tallies)
    if pipeline.retriever and test.task == "search":
        recall = int((decisions.gold == 1).sum()) / max(test.positive, 1)
        more["retriever"] = {"recall": recall, "kept": len(decisions.gold) / len(test)}
    elif pipeline.retriever:
        notes.append("The retriever has no effect here, as each hypothesis has one text.")
    if "target_precision" in more["decider"]:
        more["precision_interval"] = precision_interval(decisions)
    timed = not runtime.owed["untimed"]
    return record_of(pipeline.name, signature, trial, decisions, notes, cache_is_timed=timed, **more), decisions


def _recipe(pipeline: Pipeline, trial: Trial) -> dict[str, Any]:
    assert trial.train is not None
    stamps = [member.identity.stamp for member in pipeline.members]
    data = {"data": trial.training_recipe, "data_hash": trial.train.identity}
    return {"system": pipeline.recipe(), "stamps": stamps, **data, "cv": trial.data.cv, "seed": trial.factory.seed}


def run(
    system: Any = None,
    data: Data | str | None = None,
    *,
    seed: int = 0,
    save: bool = True,
    workspace: Workspace | None = None,
) -> Run:
    """Train a system, test it and store the run.

    `system` is a `System`, or just its scorer or scorers. `data` is a `Data`, or just a dataset's name.
    """
    context, data = context_of(workspace), as_data(data)
    pipeline = assemble(system, context.factory(seed, data))
    if save:
        context.store.check_writable()
    with context.runtime() as runtime:
        record, decisions = evaluate(pipeline, load_trial(data, pipeline.factory), runtime)
    result = Result(record, lambda: decisions, input_paths(data.train, data.test))
    if save:
        context.store.save(result)
    return Run(result)
