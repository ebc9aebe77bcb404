"""What the order of the confidences gives. Tied confidences are one step."""

import numpy as np

from rteframe._base.arrays import Floats, Ints, ratio
from rteframe._data.decisions import Decisions


def _ranks(decisions: Decisions) -> tuple[Ints, Ints]:
    """For each labelled pair, how many distinct confidences of positives lie above its own; and the positives."""
    labelled = decisions.gold >= 0 if decisions.side.unlabelled else slice(None)
    steps = np.unique(-decisions.confidences[decisions.gold == 1])
    ranks = np.searchsorted(steps, -decisions.confidences[labelled])
    return ranks, np.flatnonzero(decisions.gold[labelled] == 1)


def average_precisions(decisions: Decisions, segment_of_hypothesis: Ints) -> Floats:
    """The mean precision at the positives, within each segment."""
    ranks, positives = _ranks(decisions)
    width = int(ranks.max(initial=0)) + 1
    keys = segment_of_hypothesis[decisions.side.layout.hypothesis_at(decisions.positions[decisions.gold >= 0])]
    keys = keys * width + ranks
    positive = np.sort(keys[positives])
    keys.sort()
    segments = positive // width

    def at_or_above(among: Ints) -> Ints:
        counts: Ints = np.searchsorted(among, positive, side="right") - np.searchsorted(among, segments * width)
        return counts

    total = np.bincount(segment_of_hypothesis, decisions.counts[:, 0] + decisions.counts[:, 2])
    ratios: Floats = ratio(np.bincount(segments, at_or_above(positive) / at_or_above(keys), len(total)), total)
    return ratios


def precision_recall(decisions: Decisions, most_points: int = 400) -> tuple[Floats, Floats]:
    """Recall and precision at the cuts through the confidences of positives."""
    ranks, positives = _ranks(decisions)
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
