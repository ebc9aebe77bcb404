"""Where a run went wrong: its confusion matrix, its most confident errors, and its errors in each slice."""

from typing import Any

import numpy as np

from rteframe._analysis.pair_rows import pair_rows
from rteframe._base.arrays import Bools, Ints, find_sorted
from rteframe._data.classes import ENTAILMENT, name_confusion
from rteframe._data.decisions import Decisions
from rteframe._metrics.bound_metric import BoundMetric
from rteframe._metrics.metrics import Metrics
from rteframe._metrics.slices import Slicing

FALSE_POSITIVE = "false positive"
FALSE_NEGATIVE = "false negative"
# With three classes: neutral for contradiction, or the reverse.
WRONG_CLASS = "wrong class"


def confusion_counts(decisions: Decisions) -> dict[str, Any]:
    """With three classes, `[gold][answer]`. With two, the four counts by their usual names."""
    if decisions.side.classes == 3:
        return name_confusion(decisions.confusion)
    names = ("true_positive", "false_positive", "false_negative", "true_negative")
    return dict(zip(names, decisions.counts.sum(axis=0).tolist(), strict=True))


def worst_errors(decisions: Decisions, top: int) -> list[dict[str, Any]]:
    """Up to `top` errors of each kind, the most confident first. A positive that was not scored is the worst miss."""
    yes = decisions.says_yes
    gold = decisions.gold_class
    negative = gold > ENTAILMENT
    positives = decisions.side.gold.positive
    _, was_scored = find_sorted(decisions.positions, positives)
    scored_misses = _by_confidence(decisions, ~yes & (gold == ENTAILMENT))
    positions_by_kind = {
        FALSE_POSITIVE: _by_confidence(decisions, yes & negative, highest_first=True),
        FALSE_NEGATIVE: np.concatenate([positives[~was_scored], scored_misses]),
        WRONG_CLASS: _by_confidence(decisions, ~yes & negative & (decisions.predicted_class != gold)),
    }
    errors = []
    for kind, positions in positions_by_kind.items():
        for position in positions[:top]:
            (row,) = pair_rows(decisions, np.array([position]))
            errors.append({"error": kind, **row})
    return errors


def errors_by_slice(
    decisions: Decisions, slicing: Slicing, metric: BoundMetric, metrics: Metrics | None = None
) -> dict[str, dict[str, Any]]:
    """Each slice's figures, as `Slicing.figures` gives them, with its numbers of wrong yeses and wrong noes."""
    rows = slicing.figures(decisions, metric, metrics)
    for name, answers in slicing.cut(decisions):
        yes = answers.predicted == ENTAILMENT
        entailed = answers.gold == ENTAILMENT
        rows[name]["false_positive"] = int((yes & ~entailed).sum())
        rows[name]["false_negative"] = int((~yes & entailed).sum())
    return rows


def _by_confidence(decisions: Decisions, chosen: Bools, highest_first: bool = False) -> Ints:
    """The positions of some of the scored pairs. Ties keep the data's order."""
    confidences = decisions.confidences[chosen]
    order = np.argsort(-confidences if highest_first else confidences, kind="stable")
    return decisions.positions[chosen][order]
