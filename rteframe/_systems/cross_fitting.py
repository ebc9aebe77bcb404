"""Cross-validation: each pair is decided by a system that was fitted without it."""

from collections import Counter
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Floats, Ints
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.selection import Selection
from rteframe._data.splits import related_to
from rteframe._runtime.account import Account
from rteframe._runtime.runtime import Runtime
from rteframe._systems.evidence import gives_claims
from rteframe._systems.failures import left_out
from rteframe._systems.fitting import fit
from rteframe._systems.learning import fit_scorer
from rteframe._systems.pipeline import Pipeline


class _Fold(NamedTuple):
    """What comes back from a worker, which is less than the decisions with their side."""

    arrays: tuple[Ints, Floats, Ints]
    tallies: Counter[str]
    columns: tuple[str, ...]
    summary: dict[str, Any]
    account: Account
    findings: Findings | None


def _run_fold(pipeline: Pipeline, selection: Selection, runtime: Runtime, folds: Ints, name: str, fold: int) -> _Fold:
    held_out = selection.split(folds == fold)[1]
    # Where the folds are groups, a cluster may reach into several.
    training = selection.split(related_to(selection.side, folds == fold))[0]
    runtime = evolve(runtime, account=Account())
    fitted = fit(pipeline, training, runtime, f"{name} without fold {fold + 1}")
    made = fitted.decide(held_out, runtime)
    arrays = made.positions, made.confidences, made.answers
    return _Fold(arrays, made.tallies, made.columns, fitted.summary(), runtime.account, made.findings)


def cross_validate(
    pipeline: Pipeline, selection: Selection, runtime: Runtime, folds: Ints, name: str
) -> tuple[Decisions, list[dict[str, Any]]]:
    """The decisions on every pair, and the summary of each fold's decider."""
    for part in pipeline.scorers:
        if not part.learns:  # Before the folds are sent out, so that they share it.
            fit_scorer(part, selection, runtime).scores(selection, runtime)
    work, count = partial(_run_fold, pipeline, selection, runtime, folds, name), int(folds.max()) + 1
    needs_cache = any(part.is_costly and (part.learns or gives_claims(part.instance)) for part in pipeline.scorers)
    finished: dict[int, _Fold] = {}
    with runtime.progress("folds", count) as advance:
        for place, fold in runtime.map(work, range(count), needs_cache):
            finished[place] = fold
            runtime.account.add(fold.account)
            advance(1)
    done = [finished[place] for place in range(count)]
    positions, confidences, answers = map(np.concatenate, zip(*(fold.arrays for fold in done), strict=True))
    order, tallies = np.argsort(positions), sum((fold.tallies for fold in done), Counter[str]())
    more: dict[str, Any] = {"tallies": tallies, "columns": max(fold.columns for fold in done), "folds": folds}
    more["failed_positions"] = left_out(selection.positions, positions, runtime)
    if any(fold.findings for fold in done):
        more["findings"] = {position: each for fold in done for position, each in (fold.findings or {}).items()}
    decisions = Decisions.of(selection.side, positions[order], confidences[order], answers[order], **more)
    return decisions, [fold.summary for fold in done]
