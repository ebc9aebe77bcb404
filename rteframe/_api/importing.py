"""Other systems' predictions as runs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from attrs import evolve, frozen

from rteframe._api.comparing import board_of
from rteframe._api.jobs import job
from rteframe._api.recording import record_of_import
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.arrays import Bools, Floats, Ints
from rteframe._base.errors import InputError, RteframeError
from rteframe._base.limits import PAIRS_WITHOUT_RETRIEVER
from rteframe._base.messages import collecting_warnings, counted, listing, logger, warn
from rteframe._data.classes import ENTAILMENT, UNLABELLED, from_labels
from rteframe._data.collections import corpus_column_names
from rteframe._data.decisions import Decisions
from rteframe._data.options import Data, as_data
from rteframe._data.prediction_files import LabelParser, Submission, read_predictions, refuse_mismatched_ids
from rteframe._data.prediction_names import files_by_system, system_name
from rteframe._data.reading import is_path
from rteframe._data.sentences import same_text
from rteframe._data.side import Side
from rteframe._data.trial import Trial, load_trial
from rteframe._files.ids import distinct_ids
from rteframe._reports.board.leaderboard import Leaderboard
from rteframe._reports.runs.run import Run
from rteframe._store.result import NewRun
from rteframe._systems.system import several

_DEFAULT_THRESHOLD = 0.5
# How often a no may outscore a yes. A threshold for each group, or the likeliest of three classes, causes a few.
_MOST_INVERSIONS = 0.1
# The likeliest of three classes has at least this probability.
_LEAST_WINNING_SCORE = 1 / 3


@job
def import_run(
    path: Any,
    name: str | None = None,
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

    `path` is a file, a DataFrame or an iterable of mappings. Without `name`, the system is named by its file.
    With `threshold`, a score at or above it is a yes. With `partial`, a pair that is not listed is a no.
    """
    if name is None:
        if not is_path(path):
            raise InputError("predictions in memory need a name.")
        name = system_name(Path(path))
    context = context_of(workspace)
    trial = _load_test(data, seed, context)
    importer = _Importer(
        trial, threshold, positive, neutral, contradiction, id_column, label_column, score_column, partial
    )
    run = importer.run_of(path, name)
    context.store.save(run)
    return Run(run, context.metrics)


@job
def import_runs(
    paths: str | Path | Sequence[str | Path],
    data: Data | str | None = None,
    *,
    seed: int = 0,
    workspace: Workspace | None = None,
    **options: Any,
) -> Leaderboard:
    """Store the predictions in many files, or in a folder, and rank them. Each system is named by its file.

    The options are those of `import_run`. A broken file does not stop the rest: look in the result's `failures`.
    """
    files = files_by_system(several(paths))
    context = context_of(workspace)
    context.store.check_writable()
    importer = _Importer(_load_test(data, seed, context), **options)
    runs = []
    failures: list[tuple[str, RteframeError]] = []
    for name, file in files.items():
        try:
            with collecting_warnings(silent=True) as warnings:
                run = importer.run_of(file, name)
        except RteframeError as error:
            # Most messages name their file, but not one about a missing library, say.
            logger.error("%s", error if str(file) in str(error) else f"{file}: {error}")
            failures.append((name, error))
            continue
        for message in warnings:
            warn(f"{name}: {message}")
        context.store.save(run)
        runs.append(run)
    logger.info("imported %s of %s.", f"{len(runs):,}", counted(len(files), "file"))
    board = board_of(runs, context)
    board.failures = failures
    return board


def _load_test(data: Data | str | None, seed: int, context: Context) -> Trial:
    data = as_data(data)
    return load_trial(data, context.factory(seed, data), load_train=False)


@frozen
class _Importer:
    """Makes runs on one test side, with the user's options for reading predictions."""

    trial: Trial
    threshold: float | None = None
    # The user's words for each class.
    positive: str | Sequence[str] = ()
    neutral: str | Sequence[str] = ()
    contradiction: str | Sequence[str] = ()
    id_column: str | None = None
    label_column: str | None = None
    score_column: str | None = None
    partial: bool = False

    def run_of(self, source: Any, name: str) -> NewRun:
        test = self.trial.test
        with collecting_warnings() as warnings:
            submission = self._read(source)
            positions = _match_to_pairs(submission, test, self.partial)
            _refuse_gold_as_scores(submission, test, positions)
            submission = _without_gold_as_labels(submission, test, positions, self.threshold)
            cut = _choose_threshold(submission, test.classes, self.threshold)
            ranked = _scores_can_rank(submission, cut, column_was_given=bool(self.score_column))
            decisions = _decisions(submission, test, positions, cut, ranked)
        notes = []
        if self.threshold is None and cut is not None:
            notes.append(f"It has no labels, so a score of {cut} or more is a yes. --threshold changes that.")
        record = record_of_import(
            name,
            self.trial,
            decisions,
            threshold=cut,
            source_note=_source_note(submission),
            notes=notes,
            warnings=[*self.trial.warnings, *warnings],
        )
        return NewRun(record, decisions)

    def _read(self, source: Any) -> Submission:
        test = self.trial.test
        columns = {"id": self.id_column, "label": self.label_column, "score": self.score_column}
        given_columns = {role: column for role, column in columns.items() if column}
        gold_names = corpus_column_names(self.trial.factory, "label")
        parser = LabelParser(
            test.classes, [several(words) for words in (self.positive, self.neutral, self.contradiction)]
        )
        return read_predictions(source, test.layout, given_columns, gold_names, parser)


