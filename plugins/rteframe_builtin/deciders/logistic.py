"""Logistic regression."""

from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators

from rteframe import Features, Pairs
from rteframe_builtin.arrays import Bools, Floats
from rteframe_builtin.deciders.cuts import Cuts, Metric

_MOST_ITERATIONS = 1_000


@define
class Logistic:
    """Logistic regression on standardised features.

    It scales to millions of rows. A smaller `c` regularises more. For pairs, a probability of 0.5 is a yes;
    for search, or where a `metric` is named, the cut is the best one on the training side. `subtasks` adds
    a feature for each subtask of a pairs dataset.
    """

    receives: ClassVar[tuple[str, ...]] = ("classes",)
    reads_terms: ClassVar[bool] = False
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    c: float = field(default=1.0, validator=validators.gt(0))
    metric: Metric | None = None
    subtasks: bool = False
    classes: int = 2
    _model: Any = field(default=None, init=False)
    _subtasks: list[str] = field(factory=list, init=False)
    _names: list[str] = field(factory=list, init=False)
    _threshold: float = field(default=0.5, init=False)

    def fit(self, features: Features, labels: Bools, pairs: Pairs) -> None:
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from threadpoolctl import threadpool_limits

        self._subtasks = sorted(set(pairs.groups)) if self.subtasks and pairs.task == "pairs" else []
        self._names = [*features.columns, *(f"subtask {name}" for name in self._subtasks)]
        self._model = make_pipeline(StandardScaler(), LogisticRegression(C=self.c, max_iter=_MOST_ITERATIONS))
        # Threads would add up in an order that depends on their number, and so on --jobs.
        with threadpool_limits(1):
            self._model.fit(self._values(features, pairs), labels)
        if self.classes == 3:
            return
        metric = self.metric or ("f1" if pairs.task == "search" else None)
        self._threshold = Cuts(self._probabilities(features, pairs), labels).best(metric)[0] if metric else 0.5

    def _values(self, features: Features, pairs: Pairs) -> Floats:
        if not self._subtasks:
            return np.asarray(features)
        return np.hstack([features, np.array(pairs.groups)[:, None] == self._subtasks])

    def _probabilities(self, features: Features, pairs: Pairs) -> Floats:
        probabilities: Floats = self._model.predict_proba(self._values(features, pairs))[:, 1].round(12)
        return probabilities

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Any]:
        if self.classes == 3:
            each = self._model.predict_proba(self._values(features, pairs))
            return each[:, 0], each.argmax(axis=1)
        probabilities = self._probabilities(features, pairs)
        return probabilities, probabilities >= self._threshold

    def summary(self) -> dict[str, Any]:
        weights = self._model[-1].coef_[0].tolist()
        return {
            "threshold": self._threshold,
            "feature": {name: {"weight": w} for name, w in zip(self._names, weights, strict=True)},
        }
