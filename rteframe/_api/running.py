"""Running one system."""

from pathlib import Path
from typing import Any

from attrs import evolve

from rteframe._api.evaluation import evaluate, trial_for
from rteframe._api.fitted import Fitted, system_of
from rteframe._api.labelling import check_settings, warn_of_recorded_reader
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import warn
from rteframe._data.decisions import Decisions
from rteframe._data.sources import Data, as_data, reader_of
from rteframe._data.trial import load_trial
from rteframe._reports.run import Run
from rteframe._runtime.runtime import Runtime
from rteframe._store.record import Record, Result
from rteframe._systems.fitting import FittedSystem
from rteframe._systems.pipeline import assemble
from rteframe._systems.system import as_system


def _test_fitted(
    system: Fitted, data: Data, name: str | None, runtime: Runtime
) -> tuple[Record, Decisions, FittedSystem]:
    fitted, turn = system_of(system)
    pipeline, origin = evolve(fitted.pipeline, name=name or fitted.pipeline.name), fitted.origin
    if data.train is not None or data.cv or (data.test is None and data.name is None):
        raise InputError("a fitted system is only tested: give --test PATH or --data NAME, and no --train or --cv.")
    check_settings(data, pipeline)
    data = evolve(data, classes=pipeline.factory.classes, language=pipeline.factory.language)
    try:
        trial = load_trial(evolve(data, reader=data.reader or origin.get("reader")), pipeline.factory, trains=False)
        if origin.get("reader") and data.test is not None and not reader_of(data, "test"):
            warn_of_recorded_reader("the test side", origin["reader"])
    except InputError:
        # The training data's reader was only a guess.
        trial = load_trial(data, pipeline.factory, trains=False)
    if trial.test.task != origin.get("task", trial.test.task):
        raise InputError(
            f"{pipeline.name} was fitted on {origin['task']} data, and {trial.test.name} is {trial.test.task} data."
        )
    if trial.test.digest == origin.get("train", {}).get("hash") and pipeline.learns:
        warn(f"{pipeline.name} was trained on these very pairs, which flatters the figures.")
    with turn:
        return evaluate(pipeline, evolve(trial, trained_on=origin.get("train")), runtime, fitted)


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
    if save:
        context.store.check_writable()
    pipeline = None
    if isinstance(system, Fitted) and metric is not None:
        raise InputError("a fitted system tunes nothing, so --metric has no effect. Give it to leaderboard or compare.")
    if not isinstance(system, Fitted):
        system = evolve(as_system(system), name=name) if name else system
        pipeline = assemble(system, context.factory(seed, data, metric=metric))
    if save_fitted is not None:
        from rteframe._api import saving

        saving.check_possible(pipeline, Path(save_fitted).expanduser())
    with context.runtime(skip_failed) as runtime:
        if pipeline is None:
            record, decisions, fitted = _test_fitted(system, data, name, runtime)
        else:
            trial = trial_for(data, pipeline.factory, pipeline.learns)
            record, decisions, fitted = evaluate(
                pipeline, trial, runtime, saving="no" if save_fitted is None else "surely"
            )
    result = Result(record, lambda: decisions, record.inputs)
    if save:
        context.store.save(result)
    if save_fitted is not None:
        saving.save(fitted, Path(save_fitted).expanduser())
    return Run(result, context.metrics)
