"""How well confidences serve as probabilities of entailment."""

from typing import Any

import numpy as np

_BINS = 10


class Brier:
    """The mean squared difference between the probability and the gold. Lower is better."""

    title = "Brier"
    bounds = (0, 1)
    lower_is_better = True

    def statistics(self, gold: Any, probability: Any) -> list[Any]:
        return [(probability - gold) ** 2, np.ones(len(gold))]

    def value(self, sums: Any) -> Any:
        errors, pairs = sums
        return errors / pairs


class CalibrationError:
    """Expected calibration error, over ten bins of equal width. Lower is better.

    In each bin, the gap between the mean probability and the share of entailed pairs, weighted by the bin's size.
    A bin holds its lower edge, and the last holds 1 too.
    """

    title = "ECE"
    bounds = (0, 1)
    lower_is_better = True

    def statistics(self, gold: Any, probability: Any) -> list[Any]:
        bins = np.minimum((probability * _BINS).astype(int), _BINS - 1)
        gaps = probability - gold
        gaps_by_bin = [gaps * (bins == each) for each in range(_BINS)]
        return [*gaps_by_bin, np.ones(len(gold))]

    def value(self, sums: Any) -> Any:
        gaps_by_bin, pairs = sums[:-1], sums[-1]
        return np.abs(gaps_by_bin).sum(axis=0) / pairs
