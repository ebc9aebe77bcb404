"""Another system's predictions as a run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from rteframe._api.recording import record_of
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._base.messages import listing, warn
from rteframe._data.decisions import Decisions
from rteframe._data.prediction_files import Submitted, read_predictions, refuse_ids
from rteframe._data.side import Side
from rteframe._data.sources import Data, as_data
from rteframe._data.trial import load_trial
from rteframe._reports.run import Run
from rteframe._store.record import Result
from rteframe._systems.batches import rounded
from rteframe._systems.system import several

_PROBABILITY_CUT = 0.5


def _positions(path: Path, submitted: Submitted, test: Side, partial: bool) -> Ints:
    layout, ids = test.layout, submitted.ids
    positions = layout.positions_by_id(ids)
    unknown = np.flatnonzero(positions < 0)
    # Our own exports guard an id against spreadsheets with an apostrophe, and escape its spaces.
    positions[unknown] = layout.positions_by_id([unquote(ids[at].removeprefix("'")) for at in unknown])
    missing: list[str] = []
    if not (partial or submitted.lists_only_yes):
        if len(test) > PAIRS_WITHOUT_RETRIEVER:
            raise InputError(f"{path}: cannot list all {len(test):,} pairs. Add --partial to count the rest as no.")
        absent = np.setdiff1d(np.arange(len(test)), positions)
        missing = layout.pair_ids(absent[test.gold.at(absent) >= 0])
    extra = [ids[at] for at in np.flatnonzero(positions < 0)]
    advice = " If the system dropped those pairs, add --partial." if missing and test.task == "search" else ""
    refuse_ids(path, "pair", missing, extra, Counter([*layout.pair_ids(positions[positions >= 0]), *extra]), advice)
    return positions


def _decisions(path: Path, submitted: Submitted, test: Side, positions: Ints, threshold: float | None) -> Decisions:
    given = submitted.decisions if submitted.scores is None else submitted.scores
    scores = np.array(given, dtype=float)
    decisions = np.array(submitted.decisions, dtype=bool) if threshold is None else scores >= threshold
    # In search, a no without a score is a pair that the system dropped.
    if len(faulty := np.flatnonzero(np.isnan(scores) & (decisions | (test.task == "pairs")))):
        raise InputError(f"{path}: these pairs have no score: {listing(submitted.ids[at] for at in faulty)}.")
    order = np.argsort(positions)
    order = order[~np.isnan(scores[order])]
    return Decisions(test, positions[order], rounded(scores[order]), decisions[order], submitted.scores is not None)


def import_run(
    path: str | Path,
    name: str,
    data: Data | str | None = None,
    *,
    threshold: float | None = None,
    positive: str | Sequence[str] = (),
    id_column: str | None = None,
    label_column: str | None = None,
    score_column: str | None = None,
    partial: bool = False,
    seed: int = 0,
    workspace: Workspace | None = None,
) -> Run:
    """Store another system's predictions on `data`'s test side as a run.

    With `threshold`, a score at or above it is a yes. With `partial`, a pair that is not listed is a no.
    """
    context, data, path = context_of(workspace), as_data(data), Path(path)
    trial = load_trial(data, context.factory(seed, data), trains=False)
    columns = {"id": id_column, "label": label_column, "score": score_column}
    submitted = read_predictions(path, trial.test.layout, columns, several(positive))
    positions = _positions(path, submitted, trial.test, partial)
    notes = [f"Imported from {path.name}" + (f": {submitted.columns}." if submitted.columns else ".")]
    if submitted.scores is None and threshold is not None:
        raise InputError(f"{path}: has no scores for --threshold to cut.")
    if submitted.decisions is None and threshold is None:
        if not submitted.scores or any(not 0 <= score <= 1 for score in submitted.scores if score is not None):
            raise InputError(f"{path}: has no labels. Give the score at which a yes starts with --threshold.")
        threshold = _PROBABILITY_CUT
        notes.append(f"It has no labels, so its scores were cut at {threshold}; --threshold sets another cut.")
    decisions = _decisions(path, submitted, trial.test, positions, threshold)
    if submitted.columns and threshold is None and label_column is None and not decisions.counts[:, 1:3].any():
        notes.append("Every decision is right. If that label column is the gold, add --label-column none.")
        warn(notes[-1])
    # Two systems may agree on every pair, so the name is part of what was imported.
    arrays = decisions.positions, decisions.confidences, decisions.predicted
    signature = trial.signature(f"imported={digest(name, decisions.ranked, *(array.tobytes() for array in arrays))}")
    inputs = sorted(map(str, [path.absolute(), *trial.factory.inputs]))
    record = record_of(
        name,
        signature,
        trial,
        decisions,
        notes,
        inputs=inputs,
        decider={} if threshold is None else {"threshold": threshold},
    )
    context.store.save(result := Result(record, lambda: decisions, inputs))
    return Run(result)
