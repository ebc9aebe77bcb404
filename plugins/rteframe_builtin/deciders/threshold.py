"""A threshold on one score (MacKinlay and Baldwin 2009, section 2.1)."""

from typing import Any, ClassVar

import numpy as np
from attrs import define, field, validators

from rteframe import Features, InputError, Pairs, warn
from rteframe_builtin.arrays import CLASSES, ENTAILMENT, NEUTRAL, Bools, Floats
from rteframe_builtin.deciders.cuts import MAIN_METRIC, Cuts, Metric
from rteframe_builtin.deciders.groups import rows_by_group
from rteframe_builtin.deciders.precision import certify, fewest_pairs


@define
class Threshold:
    """Yes where the score is at least a threshold.

    The threshold lies midway between two training scores and maximises the `metric`: accuracy for pairs and
    F1 for search, unless you name one. `value` fixes it instead. `per_group` takes the mean of each group's
    own best threshold. `precision` takes the lowest threshold that meets that target with 95% confidence,
    for when a yes must be trusted.

    With three classes it needs a scorer that gives their probabilities. It takes the likeliest, with no training;
    or, given any option, applies the threshold to entailment's and else takes the likelier of the other two.
    """

    receives: ClassVar[tuple[str, ...]] = ("classes", "metric")
    reads_terms: ClassVar[bool] = False

    metric: Metric | None = None
    value: float | None = None
    per_group: bool = False
    precision: float | None = field(default=None, validator=validators.optional([validators.gt(0), validators.lt(1)]))
    classes: int = 2
    # The threshold that training gave, under "threshold", and the figures that describe it.
    _learned: dict[str, Any] = field(factory=dict, init=False)

    def __attrs_post_init__(self) -> None:
        # The run's metric, which can be called, gives way to the spec.
        tunes = self.per_group or (self.metric is not None and not callable(self.metric))
        ways_to_set_it = [self.value is not None, self.precision is not None, tunes]
        if ways_to_set_it.count(True) > 1:
            raise ValueError("value= and precision= each set the threshold, so neither goes with another option.")

    @property
    def needs_training(self) -> bool:
        if self.value is not None:
            return False
        return self.classes == 2 or bool(self.metric or self.per_group or self.precision)

    @property
    def tunes_metric(self) -> bool:
        return self.value is None and self.precision is None

    def _scores(self, features: Features) -> Floats:
        if self.classes == 3 and tuple(name.rpartition("/")[2] for name in features.columns) != CLASSES:
            raise InputError(
                "threshold knows only two classes, unless one scorer gives all three's probabilities, as nli does. "
                "With --classes 3, use --decider logistic or --decider svm."
            )
        if self.classes == 2 and features.shape[1] != 1:
            raise InputError(
                f"the threshold decider takes one column, and the scorers give {features.shape[1]}. "
                "To combine several, use --decider logistic or --decider svm."
            )
        scores: Floats = features[:, 0]
        return scores

    def fit(self, features: Features, labels: Any, pairs: Pairs) -> None:
        scores = self._scores(features)
        if not self.needs_training:
            return
        entailed = labels if self.classes == 2 else labels == ENTAILMENT
        metric = self.metric or MAIN_METRIC[pairs.task]
        if self.precision is not None:
            self._learned = _for_precision(scores, entailed, pairs, self.precision)
        elif self.per_group:
            self._learned = _mean_of_groups(scores, entailed, pairs, metric)
        else:
            self._learned = _for_metric(scores, entailed, metric)

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Any]:
        scores = self._scores(features)
        summary = self.summary()
        if "threshold" not in summary:
            return scores, features[:].argmax(axis=1)
        # A precision target that is out of reach leaves no threshold.
        threshold = np.inf if summary["threshold"] is None else summary["threshold"]
        yes = scores >= threshold
        if self.classes == 2:
            return scores, yes
        likelier_other = NEUTRAL + features[:, NEUTRAL:].argmax(axis=1)
        return scores, np.where(yes, ENTAILMENT, likelier_other)

    def class_probabilities(self, features: Features, pairs: Pairs) -> Floats:
        """With three classes, these are the scorer's own."""
        return np.asarray(features)

    def summary(self) -> dict[str, Any]:
        return self._learned if self.value is None else {"threshold": self.value}

    def get_state(self) -> dict[str, Any]:
        return dict(self._learned)

    def set_state(self, state: dict[str, Any]) -> None:
        self._learned = dict(state)


def _for_metric(scores: Floats, labels: Bools, metric: Metric) -> dict[str, Any]:
    threshold, reached = Cuts(scores, labels).best(metric)
    if not scores.min() < threshold <= scores.max():
        answer = "no" if threshold > scores.max() else "yes"
        warn(f"no threshold on the training scores beats always saying {answer}, so that is what was learned.")
    # A run's metric in which lower is better comes negated, with a sign of -1.
    reached *= getattr(metric, "sign", 1)
    return {"threshold": threshold, f"training_{metric.replace('-', '_')}": reached}


def _for_precision(scores: Floats, labels: Bools, pairs: Pairs, target: float) -> dict[str, Any]:
    threshold, bound = certify(scores, labels, pairs, target)
    if threshold is None:
        warn(
            f"precision {target} is out of reach: the tested thresholds support at most {bound:.3f}. It takes at "
            f"least {fewest_pairs(target):,} training positives above the threshold, from different texts. "
            "Every answer is no."
        )
    return {
        "threshold": threshold,
        "target_precision": target,
        "out_of_reach": threshold is None,
        "training_lower_bound": bound,
    }


def _mean_of_groups(scores: Floats, labels: Bools, pairs: Pairs, metric: Metric) -> dict[str, Any]:
    mixed = [rows for rows in rows_by_group(pairs).values() if 0 < labels[rows].sum() < len(rows)]
    if not mixed:
        raise InputError("threshold:per_group needs a training group that has both classes.")
    thresholds = [Cuts(scores[rows], labels[rows]).best(metric)[0] for rows in mixed]
    return {"threshold": float(np.mean(thresholds)), "groups_averaged": len(mixed)}
