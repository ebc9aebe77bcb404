"""Logistic regression."""

from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators

from rteframe import Features, Pairs
from rteframe_builtin.arrays import CLASSES, Floats, one_thread, softmax
from rteframe_builtin.deciders.cuts import Cuts, Metric

_MOST_ITERATIONS = 1_000


def logistic_regression(c: float, **options: Any) -> Any:
    from sklearn.linear_model import LogisticRegression

    # scikit-learn 1.10 takes the inverse of C, under another name.
    strength = {"alpha": 1 / c} if "alpha" in LogisticRegression().get_params() else {"C": c}
    return LogisticRegression(**strength, **options)


@define
class Logistic:
    """Logistic regression on standardised features.

    It scales to millions of rows. A smaller `c` regularises more. For pairs, a probability of 0.5 is a yes;
    for search, or where a `metric` is named, the cut is the best one on the training side. `subtasks` adds
    a feature for each subtask of a pairs dataset. With three classes it is multinomial, and takes the likeliest.
    """

    receives: ClassVar[tuple[str, ...]] = ("classes", "metric")
    reads_terms: ClassVar[bool] = False
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    c: float = field(default=1.0, validator=validators.gt(0))
    metric: Metric | None = None
    subtasks: bool = False
    classes: int = 2
    _subtasks: list[str] = field(factory=list, init=False)
    _names: list[str] = field(factory=list, init=False)
    _mean: Floats = field(factory=lambda: np.empty(0), init=False)
    _scale: Floats = field(factory=lambda: np.empty(0), init=False)
    # A row for entailment, or one for each of three classes. The last column is the intercept.
    _weights: Floats = field(factory=lambda: np.empty((0, 0)), init=False)
    _threshold: float = field(default=0.5, init=False)

    @property
    def tunes_metric(self) -> bool:
        return self.classes == 2

    def fit(self, features: Features, labels: Any, pairs: Pairs) -> None:
        from sklearn.preprocessing import StandardScaler

        self._subtasks = sorted(set(pairs.groups)) if self.subtasks and pairs.task == "pairs" else []
        self._names = [*features.columns, *(f"subtask {name}" for name in self._subtasks)]
        values, scaler = self._values(features, pairs), StandardScaler()
        with one_thread():
            model = logistic_regression(self.c, max_iter=_MOST_ITERATIONS).fit(scaler.fit_transform(values), labels)
        self._mean, self._scale = scaler.mean_, scaler.scale_
        self._weights, self._threshold = np.column_stack([model.coef_, model.intercept_]), 0.5
        metric = self.metric or ("f1" if pairs.task == "search" else None)
        if metric and self.tunes_metric:
            self._threshold = Cuts(self._probabilities(features, pairs)[:, 0], labels).best(metric)[0]

    def _values(self, features: Features, pairs: Pairs) -> Floats:
        if not self._subtasks:
            return np.asarray(features)
        return np.hstack([features, np.array(pairs.groups)[:, None] == self._subtasks])

    def _probabilities(self, features: Features, pairs: Pairs) -> Floats:
        standard = (self._values(features, pairs) - self._mean) / self._scale
        # Sums by row come out the same in any batch, which a matrix product's do not.
        logits = np.column_stack([(standard * row[:-1]).sum(axis=1) + row[-1] for row in self._weights])
        return softmax(logits if self.classes == 3 else np.column_stack([logits, np.zeros(len(logits))])).round(12)

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Any]:
        each = self._probabilities(features, pairs)
        return each[:, 0], each[:, 0] >= self._threshold if self.classes == 2 else each.argmax(axis=1)

    def summary(self) -> dict[str, Any]:
        titles = ("weight",) if self.classes == 2 else CLASSES
        rows = zip(self._names, self._weights.T[:-1].tolist(), strict=True)
        weights = {"feature": {name: dict(zip(titles, row, strict=True)) for name, row in rows}}
        return {"threshold": self._threshold, **weights} if self.classes == 2 else weights
