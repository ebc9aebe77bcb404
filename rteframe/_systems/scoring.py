"""A fitted scorer, and the scores that it gives a side."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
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
from rteframe._runtime.usage import collecting_usage
from rteframe._systems.batching import CLAIMS_BATCH, Batcher, tiled_order
from rteframe._systems.caching import CachedScores, charge
from rteframe._systems.claim_calls import PairClaims, call_for_claims, claim_scores
from rteframe._systems.failures import record_failed_pairs
from rteframe._systems.score_matrix import Batch, ScoreMatrix, take_rows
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


class ScoresAndClaims(NamedTuple):
    """A row of scores for each pair, and each pair's claims."""

    scores: Features
    claims: Sequence[PairClaims]

    @property
    def has_claims(self) -> bool:
        return any(of_pair.claims for of_pair in self.claims)

    def take(self, rows: Ints) -> ScoresAndClaims:
        return ScoresAndClaims(take_rows(self.scores, rows), [self.claims[row] for row in rows.tolist()])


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

        has_scores = (selection.key, self._key("scores")) in runtime.remembered
        if not has_scores and (selection.key, self._key("scores and claims")) in runtime.remembered:
            return self.scores_with_claims(selection, runtime).scores

        def compute() -> Features:
            pairs = selection.pairs(self.part.view)
            return self.score_pairs(pairs, runtime, tiled_order(selection), whole_side=True)

        return remember(selection, runtime, self._key("scores"), compute)

    def scores_with_claims(self, selection: Selection, runtime: Runtime) -> ScoresAndClaims:
        """As `scores`, with each pair's claims from the same pass. The scorer must have `score_from_claims`."""
        if self.training_key is None and selection.whole is not None and selection.rows is not None:
            return self.scores_with_claims(selection.whole, runtime).take(selection.rows)

        def compute() -> ScoresAndClaims:
            pairs = selection.pairs(self.part.view)
            return self.score_pairs_with_claims(pairs, runtime, tiled_order(selection), whole_side=True)

        return remember(selection, runtime, self._key("scores and claims"), compute)

    def claims(self, selection: Selection, runtime: Runtime) -> list[PairClaims]:
        """The claims of pairs that have been scored already. They are worked out once in a job."""
        pairs = selection.pairs(self.part.view)
        return remember(selection, runtime, self._key("claims"), partial(self.claims_of_pairs, pairs, runtime))

    def _key(self, result: str) -> tuple[str, str, str | None]:
        return result, self.part.identity.key, self.training_key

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

    def score_pairs_with_claims(
        self, pairs: Pairs, runtime: Runtime, order: Ints | None = None, whole_side: bool = False
    ) -> ScoresAndClaims:
        """As `score_pairs`, by way of `score_from_claims`. The cache holds no claims, so only inner scorers use it."""
        matrix = ScoreMatrix(self.part, len(pairs))
        claims = [PairClaims()] * len(pairs)
        every_row = np.arange(len(pairs))

        def store(batches: Sequence[Batch]) -> None:
            matrix.add(batches)
            for batch in batches:
                for row, of_pair in zip(every_row[batch.rows].tolist(), batch.claims, strict=True):
                    claims[row] = of_pair

        batcher = Batcher(self.part, self.instance, self.tags, runtime, with_claims=True)
        batcher.run(pairs, order, store, try_sample=whole_side)
        if runtime.skip_failed:
            record_failed_pairs(matrix.scores, pairs, runtime)
        return ScoresAndClaims(matrix.scores, claims)

    def claims_of_pairs(self, pairs: Pairs, runtime: Runtime) -> list[PairClaims]:
        """Each pair's claims. This stays in the process that has the cache, so no inner scorer is paid twice."""
        size = self.tags.pairs_per_call or CLAIMS_BATCH
        by_pair: list[PairClaims] = []
        with runtime.progress("finding evidence", len(pairs)) as advance:
            for start in range(0, len(pairs), size):
                batch = pairs.take(slice(start, start + size))
                with collecting_usage() as usage, runtime.as_current():
                    by_pair += call_for_claims(self.part, self.instance, batch)[1]
                charge(self.part, usage, runtime)
                advance(len(batch))
        return by_pair

    def claim_scores(self, given: ScoresAndClaims, pairs: Pairs) -> Features:
        """A row for each claim of the pairs, with the columns of their scores less the tallies."""
        tallies = self.tags.tallies
        columns = [name for name in given.scores.columns if name not in tallies]
        return claim_scores(self.part, given.claims, columns, pairs)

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
