"""Every way to cut sorted scores into yes and no, and the best of them."""

from typing import Any, Literal, TypeAlias

import numpy as np

from rteframe_builtin.arrays import Bools, Floats, ratio

Metric: TypeAlias = Literal["accuracy", "f1", "balanced-accuracy"]
MAIN_METRIC: dict[str, Metric] = {"pairs": "accuracy", "search": "f1"}


def metric_values(metric: Metric, hits: Any, said_yes: Any, positive: int, total: int) -> Floats:
    """The metric for each candidate cut or model, from its true positives and its number of yes answers.

    The run's own metric comes as a name that can be called on the four confusion counts.
    """
    negative = total - positive
    true_negatives = negative - (said_yes - hits)
    if callable(metric):
        return np.asarray(metric(np.column_stack([hits, said_yes - hits, positive - hits, true_negatives])))
    if metric == "f1":
        return ratio(2 * hits, said_yes + positive)
    if metric == "accuracy":
        return ratio(hits + true_negatives, total)
    return ratio(hits * negative + true_negatives * positive, 2 * positive * negative)


class Cuts:
    """Cut i says yes from the ith distinct score up, so ties are never split. The last cut says no to all."""

    def __init__(self, scores: Floats, labels: Bools) -> None:
        ordered = np.sort(scores)
        below = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
        self._scores = ordered[below]
        self._positive = int(labels.sum())
        self._total = len(scores)
        # For each cut, how many pairs it says yes to, and how many of those are positive.
        self.said_yes = np.append(len(scores) - below, 0)
        self.hits = np.append(self._positive - np.searchsorted(np.sort(scores[labels]), self._scores), 0)

    def threshold(self, cut: int) -> float:
        """The score midway between the two that a cut separates."""
        if cut == 0:
            return float(self._scores[0])
        if cut == len(self._scores):
            return float(np.nextafter(self._scores[-1], np.inf))
        return float(self._scores[cut - 1] / 2 + self._scores[cut] / 2)

    def add_decided(self, predicted: Bools, labels: Bools) -> None:
        """Count other pairs in the metric too, whose answers no cut changes."""
        self._positive += int(labels.sum())
        self._total += len(labels)
        self.said_yes = self.said_yes + predicted.sum()
        self.hits = self.hits + labels[predicted].sum()

    def beats_one_answer(self, metric: Metric) -> bool:
        """Whether some cut does better than both yes to all and no to all."""
        values = self._values(metric)
        return bool(values.max() > max(values[0], values[-1]))

    def _values(self, metric: Metric) -> Floats:
        return metric_values(metric, self.hits, self.said_yes, self._positive, self._total)

    def best(self, metric: Metric) -> tuple[float, float]:
        """The threshold with the highest metric, and that metric. Of equally good ones, the middle one."""
        values = self._values(metric)
        best = np.flatnonzero(values == values.max())
        # One answer for every pair is the last resort.
        inner = best[(best > 0) & (best < len(self._scores))]
        if len(inner):
            best = inner
        middle = int(best[(len(best) - 1) // 2])
        return self.threshold(middle), float(values.max())
