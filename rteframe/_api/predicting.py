"""The function behind `rteframe predict`."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from rteframe._api.fitted import Fitted, unwrap_fitted
from rteframe._api.jobs import job
from rteframe._api.labelling import label
from rteframe._api.new_data import check_settings
from rteframe._api.plans import Plan, plan_for
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._data.options import Data, as_data
from rteframe._data.training import has_explicit_training
from rteframe._parts.overrides import Overrides
from rteframe._reports.pairs.predictions import Predictions
from rteframe._reports.runs.run import Run
from rteframe._systems.system import several


def _check_arguments(system: Any, data: Data, has_run: bool, options: Sequence[str]) -> None:
    if has_run and (system is not None or has_explicit_training(data)):
        raise InputError("--run names the system and its training data, so give neither of those beside it.")
    if isinstance(system, Fitted) and has_explicit_training(data):
        raise InputError("a fitted system has learned already, so give neither --train nor --data beside it.")
    if options and not has_run:
        raise InputError("options= is for the parts of a stored run. Give them in the system's specs, or to load().")
    if data.limit is not None and not has_explicit_training(data):
        raise InputError("--limit samples the training set, and none is named, so every pair of the file is decided.")


def plan_of_arguments(
    system: Any, data: Data, run: str | Run | None, options: str | Sequence[str], seed: int, context: Context
) -> tuple[Plan, AbstractContextManager[Any]]:
    """The system that `predict`'s arguments name, and the lock to hold while using it."""
    _check_arguments(system, data, run is not None, several(options))
    stored = None if run is None else context.find(run)
    lock: AbstractContextManager[Any] = nullcontext()
    if stored:
        system = stored.record
    elif isinstance(system, Fitted):
        system, lock = unwrap_fitted(system)
    plan = plan_for(system, context, data, seed=seed, overrides=Overrides(several(options)))
    if stored or plan.fitted:
        check_settings(data, seed, plan.pipeline)
    return plan, lock


@job
def predict(
    source: Any,
    system: Any = None,
    data: Data | str | None = None,
    *,
    run: str | Run | None = None,
    options: str | Sequence[str] = (),
    seed: int = 0,
    scored_only: bool = False,
    skip_failed: bool = False,
    workspace: Workspace | None = None,
) -> Predictions:
    """Label every pair of `source`: with a `Fitted`, with a system trained on `data`, or with a stored `run`'s.

    `data`'s reader also reads `source`. `options` are for the parts of `run`, as in `load`.
    """
    context, data = context_of(workspace), as_data(data)
    plan, lock = plan_of_arguments(system, data, run, options, seed, context)
    with context.runtime(skip_failed) as runtime, lock:
        return label(source, data, plan, runtime, scored_only)
