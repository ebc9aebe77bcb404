"""Calling a decider. Labels and decisions are class indexes inside the core, and are converted here."""

import json
from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints
from rteframe._base.errors import PluginError
from rteframe._base.messages import HIDDEN, redact
from rteframe._data.classes import from_labels
from rteframe._data.pairs import Features, Pairs
from rteframe._data.selection import Selection
from rteframe._files.writing import json_text
from rteframe._parts.part import Part
from rteframe._systems.values import as_numbers, check_finite, rounded


def fit_decider(part: Part, decider: Any, features: Features, training: Selection) -> None:
    with part.guard("in fit"):
        decider.fit(features, training.labels(part.classes), training.pairs(part.view))


def call_decider(part: Part, decider: Any, features: Features, pairs: Pairs) -> tuple[Floats, Ints]:
    """Each pair's confidence, and the class index of its decision."""
    with part.guard("in decide"):
        result = decider.decide(features, pairs)
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise PluginError(f"{part} must return two arrays from decide: confidences and decisions.")
    confidences = as_numbers(result[0], part)
    decisions = as_numbers(result[1], part)
    shapes = ((len(pairs),), (len(pairs), 1))
    if confidences.shape not in shapes or decisions.shape not in shapes:
        raise PluginError(
            f"{part} returned the wrong length or shape, {confidences.shape} and {decisions.shape}, "
            f"for {len(pairs)} pairs."
        )
    check_finite(confidences, part, pairs)
    _check_decisions(part, decisions, result[1])
    return rounded(confidences.ravel()), from_labels(decisions.ravel(), part.classes)


def class_probabilities(part: Part, decider: Any, features: Features, pairs: Pairs) -> Floats | None:
    """Each pair's probability of each of three classes, or None if the decider has none."""
    method = part.tags_of(decider).class_probabilities
    if method is None or part.classes != 3:
        return None
    with part.guard("in class_probabilities"):
        given = method(features, pairs)
    if given is None:
        return None
    probabilities = as_numbers(given, part)
    if probabilities.shape != (len(pairs), 3):
        raise PluginError(f"{part} must return a row of three numbers for each pair from class_probabilities.")
    check_finite(probabilities, part, pairs)
    return rounded(probabilities)


def _check_decisions(part: Part, decisions: Floats, as_given: Any) -> None:
    is_valid = bool(np.isin(decisions, range(part.classes)).all())
    allowed = "True or False"
    if part.classes == 3:
        # True would be read as 1, which is neutral.
        is_valid = is_valid and np.asarray(as_given).dtype != bool
        allowed = "0 for entailment, 1 for neutral and 2 for contradiction"
    if not is_valid:
        raise PluginError(f"{part} must return confidences first, and then decisions that are {allowed}.")


def summary_of(part: Part, decider: Any) -> dict[str, Any]:
    """What a decider says that it learned, as plain JSON values with no secret in them."""
    summary = part.tags_of(decider).summary
    if summary is None:
        return {}
    with part.guard("in summary"):
        plain = json.loads(json_text(dict(summary())))
        return dict(_without_secrets(plain, part.untracked))


def _without_secrets(value: Any, untracked: set[str]) -> Any:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list):
        return [_without_secrets(item, untracked) for item in value]
    if not isinstance(value, dict):
        return value
    cleaned = {}
    for key, item in value.items():
        cleaned[redact(key)] = HIDDEN if key in untracked else _without_secrets(item, untracked)
    return cleaned
