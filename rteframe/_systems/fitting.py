"""Fitting a system: first its scorers, and then its decider on their scores."""

from __future__ import annotations

from enum import Enum, auto
from functools import partial

import numpy as np
from attrs import evolve

from rteframe._base.errors import InputError, PluginError
from rteframe._base.messages import NAME_THE_LABELS, logger
from rteframe._data.classes import ENTAILMENT, class_names
from rteframe._data.pairs import Features
from rteframe._data.selection import Selection
from rteframe._runtime.runtime import Runtime
from rteframe._systems.decider_calls import fit_decider
from rteframe._systems.fitted_system import FittedSystem, scored_rows
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.score_matrix import take_rows
from rteframe._systems.scorer_fitting import fit_scorer, inner_folds, training_scores
from rteframe._systems.state import capture, check_saveable


class KeepState(Enum):
    """Whether the system that is being fitted may be saved afterwards."""

    # What the parts learn is not captured.
    NEVER = auto()
    # It is captured, and a part that cannot be saved is reported only if the system is saved.
    POSSIBLE = auto()
    # Such a part stops the work at once.
    REQUIRED = auto()


def fit(
    pipeline: Pipeline, training: Selection | None, runtime: Runtime, name: str = "", keep: KeepState = KeepState.NEVER
) -> FittedSystem:
    """Learn from some pairs, which messages call `name`. There need be none where there is nothing to learn."""
    if training is not None and pipeline.learns:
        name = name or training.side.name
        training = training.labelled()
        check_classes(training, name)
    keep_state = keep is not KeepState.NEVER
    scorers = tuple(fit_scorer(part, training, runtime, keep_state) for part in pipeline.scorers)
    fitted = FittedSystem(pipeline, scorers, pipeline.decider.create())
    if keep is KeepState.REQUIRED:
        check_saveable(scorers, pipeline.decider, training)
    if training is None or not pipeline.decider.tags.needs_training:
        return fitted

    features, scored = _training_features(fitted, training, runtime, name)
    learn = partial(fit_decider, pipeline.decider, fitted.decider, features, scored)
    if keep_state:
        return evolve(fitted, state=capture(pipeline.decider, fitted.decider, learn))
    learn()
    return fitted


def _training_features(
    fitted: FittedSystem, training: Selection, runtime: Runtime, name: str
) -> tuple[Features, Selection]:
    """What the decider learns from: the features of the pairs that have every score, and those pairs."""
    features = fitted.join([training_scores(scorer, training, runtime) for scorer in fitted.scorers])
    is_scored = scored_rows(features)
    if not is_scored.any():
        raise PluginError(f"no pair of {name} could be scored, so there is nothing to learn from.")
    scored = training.only(is_scored)
    if len(scored) < len(training):
        features = take_rows(features, is_scored)
    check_classes(scored, f"what could be scored of {name}")
    return features, scored


def fit_scorers(pipeline: Pipeline, training: Selection, runtime: Runtime) -> FittedSystem:
    """A system that only scores. A scorer that needs no labels learns from the unlabelled pairs too."""
    if any(part.wants_labels for part in pipeline.scorers):
        check_classes(training.labelled(), training.side.name)
    scorers = []
    for part in pipeline.scorers:
        selection = training.labelled() if part.wants_labels else training
        scorers.append(fit_scorer(part, selection, runtime))
    return FittedSystem(pipeline, tuple(scorers))


def announce_fits(pipeline: Pipeline, outer_fits: int = 1) -> None:
    """Say how often each scorer that learns from labels will be fitted, as that can take long."""
    for part in pipeline.scorers:
        folds = inner_folds(part)
        if folds and pipeline.decider.tags.needs_training:
            logger.info("%s learns from labels, and will be fitted %d times.", part.label, (folds + 1) * outer_fits)


def check_classes(training: Selection, name: str) -> None:
    """Refuse labelled pairs that lack a class."""
    if not len(training):
        raise InputError(f"{name} has no labelled pair. {NAME_THE_LABELS}")
    positive = np.count_nonzero(training.gold_class == ENTAILMENT)
    if positive in (0, len(training)):
        kind = "positive" if positive else "negative"
        raise InputError(f"{name} has only {kind} pairs. Training needs both classes, not one class only.")
    for index, class_name in enumerate(class_names(training.side.classes)):
        if index not in training.gold_class:
            raise InputError(f"{name} has no {class_name} pair. Three-way training needs all three classes.")
