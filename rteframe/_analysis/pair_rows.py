"""What a run said of each pair, as the rows that reports show."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rteframe._base.arrays import Ints, find_sorted
from rteframe._data.classes import CLASSES, NOT_ENTAILED, UNLABELLED
from rteframe._data.decisions import Decisions

PROBABILITY_COLUMNS = tuple(f"p_{name}" for name in CLASSES)


def pair_rows(decisions: Decisions, positions: Ints) -> Iterator[dict[str, Any]]:
    """A row for each of some sorted positions. A pair that was not scored is a no, and has no confidence."""
    places, was_scored = find_sorted(decisions.positions, positions)
    answers = zip(decisions.confidences[places].tolist(), decisions.says_yes[places].tolist(), strict=True)
    pairs = decisions.side.pairs_at(positions)
    has_questions = decisions.side.layout.questions is not None
    for pair, scored, classes in zip(pairs, was_scored.tolist(), class_columns(decisions, positions), strict=True):
        confidence, predicted = next(answers) if scored else (None, False)
        question = {"question": pair.question or ""} if has_questions else {}
        yield {
            "id": pair.id,
            "group": pair.group,
            **question,
            "text": pair.text,
            "hypothesis": pair.hypothesis,
            "confidence": confidence if decisions.ranked else None,
            "predicted": predicted,
            "gold": pair.label,
            **classes,
        }


def class_columns(decisions: Decisions, positions: Ints) -> list[dict[str, Any]]:
    """What three classes add to the rows of some sorted positions."""
    columns = zip(_class_names(decisions, positions), _probabilities(decisions, positions), strict=True)
    return [names | probabilities for names, probabilities in columns]


def _probabilities(decisions: Decisions, positions: Ints) -> list[dict[str, Any]]:
    if decisions.probabilities is None:
        return [{} for _ in positions]
    places, was_scored = find_sorted(decisions.positions, positions)
    rows = iter(decisions.probabilities[places].tolist())
    return [
        dict(zip(PROBABILITY_COLUMNS, next(rows), strict=True)) if scored else dict.fromkeys(PROBABILITY_COLUMNS)
        for scored in was_scored.tolist()
    ]


def _class_names(decisions: Decisions, positions: Ints) -> list[dict[str, Any]]:
    """Two-way gold names only entailment."""
    if decisions.side.classes == 2:
        return [{} for _ in positions]
    places, was_scored = find_sorted(decisions.positions, positions)
    predicted = np.full(len(positions), NOT_ENTAILED)
    predicted[was_scored] = decisions.predicted_class[places]
    gold = decisions.side.gold_class_at(positions)
    return [
        {"predicted_class": CLASSES[said], "gold_class": None if true == UNLABELLED else CLASSES[true]}
        for said, true in zip(predicted.tolist(), gold.tolist(), strict=True)
    ]
