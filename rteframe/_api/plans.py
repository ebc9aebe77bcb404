"""The one way to a fitted system, whether it starts as a system, a stored run or a saved folder.

There are two steps, so that a command can check its other inputs before it pays for training. First it makes a `Plan`:
with `plan_for`, or with `Plan.of_side` where it has read the training side along with a test side. Then `Plan.fit`
gives the `FittedSystem`.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rteframe._api.restoring import check_refittable, restore_pipeline
from rteframe._api.tuning import check_tuned
from rteframe._api.workspace import Context
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.options import Data
from rteframe._data.overlap import SideHashes
from rteframe._data.selection import Selection
from rteframe._data.side import Side
from rteframe._data.side_summary import SideSummary
from rteframe._data.training import has_explicit_training, load_training, training_name, training_reader
from rteframe._parts.overrides import Overrides
from rteframe._runtime.runtime import Runtime
from rteframe._store.record import Record
from rteframe._systems.deciders import DEFAULT_DECIDER
from rteframe._systems.failures import training_notes
from rteframe._systems.fitted_system import FittedSystem
from rteframe._systems.fitting import KeepState, announce_fits, fit, fit_scorers
from rteframe._systems.origin import Origin
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.retrieval import select
from rteframe._systems.system import as_system

_PROBABILITY_THRESHOLD = f"{DEFAULT_DECIDER}:value=0.5"


@frozen(eq=False)
class Plan:
    """A system's parts with what they will learn from, or with what they have learned already."""

    pipeline: Pipeline
    train: Side | None = None
    # The spec that the training side was read with, where one was given, and what messages call that side.
    reader: str | None = None
    training_name: str = ""
    fitted: FittedSystem | None = None

    @classmethod
    def of_fitted(cls, fitted: FittedSystem) -> Plan:
        return cls(fitted.pipeline, reader=fitted.origin.reader, fitted=fitted)

    @classmethod
    def of_side(cls, pipeline: Pipeline, data: Data, train: Side | None) -> Plan:
        """`train` is the training side of `data`, where that was loaded."""
        if train is None:
            return cls(pipeline)
        return cls(pipeline, train, training_reader(data, pipeline.factory), training_name(data, train))

    def training(self, runtime: Runtime) -> tuple[Selection, str]:
        """The pairs to learn from, and what messages call them."""
        assert self.train is not None
        selection = select(self.train, self.pipeline.retriever, runtime)
        name = self.training_name or self.train.name
        return selection, f"{name}, as retrieved," if len(selection) < len(self.train) else name

    def fit(self, runtime: Runtime, keep_state: KeepState = KeepState.NEVER, folds: int = 0) -> FittedSystem:
        """Fit the scorers and the decider, unless that is done. `folds` is how many more fits the caller will make."""
        if self.fitted:
            return self.fitted
        training, name = self.training(runtime) if self.train and self.pipeline.learns else (None, "")
        announce_fits(self.pipeline, 1 + folds)
        fitted = fit(self.pipeline, training, runtime, name, keep_state)
        if self.train is None:
            return fitted
        hashes = SideHashes.of_training(self.train) if keep_state is not KeepState.NEVER else None
        origin = Origin(task=self.train.task, train=SideSummary.of(self.train), reader=self.reader, hashes=hashes)
        return evolve(fitted, origin=origin)

    def fit_scorers(self, runtime: Runtime, own_pairs: Selection) -> FittedSystem:
        """A system that only scores. With no training side, its scorers learn from the pairs that they will score."""
        return fit_scorers(self.pipeline, self.training(runtime)[0] if self.train else own_pairs, runtime)

    def fit_and_warn(self, runtime: Runtime, keep_state: KeepState = KeepState.NEVER) -> FittedSystem:
        """For a command that stores no run, and so has nowhere else to put the notes on its training."""
        if self.train:
            for note in dict.fromkeys(self.train.notes):
                warn(note)
            if self.train.unlabelled:
                pairs = counted(self.train.unlabelled, "unlabelled pair")
                warn(f"{pairs} of {self.train.name} take no part in training.")
        fitted = self.fit(runtime, keep_state)
        for note in training_notes(len(runtime.account.failed_pairs)):
            warn(note)
        return fitted


