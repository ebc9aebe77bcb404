"""Training a system outside a run, and labelling new pairs with it."""

from contextlib import suppress
from typing import Any

from attrs import evolve

from rteframe._api.evaluation import origin_of
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.reading import is_path, read_source
from rteframe._data.side import Side
from rteframe._data.sources import Data, reader_of
from rteframe._data.splits import sample
from rteframe._data.trial import Trial, load_training
from rteframe._files.labels import FOLDED
from rteframe._parts.factory import DEFAULT_LANGUAGE
from rteframe._reports.predictions import ADDED_COLUMNS, Predictions
from rteframe._runtime.runtime import Runtime
from rteframe._systems.failures import failures_of, training_notes
from rteframe._systems.fitting import FittedSystem, Saving, announce_fits, fit, notes_of
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.retrieval import check_pair_count, select


def train(pipeline: Pipeline, data: Data, runtime: Runtime, saving: Saving = "no") -> FittedSystem:
    if not pipeline.learns:
        return fit(pipeline, None, runtime, saving=saving)
    if data.name is None and data.train is None and data.test is None:
        warn(
            "no training data was named, so this system learns from the built-in demonstration and its predictions "
            "mean nothing. Use a saved system (--fitted FOLDER), a stored run (--run NAME), or training data "
            "(--train PATH or --data NAME)."
        )
    side = load_training(data, pipeline.factory)
    return evolve(
        train_on(pipeline, side, runtime, saving), origin=origin_of(Trial(data, pipeline.factory, side, side))
    )


def train_on(pipeline: Pipeline, side: Side | None, runtime: Runtime, saving: Saving = "no") -> FittedSystem:
    if side is None:
        return fit(pipeline, None, runtime, saving=saving)
    for note in dict.fromkeys(side.notes):
        warn(note)
    if side.unlabelled:
        warn(f"{counted(side.unlabelled, 'unlabelled pair')} of {side.name} take no part in training.")
    announce_fits(pipeline)
    fitted = fit(pipeline, select(side, pipeline.retriever, runtime), runtime, saving=saving)
    for note in training_notes(failures_of(runtime)):
        warn(note)
    return fitted


def check_settings(data: Data, pipeline: Pipeline) -> None:
    """A system that was fitted earlier keeps its own settings, so others must not be ignored in silence."""
    factory = pipeline.factory
    if data.classes > factory.classes:
        raise InputError(f"{pipeline.name} was fitted on two classes, so it cannot give three.")
    if data.language not in (DEFAULT_LANGUAGE, factory.language):
        warn(f"{pipeline.name} was fitted for {factory.language}, so --language has no effect.")


def warn_of_recorded_reader(what: object, recorded: str) -> None:
    warn(f"{what} is read as the training side was, by {recorded}. --reader says otherwise.")


def read_target(source: Any, data: Data, recorded: str | None, pipeline: Pipeline, seed: int) -> Side:
    """The training data's `recorded` reader is tried first, as new files are usually laid out alike."""
    check_settings(data, pipeline)
    target, reader = None, reader_of(data, "test")
    if recorded and reader is None and is_path(source):
        with suppress(InputError):
            target = read_source(source, recorded, pipeline.factory, needs_labels=False)
            if ":" in recorded:
                warn_of_recorded_reader(source, recorded)
    target = sample(target or read_source(source, reader, pipeline.factory, needs_labels=False), data.limit, seed)
    check_pair_count(target, pipeline.retriever)
    return evolve(target, classes=pipeline.factory.classes)


def label(fitted: FittedSystem, target: Side, runtime: Runtime, scored_only: bool, inputs: Any = ()) -> Predictions:
    pipeline = fitted.pipeline
    decisions = fitted.decide(select(target, pipeline.retriever, runtime), runtime)
    notes = [*(note for note in target.notes if target.classes == 2 or note != FOLDED), *notes_of(decisions)]
    if taken := [name for name in ADDED_COLUMNS if target.source_rows and name in target.source_rows[0]]:
        notes.append(f"The table has {' and '.join(taken)} already, so a new column is named like {taken[0]}_2.")
    for note in dict.fromkeys(notes):
        warn(note)
    return Predictions(decisions, pipeline.name, [*inputs, *pipeline.factory.inputs], scored_only)
