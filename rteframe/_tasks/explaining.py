"""Why a run decided a pair as it did."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from rteframe._base.arrays import find_sorted
from rteframe._base.errors import InputError, ResourceError
from rteframe._base.messages import listing, shorten
from rteframe._contracts import Explanation
from rteframe._data.splits import assign_folds
from rteframe._engine.evaluation import split
from rteframe._engine.fitting import fit_scorer, score_side
from rteframe._engine.pipeline import Pipeline
from rteframe._engine.retrieval import choose_pairs
from rteframe._engine.scoring import FittedScorer
from rteframe._engine.side import Memo, Side
from rteframe._parts.factory import NormaliserView, reads_terms
from rteframe._reports.blocks import Block, Marked, Sheet, number
from rteframe._reports.report import Overview, Report
from rteframe._results.errors import Errors
from rteframe._results.run import Run
from rteframe._tasks.marking import Marker
from rteframe._tasks.refitting import rebuild
from rteframe._tasks.workspace import Workspace

_LEGEND = Marked(
    [("Marks: ", "plain"), ("matched", "matched"), (", ", "plain"), ("expanded", "expanded"), (", unmatched.", "plain")]
)


class _Workings(NamedTuple):
    view: NormaliserView
    features: dict[str, float]
    explanations: dict[str, Explanation]


def _fold_of(run: Run, position: int) -> tuple[Any, int] | None:
    recipe, dataset = run._record["recipe"], run._judged.dataset
    if not recipe or not recipe["cv"]:
        return None
    folds = assign_folds(dataset, recipe["cv"], recipe["seed"])
    return folds, int(folds[dataset._layout.hypothesis_at(np.array([position]))[0]])


def _explanation(scorer: FittedScorer, side: Side) -> Explanation:
    if not hasattr(scorer.instance, "explain"):
        return Explanation()
    with scorer.step.part.guard("in explain"):
        given = scorer.instance.explain(*next(iter(side.pairs(scorer.step.view))))
    return given if isinstance(given, Explanation) else Explanation(str(given or ""))


def _workings(run: Run, position: int, pipeline: Pipeline, training: Side) -> _Workings:
    one = Side.of(run._judged.dataset, np.array([position]), "explained", training.memo)
    if fold := _fold_of(run, position):
        cv = (run._record["recipe"] or {})["cv"]
        training = split(training, fold[0], cv, pipeline.factory.seed, fold[1])[0]
        one = one.fold(fold[0] == fold[1], "its fold")
    scorers = [fit_scorer(step, training.labelled()) for step in pipeline.scorers]
    features = score_side(scorers, one).features
    explanations = {scorer.step.part.label: _explanation(scorer, one) for scorer in scorers}
    # Expanded terms are in their own scorer's normaliser, so that one marks the sentences.
    step = max(pipeline.scorers, key=lambda each: (bool(each.part.expanders), reads_terms(each.part.entry)))
    return _Workings(step.view, dict(zip(features.columns, features[0].tolist(), strict=True)), explanations)


def _explain_pair(run: Run, pair_id: str, workspace: Workspace) -> Report:
    dataset, outcome = run._judged.dataset, run._judged.outcome
    position = dataset._layout.positions_by_id([pair_id])
    if position[0] < 0:
        examples = listing(dataset._layout.pair_ids(np.arange(min(3, len(dataset)))))
        raise InputError(f"run {run.id} has no pair {shorten(pair_id)!r}. Its ids are like {examples}.")
    pair, notes = dataset._pairs_at(position)[0], []
    try:
        pipeline, train = rebuild(run, workspace)
        workings = _workings(run, int(position[0]), pipeline, choose_pairs(train, pipeline.retriever, Memo()))
    except (InputError, ResourceError) as error:
        notes.append(f"No features are shown, and the marks are by stems, as {error}")
        workings = _Workings(workspace._factory().view(), {}, {})
    expanded = [link for each in workings.explanations.values() for link in each.expanded]
    marker = Marker(workings.view)
    text = marker.mark(pair.text, pair.hypothesis, {link[0] for link in expanded})
    hypothesis = marker.mark(pair.hypothesis, pair.text, {link[1] for link in expanded})
    places = find_sorted(outcome.positions, position)[0]
    fold = _fold_of(run, int(position[0]))
    answer = {
        "gold": pair.label,
        "predicted": bool(outcome.decisions[places].any()),
        "confidence": float(outcome.confidences[places[0]]) if len(places) and run._ranked else None,
        "threshold": (run._record["fold_deciders"][fold[1]] if fold else run.decider).get("threshold"),
    }
    if not len(places):
        notes.append("This pair was not scored, so it counts as a no.")
    said = {label: each.note for label, each in workings.explanations.items() if each.note}
    facts = [[key, number(value)] for key, value in answer.items() if value is not None or key == "gold"]
    title = f"Pair {pair.id} ({pair.group}) under {run.name}"
    blocks: list[Block] = [
        Sheet(title, ["", ""], [["text", text], ["hypothesis", hypothesis], *facts], prose=(0, 1)),
        _LEGEND,
    ]
    if workings.features:
        blocks.append(Sheet("", ["feature", "value"], [[name, f"{v:.4f}"] for name, v in workings.features.items()]))
    blocks += [*(f"{label}: {note}" for label, note in said.items()), *notes]
    unmatched = [word for word in hypothesis.words("plain") if any(map(str.isalnum, word))]
    words = {"matched": hypothesis.words("matched"), "expanded": hypothesis.words("expanded"), "unmatched": unmatched}
    described = {"id": pair.id, "group": pair.group, "text": pair.text, "hypothesis": pair.hypothesis}
    extra = {"features": workings.features, "explanations": said, "notes": notes}
    report = Overview(blocks, {**described, **answer, **words, **extra})
    report._inputs = run._inputs
    return report


def explain(run: str | Run, pair: str | None = None, *, top: int = 5, workspace: Workspace | None = None) -> Report:
    """A run's confusion matrix and its `top` errors of each kind; or, given a pair's id, that pair in detail."""
    workspace = workspace or Workspace()
    if pair is None:
        return Errors(workspace.get(run), top)
    with workspace._working():
        return _explain_pair(workspace.get(run), str(pair), workspace)
