"""Logistic regression on sparse features, kept as an array of weights whose last row is the intercept.

It has a column for entailment; or, with three classes, one for each against the rest.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from attrs import define, field

from rteframe import Pairs
from rteframe_builtin.arrays import CLASSES, Floats, one_thread
from rteframe_builtin.deciders.logistic import logistic_regression

# Far above the core's rounding, so that a probability of 0 can mean that there was no model.
_LEAST_PROBABILITY = 1e-9
_TOLERANCE = 1e-5
_WORDS_SHOWN = 5
_LEAST_WEIGHT_SHOWN = 0.005


def fit_weights(matrix: Any, labels: Any, classes: int, c: float, balanced: bool = False) -> Floats:
    from scipy import sparse

    weighting = "balanced" if balanced else None
    # As a column of ones the intercept is regularised too, which keeps it sober where a class is rare.
    with_ones = sparse.hstack([matrix, np.ones((matrix.shape[0], 1))], format="csr")
    model = logistic_regression(c, solver="newton-cg", tol=_TOLERANCE, class_weight=weighting, fit_intercept=False)
    targets = [labels] if classes == 2 else [labels == place for place in range(classes)]
    weights = np.zeros((matrix.shape[1] + 1, len(targets)))
    for column, target in enumerate(targets):
        if matrix.nnz and 0 < target.sum() < len(target):
            weights[:, column] = model.fit(with_ones, target).coef_[0]
        else:  # There is only the class's frequency to learn.
            weights[-1, column] = np.log((target.sum() + 0.5) / ((~target).sum() + 0.5))
    return weights


def probabilities(matrix: Any, weights: Floats) -> Floats:
    from scipy.special import expit

    by_class: Floats = expit(matrix @ weights[:-1] + weights[-1])
    if by_class.shape[1] > 1:
        by_class = by_class / by_class.sum(axis=1, keepdims=True)
    return np.maximum(by_class, _LEAST_PROBABILITY)


def describe_heaviest(contributions: Mapping[str, Floats]) -> str:
    """Name the features that add most to each class's log-odds. Of two classes, those that add and take most."""
    table = np.array(list(contributions.values()))
    if not len(table) or np.abs(table).max() < _LEAST_WEIGHT_SHOWN:
        return "training gave none of these words any weight"
    if table.shape[1] == 1:
        sides = {"for": table[:, 0], "against": -table[:, 0]}
    else:
        sides = {f"for {name}": column for name, column in zip(CLASSES, table.T, strict=True)}
    lines = []
    for title, values in sides.items():
        ranked = sorted(zip(values.tolist(), contributions, strict=True), key=lambda item: (-item[0], item[1]))
        shown = [f"{name} {value:.2f}" for value, name in ranked[:_WORDS_SHOWN] if value >= _LEAST_WEIGHT_SHOWN]
        if shown:
            lines.append(f"{title}: {', '.join(shown)}")
    return "; ".join(lines)


@define
class Learner:
    """A scorer that gives the probability of entailment, or those of three classes."""

    receives: ClassVar[tuple[str, ...]] = ("classes",)
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    classes: int = field(default=2, kw_only=True)

    @property
    def class_columns(self) -> tuple[str, ...]:
        return CLASSES if self.classes == 3 else ()

    def fit(self, pairs: Pairs, labels: Any) -> None:
        with one_thread():
            self._learn(pairs, np.asarray(labels))

    def _learn(self, pairs: Pairs, labels: Any) -> None:
        raise NotImplementedError
