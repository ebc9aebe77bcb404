"""Raw scores, with no decider."""

from typing import Any

from rteframe._api.jobs import job
from rteframe._api.plans import plan_scorers
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.errors import InputError
from rteframe._base.messages import counted, warn
from rteframe._data.options import Data, as_data
from rteframe._data.pairs import Features
from rteframe._data.reading import read_source
from rteframe._data.selection import Selection
from rteframe._data.sources import reader_of
from rteframe._data.splits import sample
from rteframe._data.training import has_explicit_training
from rteframe._reports.pairs.scores import Scores
from rteframe._runtime.runtime import Runtime
from rteframe._systems.failures import failed_rows
from rteframe._systems.fitted_system import FittedSystem, tally_notes
from rteframe._systems.pipeline import assemble
from rteframe._systems.retrieval import select


def features_of(fitted: FittedSystem, selection: Selection, runtime: Runtime) -> Features:
    """The scorers' columns. What a run would note is given as warnings."""
    features, tallies = fitted.features(selection, runtime)
    for note in tally_notes(tallies):
        warn(note)
    failed = len(failed_rows(features)) if runtime.skip_failed else 0
    if failed:
        warn(f"{counted(failed, 'pair')} could not be scored.")
    return features


@job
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
    side = read_source(source, reader_of(data, "test"), pipeline.factory, needs_labels=False)
    if not has_explicit_training(data):  # With a training side, the limit is for that.
        side = sample(side, data.limit, seed)
    plan = plan_scorers(pipeline, data)
    with context.runtime(skip_failed) as runtime:
        selection = select(side, pipeline.retriever, runtime)
        if not len(selection):
            raise InputError("the retriever kept no pair, so there is nothing to score.")
        features = features_of(plan.fit_scorers(runtime, selection), selection, runtime)
    return Scores(side.layout.pair_ids(selection.positions), features)
