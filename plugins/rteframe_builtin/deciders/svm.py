"""Support vector machines, one a subtask (Malakasiotis and Androutsopoulos 2007, section 2.2)."""

from __future__ import annotations

from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from attrs import define, field, validators

from rteframe import Features, InputError, Pairs, parallel_map, warn
from rteframe_builtin.arrays import CLASSES, Bools, Floats, ratio
from rteframe_builtin.deciders.cuts import Metric
from rteframe_builtin.deciders.feature_groups import group_columns, parse_sets, select_forward
from rteframe_builtin.deciders.grid_search import C_GRID, GAMMA_GRID, Choice, grid_search
from rteframe_builtin.deciders.groups import rows_by_group

MOST_ROWS = 5_000
MOST_ROWS_LEAVING_ONE_OUT = 500
_ALL = "all"
_KERNEL_CELLS = 2_000_000
_SLOPES = (0.01, 100.0)
_POSITIVE_NUMBERS: Any = validators.deep_iterable(validators.gt(0), validators.min_len(1))


class _Model(NamedTuple):
    """One class against the rest."""

    support: Floats
    multipliers: Floats
    intercept: float
    columns: list[int]
    middle: Floats
    scale: Floats
    slope: float
    summary: dict[str, Any]

    def logits(self, values: Floats) -> Floats:
        from scipy.spatial.distance import cdist

        scaled = ((values - self.middle) * self.scale)[:, self.columns]
        blocks = np.array_split(scaled, len(scaled) * len(self.support) // _KERNEL_CELLS + 1)
        kernels = (np.exp(-self.summary["gamma"] * cdist(block, self.support, "sqeuclidean")) for block in blocks)
        margins: Floats = (
            np.concatenate([(kernel * self.multipliers).sum(axis=1) for kernel in kernels]) + self.intercept
        )
        return self.slope * margins


def _slope(margins: Floats, labels: Bools) -> float:
    """Platt's scaling without its offset: margins become probabilities, and 0.5 stays the boundary."""
    from scipy.optimize import minimize_scalar

    targets = np.where(labels, (labels.sum() + 1) / (labels.sum() + 2), 1 / ((~labels).sum() + 2))

    def loss(slope: float) -> float:
        return float((np.logaddexp(0, slope * margins) - targets * slope * margins).sum())

    return float(minimize_scalar(loss, bounds=_SLOPES, method="bounded").x)


@define
class Svm:
    """RBF support vector machines, tuned by grid search.

    Features are scaled to [-1, 1] by the training side's range. `c` and `gamma` are the grid, and `folds`
    a number or `loo` for leave-one-out. A pairs dataset gets a model for each subtask, unless `per_group=false`.
    The search maximises accuracy, unless you name a `metric`.

    `groups` are patterns over the features' names, each a feature group; by default each scorer is one.
    `select` begins with the first `start` groups and keeps each later one that raises the cross-validated
    accuracy. `sets` gives subtasks their groups by number, as in `sets=QA=1 2+IR=1 3`.

    With three classes there is a machine for each against the rest, and the surest wins.
    """

    receives: ClassVar[tuple[str, ...]] = ("classes", "metric")
    reads_terms: ClassVar[bool] = False
    libraries: ClassVar[tuple[str, ...]] = ("scikit-learn",)

    c: tuple[float, ...] = field(default=C_GRID, validator=_POSITIVE_NUMBERS)
    gamma: tuple[float, ...] = field(default=GAMMA_GRID, validator=_POSITIVE_NUMBERS)
    folds: int | Literal["loo"] = 5
    per_group: bool = True
    groups: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    select: bool = False
    start: int = field(default=2, validator=validators.ge(1))
    seed: int = 0
    metric: Metric | None = None
    classes: int = 2
    _models: dict[str, list[_Model]] = field(factory=dict, init=False)
    _training: Any = field(default=None, init=False)

    def __attrs_post_init__(self) -> None:
        if isinstance(self.folds, int) and self.folds < 2:
            raise ValueError("folds= takes a number from 2 up, or loo.")

    @property
    def tunes_metric(self) -> bool:
        """The metric chooses among settings, so there must be several."""
        return len(self.c) > 1 or len(self.gamma) > 1 or self.select

    def _subtasks(self, pairs: Pairs) -> dict[str, Any]:
        # Search topics never recur in the test data, so they get no models of their own.
        return rows_by_group(pairs) if self.per_group and pairs.task == "pairs" else {_ALL: np.arange(len(pairs))}

    def fit(self, features: Features, labels: Any, pairs: Pairs) -> None:
        self._training = np.asarray(features), labels, group_columns(features, self.groups)
        self._models = {}
        subtasks = [(name, rows) for name, rows in self._subtasks(pairs).items() if self._trainable(labels[rows])]
        unused = parse_sets(self.sets, len(self._training[2])).keys() - self._subtasks(pairs).keys()
        if unused:
            warn(f"svm: sets= has no effect for {', '.join(sorted(unused))}, as training has no such subtask.")
        self._check_size(max((len(rows) for _, rows in subtasks), default=0))
        self._models = dict(zip(dict(subtasks), parallel_map(self._train, subtasks), strict=True))

    def _trainable(self, labels: Any) -> bool:
        return bool(np.bincount(labels.astype(int), minlength=self.classes).min() >= 2)

    def _check_size(self, rows: int) -> None:
        most, how = (MOST_ROWS_LEAVING_ONE_OUT, " with folds=loo") if self.folds == "loo" else (MOST_ROWS, "")
        if rows > most:
            raise InputError(
                f"svm would tune a model on {rows:,} rows, and its limit{how} is {most:,}. "
                "Use --decider logistic, or fewer rows with --retriever or --limit."
            )

    def _train(self, subtask: tuple[str, Any]) -> list[_Model]:
        name, rows = subtask
        labels = self._training[1][rows]
        return [self._train_one(name, rows, labels == each) for each in ([True] if self.classes == 2 else range(3))]

    def _train_one(self, name: str, rows: Any, labels: Bools) -> _Model:
        from sklearn.model_selection import LeaveOneOut, StratifiedKFold
        from sklearn.svm import SVC

        values, groups = self._training[0][rows], self._training[2]
        low, high = self._training[0].min(axis=0), self._training[0].max(axis=0)
        middle, scale = (low + high) / 2, ratio(np.full(len(low), 2.0), high - low)
        scaled = (values - middle) * scale
        splitter = LeaveOneOut()
        if self.folds != "loo":
            folds = min(self.folds, labels.sum(), (~labels).sum())
            splitter = StratifiedKFold(folds, shuffle=True, random_state=self.seed)
        splits = list(splitter.split(scaled, labels))

        def columns(names: list[str]) -> list[int]:
            return [column for each in names for column in groups[each]]

        def tune(names: list[str]) -> Choice:
            return grid_search(scaled[:, columns(names)], labels, splits, self.c, self.gamma, self.metric)

        numbers = parse_sets(self.sets, len(groups)).get(name, range(len(groups)))
        offered = [each for number, each in enumerate(groups) if number in numbers and groups[each]]
        if not offered:
            raise InputError(f"svm: the feature groups of {name} match no feature.")
        kept, choice = select_forward(offered, self.start if self.select else len(offered), tune)
        machine = SVC(C=choice.c, gamma=choice.gamma).fit(scaled[:, columns(kept)], labels)
        summary = {"features": len(columns(kept)), "c": choice.c, "gamma": choice.gamma, "cv_accuracy": choice.accuracy}
        fitted = machine.support_vectors_, machine.dual_coef_[0], float(machine.intercept_[0])
        slope = _slope(choice.held_out, labels)
        return _Model(*fitted, columns(kept), middle, scale, slope, summary | {"groups": kept})

    def _model_for(self, subtask: str) -> list[_Model]:
        if subtask in self._models:
            return self._models[subtask]
        if subtask != _ALL:
            warn(f"svm: training lacks the subtask {subtask!r}, or has too little of it, so a model of all decides.")
        if _ALL not in self._models:
            labels = self._training[1]
            if not self._trainable(labels):
                raise InputError("svm needs at least two training pairs of each class.")
            self._check_size(len(labels))
            self._models[_ALL] = self._train((_ALL, np.arange(len(labels))))
        return self._models[_ALL]

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Any]:
        from scipy.special import expit

        logits = np.empty((len(pairs), 1 if self.classes == 2 else 3))
        for name, rows in self._subtasks(pairs).items():
            logits[rows] = np.column_stack([model.logits(features[rows]) for model in self._model_for(name)])
        if self.classes == 2:
            return expit(logits[:, 0]), logits[:, 0] > 0
        return ratio(expit(logits[:, 0]), expit(logits).sum(axis=1)), logits.argmax(axis=1)

    def summary(self) -> dict[str, Any]:
        titles = [""] if self.classes == 2 else [f", {each}" for each in CLASSES]
        named = ((name, zip(titles, models, strict=True)) for name, models in self._models.items())
        return {"model": {name + title: model.summary for name, models in named for title, model in models}}

    def get_state(self) -> dict[str, Any]:
        """The training scores are kept, as a subtask that training lacked needs a model of them all."""
        return {
            "models": {name: list(map(tuple, each)) for name, each in self._models.items()},
            "training": self._training,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self._models = {name: [_Model(*model) for model in each] for name, each in state["models"].items()}
        self._training = state["training"]
