"""Support vector machines, one a subtask (Malakasiotis and Androutsopoulos 2007, section 2.2)."""

from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from attrs import define, field, validators

from rteframe import Features, InputError, Pairs, parallel_map, warn
from rteframe_builtin.arrays import CLASSES, ENTAILMENT, Bools, Floats, Ints, ratio
from rteframe_builtin.deciders.cuts import Metric
from rteframe_builtin.deciders.feature_groups import group_columns, parse_sets, select_forward
from rteframe_builtin.deciders.grid_search import C_GRID, GAMMA_GRID, Choice, Splits, grid_search
from rteframe_builtin.deciders.groups import rows_by_group
from rteframe_builtin.deciders.libsvm import solve
from rteframe_builtin.deciders.machine import Machine, platt_slope

MOST_ROWS = 5_000
MOST_ROWS_LEAVING_ONE_OUT = 500
_ALL = "all"
_POSITIVE_NUMBERS: Any = validators.deep_iterable(validators.gt(0), validators.min_len(1))


class _Training(NamedTuple):
    """The training side's features and labels, and the columns of each feature group. It is saved by these names."""

    values: Floats
    labels: Any
    groups: dict[str, list[int]]

    def columns(self, names: list[str]) -> list[int]:
        return [column for name in names for column in self.groups[name]]

    def scaling(self) -> tuple[Floats, Floats]:
        """The middle and the scale that take each feature to [-1, 1]."""
        low, high = self.values.min(axis=0), self.values.max(axis=0)
        return (low + high) / 2, ratio(np.full(len(low), 2.0), high - low)


