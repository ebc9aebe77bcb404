"""Another system's predictions as a run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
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
from rteframe._data.prediction_files import IN_MEMORY, Submitted, Wording, read_predictions, refuse_ids
from rteframe._data.reading import is_path
from rteframe._data.sentences import same_text
from rteframe._data.side import Side
from rteframe._data.sources import Data, as_data
from rteframe._data.trial import load_trial
from rteframe._files.ids import distinct_ids
from rteframe._metrics.answers import Answers
from rteframe._reports.run import Run
from rteframe._store.record import Result
from rteframe._systems.system import several

_PROBABILITY_CUT = 0.5
# A cut for each group, or the likeliest of three classes, puts a few noes above a yes.
_MOST_DISORDER = 0.1


def _numbered_as_tested(ids: list[str], test: Side) -> list[str]:
    """Where the test data repeats an id too, its uses are matched in order."""
    distinct, repeated = distinct_ids(ids)
    if not repeated:
        return ids
    known = test.layout.positions_by_id(distinct) >= 0
    matched = [new if is_known else old for old, new, is_known in zip(ids, distinct, known, strict=True)]
    if matched != ids:
        warn("repeated ids were matched to the test data's in the order of the two files.")
    return matched


def _disorder(submitted: Submitted, classes: int) -> float:
    """The chance that a pair called no has a higher score than one called yes."""
    if submitted.answers is None or submitted.scores is None:
        return 0
    yes, scores = np.array(submitted.answers) == (0 if classes == 3 else 1), np.array(submitted.scores, dtype=float)
    yeses, noes = (np.sort(scores[chosen & ~np.isnan(scores)]) for chosen in (yes, ~yes))
    return float(np.searchsorted(yeses, noes).sum() / max(1, len(yeses) * len(noes)))


def _refuse_misplaced(path: object, submitted: Submitted, test: Side, positions: Ints) -> None:
    """Ids that are row numbers still match after the rows were reordered. A sentence merely spelt anew is no fault."""
    for cells, own in zip(submitted.sentences, test.layout.strings(positions), strict=True):
        known, rows = set(own), zip(submitted.ids, cells, own, strict=False)
        others = ((name, cell, raw) for name, cell, raw in rows if isinstance(cell, str) and cell != raw)
        if misplaced := [name for name, cell, raw in others if cell in known and same_text(cell) != same_text(raw)]:
            raise InputError(
                f"{path}: its rows for {listing(misplaced)} hold the sentences of other pairs of {test.name}. "
                "Were the rows reordered, or numbered anew? Give both files the same ids."
            )


def _positions(path: object, submitted: Submitted, test: Side, partial: bool) -> Ints:
    layout, ids = test.layout, _numbered_as_tested(submitted.ids, test)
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
    _refuse_misplaced(path, submitted, test, positions)
    return positions


def _decisions(path: object, submitted: Submitted, test: Side, positions: Ints, threshold: float | None) -> Decisions:
    answers = np.array(submitted.answers or (), dtype=np.int8)
    said_yes = answers == (0 if test.classes == 3 else 1)
    scores = np.array(said_yes if submitted.scores is None else submitted.scores, dtype=float)
    if threshold is not None:
        answers = (said_yes := scores >= threshold).astype(np.int8)
    # A no without a score is a pair that the system dropped, or could not score.
    unanswered = submitted.answers is None and test.task == "pairs"
    if len(faulty := np.flatnonzero(np.isnan(scores) & (said_yes | unanswered))):
        raise InputError(f"{path}: these pairs have no score: {listing(submitted.ids[at] for at in faulty)}.")
    order = np.argsort(positions)
    order = order[~np.isnan(scores[order])]
    ranked = submitted.scores is not None
    failed = np.sort(positions[np.isnan(scores)])
    more = {"failed_positions": failed} if test.task == "pairs" and len(failed) else {}
    return Decisions.of(test, positions[order], scores[order] + 0.0, answers[order], ranked=ranked, **more)


def import_run(
    path: Any,
    name: str,
    data: Data | str | None = None,
    *,
    threshold: float | None = None,
    positive: str | Sequence[str] = (),
    neutral: str | Sequence[str] = (),
    contradiction: str | Sequence[str] = (),
    id_column: str | None = None,
    label_column: str | None = None,
    score_column: str | None = None,
    partial: bool = False,
    seed: int = 0,
    workspace: Workspace | None = None,
) -> Run:
    """Store another system's predictions on `data`'s test side as a run.

    `path` is a file, a DataFrame or an iterable of mappings.
    With `threshold`, a score at or above it is a yes. With `partial`, a pair that is not listed is a no.
    """
    context, data = context_of(workspace), as_data(data)
    source, path = path, Path(path if is_path(path) else IN_MEMORY)
    trial = load_trial(data, context.factory(seed, data), trains=False)
    columns = {"id": id_column, "label": label_column, "score": score_column}
    wording = Wording(trial.test.classes, list(map(several, (positive, neutral, contradiction))))
    submitted = read_predictions(source, trial.test.layout, columns, wording)
    positions = _positions(path, submitted, trial.test, partial)
    notes = [f"Imported from {path.name}" + (f": {submitted.columns}." if submitted.columns else ".")]
    if trial.test.classes == 3 and (submitted.answers is None or threshold is not None):
        raise InputError(f"{path}: with --classes 3 it needs labels, as a threshold gives only two classes.")
    if submitted.scores is None and threshold is not None:
        raise InputError(f"{path}: has no scores for --threshold to cut.")
    if submitted.answers is None and threshold is None:
        if not submitted.scores or any(not 0 <= score <= 1 for score in submitted.scores if score is not None):
            raise InputError(f"{path}: has no labels. Give the score at which a yes starts with --threshold.")
        threshold = _PROBABILITY_CUT
        notes.append(f"It has no labels, so its scores were cut at {threshold}; --threshold sets another cut.")
    decisions = _decisions(path, submitted, trial.test, positions, threshold)
    if submitted.columns and (disorder := _disorder(submitted, trial.test.classes)) > _MOST_DISORDER:
        notes.append(
            f"The scores and the decisions disagree: a no outscores a yes {disorder:.0%} of the time. If a score is "
            "that of the winning class, as in Hugging Face's pipeline, AP and AUC are wrong: add --score-column none."
        )
        warn(notes[-1])
    answers = Answers.of(decisions, confidences=False)
    if submitted.columns and threshold is None and label_column is None and (answers.gold == answers.predicted).all():
        notes.append("Every decision is right. If that label column is the gold, add --label-column none.")
        warn(notes[-1])
    # Two systems may agree on every pair, so the name is part of what was imported.
    arrays = [decisions.positions, decisions.confidences, decisions.predicted]
    arrays += [] if decisions.predicted_classes is None else [decisions.predicted_classes]
    signature = trial.signature(f"imported={digest(name, decisions.ranked, *(array.tobytes() for array in arrays))}")
    inputs = sorted(map(str, [*[path.absolute()] * is_path(source), *trial.factory.inputs]))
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
    return Run(result, context.metrics)
