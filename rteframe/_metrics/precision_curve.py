"""What the order of the confidences gives. Tied confidences are one step."""

from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints, ratio
from rteframe._data.decisions import Decisions


def _ranks(gold: Ints, confidences: Floats) -> tuple[Ints, Ints]:
    """For each labelled pair, how many distinct confidences of positives lie above its own; and the positives."""
    labelled = gold >= 0 if gold.min(initial=0) < 0 else slice(None)
    ranks = np.searchsorted(np.unique(-confidences[gold == 1]), -confidences[labelled])
    return ranks, np.flatnonzero(gold[labelled] == 1)


def average_precisions(gold: Ints, confidences: Floats, segments: Ints, positives: Any) -> Floats:
    """The mean precision at the positives, within each segment.

    `segments` has the segment of each labelled pair. `positives` counts each segment's, scored or not.
    """
    ranks, places = _ranks(gold, confidences)
    width = int(ranks.max(initial=0)) + 1
    keys = segments.astype(np.int64) * width + ranks
    positive = np.sort(keys[places])
    keys.sort()
    own = positive // width

    def at_or_above(among: Ints) -> Ints:
        counts: Ints = np.searchsorted(among, positive, side="right") - np.searchsorted(among, own * width)
        return counts

    ratios: Floats = ratio(np.bincount(own, at_or_above(positive) / at_or_above(keys), len(positives)), positives)
    return ratios


def precision_recall(decisions: Decisions, most_points: int = 400) -> tuple[Floats, Floats]:
    """Recall and precision at the cuts through the confidences of positives."""
    ranks, positives = _ranks(decisions.gold, decisions.confidences)
    hits = np.cumsum(np.bincount(ranks[positives]))
    said_yes = np.cumsum(np.bincount(ranks))[: len(hits)]
    kept = np.unique(np.linspace(0, len(hits) - 1, min(most_points, len(hits))).astype(int))
    return ratio(hits, decisions.side.positive)[kept], ratio(hits, said_yes)[kept]


def standard_errors_above_chance(decisions: Decisions) -> float:
    """Mann and Whitney's z for the confidences of positives against those of negatives."""
    positive, negative = (decisions.confidences[decisions.gold == label] for label in (1, 0))
    if not (crossed := len(positive) * len(negative)):
        return 0.0
    negative.sort()
    wins = (np.searchsorted(negative, positive) + np.searchsorted(negative, positive, side="right")).sum() / 2
    return float((wins - crossed / 2) / (crossed * (len(positive) + len(negative) + 1) / 12) ** 0.5)