def _source_note(submission: Submission) -> str:
    note = f"Imported from {Path(submission.source).name}"
    if submission.columns is None:
        return f"{note}."
    used = dict(submission.columns.names)
    if submission.answers is None:
        used.pop("label", None)
    return f"{note}: {', '.join(f'{role} = {column}' for role, column in used.items())}."


def _match_to_pairs(submission: Submission, test: Side, partial: bool) -> Ints:
    """The position in the test side of each row's pair."""
    layout = test.layout
    ids = _number_repeated_ids(submission.ids, test)
    positions = layout.positions_by_id(ids)
    unknown = np.flatnonzero(positions < 0)
    # Our own exports guard an id against spreadsheets with an apostrophe, and escape its spaces.
    positions[unknown] = layout.positions_by_id([unquote(ids[row].removeprefix("'")) for row in unknown])

    missing: list[str] = []
    if not partial and not submission.lists_only_yes:
        if len(test) > PAIRS_WITHOUT_RETRIEVER:
            raise InputError(
                f"{submission.source}: cannot list all {len(test):,} pairs. Add --partial to count the rest as no."
            )
        absent = np.setdiff1d(np.arange(len(test)), positions)
        missing = layout.pair_ids(absent[test.gold.class_at(absent, 2) != UNLABELLED])
    extra = [ids[row] for row in np.flatnonzero(positions < 0)]
    counts = Counter([*layout.pair_ids(positions[positions >= 0]), *extra])
    advice = " If the system dropped those pairs, add --partial." if missing and test.task == "search" else ""
    refuse_mismatched_ids(submission.source, "pair", missing, extra, counts, advice)
    _refuse_misplaced_rows(submission, test, positions)
    return positions


def _number_repeated_ids(ids: list[str], test: Side) -> list[str]:
    """Where the test data repeats an id too, its uses are matched in order."""
    numbered, repeats = distinct_ids(ids)
    if not repeats:
        return ids
    in_test = test.layout.positions_by_id(numbered) >= 0
    matched = [new if known else old for old, new, known in zip(ids, numbered, in_test, strict=True)]
    if matched != ids:
        warn("repeated ids were matched to the test data's in the order of the two files.")
    return matched


def _refuse_misplaced_rows(submission: Submission, test: Side, positions: Ints) -> None:
    """Ids that are row numbers still match after the rows were reordered, so the sentences are compared too."""
    texts, hypotheses = test.layout.strings(positions)
    for cells, sentences in [(submission.texts, texts), (submission.hypotheses, hypotheses)]:
        known = set(sentences)
        misplaced = []
        for pair_id, cell, sentence in zip(submission.ids, cells, sentences, strict=False):
            # A sentence that was merely respelt is no fault.
            if isinstance(cell, str) and cell != sentence and cell in known and same_text(cell) != same_text(sentence):
                misplaced.append(pair_id)
        if misplaced:
            raise InputError(
                f"{submission.source}: its rows for {listing(misplaced)} hold the sentences of other pairs of "
                f"{test.name}. Were the rows reordered, or numbered anew? Give both files the same ids."
            )


def _says_yes(submission: Submission) -> Bools:
    return np.equal(submission.answers or [], ENTAILMENT)


def _repeats_gold(says_yes: Bools, test: Side, positions: Ints) -> bool:
    """Whether the answers are all right, or all wrong: gold that is written as integers may be read in reverse."""
    order = np.argsort(positions)
    gold = test.gold.class_at(positions[order], 2)
    right = (says_yes[order] == (gold == ENTAILMENT))[gold != UNLABELLED]
    return len(right) > 0 and bool(right.all() or not right.any())


def _refuse_gold_as_scores(submission: Submission, test: Side, positions: Ints) -> None:
    columns = submission.columns
    if columns is None or submission.scores is None or set(submission.scores) != {0, 1}:
        return
    if _repeats_gold(np.equal(submission.scores, 1), test, positions) and columns.may_be_gold("score"):
        name = columns.names["score"]
        raise InputError(
            f"{submission.source}: the column {name!r} repeats the gold labels. Name the system's own scores with "
            f"--score-column NAME, or give --score-column none. If these are they, give --score-column {name}."
        )


