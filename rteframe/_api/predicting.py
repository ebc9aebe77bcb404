"""Labelling new pairs."""

from typing import Any

from rteframe._api.fitted import Fitted, system_of
from rteframe._api.labelling import label, read_target, train, train_on
from rteframe._api.refitting import rebuild, saved_system
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._data.sources import Data, as_data
from rteframe._reports.predictions import Predictions
from rteframe._reports.run import Run
from rteframe._systems.pipeline import assemble


def predict(
    source: Any,
    system: Any = None,
    data: Data | str | None = None,
    *,
    run: str | Run | None = None,
    seed: int = 0,
    scored_only: bool = False,
    skip_failed: bool = False,
    workspace: Workspace | None = None,
) -> Predictions:
    """Label the pairs of `source`: with a `Fitted`, with a system trained on `data`, or with a stored `run`'s.

    `data`'s reader also reads `source`.
    """
    context, data = context_of(workspace), as_data(data)
    names_training = data.name or data.train is not None
    if run is not None and (system is not None or names_training):
        raise InputError("--run names the system and its training data, so give neither of those beside it.")
    stored = None if run is None else context.find(run)
    inputs = stored.inputs if stored else ()
    if stored and (saved := saved_system(stored.record, context)):
        system = Fitted(saved, context)
    with context.runtime(skip_failed) as runtime:
        if isinstance(system, Fitted):
            if names_training:
                raise InputError("a fitted system has learned already, so give neither --train nor --data beside it.")
            fitted, turn = system_of(system)
            target = read_target(source, data, fitted.origin.get("reader"), fitted.pipeline, seed)
            with turn:
                return label(fitted, target, runtime, scored_only, inputs)
        if stored:
            pipeline, side = rebuild(stored.record, context)
            target = read_target(source, data, (stored.record.recipe or {})["data"].get("reader"), pipeline, seed)
            return label(train_on(pipeline, side, runtime), target, runtime, scored_only, inputs)
        pipeline = assemble(system, context.factory(seed, data))
        target = read_target(source, data, None, pipeline, seed)
        return label(train(pipeline, data, runtime), target, runtime, scored_only)
