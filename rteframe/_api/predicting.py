"""Labelling new pairs with a trained system."""

from contextlib import suppress
from typing import Any

from attrs import evolve

from rteframe._api.refitting import rebuild
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.reading import is_path, read_source
from rteframe._data.side import Side
from rteframe._data.sources import Data, as_data, input_paths
from rteframe._data.splits import sample
from rteframe._data.trial import load_training
from rteframe._parts.factory import Factory
from rteframe._reports.predictions import ADDED_COLUMNS, Predictions
from rteframe._reports.run import Run
from rteframe._systems.fitting import fit, tally_notes
from rteframe._systems.pipeline import assemble
from rteframe._systems.retrieval import check_pair_count, select


def _read_target(source: Any, reader: Any, recorded: str | None, factory: Factory) -> Side:
    """A stored run's own reader is tried first, as new files are usually laid out like its training data."""
    if recorded and reader is None and is_path(source):
        with suppress(InputError):
            return read_source(source, recorded, factory, needs_labels=False)
    return read_source(source, reader, factory, needs_labels=False)


def predict(
    source: Any,
    system: Any = None,
    data: Data | str | None = None,
    *,
    run: str | Run | None = None,
    seed: int = 0,
    scored_only: bool = False,
    workspace: Workspace | None = None,
) -> Predictions:
    """Train a system on `data`, or fit a stored `run`'s again, and label the pairs of `source`.

    `data`'s reader also reads `source`.
    """
    context, data = context_of(workspace), as_data(data)
    inputs = input_paths(source, data.train)
    with context.runtime() as runtime:
        recorded = None
        if run is None:
            factory = context.factory(seed, data)
            pipeline, train = assemble(system, factory), load_training(data, factory)
        elif system is not None or data.name or data.train is not None:
            raise InputError("--run names the system and its training data, so give neither of those beside it.")
        else:
            stored = context.find(run)
            pipeline, train = rebuild(stored.record, context)
            inputs += stored.inputs
            recorded = (stored.record.recipe or {})["data"].get("reader")
        target = sample(_read_target(source, data.reader, recorded, pipeline.factory), data.limit, seed)
        target = evolve(target, classes=pipeline.factory.classes)
        check_pair_count(target, pipeline.retriever)
        fitted = fit(pipeline, select(train, pipeline.retriever, runtime), runtime)
        decisions = fitted.decide(select(target, pipeline.retriever, runtime), runtime)
    notes = [*train.notes, *target.notes, *tally_notes(decisions.tallies)]
    if train.unlabelled:
        notes.append(f"{counted(train.unlabelled, 'unlabelled pair')} of {train.name} took no part in training.")
    if taken := [name for name in ADDED_COLUMNS if target.source_rows and name in target.source_rows[0]]:
        notes.append(f"The table has {' and '.join(taken)} already, so a new column is named like {taken[0]}_2.")
    for note in dict.fromkeys(notes):
        warn(note)
    return Predictions(decisions, pipeline.name, inputs, scored_only)
