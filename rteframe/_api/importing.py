"""Another system's predictions as a run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from attrs import evolve

from rteframe._api.recording import record_of
from rteframe._api.workspace import Workspace, context_of
from rteframe._base.arrays import Bools, Ints
from rteframe._base.errors import InputError
from rteframe._base.hashing import digest
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._base.messages import collecting_warnings, listing, warn
from rteframe._data.decisions import Decisions
from rteframe._data.prediction_files import IN_MEMORY, Submitted, Wording, read_predictions, refuse_ids
from rteframe._data.reading import is_path
from rteframe._data.sentences import same_text
from rteframe._data.side import Side
from rteframe._data.sources import Data, as_data
from rteframe._data.trial import load_trial
from rteframe._files.ids import distinct_ids
from rteframe._reports.runs.run import Run
from rteframe._store.record import Result
from rteframe._systems.system import several

_PROBABILITY_CUT = 0.5
# A cut for each group, or the likeliest of three classes, puts a few noes above a yes.
_MOST_DISORDER = 0.1
# The likeliest of three classes has at least this probability.
_LEAST_WINNING_SCORE = 1 / 3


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


def _said_yes(submitted: Submitted, classes: int) -> Bools:
    said_yes: Bools = np.array(submitted.answers or (), dtype=np.int8) == (0 if classes == 3 else 1)
    return said_yes


def _disagreement(submitted: Submitted, classes: int) -> str | None:
    """Says so where a table's scores do not seem to be those of entailment that its decisions were made from."""
    if not submitted.columns or submitted.answers is None or submitted.scores is None:
        return None
    yes, scores = _said_yes(submitted, classes), np.array(submitted.scores, dtype=float)
    yeses, noes = (np.sort(scores[chosen & ~np.isnan(scores)]) for chosen in (yes, ~yes))
    disorder = np.searchsorted(yeses, noes).sum() / max(1, len(yeses) * len(noes))
    # In our own exports, high scores are out of order only where each fold or group had its own cut.
    as_exported = submitted.columns["score"] == "confidence" and submitted.columns["label"].startswith("predicted")
    may_be_winners = not as_exported and np.nanmin(scores) >= _LEAST_WINNING_SCORE and np.nanmax(scores) <= 1
    if disorder <= (0 if may_be_winners else _MOST_DISORDER):
        return None
    return (
        f"The scores and the decisions disagree: a no outscores a yes {disorder:.1%} of the time, "
        "as happens where a score is that of the winning class."
    )


def _repeats_gold(said_yes: Bools, test: Side, positions: Ints) -> bool:
    """Gold that is written as integers may have been read in reverse."""
    order = np.argsort(positions)
    gold = test.gold.at(positions[order])
    right = (said_yes[order] == (gold == 1))[gold >= 0]
    return len(right) > 0 and bool(right.all() or not right.any())


def _without_gold(
    path: object, submitted: Submitted, test: Side, positions: Ints, threshold: float | None
) -> Submitted:
    """Refuses a guessed column that repeats the gold. Under a threshold, labels decide nothing and are dropped."""
    name = submitted.doubtful.get("score")
    is_binary = set(submitted.scores or ()) == {0, 1}
    if name and is_binary and _repeats_gold(np.array(submitted.scores) == 1, test, positions):
        raise InputError(
            f"{path}: the column {name!r} repeats the gold labels. Name the system's own scores with "
            f"--score-column NAME, or give --score-column none. If these are they, give --score-column {name}."
        )
    name = submitted.doubtful.get("label")
    if not name or not _repeats_gold(_said_yes(submitted, test.classes), test, positions):
        return submitted
    if threshold is not None:
        columns = {role: column for role, column in submitted.columns.items() if role != "label"}
        return submitted._replace(answers=None, columns=columns)
    raise InputError(
        f"{path}: the column {name!r} repeats the gold labels. Name the system's own decisions with "
        "--label-column NAME, or cut its scores with --label-column none. "
        f"If these are its decisions, give --label-column {name}."
    )


def _scores_rank(path: object, submitted: Submitted, classes: int, threshold: float | None, named: bool) -> bool:
    """Whether the scores can be trusted for AP and AUC. `named` says that the user chose their column."""
    disagreement = _disagreement(submitted, classes)
    if disagreement is None:
        return submitted.scores is not None
    if named:
        warn(f"{disagreement} If they are not scores of entailment, AP and AUC are wrong: give --score-column none.")
        return True
    if threshold is not None:
        raise InputError(
            f"{path}: {disagreement} Leave out --threshold to use the decisions. "
            "If they are scores of entailment, add --label-column none."
        )
    warn(
        f"{disagreement} The scores are left out, so there is no AP or AUC. "
        f"If they are scores of entailment, add --score-column {submitted.columns['score']}."
    )
    return False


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


