"""Metrics of the confusion matrix, for two classes or three. Each is as scikit-learn defines it."""

from typing import Any

import numpy as np

_CLASSES = range(3)


class _OfClassCounts:
    """A metric of three counts for each class: its right answers, its gold pairs, and the answers that name it."""

    bounds = (0, 1)

    def statistics(self, gold_class: Any, predicted_class: Any) -> list[Any]:
        gold = [gold_class == each for each in _CLASSES]
        said = [predicted_class == each for each in _CLASSES]
        right = [gold[each] & said[each] for each in _CLASSES]
        return [*right, *gold, *said]

    def value(self, sums: Any) -> Any:
        return self.of_counts(*np.split(sums, 3))

    def of_counts(self, right: Any, gold: Any, said: Any) -> Any:
        """Each argument has a row for each class."""
        raise NotImplementedError


def _mean_where_defined(numerators: Any, denominators: Any) -> Any:
    return (numerators / np.maximum(denominators, 1)).sum(axis=0) / (denominators > 0).sum(axis=0)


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
        gold_variance = (gold * (pairs - gold)).sum(axis=0)
        said_variance = (said * (pairs - said)).sum(axis=0)
        scale = np.sqrt(gold_variance * said_variance)
        return np.where(scale > 0, covariance / scale, 0.0)
