"""Logistic regression."""

from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators

from rteframe import Features, Pairs
from rteframe_builtin.arrays import CLASSES, ENTAILMENT, Floats, one_thread, softmax
from rteframe_builtin.deciders.cuts import MAIN_METRIC, Cuts, Metric

_MOST_ITERATIONS = 1_000


def logistic_regression(c: float, **options: Any) -> Any:
    """An unfitted model from scikit-learn."""
    from sklearn.linear_model import LogisticRegression

    # scikit-learn 1.10 takes the inverse of C, under another name.
    strength = {"alpha": 1 / c} if "alpha" in LogisticRegression().get_params() else {"C": c}
    return LogisticRegression(**strength, **options)


@define
class Logistic:
    """Logistic regression on standardised features.

    It scales to millions of rows. A smaller `c` regularises more. For pairs, a probability of 0.5 is a yes;
    for search, or where a `metric` is named, the threshold is the best on the training set. `subtasks` adds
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
    _feature_names: list[str] = field(factory=list, init=False)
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
        self._feature_names = [*features.columns, *(f"subtask {name}" for name in self._subtasks)]
        scaler = StandardScaler()
        with one_thread():
            standardised = scaler.fit_transform(self._values(features, pairs))
            model = logistic_regression(self.c, max_iter=_MOST_ITERATIONS).fit(standardised, labels)
        self._mean = scaler.mean_
        self._scale = scaler.scale_
        self._weights = np.column_stack([model.coef_, model.intercept_])
        self._threshold = 0.5
        if self.tunes_metric and (self.metric or pairs.task == "search"):
            entailment = self.class_probabilities(features, pairs)[:, ENTAILMENT]
            self._threshold, _ = Cuts(entailment, labels).best(self.metric or MAIN_METRIC["search"])

    def _values(self, features: Features, pairs: Pairs) -> Floats:
        """The features, followed by a column of 1 or 0 for each subtask."""
        if not self._subtasks:
            return np.asarray(features)
        return np.hstack([features, np.array(pairs.groups)[:, None] == self._subtasks])

    def class_probabilities(self, features: Features, pairs: Pairs) -> Floats:
        standardised = (self._values(features, pairs) - self._mean) / self._scale
        # Sums by row come out the same in any batch, which a matrix product's do not.
        logits = [(standardised * row[:-1]).sum(axis=1) + row[-1] for row in self._weights]
        if self.classes == 2:
            logits.append(np.zeros(len(standardised)))
        return softmax(np.column_stack(logits)).round(12)

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Any]:
        probabilities = self.class_probabilities(features, pairs)
        entailment = probabilities[:, ENTAILMENT]
        if self.classes == 2:
            return entailment, entailment >= self._threshold
        return entailment, probabilities.argmax(axis=1)

    def summary(self) -> dict[str, Any]:
        titles = ("weight",) if self.classes == 2 else CLASSES
        rows = zip(self._feature_names, self._weights.T[:-1].tolist(), strict=True)
        weights = {name: dict(zip(titles, row, strict=True)) for name, row in rows}
        if self.classes == 2:
            return {"threshold": self._threshold, "feature": weights}
        return {"feature": weights}

    def get_state(self) -> dict[str, Any]:
        return {
            "subtasks": self._subtasks,
            "features": self._feature_names,
            "mean": self._mean,
            "scale": self._scale,
            "weights": self._weights,
            "threshold": self._threshold,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self._subtasks = state["subtasks"]
        self._feature_names = state["features"]
        self._mean = state["mean"]
        self._scale = state["scale"]
        self._weights = state["weights"]
        self._threshold = state["threshold"]
