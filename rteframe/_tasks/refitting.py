"""A stored run's system and training data, rebuilt from its recipe and checked against it."""

from typing import Any, NamedTuple

from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._data.dataset import Dataset
from rteframe._engine.pipeline import Pipeline, assemble
from rteframe._engine.sources import Data
from rteframe._engine.system import System
from rteframe._engine.trial import load_training
from rteframe._results.run import Run
from rteframe._tasks.workspace import Workspace


class Rebuilt(NamedTuple):
    pipeline: Pipeline
    train: Dataset


def _refusal(run: Run, reason: str) -> InputError:
    return InputError(f"run {run.id} cannot be fitted again: {reason}")


def _recipe(run: Run) -> dict[str, Any]:
    if (recipe := run._record["recipe"]) is None:
        raise _refusal(run, "it holds imported predictions.")
    if recipe["system"] is None or recipe["data"] is None:
        raise _refusal(run, "its parts or its training data were passed in from Python.")
    return recipe


def rebuild(run: Run, workspace: Workspace) -> Rebuilt:
    recipe = _recipe(run)
    data = Data(**recipe["data"])
    factory = workspace._factory(recipe["seed"], data.language)
    try:
        pipeline = assemble(System(**recipe["system"], name=run.name), factory)
    except InputError as error:
        # A store may be someone else's, so a plugin file is never loaded on its word.
        raise _refusal(run, f"{error} If the run had --plugin, give it again.") from error
    if digest(pipeline.identity) != recipe["system_hash"]:
        raise _refusal(run, "a plugin, model or resource of its system has changed since. Run it again.")
    try:
        train = load_training(data, factory)
    except InputError as error:
        raise _refusal(run, str(error)) from error
    if train._identity != recipe["data_hash"]:
        raise _refusal(run, f"its training data, {data.train or data.name}, has changed since. Run it again.")
    return Rebuilt(pipeline, train)