@define
class Svm:
    """RBF support vector machines, tuned by grid search.

    Features are scaled to [-1, 1] by the training set's range. `c` and `gamma` are the grid, and `folds`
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
    # Each subtask's model: one machine, or one for each of three classes.
    _models: dict[str, list[Machine]] = field(factory=dict, init=False)
    # It is kept because a subtask that training lacked needs a model of all the pairs.
    _training: _Training = field(factory=lambda: _Training(np.empty((0, 0)), np.empty(0), {}), init=False)

    def __attrs_post_init__(self) -> None:
        if isinstance(self.folds, int) and self.folds < 2:
            raise ValueError("folds= takes a number from 2 up, or loo.")

    @property
    def tunes_metric(self) -> bool:
        """The metric chooses among settings, so there must be several."""
        return len(self.c) > 1 or len(self.gamma) > 1 or self.select

    def feature_groups(self, features: Features) -> dict[str, list[int]]:
        """The columns of each feature group, which an ablation can drop in turn."""
        return group_columns(features, self.groups)

    def _subtasks(self, pairs: Pairs) -> dict[str, Ints]:
        """The rows of each subtask. Search topics never recur in the test data, so they get no models of their own."""
        if self.per_group and pairs.task == "pairs":
            return rows_by_group(pairs)
        return {_ALL: np.arange(len(pairs))}

    def fit(self, features: Features, labels: Any, pairs: Pairs) -> None:
        self._training = _Training(np.asarray(features), labels, self.feature_groups(features))
        self._models = {}
        subtasks = self._subtasks(pairs)
        unused = parse_sets(self.sets, len(self._training.groups)).keys() - subtasks.keys()
        if unused:
            warn(f"svm: sets= has no effect for {', '.join(sorted(unused))}, as training has no such subtask.")
        trainable = {name: rows for name, rows in subtasks.items() if self._is_trainable(labels[rows])}
        self._check_size(max(map(len, trainable.values()), default=0))
        models = parallel_map(self._train_model, list(trainable.items()))
        self._models = dict(zip(trainable, models, strict=True))

    def _is_trainable(self, labels: Any) -> bool:
        return bool(np.bincount(labels.astype(int), minlength=self.classes).min() >= 2)

    def _check_size(self, rows: int) -> None:
        if self.folds == "loo":
            most, limit = MOST_ROWS_LEAVING_ONE_OUT, "its limit with folds=loo"
        else:
            most, limit = MOST_ROWS, "its limit"
        if rows > most:
            raise InputError(
                f"svm would tune a model on {rows:,} rows, and {limit} is {most:,}. "
                "Use --decider logistic, or fewer rows with --retriever or --limit."
            )

    def _train_model(self, subtask: tuple[str, Ints]) -> list[Machine]:
        name, rows = subtask
        labels = self._training.labels[rows]
        positive_labels = [True] if self.classes == 2 else range(len(CLASSES))
        return [self._train_machine(name, rows, labels == positive) for positive in positive_labels]

    def _splits(self, labels: Bools) -> Splits:
        from sklearn.model_selection import LeaveOneOut, StratifiedKFold

        if self.folds == "loo":
            return list(LeaveOneOut().split(labels))
        folds = min(self.folds, labels.sum(), (~labels).sum())
        return list(StratifiedKFold(folds, shuffle=True, random_state=self.seed).split(labels, labels))

    def _groups_for(self, subtask: str) -> list[str]:
        """The feature groups that a subtask may use."""
        groups = self._training.groups
        numbers = parse_sets(self.sets, len(groups)).get(subtask, range(len(groups)))
        offered = [name for number, name in enumerate(groups) if number in numbers and groups[name]]
        if not offered:
            raise InputError(f"svm: the feature groups of {subtask} match no feature.")
        return offered

    def _train_machine(self, subtask: str, rows: Ints, labels: Bools) -> Machine:
        training = self._training
        middle, scale = training.scaling()
        scaled = (training.values[rows] - middle) * scale
        splits = self._splits(labels)

        def tune(groups: list[str]) -> Choice:
            return grid_search(scaled[:, training.columns(groups)], labels, splits, self.c, self.gamma, self.metric)

        offered = self._groups_for(subtask)
        kept, choice = select_forward(offered, self.start if self.select else len(offered), tune)
        columns = training.columns(kept)
        values = np.ascontiguousarray(scaled[:, columns])
        solution = solve(values, labels, choice.c, kernel="rbf", gamma=choice.gamma)
        return Machine(
            support_vectors=values[solution.support_rows],
            multipliers=solution.multipliers,
            intercept=solution.intercept,
            columns=columns,
            middle=middle,
            scale=scale,
            slope=platt_slope(choice.held_out, labels),
            c=choice.c,
            gamma=choice.gamma,
            cv_accuracy=choice.accuracy,
            groups=kept,
        )

    def _model_for(self, subtask: str) -> list[Machine]:
        """The subtask's own model, or else one of all the training pairs, which is trained when first needed."""
        if subtask in self._models:
            return self._models[subtask]
        if subtask != _ALL:
            warn(f"svm: training lacks the subtask {subtask!r}, or has too little of it, so a model of all decides.")
        if _ALL not in self._models:
            labels = self._training.labels
            if not self._is_trainable(labels):
                raise InputError("svm needs at least two training pairs of each class.")
            self._check_size(len(labels))
            self._models[_ALL] = self._train_model((_ALL, np.arange(len(labels))))
        return self._models[_ALL]

    def decide(self, features: Features, pairs: Pairs) -> tuple[Floats, Any]:
        from scipy.special import expit

        logits = np.empty((len(pairs), 1 if self.classes == 2 else len(CLASSES)))
        for name, rows in self._subtasks(pairs).items():
            logits[rows] = np.column_stack([machine.logits(features[rows]) for machine in self._model_for(name)])
        entailment = logits[:, ENTAILMENT]
        if self.classes == 2:
            return expit(entailment), entailment > 0
        return ratio(expit(entailment), expit(logits).sum(axis=1)), logits.argmax(axis=1)

    def summary(self) -> dict[str, Any]:
        summaries = {}
        for subtask, machines in self._models.items():
            titles = [subtask] if self.classes == 2 else [f"{subtask}, {name}" for name in CLASSES]
            for title, machine in zip(titles, machines, strict=True):
                summaries[title] = machine.summary()
        return {"model": summaries}

    def get_state(self) -> dict[str, Any]:
        models = {name: [machine._asdict() for machine in machines] for name, machines in self._models.items()}
        return {"models": models, "training": self._training._asdict()}

    def set_state(self, state: dict[str, Any]) -> None:
        models = state["models"]
        self._models = {name: [Machine(**fields) for fields in machines] for name, machines in models.items()}
        self._training = _Training(**state["training"])
