"""Metrics of the confusion matrix, for two classes or three. Each is as scikit-learn defines it."""

from typing import Any

import numpy as np

_CLASSES = range(3)


class _OfClassCounts:
    bounds = (0, 1)

    def statistics(self, gold_class: Any, predicted_class: Any) -> list[Any]:
        gold, said = ([classes == each for each in _CLASSES] for classes in (gold_class, predicted_class))
        return [*map(np.logical_and, gold, said), *gold, *said]

    def value(self, sums: Any) -> Any:
        return self.of_counts(*np.split(sums, 3))

    def of_counts(self, right: Any, gold: Any, said: Any) -> Any:
        """Each has a row a class."""
        raise NotImplementedError


def _mean_where_defined(above: Any, below: Any) -> Any:
    return (above / np.maximum(below, 1)).sum(axis=0) / (below > 0).sum(axis=0)


class BalancedAccuracy(_OfClassCounts):
    """The mean recall of the classes that the gold has."""

    title = "bal. acc."

    def of_counts(self, right: Any, gold: Any, said: Any) -> Any:
        return _mean_where_defined(right, gold)


class MacroF1(_OfClassCounts):
    """The mean F1 of the classes that the gold or the answers have."""

    title = "macro-F1"

    def of_counts(self, right: Any, gold: Any, said: Any) -> Any:
        return _mean_where_defined(2 * right, gold + said)


class Matthews(_OfClassCounts):
    """Matthews's correlation of the answers with the gold; 0 where either has only one class."""

    title = "MCC"
    bounds = (-1, 1)

    def of_counts(self, right: Any, gold: Any, said: Any) -> Any:
        pairs = gold.sum(axis=0)
        covariance = right.sum(axis=0) * pairs - (gold * said).sum(axis=0)
        variances = [(counts * (pairs - counts)).sum(axis=0) for counts in (gold, said)]
        return np.where(variances[0] * variances[1] > 0, covariance / np.sqrt(variances[0] * variances[1]), 0.0)
