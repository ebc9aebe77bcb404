"""Why a run decided a pair as it did."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rteframe._api.jobs import job
from rteframe._api.plans import plan_for
from rteframe._api.slicing import Breakdown, breakdown, slicing_of
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError, ResourceError
from rteframe._base.messages import listing, shorten
from rteframe._contracts import Explanation
from rteframe._data.selection import Selection
from rteframe._data.sentences import SentenceTable
from rteframe._parts.annotations import parameters_of
from rteframe._parts.context_read import names_terms
from rteframe._parts.factory import NormaliserView
from rteframe._parts.overrides import Overrides
from rteframe._parts.part import Part
from rteframe._reports.pairs.explanation import PairExplanation, Workings
from rteframe._reports.report import Report
from rteframe._reports.runs.error_analysis import Errors
from rteframe._reports.runs.run import Run
from rteframe._store.result import Result
from rteframe._systems.fitting import fit_scorers
from rteframe._systems.scoring import FittedScorer


def _fold_of(run: Result, position: Ints) -> int | None:
    folds = run.folds()
    return None if folds is None else int(folds[run.decisions.side.layout.hypothesis_at(position)[0]])


def _explanation(scorer: FittedScorer, one: Selection) -> Explanation:
    explain_pair = scorer.tags.explain
    if explain_pair is None:
        return Explanation()
    pairs = one.pairs(scorer.part.view)
    asked = {"pairs": pairs} if "pairs" in list(parameters_of(explain_pair))[2:] else {}
    with scorer.part.guard("in explain"):
        given = explain_pair(*next(iter(pairs)), **asked)
    return given if isinstance(given, Explanation) else Explanation(str(given or ""))


def _marking_view(scorers: Sequence[Part]) -> NormaliserView | None:
    """Expanded terms are in their own scorer's normaliser, so that one comes first."""
    readers = [part for part in scorers if part.normaliser]
    return max(readers, key=lambda part: bool(part.expanders)).view if readers else None


def _read_terms(scorer: Part, sentences: SentenceTable) -> bool:
    """Whether it read terms, and not only strings. A cached scorer may not have been called, so its code must tell."""
    return sentences.was_normalised_by(scorer.view) or (scorer.tags.cache and names_terms(scorer.entry))


def _decider_summary(run: Result, fold: int | None) -> dict[str, Any]:
    return run.record.decider if fold is None else run.record.fold_deciders[fold]


def _only_threshold(summary: dict[str, Any]) -> float | None:
    """A decider may have several cuts, and then only the pair's features tell which one decided it."""
    cuts = [key for key in summary if key.endswith("threshold")]
    return summary["threshold"] if cuts == ["threshold"] else None


def _workings(run: Result, position: Ints, context: Context) -> Workings:
    """Fit the run's scorers again, on what they saw then, and score the one pair."""
    plan = plan_for(run.record, context, overrides=Overrides((), offline=True))
    pipeline, side = plan.pipeline, run.decisions.side
    fold = _fold_of(run, position)
    summary = _decider_summary(run, fold)
    # A scorer that holds another only passes that one's score on.
    scorers = [member for member in pipeline.members if member.entry.kind == "scorer" and not member.inner_scorers]
    if run.decisions.findings is not None:
        # Stored evidence is the explanation, and fitting again could pay a judge twice.
        return Workings(threshold=_only_threshold(summary), view=_marking_view(scorers))

    one = Selection.of(side, position, "/explained")
    with context.runtime(None if run.record.is_complete else True) as runtime:
        runtime.may_ask = False  # The run may be someone else's, and so may the address in it.
        training = plan.training(runtime)[0] if plan.train else one
        if plan.train and fold is not None:
            training = training.split(run.withheld(fold))[0]
            one = one.split(np.asarray(run.folds() == fold))[1]
        fitted = plan.fitted or fit_scorers(pipeline, training.labelled(), runtime)
        features = fitted.features(one, runtime)[0]
        explanations = {scorer.part.label: _explanation(scorer, one) for scorer in fitted.scorers}

    explain_threshold = pipeline.decider.tags.explain_threshold
    with pipeline.decider.guard("in explain_threshold"):
        threshold = explain_threshold(features, summary) if explain_threshold else summary.get("threshold")
    read_terms = [part for part in scorers if _read_terms(part, side.layout.table)]
    return Workings(
        threshold=threshold,
        features=dict(zip(features.columns, features[0].tolist(), strict=True)),
        explanations=explanations,
        view=_marking_view(read_terms),
    )


def _explain_pair(run: Result, pair_id: str, context: Context) -> Report:
    layout = run.decisions.side.layout
    position = layout.positions_by_id([pair_id])
    if position[0] < 0:
        examples = listing(layout.pair_ids(np.arange(min(3, len(layout)))))
        raise InputError(f"run {run.record.id} has no pair {shorten(pair_id)!r}. Its ids are like {examples}.")
    try:
        workings = _workings(run, position, context)
    except (InputError, ResourceError) as error:
        threshold = _only_threshold(_decider_summary(run, _fold_of(run, position)))
        workings = Workings(threshold=threshold, notes=[f"No features or marks are shown, as {error}"])
    return PairExplanation(run, position, workings)


@job
def explain(
    run: str | Run,
    pair: str | None = None,
    *,
    top: int = 5,
    by: Breakdown | None = None,
    workspace: Workspace | None = None,
) -> Report:
    """A run's confusion matrix and its `top` errors of each kind; or, given a pair's id, that pair in detail.

    `by` names columns, in whose slices the errors are counted.
    """
    context = context_of(workspace)
    found = context.find(run)
    if pair is None:
        return Errors(found, top, slicing_of(found.decisions.side, [found], breakdown(by), context), context.metrics)
    if by:
        raise InputError("--by slices a whole run, so give no pair beside it.")
    return _explain_pair(found, str(pair), context)
