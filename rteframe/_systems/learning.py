"""Fitting a scorer, and giving its decider training scores that are like the ones that test pairs will get."""

from __future__ import annotations

from contextlib import ExitStack
from functools import cache, partial
from typing import Any

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError, PluginError
from rteframe._data.pairs import Features
from rteframe._data.selection import Selection
from rteframe._data.splits import deal_folds, fold_clusters, joins_texts
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime
from rteframe._runtime.usage import collecting_usage
from rteframe._systems.batches import gather
from rteframe._systems.caching import charge
from rteframe._systems.holding import Held
from rteframe._systems.scoring import FittedScorer, remember

_USUAL_FOLDS = 5


def assembled(part: Part, held: dict[str, FittedScorer], learned: str | None = None) -> FittedScorer:
    """A scorer that holds some fitted ones, and has itself learned nothing yet."""
    return _holding(part, held, learned)[0]


def _holding(part: Part, held: dict[str, FittedScorer], learned: str | None) -> tuple[FittedScorer, dict[str, Held]]:
    if not held:
        return FittedScorer(part, part.create() if part.has_fit else part.instance, learned), {}
    handed = {name: Held(scorer) for name, scorer in held.items()}
    return FittedScorer(part, part.create(handed), learned, held), handed


def _learned_from(part: Part, selection: Selection | None) -> str | None:
    """Stands for what a scorer learns from, in the keys of its cached scores."""
    if selection is None or not part.learns:
        return None
    learns_out_of_fold = part.has_fit and any(map(inner_folds, part.held.values()))
    if learns_out_of_fold and joins_texts(selection.side):
        return f"{selection.key}/clusters"
    return selection.key


def fit_scorer(part: Part, training: Selection | None, runtime: Runtime, keep_state: bool = False) -> FittedScorer:
    def learn(selection: Selection | None, runtime: Runtime) -> FittedScorer:
        held = {name: fit_scorer(inner, selection, runtime, keep_state) for name, inner in part.held.items()}
        scorer, handed = _holding(part, held, _learned_from(part, selection))

        def fit() -> None:
            if not part.has_fit or selection is None:
                return
            pairs = selection.pairs(part.view)
            with runtime.serving(), collecting_usage() as usage, ExitStack() as stack:
                # A holder, like a decider, must not learn from scores that saw their own labels.
                for name in (name for name, inner in part.held.items() if inner_folds(inner)):
                    unseen = cache(partial(training_scores, held[name], selection, runtime))
                    stack.enter_context(handed[name].out_of_fold(pairs, unseen))
                part.fit(scorer.instance, pairs, selection.labels(part.classes))
            charge(part, usage, runtime)

        return evolve(scorer, state=fitting(part, scorer.instance, fit, keep_state))

    if training is None or not part.learns or keep_state:
        return learn(training, runtime)
    # An equal part of an earlier system may have been written otherwise.
    return evolve(remember(training, runtime, ("fit", part.identity.key), learn), part=part)


def fitting(part: Part, instance: Any, fit: Any, keep_state: bool) -> Any:
    """Call `fit`, and where asked give the state that it left."""
    if not keep_state:
        return fit()
    from rteframe._systems.state import capture

    return capture(part, instance, fit)


def inner_folds(part: Part) -> int:
    """How many fits make a scorer's training scores. 1 is a single hold-out, and with 0 they are its own fit's."""
    declared = part.trait("inner_folds", _USUAL_FOLDS) if part.labels_parameter else 0
    if not isinstance(declared, int) or declared < 0:
        raise PluginError(f"the inner_folds of {part} must be a whole number from 0 up.")
    return max([declared, *map(inner_folds, part.held.values())])


def training_scores(scorer: FittedScorer, training: Selection, runtime: Runtime) -> Features:
    if not inner_folds(scorer.part):
        return scorer.scores(training, runtime)
    return remember(training, runtime, ("out of fold", scorer.part.identity.key), partial(_out_of_fold, scorer.part))


def _folds(part: Part, training: Selection) -> Ints:
    """The fold of each hypothesis, or -1 for one that has no training pair."""
    present = np.zeros_like(training.hypotheses)
    present[training.hypothesis_of_pair] = True
    wanted = inner_folds(part) if inner_folds(part) > 1 else _USUAL_FOLDS
    # A scorer with a model for each hypothesis is of use only on those that it has met, so it is tried on those.
    parts_hypotheses = any(member.trait("learns_each_hypothesis") for member in part.family())
    clusters = fold_clusters(training.side, present, parts_hypotheses)
    count = min(wanted, int(clusters.max()) + 1)
    if count < 2:
        raise InputError(f"{part} learns from labels, which needs more than one training text, hypothesis or unit.")
    folds = np.full(len(present), -1)
    folds[present] = deal_folds(training.side, clusters, count, part.factory.seed, present)
    return folds


def _out_of_fold(part: Part, training: Selection, runtime: Runtime) -> Features:
    """Each pair's score from a fit that did not see it. Outside a single hold-out, they are NaN."""
    folds, batches = _folds(part, training), []
    for fold in range(min(inner_folds(part), int(folds.max()) + 1)):
        rest, held_out = training.split(folds == fold)
        scores = fit_scorer(part, rest, runtime).scores(held_out, runtime)
        batches.append((folds[training.hypothesis_of_pair] == fold, scores))
    return gather(part, len(training), batches)
