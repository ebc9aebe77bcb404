"""Labelling new pairs with a planned system."""

from typing import Any

from rteframe._api.new_data import read_unlabelled
from rteframe._api.plans import Plan
from rteframe._base.messages import logger, warn
from rteframe._data.options import Data
from rteframe._reports.pairs.predictions import ADDED_COLUMNS, Predictions
from rteframe._reports.runs.run_tables import usage_sentence
from rteframe._runtime.runtime import Runtime
from rteframe._systems.fitted_system import notes_of
from rteframe._systems.retrieval import select


def label(source: Any, data: Data, plan: Plan, runtime: Runtime, scored_only: bool) -> Predictions:
    pipeline = plan.pipeline
    side = read_unlabelled(source, data, plan)
    decisions = plan.fit_and_warn(runtime).decide(select(side, pipeline.retriever, runtime), runtime)

    notes = [*side.notes, *notes_of(decisions)]
    taken = [name for name in ADDED_COLUMNS if side.source_rows and name in side.source_rows[0]]
    if taken:
        notes.append(f"The table has {' and '.join(taken)} already, so one of each is named like {taken[0]}_2.")
    for note in dict.fromkeys(notes):
        warn(note)
    note_usage(runtime)
    return Predictions(decisions, pipeline.name, scored_only=scored_only, usage=runtime.account.usage_totals())


def note_usage(runtime: Runtime) -> None:
    """Say what a job's tokens cost. It is a note, since most formats hold only rows."""
    usage = runtime.account.usage_totals()
    if usage:
        logger.info("%s", usage_sentence(usage, runtime.account.cached_scores))
