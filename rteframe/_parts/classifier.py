"""A scikit-learn classifier in the role of a decider."""

from typing import Any

import numpy as np

from rteframe._base.arrays import Bools, Floats
from rteframe._parts.options import Untracked


class ClassifierDecider:
    """Its name and its attributes' names are hashed into signatures, so they must not change."""

    receives = ("classes",)
    reads_terms = False
    libraries = ("scikit-learn",)

    def __init__(self, classifier: Any, run_seed: Untracked[int], run_classes: Untracked[int]) -> None:
        """The run's signature has its seed and classes. Were they hashed here too, each would be another system."""
        from sklearn.base import clone

        self.run_seed = run_seed
        self.run_classes = run_classes
        self.classifier = clone(classifier, safe=False)

    @property
    def parameters(self) -> dict[str, Any]:
        return dict(self.classifier.get_params()) if hasattr(self.classifier, "get_params") else {}

    def fit(self, features: Floats, labels: Bools, pairs: object) -> None:
        unseeded = [name for name, value in self.parameters.items() if name.endswith("random_state") and value is None]
        if unseeded:
            self.classifier.set_params(**dict.fromkeys(unseeded, self.run_seed))
        self.classifier.fit(np.asarray(features), labels)

    def decide(self, features: Floats, pairs: object) -> tuple[Floats, Bools]:
        values = np.asarray(features)
        decisions = self.classifier.predict(values)
        # Two-way labels are True for entailment. Three-way labels begin with it.
        entailment = 1 if self.run_classes == 2 else 0
        if hasattr(self.classifier, "predict_proba"):
            return self.classifier.predict_proba(values)[:, entailment], decisions
        if hasattr(self.classifier, "decision_function"):
            margins = self.classifier.decision_function(values)
            confidences = margins if self.run_classes == 2 else margins[:, entailment]
            return confidences, decisions
        return np.asarray(decisions == entailment, dtype=float), decisions

    def class_probabilities(self, features: Floats, pairs: object) -> Any:
        # A classifier that was trained on only two of the classes has two columns.
        if not hasattr(self.classifier, "predict_proba") or len(getattr(self.classifier, "classes_", ())) != 3:
            return None
        return self.classifier.predict_proba(np.asarray(features))
