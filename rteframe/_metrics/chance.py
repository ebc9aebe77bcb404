"""Whether a run's confidences are better than chance."""

import math

import numpy as np

from rteframe._data.classes import ENTAILMENT
from rteframe._data.decisions import Decisions


def standard_errors_above_chance(decisions: Decisions) -> float:
    """Mann and Whitney's z for the confidences of positives against those of negatives."""
    positive = decisions.confidences[decisions.gold_class == ENTAILMENT]
    negative = decisions.confidences[decisions.gold_class > ENTAILMENT]
    comparisons = len(positive) * len(negative)
    if comparisons == 0:
        return 0.0
    negative.sort()
    # A tie counts half.
    wins = (np.searchsorted(negative, positive) + np.searchsorted(negative, positive, side="right")).sum() / 2
    variance = comparisons * (len(positive) + len(negative) + 1) / 12
    return float((wins - comparisons / 2) / math.sqrt(variance))
