"""A fitted system: what every command that scores or decides goes through."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from typing import Any, Final

import numpy as np
from attrs import evolve, field, frozen

from rteframe._base.errors import InputError, PluginError
from rteframe._base.hashing import digest
from rteframe._base.messages import HIDDEN, NAME_THE_LABELS, counted, logger, redact
from rteframe._data.building import CLASSES
from rteframe._data.decisions import Decisions, Finding, Findings
from rteframe._data.pairs import Features
from rteframe._data.selection import Selection
from rteframe._files.writing import json_text
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime
from rteframe._systems.batches import decide_checked
from rteframe._systems.evidence import claim_scores, claims_of, gives_claims, owners
from rteframe._systems.failures import left_out
from rteframe._systems.learning import fit_scorer, fitting, inner_folds, training_scores
from rteframe._systems.origin import Origin
from rteframe._systems.pipeline import Pipeline
from rteframe._systems.scoring import FittedScorer, remember

# What each of `CLASSES` means for a claim.
_VERDICTS: Final = ("supported", "unverified", "contradicted")


class Saving(Enum):
    # What the parts learn is not captured.
    NEVER = auto()
    # It is captured, and a part that cannot be saved is reported only if the system is saved.
    POSSIBLE = auto()
    # Such a part stops the work at once.
    REQUIRED = auto()


@frozen(eq=False)
class FittedSystem:
    pipeline: Pipeline
    scorers: tuple[FittedScorer, ...]
    # None where only scores are wanted.
    decider: Any = None
    # What the decider learned, where that was asked to be kept for saving.
    state: Any = None
    origin: Origin = field(factory=Origin)

    @property
    def state_hash(self) -> str:
        """Stands for all that it learned, where that was kept."""
        from rteframe._systems.state import every_scorer

        states = [state for state in [*(scorer.state for scorer in every_scorer(self.scorers)), self.state] if state]
        arrays = (array.tobytes() for state in states for array in state.arrays.values())
        return digest([state.value for state in states if state.value], *arrays)

    def features(self, selection: Selection, runtime: Runtime) -> tuple[Features, Counter[str]]:
        return self.join([scorer.scores(selection, runtime) for scorer in self.scorers])

    def join(self, scores: Sequence[Features]) -> tuple[Features, Counter[str]]:
        """The scorers' columns side by side, and the number of pairs that have each thing that they count."""
        blocks, names, labels = [], [], []
        tallies: Counter[str] = Counter()
        for scorer, own in zip(self.scorers, scores, strict=True):
            own = scorer.with_columns(own)
            label, (kept, classes, counting) = scorer.part.label, scorer.sorted_columns(own)
            named = dict(zip(kept, kept, strict=True))
            if self.pipeline.factory.classes == 3:
                named = dict(zip(classes, CLASSES, strict=False)) | {c: c for c in kept if c not in classes}
            blocks += [own[column] for column in named]
            names += [label] if len(named) == 1 else [f"{label}/{name}" for name in named.values()]
            labels += [label] * len(named)
            for column, words in counting.items():
                tallies[f"{scorer.part.name}: {{}} {words}"] += int(np.count_nonzero(np.nan_to_num(own[column])))
        return Features(np.column_stack(blocks), names, labels), tallies

    def decide(self, selection: Selection, runtime: Runtime) -> Decisions:
        confidences, answers, asked = np.empty(0), np.empty(0, dtype=np.int8), selection.positions
        more: dict[str, Any] = {}
        if len(selection):
            scores = [scorer.scores(selection, runtime) for scorer in self.scorers]
            features, more["tallies"] = self.join(scores)
            features, selection = _complete(whole := features, selection)
        if len(selection):
            part, more["columns"] = self.pipeline.decider, features.columns
            confidences, answers = decide_checked(part, self.decider, features, selection.pairs(part.view))
            if any(gives_claims(scorer.instance) for scorer in self.scorers):
                scores = [Features(own[_scored(whole)], own.columns) for own in scores]
                more["findings"] = self._findings(selection, scores, runtime)
        more["failed_positions"] = left_out(asked, selection.positions, runtime)
        return Decisions.of(selection.side, selection.positions, confidences, answers, **more)

    def _findings(self, selection: Selection, scores: Sequence[Features], runtime: Runtime) -> Findings:
        """A claim is decided as its pair would be, with the claim's score in place of its scorer's."""
        place, scorer = next(each for each in enumerate(self.scorers) if gives_claims(each[1].instance))
        pairs, key = selection.pairs(scorer.part.view), ("claims", scorer.part.identity.key, scorer.learned)
        by_pair = remember(selection, runtime, key, lambda _, runtime: claims_of(scorer, pairs, runtime))
        findings: dict[int, list[Finding]] = {position: [] for position in selection.positions.tolist()}
        if not (claims := [claim for each in by_pair for claim in each]):
            return findings
        rows, part = owners(by_pair), self.pipeline.decider
        own = claim_scores(scorer, claims, scores[place], pairs.take(rows))
        each_claims = [own if at == place else Features(each[rows], each.columns) for at, each in enumerate(scores)]
        features = self.join(each_claims)[0]
        confidences, answers = decide_checked(part, self.decider, features, selection.pairs(part.view).take(rows))
        if part.classes == 2:
            classes = scorer.sorted_columns(own)[1]
            likeliest = np.argmax([own[name] for name in classes], axis=0) if classes else 1
            answers = np.where(answers == 1, 0, np.maximum(likeliest, 1))
        made = zip(selection.positions[rows].tolist(), claims, confidences.tolist(), answers.tolist(), strict=True)
        for position, claim, confidence, answer in made:
            findings[position].append(Finding(claim.claim, confidence, _VERDICTS[answer], claim.evidence))
        return findings

    def summary(self) -> dict[str, Any]:
        return summary_of(self.pipeline.decider, self.decider)