def _decisions(
    path: object, submitted: Submitted, test: Side, positions: Ints, threshold: float | None, ranked: bool
) -> Decisions:
    answers = np.array(submitted.answers or (), dtype=np.int8)
    said_yes = _said_yes(submitted, test.classes)
    scores = np.array(said_yes if submitted.scores is None else submitted.scores, dtype=float)
    if threshold is not None:
        answers = (said_yes := scores >= threshold).astype(np.int8)
    # A no without a score is a pair that the system dropped, or could not score.
    unanswered = submitted.answers is None and test.task == "pairs"
    if len(faulty := np.flatnonzero(np.isnan(scores) & (said_yes | unanswered))):
        raise InputError(f"{path}: these pairs have no score: {listing(submitted.ids[at] for at in faulty)}.")
    order = np.argsort(positions)
    order = order[~np.isnan(scores[order])]
    failed = np.sort(positions[np.isnan(scores)])
    more = {"failed_positions": failed} if test.task == "pairs" and len(failed) else {}
    if not ranked:
        scores = said_yes.astype(float)
    return Decisions.of(test, positions[order], scores[order] + 0.0, answers[order], ranked=ranked, **more)


def _cut(path: object, submitted: Submitted, classes: int, threshold: float | None) -> float | None:
    """The score from which a pair is a yes, or None where the file's labels decide."""
    if classes == 3 and (submitted.answers is None or threshold is not None):
        raise InputError(f"{path}: with --classes 3 it needs labels, as a threshold gives only two classes.")
    if submitted.scores is None and threshold is not None:
        raise InputError(f"{path}: has no scores for --threshold to cut.")
    if submitted.answers is not None or threshold is not None:
        return threshold
    if not submitted.scores or any(not 0 <= score <= 1 for score in submitted.scores if score is not None):
        raise InputError(f"{path}: has no labels. Give the score at which a yes starts with --threshold.")
    return _PROBABILITY_CUT


def _notes(path: Path, submitted: Submitted, default_cut: bool) -> list[str]:
    columns = ", ".join(f"{role} = {name}" for role, name in submitted.columns.items())
    notes = [f"Imported from {path.name}: {columns}." if columns else f"Imported from {path.name}."]
    if default_cut:
        notes.append(f"It has no labels, so its scores were cut at {_PROBABILITY_CUT}; --threshold sets another cut.")
    return notes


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
    columns = {"id": id_column, "label": label_column, "score": score_column}
    with collecting_warnings() as warnings:
        trial = load_trial(data, context.factory(seed, data), trains=False)
        test = trial.test
        wording = Wording(test.classes, list(map(several, (positive, neutral, contradiction))))
        submitted = read_predictions(source, test.layout, columns, wording)
        positions = _positions(path, submitted, test, partial)
        submitted = _without_gold(path, submitted, test, positions, threshold)
        cut = _cut(path, submitted, test.classes, threshold)
        ranked = _scores_rank(path, submitted, test.classes, cut, named=bool(score_column))
        decisions = _decisions(path, submitted, test, positions, cut, ranked)
    notes = _notes(path, submitted, default_cut=threshold is None and cut is not None)
    # Two systems may agree on every pair, so the name is part of what was imported.
    arrays = [decisions.positions, decisions.confidences, decisions.predicted]
    arrays += [] if decisions.predicted_classes is None else [decisions.predicted_classes]
    signature = trial.signature(f"imported={digest(name, decisions.ranked, *(array.tobytes() for array in arrays))}")
    files = [path.absolute()] if is_path(source) else []
    inputs = sorted(map(str, [*files, *trial.factory.inputs]))
    decider = {} if cut is None else {"threshold": cut}
    with collecting_warnings() as about_figures:
        record = record_of(name, signature, trial, decisions, notes, inputs=inputs, decider=decider)
    record = evolve(record, warnings=list(dict.fromkeys([*warnings, *record.warnings, *about_figures])))
    context.store.save(result := Result(record, lambda: decisions, inputs))
    return Run(result, context.metrics)
