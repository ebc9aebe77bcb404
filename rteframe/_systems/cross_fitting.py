"""Cross-validation: each pair is decided by a system that was fitted without it."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Floats, Ints
from rteframe._contracts import Skipped
from rteframe._data.decisions import Decisions, Finding, Findings, SkippedParts
from rteframe._data.selection import Selection
from rteframe._data.splits import related_to
from rteframe._parts.part import Part
from rteframe._runtime.account import Account
from rteframe._runtime.runtime import Runtime
from rteframe._systems.failures import failed_positions
from rteframe._systems.fitting import check_classes, fit
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.scorer_fitting import fit_scorer


class _FoldResult(NamedTuple):
    """A fold's decisions without their side, which would be large to send back from a worker."""

    positions: Ints
    confidences: Floats
    predicted_class: Ints
    probabilities: Floats | None
    tallies: Counter[str]
    columns: tuple[str, ...]
    findings: Findings | None
    skipped: SkippedParts
    summary: dict[str, Any]
    account: Account


def score_claims_first(pipeline: Pipeline, selection: Selection, runtime: Runtime, name: str) -> None:
    """Under cross-validation every training pair is tested too. So one pass can give its score and its claims."""
    part = next((part for part in pipeline.scorers if part.tags.score_claims), None)
    if part is None or part.learns or not part.tags.scores_with_claims:
        return
    if pipeline.learns:
        check_classes(selection.labelled(), name)
    fit_scorer(part, selection, runtime).scores_with_claims(selection, runtime)


def cross_validate(
    pipeline: Pipeline, selection: Selection, runtime: Runtime, folds: Ints, name: str
) -> tuple[Decisions, list[dict[str, Any]]]:
    """The decisions on every pair, and the summary of each fold's decider. `folds` has each hypothesis's fold."""
    # Scores that are the same in every fold are worked out before the folds are sent out, so that they share them.
    for part in pipeline.scorers:
        if not part.learns:
            fit_scorer(part, selection, runtime).scores(selection, runtime)

    count = int(folds.max()) + 1
    work = partial(_run_fold, pipeline, selection, runtime, folds, name)
    needs_cache = any(_pays_in_each_fold(part) for part in pipeline.scorers)
    by_fold: dict[int, _FoldResult] = {}
    with runtime.progress("folds", count) as advance:
        for fold, result in runtime.map(work, range(count), needs_cache):
            by_fold[fold] = result
            runtime.account.add(result.account)
            advance(1)
    results = [by_fold[fold] for fold in range(count)]
    return merge_folds(results, selection, folds, runtime), [result.summary for result in results]


def _pays_in_each_fold(part: Part) -> bool:
    return part.is_costly and (part.learns or part.tags.score_claims is not None)


def _run_fold(
    pipeline: Pipeline, selection: Selection, runtime: Runtime, folds: Ints, name: str, fold: int
) -> _FoldResult:
    _, held_out = selection.split(folds == fold)
    # Where the folds are groups, a cluster may reach into several.
    training, _ = selection.split(related_to(selection.side, folds == fold))
    runtime = evolve(runtime, account=Account())
    fitted = fit(pipeline, training, runtime, f"{name} without fold {fold + 1}")
    decisions = fitted.decide(held_out, runtime)
    return _FoldResult(
        decisions.positions,
        decisions.confidences,
        decisions.predicted_class,
        decisions.probabilities,
        decisions.tallies,
        decisions.columns,
        decisions.findings,
        decisions.skipped,
        fitted.summary(),
        runtime.account,
    )


def merge_folds(
    results: Sequence[_FoldResult | Decisions], selection: Selection, folds: Ints, runtime: Runtime
) -> Decisions:
    """The decisions of all folds as one, in the order of the pairs."""
    positions = np.concatenate([result.positions for result in results])
    order = np.argsort(positions)
    tallies: Counter[str] = Counter()
    findings: dict[int, Sequence[Finding]] = {}
    skipped: dict[int, Sequence[Skipped]] = {}
    for result in results:
        tallies += result.tallies
        findings.update(result.findings or {})
        skipped.update(result.skipped)
    probabilities = [result.probabilities for result in results if result.probabilities is not None]
    has_probabilities = 0 < sum(map(len, probabilities)) == len(positions)
    return Decisions(
        selection.side,
        positions[order],
        np.concatenate([result.confidences for result in results])[order],
        np.concatenate([result.predicted_class for result in results])[order],
        tallies=tallies,
        failed_positions=failed_positions(selection.positions, positions, runtime),
        # A fold in which no pair was scored has no columns.
        columns=max(result.columns for result in results),
        findings=findings or None,
        skipped=skipped,
        folds=folds,
        probabilities=np.concatenate(probabilities)[order] if has_probabilities else None,
    )
