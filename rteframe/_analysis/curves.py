"""What a run's confidences show: its precision-recall curve, and how they are spread in each class."""

from __future__ import annotations

import numpy as np
from attrs import frozen

from rteframe._analysis.ranking import Ranking
from rteframe._analysis.standings import Standing
from rteframe._base.arrays import Floats
from rteframe._data.classes import ENTAILMENT
from rteframe._data.decisions import Decisions
from rteframe._metrics.average_precision import precision_recall
from rteframe._store.record import Record

_BINS = 30


@frozen(eq=False)
class PrecisionRecallCurve:
    standing: Standing
    # From the strictest threshold to the most lenient.
    recall: Floats
    precision: Floats


@frozen(eq=False)
class Histograms:
    """A run's confidences in the pairs that are entailed, and in those that are not."""

    edges: Floats
    # The share of the class in each bin.
    entailed: Floats
    not_entailed: Floats
    # None unless the run cut its confidences at one place within the edges.
    threshold: float | None


def precision_recall_curves(ranking: Ranking, most_points: int) -> list[PrecisionRecallCurve]:
    """One for each run that has confidences."""
    curves = []
    for standing in ranking.standings:
        decisions = standing.run.on(ranking.side)
        if decisions.ranked:
            curves.append(PrecisionRecallCurve(standing, *precision_recall(decisions, most_points)))
    return curves


def confidence_histograms(record: Record, decisions: Decisions) -> Histograms | None:
    """None for a run that has only decisions, or scored no labelled pair."""
    entailed = decisions.confidences[decisions.gold_class == ENTAILMENT]
    not_entailed = decisions.confidences[decisions.gold_class > ENTAILMENT]
    if not decisions.ranked or len(entailed) + len(not_entailed) == 0:
        return None
    edges = np.histogram_bin_edges(np.concatenate([entailed, not_entailed]), _BINS)
    threshold = _threshold(record, decisions)
    if threshold is not None and not edges[0] <= threshold <= edges[-1]:
        threshold = None
    return Histograms(edges, _shares(entailed, edges), _shares(not_entailed, edges), threshold)


def _shares(confidences: Floats, edges: Floats) -> Floats:
    counts, _ = np.histogram(confidences, edges)
    shares: Floats = counts / max(counts.sum(), 1)
    return shares


def _threshold(record: Record, decisions: Decisions) -> float | None:
    reported = record.decider.get("threshold")
    if isinstance(reported, float | int):
        return reported
    # A decider that reports none may still have cut its confidences at one place.
    said_yes = decisions.says_yes
    if said_yes.all() or not said_yes.any():
        return None
    highest_no = decisions.confidences[~said_yes].max()
    lowest_yes = decisions.confidences[said_yes].min()
    return float(highest_no + lowest_yes) / 2 if highest_no <= lowest_yes else None
