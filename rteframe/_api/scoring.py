"""Raw scores, with no decider."""

from typing import Any

from rteframe._api.plans import gives_training
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.pairs import Features
from rteframe._data.reading import read_source
from rteframe._data.selection import Selection
from rteframe._data.sources import Data, as_data, reader_of
from rteframe._data.splits import sample
from rteframe._data.trial import load_training
from rteframe._reports.pairs.scores import Scores
from rteframe._runtime.runtime import Runtime
from rteframe._systems.failures import failed_rows
from rteframe._systems.fitting import FittedSystem, fit_scorers, tally_notes
from rteframe._systems.pipeline import Pipeline, assemble
from rteframe._systems.retrieval import select


def scorers_for(pipeline: Pipeline, data: Data, given: Selection, runtime: Runtime) -> FittedSystem:
    """The scorers, fitted on the training side where there is one, and else on the texts being scored."""
    if gives_training(data) and any(part.learns for part in pipeline.scorers):
        given = select(load_training(data, pipeline.factory), pipeline.retriever, runtime)
    elif learner := next((part for part in pipeline.scorers if part.wants_labels), None):
        raise InputError(f"{learner} learns from labels. Add --train PATH or --data NAME.")
    return fit_scorers(pipeline, given, runtime)


def features_of(fitted: FittedSystem, selection: Selection, runtime: Runtime) -> Features:
    features, tallies = fitted.features(selection, runtime)
    for note in tally_notes(tallies):
        warn(note)
    if runtime.skip_failed and (failed := len(failed_rows(features))):
        warn(f"{counted(failed, 'pair')} could not be scored.")
    return features


def score(
    source: Any,
    system: Any = None,
    data: Data | str | None = None,
    *,
    seed: int = 0,
    skip_failed: bool = False,
    workspace: Workspace | None = None,
) -> Scores:
    """The scorers' columns for the pairs of `source`. Without training `data`, they fit on its own texts."""
    context, data = context_of(workspace), as_data(data)
    pipeline = assemble(system, context.factory(seed, data))
    with context.runtime(skip_failed) as runtime:
        side = read_source(source, reader_of(data, "test"), pipeline.factory, needs_labels=False)
        if not gives_training(data):  # With a training side, the limit is for that.
            side = sample(side, data.limit, seed)
        if not len(selection := select(side, pipeline.retriever, runtime)):
            raise InputError("the retriever kept no pair, so there is nothing to score.")
        features = features_of(scorers_for(pipeline, data, selection, runtime), selection, runtime)
    return Scores(side.layout.pair_ids(selection.positions), features, list(pipeline.factory.inputs))
