"""Fitting a scorer, and giving its decider training scores that are like the ones that test pairs will get."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from functools import cache, partial

import numpy as np
from attrs import evolve

from rteframe._base.arrays import Ints
from rteframe._base.errors import InputError
from rteframe._data.pairs import Features
from rteframe._data.selection import Selection
from rteframe._data.splits import deal_folds, fold_clusters, joins_texts
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime
from rteframe._runtime.usage import collecting_usage
from rteframe._systems.caching import charge
from rteframe._systems.inner_scorers import InnerScorerProxy
from rteframe._systems.score_matrix import ScoreMatrix
from rteframe._systems.scoring import FittedScorer, remember
from rteframe._systems.state import capture

# A single hold-out is one of so many folds.
_HOLD_OUT_FOLDS = 5


def fit_scorer(part: Part, training: Selection | None, runtime: Runtime, keep_state: bool = False) -> FittedScorer:
    """Fit a scorer, and its inner scorers before it. `keep_state` captures what each learns, for saving."""
    if training is None or not part.learns or keep_state:
        return _fit_anew(part, training, runtime, keep_state)
    scorer = remember(training, runtime, ("fit", part.identity.key), partial(_fit_anew, part, training, runtime))
    # An equal part of an earlier system may have been written otherwise.
    return evolve(scorer, part=part)


def with_inner_scorers(part: Part, inner: dict[str, FittedScorer], training_key: str | None = None) -> FittedScorer:
    """A scorer around some fitted inner scorers, which has itself learned nothing yet."""
    proxies = {name: InnerScorerProxy(scorer) for name, scorer in inner.items()}
    return FittedScorer(part, _instance(part, proxies), training_key, inner)


def _instance(part: Part, proxies: Mapping[str, InnerScorerProxy]) -> object:
    if proxies:
        return part.create(proxies)
    return part.create() if part.has_fit else part.instance


def _fit_anew(part: Part, training: Selection | None, runtime: Runtime, keep_state: bool = False) -> FittedScorer:
    inner = {name: fit_scorer(each, training, runtime, keep_state) for name, each in part.inner_scorers.items()}
    proxies = {name: InnerScorerProxy(scorer) for name, scorer in inner.items()}
    instance = _instance(part, proxies)

    def fit() -> None:
        if not part.has_fit or training is None:
            return
        pairs = training.pairs(part.view)
        with runtime.as_current(), collecting_usage() as usage, ExitStack() as stack:
            # An outer scorer, like a decider, must not learn from scores that saw their own labels.
            for name, scorer in inner.items():
                if inner_folds(scorer.part):
                    scores = cache(partial(training_scores, scorer, training, runtime))
                    stack.enter_context(proxies[name].out_of_fold(pairs, scores))
            part.fit(instance, pairs, training.labels(part.classes))
        charge(part, usage, runtime)

    state = None
    if keep_state:
        state = capture(part, instance, fit)
    else:
        fit()
    return FittedScorer(part, instance, _learned_from(part, training), inner, state)


def _learned_from(part: Part, training: Selection | None) -> str | None:
    """Stands for what a scorer learns from, in the keys of its cached scores."""
    if training is None or not part.learns:
        return None
    key = training.key
    if "questions" not in part.context_read:
        key = training.side.identity_without_questions + key.removeprefix(training.side.identity)
    learns_out_of_fold = part.has_fit and any(inner_folds(inner) for inner in part.inner_scorers.values())
    if learns_out_of_fold and joins_texts(training.side):
        return f"{key}/clusters"
    return key


def inner_folds(part: Part) -> int:
    """How many fits make a scorer's training scores. 1 is a single hold-out, and with 0 they are its own fit's."""
    own = part.tags.inner_folds if part.labels_parameter else 0
    return max([own, *(inner_folds(inner) for inner in part.inner_scorers.values())])


def training_scores(scorer: FittedScorer, training: Selection, runtime: Runtime) -> Features:
    """The scores to learn from. They are out-of-fold where the scorer has seen the labels."""
    if not inner_folds(scorer.part):
        return scorer.scores(training, runtime)
    key = ("out of fold", scorer.part.identity.key)
    return remember(training, runtime, key, partial(_out_of_fold_scores, scorer.part, training, runtime))


def _out_of_fold_scores(part: Part, training: Selection, runtime: Runtime) -> Features:
    """Each pair's score from a fit that did not see it. Outside a single hold-out, they are NaN."""
    folds = _assign_folds(part, training)
    fold_of_pair = folds[training.hypothesis_of_pair]
    matrix = ScoreMatrix(part, len(training))
    for fold in range(min(inner_folds(part), int(folds.max()) + 1)):
        rest, held_out = training.split(folds == fold)
        matrix.put(fold_of_pair == fold, fit_scorer(part, rest, runtime).scores(held_out, runtime))
    return matrix.scores


def _assign_folds(part: Part, training: Selection) -> Ints:
    """The fold of each hypothesis, or -1 for one that has no training pair."""
    present = np.zeros_like(training.hypotheses)
    present[training.hypothesis_of_pair] = True
    # A scorer with a model for each hypothesis is of use only on those that it has met, so it is tried on those.
    splits_hypotheses = any(member.tags.learns_each_hypothesis for member in part.family())
    clusters = fold_clusters(training.side, present, splits_hypotheses)
    wanted = inner_folds(part) if inner_folds(part) > 1 else _HOLD_OUT_FOLDS
    count = min(wanted, int(clusters.max()) + 1)
    if count < 2:
        raise InputError(f"{part} learns from labels, which needs more than one training text, hypothesis or unit.")
    folds = np.full(len(present), -1)
    folds[present] = deal_folds(training.side, clusters, count, part.seed, present)
    return folds