def _scored(features: Features) -> Any:
    return ~np.isnan(features[:]).any(axis=1)


def _complete(features: Features, selection: Selection) -> tuple[Features, Selection]:
    """Only the pairs that have every score."""
    if (scored := _scored(features)).all():
        return features, selection
    return Features(features[scored], features.columns, features.scorers), selection.only(scored)


def fit_scorers(pipeline: Pipeline, training: Selection, runtime: Runtime) -> FittedSystem:
    """A system that only scores. Of its scorers, only some may need labels."""
    if any(part.wants_labels for part in pipeline.scorers):
        check_classes(training.labelled(), training.side.name)
    chosen = [(part, training.labelled() if part.wants_labels else training) for part in pipeline.scorers]
    return FittedSystem(pipeline, tuple(fit_scorer(part, selection, runtime) for part, selection in chosen))


def fit(
    pipeline: Pipeline, training: Selection | None, runtime: Runtime, name: str = "", saving: Saving = Saving.NEVER
) -> FittedSystem:
    """Learn from some pairs, which messages call `name`. There need be none where there is nothing to learn."""
    if training is not None and pipeline.learns:
        name, training = name or training.side.name, training.labelled()
        check_classes(training, name)
    scorers = tuple(fit_scorer(part, training, runtime, saving is not Saving.NEVER) for part in pipeline.scorers)
    part, fitted = pipeline.decider, FittedSystem(pipeline, scorers, pipeline.decider.create())
    if saving is Saving.REQUIRED:
        from rteframe._systems.state import check_saveable

        check_saveable(scorers, part, training)
    if training is None or not part.trait("needs_training", True):
        return fitted
    features = fitted.join([training_scores(scorer, training, runtime) for scorer in scorers])[0]
    features, scored = _complete(features, training)
    if not len(scored):
        raise PluginError(f"no pair of {name} could be scored, so there is nothing to learn from.")
    check_classes(scored, f"what could be scored of {name}")

    def learn() -> None:
        with part.guard("in fit"):
            fitted.decider.fit(features, scored.labels(part.classes), scored.pairs(part.view))

    return evolve(fitted, state=fitting(part, fitted.decider, learn, saving is not Saving.NEVER))


def announce_fits(pipeline: Pipeline, outer_fits: int = 1) -> None:
    for part in pipeline.scorers:
        if folds := inner_folds(part) * pipeline.decider.trait("needs_training", True):
            logger.info("%s learns from labels, and will be fitted %d times.", part.label, (folds + 1) * outer_fits)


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


def tally_notes(tallies: Counter[str]) -> list[str]:
    return [f"{words.replace('{}', counted(number, 'pair'), 1)}." for words, number in tallies.items() if number]


def notes_of(decisions: Decisions) -> list[str]:
    failed = f"{counted(decisions.failed, 'pair')} could not be scored. Each counts as a no."
    return tally_notes(decisions.tallies) + [failed] * bool(decisions.failed)


def summary_of(part: Part, decider: Any) -> dict[str, Any]:
    """What a decider says that it learned, as plain JSON values with no secret in them."""

    def hide(value: Any) -> Any:
        if isinstance(value, dict):
            return {redact(key): HIDDEN if key in part.untracked else hide(each) for key, each in value.items()}
        return list(map(hide, value)) if isinstance(value, list) else redact(value) if isinstance(value, str) else value

    with part.guard("in summary"):
        return dict(hide(json.loads(json_text(dict(decider.summary()))))) if hasattr(decider, "summary") else {}
