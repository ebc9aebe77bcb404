"""A fitted system: what every command that scores or decides goes through."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.errors import InputError
from rteframe._base.messages import HIDDEN, NAME_THE_LABELS, counted, redact
from rteframe._data.building import CLASSES
from rteframe._data.decisions import Decisions
from rteframe._data.pairs import Features
from rteframe._data.selection import Selection
from rteframe._data.splits import assign_folds, fold_units
from rteframe._files.writing import json_text
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime
from rteframe._systems.batches import decide_checked
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.scoring import FittedScorer, remember

_INNER_FOLDS = 5


@frozen(eq=False)
class FittedSystem:
    pipeline: Pipeline
    scorers: tuple[FittedScorer, ...]
    # None where only scores are wanted.
    decider: Any = None
    columns: tuple[str, ...] = ()

    def features(self, selection: Selection, runtime: Runtime) -> tuple[Features, Counter[str]]:
        return _join(self.scorers, [scorer.scores(selection, runtime) for scorer in self.scorers])

    def decide(self, selection: Selection, runtime: Runtime) -> Decisions:
        if not len(selection):
            return Decisions.of(selection.side, selection.positions, np.empty(0), np.empty(0, dtype=np.int8))
        part, (features, tallies) = self.pipeline.decider, self.features(selection, runtime)
        answers = decide_checked(part, self.decider, features, selection.pairs(part.view))
        return Decisions.of(selection.side, selection.positions, *answers, tallies=tallies)

    def summary(self) -> dict[str, Any]:
        return summary_of(self.pipeline.decider, self.decider)


def fit(
    pipeline: Pipeline, training: Selection, runtime: Runtime, decider: bool = True, name: str = ""
) -> FittedSystem:
    """Learn from some pairs, which messages call `name`. Without the `decider`, only some scorers need labels."""
    if decider or any(part.labels_parameter for part in pipeline.scorers):
        check_classes(training.labelled(), name or training.side.name)
    labelled = training.labelled()
    chosen = [(part, labelled if decider or part.labels_parameter else training) for part in pipeline.scorers]
    fitted = FittedSystem(pipeline, tuple(fit_scorer(part, selection, runtime) for part, selection in chosen))
    if not decider:
        return fitted
    features = _join(fitted.scorers, [_training_scores(scorer, labelled, runtime) for scorer in fitted.scorers])[0]
    instance = pipeline.decider.create()
    with pipeline.decider.guard("in fit"):
        instance.fit(features, labelled.labels(pipeline.decider.classes), labelled.pairs(pipeline.decider.view))
    return evolve(fitted, decider=instance, columns=features.columns)


def check_classes(selection: Selection, name: str) -> None:
    positive = int((selection.gold == 1).sum())
    if not len(selection):
        raise InputError(f"{name} has no labelled pair. {NAME_THE_LABELS}")
    if positive in (0, len(selection)):
        found = f"only {'positive' if positive else 'negative'} pairs"
        raise InputError(f"{name} has {found}. Training needs both classes, not one class only.")
    if selection.side.classes == 3 and len(present := np.unique(selection.labels(3))) < 3:
        lacking = next(each for place, each in enumerate(CLASSES) if place not in present)
        raise InputError(f"{name} has no {lacking} pair. Three-way training needs all three classes.")


def fit_scorer(part: Part, training: Selection, runtime: Runtime) -> FittedScorer:
    def learn(selection: Selection, _: Runtime) -> FittedScorer:
        part.fit(instance := part.create(), selection.pairs(part.view), selection.labels(part.classes))
        return FittedScorer(part, instance, selection.key)

    if not part.learns:
        return FittedScorer(part, part.instance)
    # An equal part of an earlier system may have been written otherwise.
    return evolve(remember(training, runtime, ("fit", part.identity.key), learn), part=part)


def _training_scores(scorer: FittedScorer, training: Selection, runtime: Runtime) -> Features:
    if not scorer.part.labels_parameter:
        return scorer.scores(training, runtime)
    return remember(training, runtime, ("out of fold", scorer.part.identity.key), partial(_out_of_fold, scorer.part))


def _out_of_fold(part: Part, training: Selection, runtime: Runtime) -> Features:
    """Each training pair's score from a fit that did not see it, which is what test pairs will get."""
    present = np.zeros_like(training.hypotheses)
    present[training.hypothesis_of_pair] = True
    count = min(_INNER_FOLDS, int(fold_units(training.side, present).max()) + 1)
    if count < 2:
        raise InputError(f"{part} learns from labels, which needs more than one training text or hypothesis.")
    folds = assign_folds(training.side, count, part.factory.seed, present)
    splits = (training.split(folds == fold) for fold in range(count))
    scores = [fit_scorer(part, rest, runtime).scores(held_out, runtime) for rest, held_out in splits]
    values = np.empty((len(training), len(scores[0].columns)))
    values[np.argsort(folds[training.hypothesis_of_pair], kind="stable")] = np.vstack(scores)
    return Features(values, scores[0].columns)


def _join(scorers: Sequence[FittedScorer], scores: Sequence[Features]) -> tuple[Features, Counter[str]]:
    """The scorers' columns side by side, and the number of pairs that have each thing that they count."""
    blocks, names, owners = [], [], []
    tallies: Counter[str] = Counter()
    for scorer, own in zip(scorers, scores, strict=True):
        label, words = scorer.part.label, scorer.tallies
        for place, column in enumerate(own.columns):
            if column in words:
                tallies[f"{scorer.part.name}: {{}} {words[column]}"] += int(np.count_nonzero(own[:, place]))
            else:
                blocks.append(own[:, place])
                names.append(label if len(own.columns) - len(words) == 1 else f"{label}/{column}")
                owners.append(label)
    return Features(np.column_stack(blocks), names, owners), tallies


def tally_notes(tallies: Counter[str]) -> list[str]:
    return [f"{words.replace('{}', counted(number, 'pair'), 1)}." for words, number in tallies.items() if number]


def summary_of(part: Part, decider: Any) -> dict[str, Any]:
    """What a decider says that it learned, as plain JSON values with no secret in them."""

    def hide(value: Any) -> Any:
        if isinstance(value, dict):
            return {redact(key): HIDDEN if key in part.untracked else hide(each) for key, each in value.items()}
        return list(map(hide, value)) if isinstance(value, list) else redact(value) if isinstance(value, str) else value

    with part.guard("in summary"):
        return dict(hide(json.loads(json_text(dict(decider.summary()))))) if hasattr(decider, "summary") else {}
