"""Every way to cut sorted scores into yes and no, and the best of them."""

from typing import Any, Literal, TypeAlias

import numpy as np

from rteframe_builtin.arrays import Bools, Floats, ratio

Metric: TypeAlias = Literal["accuracy", "f1", "balanced-accuracy"]
MAIN_METRIC: dict[str, Metric] = {"pairs": "accuracy", "search": "f1"}


def rate(metric: Metric, hits: Any, said_yes: Any, positive: int, total: int) -> Floats:
    """A metric for each candidate. The run's own metric, whichever it is, comes as a name that can be called."""
    negative = total - positive
    rejections = negative - (said_yes - hits)
    if callable(metric):
        return np.asarray(metric(np.column_stack([hits, said_yes - hits, positive - hits, rejections])))
    if metric == "f1":
        return ratio(2 * hits, said_yes + positive)
    if metric == "accuracy":
        return ratio(hits + rejections, total)
    return ratio(hits * negative + rejections * positive, 2 * positive * negative)


class Cuts:
    """Cut i says yes from the ith distinct score up, so ties are never split. The last cut says no to all."""

    def __init__(self, scores: Floats, labels: Bools) -> None:
        ordered = np.sort(scores)
        below = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]]))
        self._scores = ordered[below]
        self._positive, self._total = int(labels.sum()), len(scores)
        self.said_yes = np.append(len(scores) - below, 0)
        self.hits = np.append(self._positive - np.searchsorted(np.sort(scores[labels]), self._scores), 0)

    def threshold(self, cut: int) -> float:
        if cut == len(self._scores):
            return float(np.nextafter(self._scores[-1], np.inf))
        return float(self._scores[cut - 1] / 2 + self._scores[cut] / 2) if cut else float(self._scores[0])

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
        return rate(metric, self.hits, self.said_yes, self._positive, self._total)

    def best(self, metric: Metric) -> tuple[float, float]:
        """The threshold with the highest metric, and that metric. Of equally good ones, the middle one."""
        values = self._values(metric)
        best = np.flatnonzero(values == values.max())
        # One answer for every pair is the last resort.
        inner = best[(best > 0) & (best < len(self._scores))]
        best = inner if len(inner) else best
        return self.threshold(int(best[(len(best) - 1) // 2])), float(values.max())
