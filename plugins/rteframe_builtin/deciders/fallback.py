"""Deciding the pairs on which the first scorer has no opinion."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from attrs import asdict, define, field, validators

from rteframe import Features, Pairs
from rteframe_builtin.arrays import Bools, Floats
from rteframe_builtin.deciders.cuts import Metric
from rteframe_builtin.deciders.logistic import Logistic


def _views(features: Features) -> dict[str, tuple[Bools, Features]]:
    """For each model, the pairs that it is for, and its columns. A lone scorer has nothing to fall back on."""
    others = [place for place, scorer in enumerate(features.scorers) if scorer != features.scorers[0]]
    rest = Features(features[:, others], [features.columns[place] for place in others]) if others else features
    return {"all": ((features[:, 0] != 0) & bool(others), features), "rest": (np.ones(len(features), bool), rest)}


@define
class Fallback:
    """`logistic`; but where the first scorer gives exactly 0, the other scorers decide without it.

    It is for `per-hypothesis`, which has no opinion on a new hypothesis. One regression would lean on that scorer,
    and say no to all such pairs. So there are two, each with its own cut. The options are those of `logistic`.
    """

    receives: ClassVar[tuple[str, ...]] = ("classes", "metric")
    reads_terms: ClassVar[bool] = False
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    c: float = field(default=1.0, validator=validators.gt(0))
    metric: Metric | None = None
    classes: int = 2
    _models: dict[str, Logistic] = field(factory=dict, init=False)

    @property
    def tunes_metric(self) -> bool:
        return self.classes == 2

    def fit(self, features: Features, labels: Any, pairs: Pairs) -> None:
        self._models = {}
        for name, (rows, columns) in _views(features).items():
            if len(np.unique(labels[rows])) == self.classes:
                self._models[name] = Logistic(c=self.c, metric=self.metric, classes=self.classes)
                self._models[name].fit(Features(columns[rows], columns.columns), labels[rows], pairs.take(rows))

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Any]:
        views = _views(features)
        alone = self._models["rest"].decide(views["rest"][1], pairs)
        if "all" not in self._models:
            return alone
        together, answered = self._models["all"].decide(features, pairs), views["all"][0]
        return np.where(answered, together[0], alone[0]), np.where(answered, together[1], alone[1])

    def summary(self) -> dict[str, Any]:
        first, *rest = (model.summary() for model in self._models.values())
        return {"fallback_threshold": rest[0]["threshold"], **first} if rest and self.classes == 2 else first

    @staticmethod
    def threshold_for(features: Features, summary: Mapping[str, Any]) -> float | None:
        """Of the thresholds in a stored summary, the one that decided the single pair in `features`."""
        if features[0, 0] == 0 and "fallback_threshold" in summary:
            return float(summary["fallback_threshold"])
        return summary.get("threshold")

    def get_state(self) -> dict[str, Any]:
        return {name: asdict(model, recurse=False) for name, model in self._models.items()}

    def set_state(self, state: dict[str, Any]) -> None:
        self._models = {name: Logistic() for name in state}
        for name, model in self._models.items():
            for attribute, value in state[name].items():
                setattr(model, attribute, value)
