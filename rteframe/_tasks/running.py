"""Running one system."""

from typing import Any

from rteframe._engine.evaluation import Evaluation, evaluate
from rteframe._engine.pipeline import Pipeline, assemble
from rteframe._engine.sources import Data, as_data
from rteframe._engine.system import as_system
from rteframe._engine.trial import Trial, is_path, load_trial
from rteframe._results.metrics import Judged
from rteframe._results.record import describe_run
from rteframe._results.run import Run
from rteframe._tasks.workspace import Workspace


def input_paths(*sources: Any) -> list[Any]:
    return list(filter(is_path, sources))


def make_run(pipeline: Pipeline, trial: Trial, evaluation: Evaluation) -> Run:
    judged = Judged(trial.test, evaluation.outcome)
    made = Run(describe_run(pipeline, trial, evaluation, judged), lambda: judged)
    made._inputs = input_paths(trial.data.train, trial.data.test)
    return made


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
    workspace, data = workspace or Workspace(), as_data(data)
    factory = workspace._factory(seed, data.language)
    pipeline = assemble(as_system(system), factory)
    if save:
        workspace._store.check_writable()
    with workspace._working():
        trial = load_trial(data, factory)
        trial.signature(pipeline.identity)  # A missing resource shows now, not after the work.
        made = make_run(pipeline, trial, evaluate(pipeline, trial))
    if save:
        workspace._store.save(made)
    return made
