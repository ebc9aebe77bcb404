"""Why a run decided a pair as it did."""

from __future__ import annotations

import numpy as np

from rteframe._api.refitting import rebuild, saved_system
from rteframe._api.slicing import breakdown, slicing_of
from rteframe._api.workspace import Context, Workspace, context_of
from rteframe._base.arrays import Ints, find_sorted
from rteframe._base.errors import InputError, ResourceError
from rteframe._base.messages import listing, shorten
from rteframe._contracts import Explanation
from rteframe._data.selection import Selection
from rteframe._data.sentences import View
from rteframe._data.splits import assign_folds
from rteframe._data.trial import table_of
from rteframe._parts.annotations import parameters_of
from rteframe._reports.blocks import Block, Marked, Sheet, number
from rteframe._reports.claims import claim_sheet
from rteframe._reports.errors import Errors
from rteframe._reports.leaderboard import Breakdown
from rteframe._reports.marking import Marker
from rteframe._reports.predictions import class_columns
from rteframe._reports.report import Overview, Report
from rteframe._reports.run import Run
from rteframe._reports.run_view import table_title
from rteframe._store.record import Result
from rteframe._systems.fitting import fit_scorers
from rteframe._systems.retrieval import select
from rteframe._systems.scoring import FittedScorer

_LEGEND = Marked(
    [("Marks: ", "plain"), ("matched", "matched"), (", ", "plain"), ("expanded", "expanded"), (", unmatched.", "plain")]
)


def _folds(run: Result, position: Ints) -> tuple[Ints, int] | None:
    """The fold of each hypothesis of a cross-validated run, and that of one pair."""
    recipe, side = run.record.recipe, run.decisions.side
    if not recipe or not recipe["cv"]:
        return None
    part_twins = run.record.table == table_of(side, run.record.protocol)
    folds = assign_folds(side, recipe["cv"], recipe["seed"], part_twins=part_twins)
    return folds, int(folds[side.layout.hypothesis_at(position)[0]])


def _explanation(scorer: FittedScorer, one: Selection) -> Explanation:
    if not hasattr(scorer.instance, "explain"):
        return Explanation()
    pairs = one.pairs(scorer.part.view)
    asked = {"pairs": pairs} if "pairs" in list(parameters_of(scorer.instance.explain))[2:] else {}
    with scorer.part.guard("in explain"):
        given = scorer.instance.explain(*next(iter(pairs)), **asked)
    return given if isinstance(given, Explanation) else Explanation(str(given or ""))


def _workings(run: Result, position: Ints, context: Context) -> tuple[View, dict[str, float], dict[str, Explanation]]:
    """The normaliser that marks a pair's sentences, its features, and what each scorer says of it."""
    fitted = saved_system(run.record, context)
    pipeline, train = (fitted.pipeline, None) if fitted else rebuild(run.record, context)
    one = Selection.of(run.decisions.side, position, "/explained")
    with context.runtime(None if run.record.is_complete else True) as runtime:
        runtime.may_ask = False  # The run may be someone else's, and so may the address in it.
        training = one if train is None else select(train, pipeline.retriever, runtime)
        if train is not None and (fold := _folds(run, position)):
            training, one = training.split(fold[0] == fold[1])[0], one.split(fold[0] == fold[1])[1]
        fitted = fitted or fit_scorers(pipeline, training.labelled(), runtime)
        features = fitted.features(one, runtime)[0]
        explanations = {scorer.part.label: _explanation(scorer, one) for scorer in fitted.scorers}
    # Expanded terms are in their own scorer's normaliser, so that one marks the sentences.
    marking = max(pipeline.scorers, key=lambda part: (bool(part.expanders), bool(part.normaliser)))
    return marking.view, dict(zip(features.columns, features[0].tolist(), strict=True)), explanations


def _explain_pair(run: Result, pair_id: str, context: Context) -> Report:
    record, decisions, side = run.record, run.decisions, run.decisions.side
    position = side.layout.positions_by_id([pair_id])
    if position[0] < 0:
        examples = listing(side.layout.pair_ids(np.arange(min(3, len(side)))))
        raise InputError(f"run {record.id} has no pair {shorten(pair_id)!r}. Its ids are like {examples}.")
    pair, notes = side.pairs_at(position)[0], []
    try:
        # Stored evidence is the explanation, and fitting again could pay a judge twice.
        view, features, explanations = (
            _workings(run, position, context) if decisions.findings is None else (context.factory().view(), {}, {})
        )
    except (InputError, ResourceError) as error:
        notes.append(f"No features are shown, and the marks are by stems, as {error}")
        view, features, explanations = context.factory().view(), {}, {}
    expanded, marker = [link for each in explanations.values() for link in each.expanded], Marker(view)
    text = marker.mark(pair.text, pair.hypothesis, {link[0] for link in expanded})
    hypothesis = marker.mark(pair.hypothesis, pair.text, {link[1] for link in expanded})
    places, fold = find_sorted(decisions.positions, position)[0], _folds(run, position)
    answer = {
        "gold": pair.label,
        "predicted": bool(decisions.predicted[places].any()),
        "confidence": float(decisions.confidences[places[0]]) if len(places) and decisions.ranked else None,
        "threshold": (record.fold_deciders[fold[1]] if fold else record.decider).get("threshold"),
        **class_columns(decisions, position)[0],
    }
    if not len(places):
        notes.append("This pair was not scored, so it counts as a no.")
    said = {label: each.note for label, each in explanations.items() if each.note}
    shown = {key: answer.get(f"{key}_class", value) for key, value in answer.items() if not key.endswith("_class")}
    facts = [[key, number(value)] for key, value in shown.items() if value is not None or key == "gold"]
    title = f"Pair {pair.id} ({pair.group}) of {table_title(record)}, under {record.name}"
    blocks: list[Block] = [
        Sheet(title, ["", ""], [["text", text], ["hypothesis", hypothesis], *facts], prose=(0, 1)),
        _LEGEND,
    ]
    claims = {} if decisions.findings is None else {"claims": decisions.claims_at(int(position[0]))}
    if claims and len(places):
        blocks.append(claim_sheet("Claims, each with its evidence, best first", claims["claims"], marker))
    if features:
        blocks.append(Sheet("", ["feature", "value"], [[name, f"{value:.4f}"] for name, value in features.items()]))
    blocks += [*(f"{label}: {note}" for label, note in said.items()), *notes]
    unmatched = [word for word in hypothesis.words("plain") if any(map(str.isalnum, word))]
    words = {"matched": hypothesis.words("matched"), "expanded": hypothesis.words("expanded"), "unmatched": unmatched}
    described = {"id": pair.id, "group": pair.group, "text": pair.text, "hypothesis": pair.hypothesis}
    extra = {"features": features, "explanations": said, "notes": notes, **claims}
    return Overview(blocks, {**described, **answer, **words, **extra}, run.inputs)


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
