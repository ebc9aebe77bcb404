"""Deciding the pairs on which the first scorer has no opinion."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators

from rteframe import Features, Pairs
from rteframe_builtin.arrays import Bools, Floats
from rteframe_builtin.deciders.cuts import Metric
from rteframe_builtin.deciders.logistic import Logistic


def _without_first_scorer(features: Features) -> Features:
    """The other scorers' columns. A lone scorer has nothing to fall back on, and keeps its own."""
    others = [place for place, scorer in enumerate(features.scorers) if scorer != features.scorers[0]]
    if not others:
        return features
    return Features(features[:, others], [features.columns[place] for place in others])


def _first_has_an_opinion(features: Features) -> Bools:
    rows: Bools = features[:, 0] != 0
    return rows


@define
class Fallback:
    """`logistic`; but where the first scorer gives exactly 0, the other scorers decide without it.

    It is for `per-hypothesis`, which has no opinion on a new hypothesis. One regression would lean on that scorer,
    and say no to all such pairs. So there are two, each with its own threshold. The options are those of `logistic`.
    """

    receives: ClassVar[tuple[str, ...]] = ("classes", "metric")
    reads_terms: ClassVar[bool] = False
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    c: float = field(default=1.0, validator=validators.gt(0))
    metric: Metric | None = None
    classes: int = 2
    # "all" reads every scorer, and "rest" every scorer but the first.
    _models: dict[str, Logistic] = field(factory=dict, init=False)

    @property
    def tunes_metric(self) -> bool:
        return self.classes == 2

    def _new_model(self) -> Logistic:
        return Logistic(c=self.c, metric=self.metric, classes=self.classes)

    def _fit_model(self, name: str, features: Features, labels: Any, pairs: Pairs, rows: Bools) -> None:
        """Rows that lack some class give no model."""
        if len(np.unique(labels[rows])) == self.classes:
            self._models[name] = self._new_model()
            self._models[name].fit(Features(features[rows], features.columns), labels[rows], pairs.take(rows))

    def fit(self, features: Features, labels: Any, pairs: Pairs) -> None:
        self._models = {}
        if len(set(features.scorers)) > 1:
            self._fit_model("all", features, labels, pairs, _first_has_an_opinion(features))
        self._fit_model("rest", _without_first_scorer(features), labels, pairs, np.ones(len(features), bool))

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Any]:
        confidences, answers = self._models["rest"].decide(_without_first_scorer(features), pairs)
        if "all" not in self._models:
            return confidences, answers
        joint_confidences, joint_answers = self._models["all"].decide(features, pairs)
        rows = _first_has_an_opinion(features)
        return np.where(rows, joint_confidences, confidences), np.where(rows, joint_answers, answers)

    def summary(self) -> dict[str, Any]:
        fallback = self._models["rest"].summary()
        if "all" not in self._models:
            return fallback
        joint = self._models["all"].summary()
        return {"fallback_threshold": fallback["threshold"], **joint} if self.classes == 2 else joint

    @staticmethod
    def explain_threshold(features: Features, summary: Mapping[str, Any]) -> float | None:
        """Of the thresholds in a stored summary, the one that decided the single pair in `features`."""
        if features[0, 0] == 0 and "fallback_threshold" in summary:
            return float(summary["fallback_threshold"])
        return summary.get("threshold")

    def get_state(self) -> dict[str, Any]:
        return {"models": {name: model.get_state() for name, model in self._models.items()}}

    def set_state(self, state: dict[str, Any]) -> None:
        self._models = {name: self._new_model() for name in state["models"]}
        for name, model in self._models.items():
            model.set_state(state["models"][name])