def _without_gold_as_labels(submission: Submission, test: Side, positions: Ints, threshold: float | None) -> Submission:
    """Refuse labels that seem to be the gold. Under a threshold they decide nothing, so they are only dropped."""
    columns = submission.columns
    if columns is None or submission.answers is None:
        return submission
    if not _repeats_gold(_says_yes(submission), test, positions) or not columns.may_be_gold("label"):
        return submission
    if threshold is not None:
        return evolve(submission, answers=None)
    name = columns.names["label"]
    raise InputError(
        f"{submission.source}: the column {name!r} repeats the gold labels. Name the system's own decisions with "
        "--label-column NAME, or decide by its scores with --label-column none. "
        f"If these are its decisions, give --label-column {name}."
    )


def _choose_threshold(submission: Submission, classes: int, threshold: float | None) -> float | None:
    """The score from which a pair is a yes, or None where the file's labels decide."""
    source = submission.source
    if classes == 3 and (submission.answers is None or threshold is not None):
        raise InputError(f"{source}: with --classes 3 it needs labels, as a threshold gives only two classes.")
    if submission.scores is None and threshold is not None:
        raise InputError(f"{source}: has no scores for --threshold to apply to.")
    if submission.answers is not None or threshold is not None:
        return threshold
    if not submission.scores or any(score < 0 or score > 1 for score in submission.scores):
        raise InputError(f"{source}: has no labels. Give the score at which a yes starts with --threshold.")
    return _DEFAULT_THRESHOLD


def _scores_can_rank(submission: Submission, threshold: float | None, column_was_given: bool) -> bool:
    """Whether there are scores, and they can be trusted for AP and AUC."""
    if submission.scores is None:
        return False
    if submission.columns is None or submission.answers is None:
        return True
    names = submission.columns.names
    scores = np.array(submission.scores, dtype=float)
    inversions = _inversion_rate(scores, _says_yes(submission))
    # In our own exports, high scores are out of order only where each fold or group had its own threshold.
    is_own_export = names["score"] == "confidence" and names["label"].startswith("predicted")
    may_be_of_winner = not is_own_export and np.nanmin(scores) >= _LEAST_WINNING_SCORE and np.nanmax(scores) <= 1
    if inversions <= (0 if may_be_of_winner else _MOST_INVERSIONS):
        return True

    fault = (
        f"The scores and the decisions disagree: a no outscores a yes {inversions:.1%} of the time, "
        "as happens where a score is that of the winning class."
    )
    if column_was_given:
        warn(f"{fault} If they are not scores of entailment, AP and AUC are wrong: give --score-column none.")
        return True
    if threshold is not None:
        raise InputError(
            f"{submission.source}: {fault} Leave out --threshold to use the decisions. "
            "If they are scores of entailment, add --label-column none."
        )
    warn(
        f"{fault} The scores are left out, so there is no AP or AUC. "
        f"If they are scores of entailment, add --score-column {names['score']}."
    )
    return False


def _inversion_rate(scores: Floats, says_yes: Bools) -> float:
    """Of all the ways to pick one yes and one no, the share in which the no has the higher score."""
    scored = ~np.isnan(scores)
    yeses = np.sort(scores[says_yes & scored])
    noes = scores[~says_yes & scored]
    return float(np.searchsorted(yeses, noes).sum() / max(1, len(yeses) * len(noes)))


def _decisions(submission: Submission, test: Side, positions: Ints, threshold: float | None, ranked: bool) -> Decisions:
    scores = np.array(_says_yes(submission) if submission.scores is None else submission.scores, dtype=float)
    answers = np.array(submission.answers, dtype=np.int8) if threshold is None else from_labels(scores >= threshold, 2)
    says_yes = answers == ENTAILMENT

    # A no without a score is a pair that the system dropped, or could not score.
    unscored = np.isnan(scores)
    needs_every_score = submission.answers is None and test.task == "pairs"
    faulty = np.flatnonzero(unscored if needs_every_score else unscored & says_yes)
    if len(faulty):
        ids = listing(submission.ids[row] for row in faulty)
        raise InputError(f"{submission.source}: these pairs have no score: {ids}.")
    failed = np.sort(positions[unscored]) if test.task == "pairs" and unscored.any() else None

    # Adding zero turns -0.0 into 0.0, which would otherwise give the run another id.
    confidences = scores + 0.0 if ranked else says_yes.astype(float)
    order = np.argsort(positions)
    order = order[~unscored[order]]
    return Decisions(test, positions[order], confidences[order], answers[order], ranked=ranked, failed_positions=failed)
