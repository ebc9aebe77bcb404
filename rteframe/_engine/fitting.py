"""Learning from a training side, and deciding on another."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Bools, Floats
from rteframe._base.errors import InputError, PluginError
from rteframe._base.messages import NAME_THE_LABELS, redact
from rteframe._data.pairs import Features, Pairs
from rteframe._data.splits import assign_folds, fold_units
from rteframe._engine.batches import as_numbers, check_finite, rounded
from rteframe._engine.pipeline import Pipeline, Step
from rteframe._engine.scoring import FittedScorer, Scores
from rteframe._engine.side import Side
from rteframe._files.writing import json_text
from rteframe._parts.part import Part

_INNER_FOLDS = 5


class Scored(NamedTuple):
    features: Features
    # For each thing that a scorer counts, in its own words, the number of pairs.
    tallies: Counter[str]
    from_cache: int


def fit_scorer(step: Step, side: Side) -> FittedScorer:
    if not step.learns:
        return FittedScorer(step, step.part.specimen, None)

    def fit() -> FittedScorer:
        instance = step.part.create()
        pairs = side.pairs(step.view)
        with step.part.guard("in fit"):
            instance.fit(*((pairs, side.gold == 1) if step.wants_labels else (pairs,)))
        return FittedScorer(step, instance, side.key)

    return side.remember(("fit", step.identity), fit)


def _out_of_fold(step: Step, side: Side) -> Scores:
    """Each training pair's score from a fit that did not see it, which is what test pairs will get."""
    present = np.zeros_like(side.hypotheses)
    present[side.hypothesis_of_pair] = True
    count = min(_INNER_FOLDS, int(fold_units(side.dataset, present).max()) + 1)
    if count < 2:
        raise InputError(f"{step.part} learns from labels, which needs more than one training text or hypothesis.")
    seed = step.factory.seed
    folds = assign_folds(side.dataset, count, seed, present)
    parts = []
    for fold in range(count):
        name = f"inner {fold} of {count}, seed {seed}"
        fitted = fit_scorer(step, side.fold(folds != fold, f"not {name}"))
        parts.append(fitted.scores(side.fold(folds == fold, name)))
    values = np.empty((len(side), len(parts[0].columns)))
    values[np.argsort(folds[side.hypothesis_of_pair], kind="stable")] = np.vstack([p.values for p in parts])
    return Scores(values, parts[0].columns)


def score_side(scorers: Sequence[FittedScorer], side: Side, training: bool = False) -> Scored:
    blocks, names = [], []
    tallies: Counter[str] = Counter()
    from_cache = 0
    for scorer in scorers:
        step = scorer.step
        if training and step.wants_labels:
            scores = side.remember(("out of fold", step.identity), lambda: _out_of_fold(step, side))  # noqa: B023
        else:
            scores = scorer.scores(side)
        from_cache += scores.from_cache
        counted = scorer.tallies
        for place, column in enumerate(scores.columns):
            if column in counted:
                tallies[f"{step.part.name}: {{}} {counted[column]}"] += int(np.count_nonzero(scores.values[:, place]))
            else:
                blocks.append(scores.values[:, place])
                only = len(scores.columns) - len(counted) == 1
                names.append(step.part.label if only else f"{step.part.label}/{column}")
    return Scored(Features(np.column_stack(blocks), names), tallies, from_cache)


def decide_checked(part: Part, decider: Any, features: Features, pairs: Pairs) -> tuple[Floats, Bools]:
    with part.guard("in decide"):
        result = decider.decide(features, pairs)
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise PluginError(f"{part} must return two arrays from decide: confidences and decisions.")
    confidences, decisions = (as_numbers(array, part) for array in result)
    if any(array.shape not in ((len(pairs),), (len(pairs), 1)) for array in (confidences, decisions)):
        raise PluginError(
            f"{part} returned the wrong length or shape, {confidences.shape} and {decisions.shape}, "
            f"for {len(pairs)} pairs."
        )
    check_finite(confidences, part, pairs)
    if not ((decisions == 0) | (decisions == 1)).all():
        raise PluginError(f"{part} must return confidences first, and then decisions that are True or False.")
    return rounded(confidences.ravel()), decisions.ravel() == 1


class Decisions(NamedTuple):
    confidences: Floats
    decisions: Bools
    tallies: Counter[str]
    from_cache: int


@frozen(eq=False)
class FittedSystem:
    pipeline: Pipeline
    scorers: tuple[FittedScorer, ...]
    decider: Any
    columns: tuple[str, ...]

    def decide(self, side: Side) -> Decisions:
        if not len(side):
            return Decisions(np.empty(0), np.empty(0, dtype=bool), Counter(), 0)
        scored = score_side(self.scorers, side)
        pairs = side.pairs(self.scorers[0].step.view)
        confidences, decisions = decide_checked(self.pipeline.decider, self.decider, scored.features, pairs)
        return Decisions(confidences, decisions, scored.tallies, scored.from_cache)

    def summary(self) -> dict[str, Any]:
        return summary_of(self.pipeline.decider, self.decider)


def summary_of(part: Part, decider: Any) -> dict[str, Any]:
    """What a decider says that it learned, as plain JSON values."""
    if not hasattr(decider, "summary"):
        return {}
    with part.guard("in summary"):
        return dict(json.loads(redact(json_text(dict(decider.summary())))))


def check_classes(side: Side, described: str) -> None:
    positive = int((side.gold == 1).sum())
    if not len(side):
        raise InputError(f"{described} has no labelled pair. {NAME_THE_LABELS}")
    if positive in (0, len(side)):
        found = f"only {'positive' if positive else 'negative'} pairs"
        raise InputError(f"{described} has {found}. Training needs both classes, not one class only.")


def fit_system(pipeline: Pipeline, side: Side, described: str) -> FittedSystem:
    side = side.labelled()
    check_classes(side, described)
    scorers = tuple(fit_scorer(step, side) for step in pipeline.scorers)
    features = score_side(scorers, side, training=True).features
    decider = pipeline.decider.create()
    with pipeline.decider.guard("in fit"):
        decider.fit(features, side.gold == 1, side.pairs(scorers[0].step.view))
    return FittedSystem(pipeline, scorers, decider, features.columns)
