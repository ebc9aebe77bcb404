"""Scoring a whole side: in batches, on workers, and through the cache."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from attrs import field, frozen

from rteframe._base.arrays import Ints
from rteframe._base.errors import PluginError, ResourceError
from rteframe._base.messages import listing
from rteframe._data.building import CLASSES
from rteframe._data.pairs import Features, Pairs
from rteframe._data.selection import Selection
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime, Value
from rteframe._runtime.usage import collecting_usage
from rteframe._systems.batches import Batch, Gathering, score_batch, score_what_works
from rteframe._systems.caching import CachedScores, charge
from rteframe._systems.failures import SAMPLE, CircuitBreaker, count_failures, naming_the_way_out, sample_first

_LARGEST_BATCH = 65_536
# An interruption loses the call in progress, so a costly scorer gets few pairs at a time.
_COSTLY_BATCH = 16
_TILE_TEXTS = 1024
# A batch's scores, the usage that the scorer reported, and a reason for each pair that failed.
_Outcome: TypeAlias = tuple[Features, Counter[str], list[str]]
_Keep: TypeAlias = Callable[[Sequence[Batch]], None]


def _cut(rows: Ints | None, total: int, size: int) -> list[Any]:
    return [slice(at, at + size) if rows is None else rows[at : at + size] for at in range(0, total, size)]


def _tiled_order(selection: Selection) -> Ints | None:
    """An order of a large topic's pairs in which a batch has few distinct sentences; None where theirs will do.

    As they lie, a batch would be one hypothesis against as many texts as it has pairs, each to be prepared anew.
    """
    layout = selection.side.layout
    if len(selection) <= _LARGEST_BATCH or layout.sizes.max() <= _TILE_TEXTS:
        return None
    blocks = np.array_split(selection.positions, len(selection) // _LARGEST_BATCH)
    small = np.min_scalar_type(len(layout.texts) // _TILE_TEXTS)
    tiles = np.concatenate([(layout.locate(block)[0] // _TILE_TEXTS).astype(small) for block in blocks])
    return np.argsort(tiles, kind="stable")


@frozen(eq=False)
class FittedScorer:
    part: Part
    instance: Any
    # Stands for what it learned from; None for a scorer that does not learn.
    learned: str | None = None
    held: Mapping[str, FittedScorer] = field(factory=dict)
    # What it learned, where that was asked to be kept for saving.
    state: Any = None

    def scores(self, selection: Selection, runtime: Runtime) -> Features:
        if self.learned is None and selection.whole is not None:
            whole = self.scores(selection.whole, runtime)  # Scored once, for all folds.
            return Features(whole[selection.rows], whole.columns)
        return remember(selection, runtime, ("scores", self.part.identity.key, self.learned), self._score_selection)

    def _score_selection(self, selection: Selection, runtime: Runtime) -> Features:
        return self.score(selection.pairs(self.part.view), runtime, _tiled_order(selection), whole_side=True)

    def score(self, pairs: Pairs, runtime: Runtime, order: Ints | None = None, whole_side: bool = False) -> Features:
        """Every column that the scorer gives. `order` is the best one in which to score the rows."""
        if self.part.trait("cache"):
            ledger = CachedScores(self.part, self.learned, pairs, runtime)
            self._work_through(pairs, runtime, ledger.missing(), ledger.keep, whole_side and not ledger.known)
            scores = ledger.scores()
        else:
            gathering = Gathering(self.part, len(pairs))
            self._work_through(pairs, runtime, order, gathering.keep, whole_side)
            scores = gathering.whole
        if runtime.skip_failed:
            count_failures(scores, pairs, runtime)
        return scores

    def _count(self, name: str, default: int) -> int:
        if not isinstance(declared := getattr(self.instance, name, default), Integral) or declared < 1:
            raise PluginError(f"the {name} of {self.part} must be a whole number from 1 up.")
        return int(declared)

    @property
    def _width(self) -> int:
        """A scorer that holds others stays in this thread, and their batches are spread instead."""
        return 1 if self.held else self._count("concurrent_calls", 1)

    def _batch_size(self, pairs: int, runtime: Runtime) -> int:
        costly = self.part.trait("cache") or self._width > 1
        size = _COSTLY_BATCH if costly else min(_LARGEST_BATCH, runtime.batch_size(pairs))
        if not hasattr(self.instance, "score") and (costly or runtime.skip_failed):
            size = 1
        return self._count("pairs_per_call", max(1, size))

    def _work_through(self, pairs: Pairs, runtime: Runtime, rows: Ints | None, keep: _Keep, unproven: bool) -> None:
        """Score some rows, or all, and `keep` each batch as it is done. `unproven` is where none may work."""
        total = len(pairs if rows is None else rows)
        if total and not runtime.may_ask and hasattr(self.instance, "concurrent_calls"):
            raise ResourceError(f"{self.part} would have to ask its service, and the cache lacks the answer.")
        size, sample = self._batch_size(total, runtime), list[Any]()
        if unproven and runtime.skip_failed and total > SAMPLE:
            first, rows = sample_first(np.arange(total) if rows is None else rows)
            sample = _cut(first, SAMPLE, size)
        cuts = sample + _cut(rows, total if rows is None else len(rows), size)
        watch = CircuitBreaker(self.part, runtime, SAMPLE if sample else None)
        work = partial(self._score_rows, pairs, runtime if self.held else Runtime(skip_failed=runtime.skip_failed))
        with runtime.progress(f"scoring with {self.part.name}", total) as advance, naming_the_way_out(runtime):

            def take(finished: Mapping[int, _Outcome]) -> None:
                keep([(cuts[place], scores, usage) for place, (scores, usage, _) in finished.items()])
                for place, (scores, usage, reasons) in finished.items():
                    charge(self.part, usage, runtime)
                    watch.hear(len(scores), reasons, sampled=place < len(sample))
                    advance(len(scores))

            if self._width > 1:
                from rteframe._runtime.threads import in_threads

                in_threads(work, cuts, self._width, take)
            else:
                for place, outcome in runtime.map(work, cuts, needs_cache=bool(self.held)):
                    take({place: outcome})

    def _score_rows(self, pairs: Pairs, runtime: Runtime, rows: Any) -> _Outcome:
        reasons: list[str] = []
        score = score_what_works if runtime.skip_failed else score_batch
        with collecting_usage() as usage, runtime.serving() if self.held else nullcontext():
            return score(self.part, self.instance, pairs.take(rows), reasons), usage, reasons

    def with_columns(self, scores: Features) -> Features:
        """With no pair scored, only what the scorer declares says which columns there would be."""
        if scores.columns:
            return scores
        columns = getattr(self.instance, "class_columns", ()) or ("",)
        return Features(np.full((len(scores), len(columns)), np.nan), columns)

    def sorted_columns(self, scores: Features) -> tuple[list[str], list[str], dict[str, str]]:
        """Of its columns: those that are features; the three classes' probabilities; and tallies, with their words."""
        tallies, classes = (
            dict(getattr(self.instance, "tallies", {})),
            list(getattr(self.instance, "class_columns", ())),
        )
        if classes and not (len(classes) == len(CLASSES) and set(classes) <= set(scores.columns)):
            raise PluginError(
                f"the class_columns of {self.part} must name three of its columns: {listing(scores.columns)}."
            )
        features = [column for column in scores.columns if column not in tallies and column not in classes]
        return [*classes[:1], *features], classes, {c: words for c, words in tallies.items() if c in scores.columns}


def remember(
    selection: Selection, runtime: Runtime, key: object, compute: Callable[[Selection, Runtime], Value]
) -> Value:
    # What is learned in a fold is not kept: there may be hundreds of folds.
    work = partial(compute, selection, runtime)
    return work() if selection.is_fold else runtime.remember((selection.key, key), work)
