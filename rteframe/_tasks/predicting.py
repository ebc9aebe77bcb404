"""Labelling new pairs with a trained system."""

from contextlib import suppress
from typing import Any

from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.dataset import Dataset
from rteframe._data.splits import sample
from rteframe._engine.evaluation import Outcome, tally_notes
from rteframe._engine.fitting import fit_system
from rteframe._engine.pipeline import assemble
from rteframe._engine.reading import read_source
from rteframe._engine.retrieval import check_pair_count, choose_pairs
from rteframe._engine.side import Memo
from rteframe._engine.sources import Data, as_data
from rteframe._engine.system import as_system
from rteframe._engine.trial import is_path, load_training
from rteframe._parts.factory import Factory
from rteframe._results.predictions import ADDED_COLUMNS, Predictions
from rteframe._results.run import Run
from rteframe._tasks.refitting import rebuild
from rteframe._tasks.running import input_paths
from rteframe._tasks.workspace import Workspace


def _read_target(source: Any, reader: Any, recorded: str | None, factory: Factory) -> Dataset:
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
    workspace, data = workspace or Workspace(), as_data(data)
    inputs = input_paths(source, data.train)
    with workspace._working():
        recorded = None
        if run is None:
            factory = workspace._factory(seed, data.language)
            pipeline, train = assemble(as_system(system), factory), load_training(data, factory)
        elif system is not None or data.name or data.train is not None:
            raise InputError("--run names the system and its training data, so give neither of those beside it.")
        else:
            stored = workspace.get(run)
            pipeline, train = rebuild(stored, workspace)
            inputs += stored._inputs
            recorded = (stored._record["recipe"] or {})["data"].get("reader")
        target = sample(_read_target(source, data.reader, recorded, pipeline.factory), data.limit, seed)
        check_pair_count(target, pipeline.retriever)
        memo = Memo()
        fitted = fit_system(pipeline, choose_pairs(train, pipeline.retriever, memo), train.name)
        side = choose_pairs(target, pipeline.retriever, memo)
        decided = fitted.decide(side)
    notes = [*train.notes, *target.notes, *tally_notes(decided.tallies)]
    if train.unlabelled:
        notes.append(f"{counted(train.unlabelled, 'unlabelled pair')} of {train.name} took no part in training.")
    if taken := [name for name in ADDED_COLUMNS if target.source_rows and name in target.source_rows[0]]:
        notes.append(f"The table has {' and '.join(taken)} already, so a new column is named like {taken[0]}_2.")
    for note in dict.fromkeys(notes):
        warn(note)
    outcome = Outcome(side.positions, decided.confidences, decided.decisions)
    predictions = Predictions(target, outcome, pipeline.name, scored_only=scored_only)
    predictions._inputs = inputs
    return predictions
