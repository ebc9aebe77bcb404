"""A fitted RBF support vector machine, which tells one class from the rest."""

from typing import Any, NamedTuple

import numpy as np

from rteframe_builtin.arrays import Bools, Floats

_KERNEL_CELLS_AT_ONCE = 2_000_000
_SLOPE_BOUNDS = (0.01, 100.0)


class Machine(NamedTuple):
    """The names of these fields are those in a saved system."""

    support_vectors: Floats
    multipliers: Floats
    intercept: float
    # The features that it reads, after all have been scaled as (value - middle) * scale.
    columns: list[int]
    middle: Floats
    scale: Floats
    # It turns a margin into log-odds.
    slope: float
    c: float
    gamma: float
    cv_accuracy: float
    groups: list[str]

    def logits(self, values: Floats) -> Floats:
        scaled = ((values - self.middle) * self.scale)[:, self.columns]
        blocks = np.array_split(scaled, len(scaled) * len(self.support_vectors) // _KERNEL_CELLS_AT_ONCE + 1)
        return self.slope * np.concatenate([self._margins(block) for block in blocks])

    def _margins(self, scaled: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        kernel = np.exp(-self.gamma * cdist(scaled, self.support_vectors, "sqeuclidean"))
        margins: Floats = (kernel * self.multipliers).sum(axis=1) + self.intercept
        return margins

    def summary(self) -> dict[str, Any]:
        return {
            "features": len(self.columns),
            "c": self.c,
            "gamma": self.gamma,
            "cv_accuracy": self.cv_accuracy,
            "groups": self.groups,
        }


def platt_slope(margins: Floats, labels: Bools) -> float:
    """Platt's scaling without its offset: margins become probabilities, and 0.5 stays the boundary."""
    from scipy.optimize import minimize_scalar

    positives = labels.sum()
    negatives = len(labels) - positives
    targets = np.where(labels, (positives + 1) / (positives + 2), 1 / (negatives + 2))

    def loss(slope: float) -> float:
        return float((np.logaddexp(0, slope * margins) - targets * slope * margins).sum())

    return float(minimize_scalar(loss, bounds=_SLOPE_BOUNDS, method="bounded").x)
