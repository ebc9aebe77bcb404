"""A fitted scorer, and the scores that it gives a side."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from attrs import field, frozen

from rteframe._base.arrays import Ints
from rteframe._base.errors import PluginError
from rteframe._base.messages import listing
from rteframe._data.classes import CLASSES
from rteframe._data.pairs import Features, Pairs
from rteframe._data.selection import Selection
from rteframe._parts.part import Part
from rteframe._parts.tags import Tags
from rteframe._runtime.runtime import Runtime, Value
from rteframe._systems.batching import Batcher, tiled_order
from rteframe._systems.caching import CachedScores
from rteframe._systems.failures import record_failed_pairs
from rteframe._systems.score_matrix import ScoreMatrix, take_rows
from rteframe._systems.state_codec import State


class ColumnRoles(NamedTuple):
    """A scorer's columns by what they are for."""

    # The probabilities of the three classes, in the order of `CLASSES`, or none.
    classes: tuple[str, ...]
    # The scores that are neither those nor tallies.
    others: list[str]

    @property
    def two_way(self) -> list[str]:
        """The features for two classes. Of the three probabilities, only that of entailment is one."""
        return [*self.classes[:1], *self.others]

    @property
    def usual_class_names(self) -> dict[str, str]:
        return dict(zip(self.classes, CLASSES, strict=False))


@frozen(eq=False)
class FittedScorer:
    """A scorer's instance, ready to score."""

    part: Part
    instance: Any
    # Stands for what it learned from; None for a scorer that does not learn.
    training_key: str | None = None
    inner_scorers: Mapping[str, FittedScorer] = field(factory=dict)
    # What it learned, where that was captured for saving.
    state: State | None = None
    tags: Tags = field(init=False)

    @tags.default
    def _tags_of_instance(self) -> Tags:
        return self.part.tags_of(self.instance)

    def scores(self, selection: Selection, runtime: Runtime) -> Features:
        """Every column for the pairs of a selection. They are worked out once in a job."""
        if self.training_key is None and selection.whole is not None and selection.rows is not None:
            # A scorer that does not learn gives every fold the same scores.
            return take_rows(self.scores(selection.whole, runtime), selection.rows)

        def compute() -> Features:
            pairs = selection.pairs(self.part.view)
            return self.score_pairs(pairs, runtime, tiled_order(selection), whole_side=True)

        return remember(selection, runtime, ("scores", self.part.identity.key, self.training_key), compute)

    def score_pairs(
        self, pairs: Pairs, runtime: Runtime, order: Ints | None = None, whole_side: bool = False
    ) -> Features:
        """Every column for some pairs. `order` is the best one in which to score the rows."""
        batcher = Batcher(self.part, self.instance, self.tags, runtime)
        if self.part.tags.cache:
            cached = CachedScores(self.part, self.training_key, pairs, runtime)
            # A cached score shows that the scorer can work.
            batcher.run(pairs, cached.missing_rows(), cached.add, try_sample=whole_side and cached.is_empty)
            scores = cached.scores()
        else:
            matrix = ScoreMatrix(self.part, len(pairs))
            batcher.run(pairs, order, matrix.add, try_sample=whole_side)
            scores = matrix.scores
        if runtime.skip_failed:
            record_failed_pairs(scores, pairs, runtime)
        return scores

    def with_columns(self, scores: Features) -> Features:
        """The scores; or, if no pair was scored and so there are no columns, NaN in those that the scorer declares."""
        if scores.columns:
            return scores
        columns = self.tags.class_columns or ("",)
        return Features(np.full((len(scores), len(columns)), np.nan), columns)

    def column_roles(self, scores: Features) -> ColumnRoles:
        classes = self.tags.class_columns
        if classes and not (len(classes) == len(CLASSES) and set(classes) <= set(scores.columns)):
            raise PluginError(
                f"the class_columns of {self.part} must name three of its columns: {listing(scores.columns)}."
            )
        tallies = self.tags.tallies
        others = [column for column in scores.columns if column not in tallies and column not in classes]
        return ColumnRoles(classes, others)


def remember(selection: Selection, runtime: Runtime, key: object, compute: Callable[[], Value]) -> Value:
    """Compute something of a selection once in a job. A fold's results are not kept, as there may be hundreds."""
    if selection.is_fold:
        return compute()
    return runtime.remember((selection.key, key), compute)
