"""Why a run decided a pair as it did."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from attrs import field, frozen

from rteframe._api.jobs import job
from rteframe._api.plans import plan_for
from rteframe._api.slicing import Breakdown, breakdown, slicing_of
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.arrays import Ints, find_sorted
from rteframe._base.errors import InputError, ResourceError
from rteframe._base.messages import listing, shorten
from rteframe._contracts import Explanation
from rteframe._data.pairs import Features
from rteframe._data.records import Pair
from rteframe._data.selection import Selection
from rteframe._parts.annotations import parameters_of
from rteframe._parts.factory import NormaliserView
from rteframe._parts.overrides import Overrides
from rteframe._parts.part import Part
from rteframe._reports.blocks import Block, Marked, Sheet, number
from rteframe._reports.pairs.claims import claim_sheet
from rteframe._reports.pairs.marking import Marker
from rteframe._reports.pairs.predictions import class_columns
from rteframe._reports.report import Overview, Report
from rteframe._reports.runs.error_analysis import Errors
from rteframe._reports.runs.run import Run
from rteframe._reports.runs.run_tables import table_title
from rteframe._store.result import Result
from rteframe._systems.fitting import fit_scorers
from rteframe._systems.scoring import FittedScorer


@frozen
class _Workings:
    """What can be found out about a pair beyond what its run stored."""

    features: Features | None = None
    explanations: dict[str, Explanation] = field(factory=dict)
    # The normaliser whose terms the scorers read, if they read any.
    view: NormaliserView | None = None
    decider: Part | None = None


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


def _workings(run: Result, position: Ints, context: Context) -> _Workings:
    plan = plan_for(run.record, context, overrides=Overrides((), offline=True))
    pipeline, side = plan.pipeline, run.decisions.side
    # A scorer that holds another only passes that one's score on.
    scorers = [member for member in pipeline.members if member.entry.kind == "scorer" and not member.inner_scorers]
    if run.decisions.findings is not None:
        # Stored evidence is the explanation, and fitting again could pay a judge twice.
        return _Workings(view=_marking_view(scorers))

    one = Selection.of(side, position, "/explained")
    with context.runtime(None if run.record.is_complete else True) as runtime:
        runtime.may_ask = False  # The run may be someone else's, and so may the address in it.
        training = plan.training(runtime)[0] if plan.train else one
        fold = _fold_of(run, position)
        if plan.train and fold is not None:
            training = training.split(run.withheld(fold))[0]
            one = one.split(np.asarray(run.folds() == fold))[1]
        fitted = plan.fitted or fit_scorers(pipeline, training.labelled(), runtime)
        features = fitted.features(one, runtime)[0]
        explanations = {scorer.part.label: _explanation(scorer, one) for scorer in fitted.scorers}
    # A scorer that could have read terms may have read only the strings.
    used = [part for part in scorers if side.layout.table.was_normalised_by(part.view)]
    return _Workings(features, explanations, _marking_view(used), pipeline.decider)


def _threshold(run: Result, position: Ints, workings: _Workings) -> float | None:
    """The cut that decided a pair. A decider may have several, and then only the pair's features tell which."""
    fold = _fold_of(run, position)
    summary = run.record.decider if fold is None else run.record.fold_deciders[fold]
    decider = workings.decider
    threshold: float | None = summary.get("threshold")
    if decider and decider.tags.threshold_for:
        with decider.guard("in threshold_for"):
            threshold = decider.tags.threshold_for(workings.features, summary)
    elif decider is None and sum(key.endswith("threshold") for key in summary) > 1:
        threshold = None
    return threshold


def _legend(view: NormaliserView) -> Marked:
    lead = f"Marks, by the normaliser {view.part.label}: "
    return Marked(
        [(lead, "plain"), ("matched", "matched"), (", ", "plain"), ("expanded", "expanded"), (", unmatched.", "plain")]
    )


def _marked(pair: Pair, workings: _Workings) -> tuple[Marked, Marked, dict[str, list[str]]]:
    """The text, the hypothesis, and the hypothesis's words by their marks."""
    if workings.view is None:
        no_words: dict[str, list[str]] = {"matched": [], "expanded": [], "unmatched": []}
        return Marked([(pair.text, "plain")]), Marked([(pair.hypothesis, "plain")]), no_words
    links = [link for each in workings.explanations.values() for link in each.expanded]
    marker = Marker(workings.view)
    text = marker.mark(pair.text, pair.hypothesis, {link[0] for link in links})
    hypothesis = marker.mark(pair.hypothesis, pair.text, {link[1] for link in links})
    unmatched = [word for word in hypothesis.words("plain") if any(map(str.isalnum, word))]
    words = {"matched": hypothesis.words("matched"), "expanded": hypothesis.words("expanded"), "unmatched": unmatched}
    return text, hypothesis, words


def _explain_pair(run: Result, pair_id: str, context: Context) -> Report:
    record, decisions, side = run.record, run.decisions, run.decisions.side
    position = side.layout.positions_by_id([pair_id])
    if position[0] < 0:
        examples = listing(side.layout.pair_ids(np.arange(min(3, len(side)))))
        raise InputError(f"run {record.id} has no pair {shorten(pair_id)!r}. Its ids are like {examples}.")
    pair, notes = side.pairs_at(position)[0], []
    try:
        workings = _workings(run, position, context)
    except (InputError, ResourceError) as error:
        notes.append(f"No features or marks are shown, as {error}")
        workings = _Workings()

    text, hypothesis, words = _marked(pair, workings)
    places = find_sorted(decisions.positions, position)[0]
    answer = {
        "gold": pair.label,
        "predicted": bool(decisions.says_yes[places].any()),
        "confidence": float(decisions.confidences[places[0]]) if len(places) and decisions.ranked else None,
        "threshold": _threshold(run, position, workings),
        **class_columns(decisions, position)[0],
    }
    if not len(places):
        notes.append("This pair was not scored, so it counts as a no.")
    said = {label: each.note for label, each in workings.explanations.items() if each.note}
    features = {}
    if workings.features is not None:
        features = dict(zip(workings.features.columns, workings.features[0].tolist(), strict=True))

    shown = {key: answer.get(f"{key}_class", value) for key, value in answer.items() if not key.endswith("_class")}
    facts = [[key, number(value)] for key, value in shown.items() if value is not None or key == "gold"]
    title = f"Pair {pair.id} ({pair.group}) of {table_title(record)}, under {record.name}"
    blocks: list[Block] = [Sheet(title, ["", ""], [["text", text], ["hypothesis", hypothesis], *facts], prose=(0, 1))]
    if workings.view:
        blocks.append(_legend(workings.view))
    claims = {} if decisions.findings is None else {"claims": decisions.claims_at(int(position[0]))}
    if claims and len(places):
        marker = Marker(workings.view) if workings.view else None
        blocks.append(claim_sheet("Claims, each with its evidence, best first", claims["claims"], marker))
    if features:
        blocks.append(Sheet("", ["feature", "value"], [[name, f"{value:.4f}"] for name, value in features.items()]))
    blocks += [*(f"{label}: {note}" for label, note in said.items()), *notes]

    described = {"id": pair.id, "group": pair.group, "text": pair.text, "hypothesis": pair.hypothesis}
    extra = {"features": features, "explanations": said, "notes": notes, **claims}
    return Overview(blocks, {**described, **answer, **words, **extra})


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
