"""Running one system."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from attrs import evolve

from rteframe._api.evaluation import evaluate, trial_for
from rteframe._api.fitted import Fitted, unwrap_fitted
from rteframe._api.jobs import job
from rteframe._api.new_data import check_settings, choose_reader, rereadable
from rteframe._api.plans import Plan, new_pipeline
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import collecting_warnings
from rteframe._data.options import Data, as_data
from rteframe._data.training import has_training_or_default
from rteframe._data.trial import Trial, load_trial
from rteframe._reports.runs.run import Run
from rteframe._store.result import NewRun
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.fitting import KeepState
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.system import as_system


def _trial_of_fitted(fitted: FittedSystem, data: Data, seed: int) -> Trial:
    pipeline, origin = fitted.pipeline, fitted.origin
    if data.train is not None or data.cv or (data.test is None and data.name is None):
        raise InputError("a fitted system is only tested: give --test PATH or --data NAME, and no --train or --cv.")
    check_settings(data, seed, pipeline)
    data = evolve(data, test=rereadable(data.test))
    with collecting_warnings() as warnings:
        reader = choose_reader(data.test, data, Plan.of_fitted(fitted), needs_labels=True)
        data = evolve(data, classes=pipeline.factory.classes, language=pipeline.factory.language, test_reader=reader)
        trial = load_trial(data, pipeline.factory, load_train=False, may_fold=True)
    if origin.task not in (None, trial.test.task):
        raise InputError(
            f"{pipeline.name} was fitted on {origin.task} data, and {trial.test.name} is {trial.test.task} data."
        )
    return evolve(trial, trained_on=origin.train, warnings=warnings)


def _check_saveable(pipeline: Pipeline, folder: Path | None) -> None:
    if folder:
        from rteframe._api import saving

        saving.check_possible(pipeline, folder)


@job
def run(
    system: Any = None,
    data: Data | str | None = None,
    *,
    seed: int = 0,
    save: bool = True,
    name: str | None = None,
    metric: str | None = None,
    skip_failed: bool = False,
    save_fitted: str | Path | None = None,
    workspace: Workspace | None = None,
) -> Run:
    """Train a system, test it and store the run. `save_fitted` is a folder in which to keep the system too.

    `system` is a `System`, just its scorer or scorers, or a `Fitted`, which is only tested. `data` is a `Data`, or
    just a dataset's name. `metric` is what the decider tunes. With `skip_failed`, a pair that fails is a no.
    """
    context, data = context_of(workspace), as_data(data)
    folder = None if save_fitted is None else Path(save_fitted).expanduser()
    if save:
        context.store.check_writable()

    lock: AbstractContextManager[Any] = nullcontext()
    if isinstance(system, Fitted):
        if metric is not None:
            raise InputError("a fitted system tunes nothing. Give --metric to leaderboard or compare instead.")
        fitted, lock = unwrap_fitted(system)
        pipeline = evolve(fitted.pipeline, name=name or fitted.pipeline.name)
        _check_saveable(pipeline, folder)
        trial = _trial_of_fitted(fitted, data, seed)
        plan = evolve(Plan.of_fitted(fitted), pipeline=pipeline)
    else:
        system = evolve(as_system(system), name=name) if name else system
        pipeline = new_pipeline(system, context, data, seed, metric, has_training_or_default(data))
        _check_saveable(pipeline, folder)
        trial = trial_for(data, pipeline.factory, pipeline.learns)
        plan = Plan.of_side(pipeline, data, trial.train)
    with context.runtime(skip_failed) as runtime, lock:
        evaluation = evaluate(plan, trial, runtime, KeepState.REQUIRED if folder else KeepState.NEVER)

    result = NewRun(evaluation.record, evaluation.decisions)
    if save:
        context.store.save(result)
    if folder:
        from rteframe._api import saving

        saving.save(evaluation.fitted, folder)
    return Run(result, context.metrics)