def with_probability_threshold(system: Any, pipeline: Pipeline) -> Pipeline:
    """For a system that has no training data: a lone probability gets the threshold 0.5. Any other is unchanged."""
    scorer, *others = pipeline.scorers
    has_plain_threshold = pipeline.decider.label == DEFAULT_DECIDER and pipeline.factory.metric is None
    if others or scorer.learns or not (pipeline.learns and has_plain_threshold and scorer.tags.gives_probabilities):
        return pipeline
    return assemble(evolve(as_system(system), decider=_PROBABILITY_THRESHOLD), pipeline.factory)


def new_pipeline(
    system: Any, context: Context, data: Data, seed: int, metric: str | None, has_training: bool
) -> Pipeline:
    """Find the parts of a system that has not been fitted yet."""
    pipeline = assemble(system, context.factory(seed, data, metric=metric))
    check_tuned(pipeline, metric, context)
    return pipeline if has_training else with_probability_threshold(system, pipeline)


def plan_for(
    source: Any,
    context: Context,
    data: Data | None = None,
    *,
    seed: int = 0,
    metric: str | None = None,
    overrides: Overrides | None = None,
) -> Plan:
    """`source` is a `FittedSystem`, a run's `Record`, a saved system's `Path`, or a system to train on `data`."""
    overrides = overrides or Overrides(())
    if isinstance(source, FittedSystem):
        return Plan.of_fitted(source)
    if isinstance(source, Path):
        from rteframe._api.saving import load

        return Plan.of_fitted(load(source, context, overrides))
    if isinstance(source, Record):
        return _plan_of_run(source, context, overrides)
    data = data or Data()
    pipeline = new_pipeline(source, context, data, seed, metric, has_explicit_training(data))
    if not pipeline.learns:
        return Plan(pipeline)
    if not has_explicit_training(data):
        raise _no_training_data(pipeline)
    return Plan.of_side(pipeline, data, load_training(data, pipeline.factory))


def plan_scorers(pipeline: Pipeline, data: Data) -> Plan:
    """For a command that wants only scores, and so needs training data only where a scorer learns from labels."""
    if has_explicit_training(data) and any(part.learns for part in pipeline.scorers):
        return Plan(pipeline, load_training(data, pipeline.factory))
    for part in pipeline.scorers:
        if part.wants_labels:
            raise InputError(f"{part} learns from labels. Add --train PATH or --data NAME.")
    return Plan(pipeline)


def _no_training_data(pipeline: Pipeline) -> InputError:
    learners = [part for part in pipeline.scorers if part.learns]
    part = learners[0] if learners else pipeline.decider
    message = (
        f"the {part.entry.kind} {part.name} learns from training data, and none was named. Use a saved system "
        "(--fitted FOLDER), a stored run (--run NAME), or training data (--train PATH or --data NAME)."
    )
    if not learners:
        message += " A lone scorer can also be given a fixed threshold, as in --decider threshold:value=0.5."
    return InputError(message)


def _plan_of_run(record: Record, context: Context, overrides: Overrides) -> Plan:
    tested = record.recipe.saved if record.recipe else None
    if not tested:
        try:
            return _plan_of_recipe(record, context, overrides)
        except InputError as error:
            raise InputError(f"run {record.id} cannot be fitted again: {error}") from error
    if tested.folder:
        plan = plan_for(Path(tested.folder), context, overrides=overrides)
        if plan.fitted and plan.fitted.state_hash == tested.hash:
            return plan
    raise InputError(f"run {record.id} tested a fitted system that is no longer where it was. Use --fitted.")


def _plan_of_recipe(record: Record, context: Context, overrides: Overrides) -> Plan:
    recipe = record.recipe
    if recipe is None:
        raise InputError("it holds imported predictions.")
    if recipe.system is None or recipe.data is None:
        raise InputError("its parts or its training data were passed in from Python.")
    data = Data(**recipe.data)
    factory = context.factory(record.seed, data, metric=recipe.metric)
    pipeline = restore_pipeline(record.name, recipe.system, recipe.stamps, factory, overrides)
    check_refittable(pipeline, record.stamps_for(pipeline.parts))
    if not pipeline.learns:
        return Plan(pipeline, reader=data.reader)
    train = load_training(data, pipeline.factory)
    if not recipe.was_trained_on(train):
        # Its reader may find questions now that it did not find then. The system learns from what it had.
        train = train.without_questions()
    if not recipe.was_trained_on(train):
        raise InputError(f"its training data, {data.train or data.name}, has changed since. Run it again.")
    return Plan(pipeline, train, data.reader)
