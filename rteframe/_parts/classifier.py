"""A scikit-learn classifier in the role of a decider."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rteframe._base.arrays import Bools, Floats

if TYPE_CHECKING:
    from rteframe._data.pairs import Features, Pairs


class ClassifierDecider:
    receives = ("classes",)
    reads_terms = False
    libraries = ("scikit-learn",)

    def __init__(self, classifier: Any, seed: int, classes: int) -> None:
        from sklearn.base import clone

        self.classes = classes
        self.classifier = clone(classifier, safe=False)
        parameters = self.classifier.get_params() if hasattr(self.classifier, "get_params") else {}
        if unseeded := [k for k, value in parameters.items() if k.endswith("random_state") and value is None]:
            self.classifier.set_params(**dict.fromkeys(unseeded, seed))

    def fit(self, features: Features, labels: Bools, pairs: Pairs) -> None:
        self.classifier.fit(np.asarray(features), labels)

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Bools]:
        values = np.asarray(features)
        decisions = self.classifier.predict(values)
        entailment = 1 if self.classes == 2 else 0
        if hasattr(self.classifier, "predict_proba"):
            return self.classifier.predict_proba(values)[:, entailment], decisions
        if hasattr(self.classifier, "decision_function"):
            margins = self.classifier.decision_function(values)
            return margins if self.classes == 2 else margins[:, entailment], decisions
        return np.asarray(decisions == entailment, dtype=float), decisions
