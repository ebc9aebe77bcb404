"""A run: what is said of it, and its decisions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from attrs import field, frozen

from rteframe._base.arrays import Bools, Ints
from rteframe._data.columns import Columns, columns_of
from rteframe._data.decisions import Decisions, Findings
from rteframe._data.layout import Task
from rteframe._data.side import Side
from rteframe._data.splits import related_to
from rteframe._metrics.released import Figures
from rteframe._store.released_folds import released_folds


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


@frozen(kw_only=True, eq=False)
class Record:
    """What `run.json` holds. A new field needs a default, which is what earlier runs get."""

    id: str
    name: str
    signature: str
    table: str
    task: Task
    protocol: str
    classes: int = 2
    limit: int | None = None
    train_limit: int | None = None
    # The column that gave the test side's units.
    unit: str | None = None
    benchmark: str | None = None
    train: dict[str, Any] | None = None
    test: dict[str, Any]
    metrics: Figures
    # True for a run that has confidences and yet no AP.
    scored_without_ranking: bool = False
    baseline: float
    # The place in `CLASSES` of the answer that the baseline always gives.
    majority: int | None = None
    groups: dict[str, Figures]
    group_sizes: dict[str, dict[str, Any]]
    retriever: dict[str, float] | None = None
    features: list[str] = field(factory=list)
    # Under cross-validation this is the summary of a fit on all rows, and the folds' own follow.
    decider: dict[str, Any] = field(factory=dict)
    fold_deciders: list[dict[str, Any]] = field(factory=list)
    precision_interval: list[float] | None = None
    seconds: float | None = None
    from_cache: int = 0
    # Whether `seconds` includes the time that the scores from the cache once took.
    cache_is_timed: bool = False
    created: str = field(factory=now)
    notes: list[str] = field(factory=list)
    # What casts doubt on the figures. They are shown wherever the figures are.
    warnings: list[str] = field(factory=list)
    # Whether the user chose the name. None for imported predictions, and for the runs of releases before 0.3.0.
    name_is_given: bool | None = None
    # Plain values of its parts, such as `LogisticRegression.C`, which tell it from other systems of its name.
    settings: dict[str, str] = field(factory=dict)
    # The sums of what its scorers reported, and how many test and training pairs they could not score.
    usage: dict[str, float] = field(factory=dict)
    failed: int = 0
    failed_in_training: int = 0
    # The files that it was made from.
    inputs: list[str] = field(factory=list)
    # What is needed to fit the system again; None for imported predictions.
    recipe: dict[str, Any] | None = None

    @property
    def is_complete(self) -> bool:
        """Whether every pair was scored. If not, the same run may do better another time."""
        return not (self.failed or self.failed_in_training)

    @property
    def ranked(self) -> bool:
        """Whether it has confidences, and not only decisions."""
        return self.metrics["average_precision"] is not None or self.scored_without_ranking


@frozen(slots=False, eq=False)
class Result:
    record: Record
    load: Callable[[], Decisions]
    # The files that it was made from, the first being its folder if it was read from a store.
    inputs: Sequence[str | Path] = ()
    # A stored run can be read in part.
    load_on: Callable[[Side, bool], Decisions] | None = None
    load_columns: Callable[[], Columns] | None = None
    load_findings: Callable[[], Findings | None] | None = None

    @cached_property
    def decisions(self) -> Decisions:
        return self.load()

    def on(self, side: Side, ranked: bool = True) -> Decisions:
        """Its decisions, given the side of any run of its table. A stored run's are read anew, and not kept.

        Unless they are to be `ranked`, the confidences may be left unread.
        """
        return self.load_on(side, ranked) if self.load_on and "decisions" not in vars(self) else self.decisions

    def folds(self) -> Ints | None:
        """The fold of each hypothesis; None unless the run was cross-validated here."""
        recipe = self.record.recipe
        if not recipe or not recipe["cv"]:
            return None
        if self.decisions.folds is not None:
            return self.decisions.folds
        return released_folds(self.decisions.side, recipe["cv"], recipe["seed"], self.record.table)

    def withheld(self, fold: int) -> Bools:
        """The hypotheses that a fold's system was not trained on: the fold's own, and any that are related to them."""
        own: Bools = np.asarray(self.folds() == fold)
        return own if self.decisions.folds is None else related_to(self.decisions.side, own)

    def columns(self) -> Columns:
        """Those of the table that its test side was read from."""
        return self.load_columns() if self.load_columns else columns_of(self.decisions.side)

    def findings(self) -> Findings | None:
        """Its claims and their evidence, which `on` may leave unread."""
        return self.load_findings() if self.load_findings else self.decisions.findings
