"""Scoring a whole side: in batches, on workers, and through the cache."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
from attrs import field, frozen

from rteframe._base.arrays import Ints
from rteframe._base.errors import PluginError
from rteframe._base.messages import listing, warn
from rteframe._data.building import CLASSES
from rteframe._data.pairs import Features, Pairs
from rteframe._data.selection import Selection
from rteframe._parts.part import Part
from rteframe._runtime.runtime import Runtime, Value
from rteframe._runtime.usage import collecting_usage
from rteframe._systems.batches import gather, score_batch, score_what_works
from rteframe._systems.caching import Batch, charge, through_cache

_LARGEST_BATCH = 65_536
# An interruption loses the call in progress, so a costly scorer gets few pairs at a time.
_COSTLY_BATCH = 16
_TILE_TEXTS = 1024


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
        scores = self.score(selection.pairs(self.part.view), runtime, _tiled_order(selection))
        if runtime.skip_failed and np.isnan(scores[:]).all() and not selection.is_fold:
            raise PluginError(
                f"{self.part} could score none of the {len(selection):,} pairs, so there is nothing to go on."
            )
        return scores

    def score(self, pairs: Pairs, runtime: Runtime, order: Ints | None = None) -> Features:
        """Every column that the scorer gives. `order` is the best one in which to score the rows."""
        if self.part.trait("cache"):
            return through_cache(self.part, self.learned, pairs, runtime, partial(self._batches, pairs, runtime))
        batches = self._batches(pairs, runtime, order)
        return gather(self.part, len(pairs), ((rows, scores) for rows, scores, _ in batches))

    def _batch_size(self, pairs: int, runtime: Runtime) -> int:
        size = _COSTLY_BATCH if self.part.trait("cache") else min(_LARGEST_BATCH, runtime.batch_size(pairs))
        if not hasattr(self.instance, "score") and (self.part.trait("cache") or runtime.skip_failed):
            size = 1
        return max(1, int(getattr(self.instance, "pairs_per_call", size)))

    def _batches(self, pairs: Pairs, runtime: Runtime, rows: Ints | None) -> Iterator[Batch]:
        """Some rows, or all, batch by batch as each is done."""
        total, reasons = len(pairs if rows is None else rows), list[str]()
        size = self._batch_size(total, runtime)
        cuts = [slice(at, at + size) if rows is None else rows[at : at + size] for at in range(0, total, size)]
        work = partial(self._score_rows, pairs, runtime if self.held else Runtime(skip_failed=runtime.skip_failed))
        if (width := int(getattr(self.instance, "concurrent_calls", 1))) > 1 and not self.held:
            from rteframe._runtime.threads import in_threads

            finished = in_threads(work, cuts, width)
        else:
            # A scorer that holds others stays here, and their batches are spread instead.
            finished = runtime.map(work, cuts, needs_cache=bool(self.held))
        with runtime.progress(f"scoring with {self.part.name}", total) as advance:
            for place, (scores, usage, why) in finished:
                charge(self.part, usage, runtime)
                if why and not reasons:
                    warn(f"{why[0]} That pair, and any other that fails, counts as a no.")
                reasons += why
                advance(len(scores))
                yield cuts[place], scores, usage

    def _score_rows(self, pairs: Pairs, runtime: Runtime, rows: Any) -> tuple[Features, Counter[str], list[str]]:
        reasons: list[str] = []
        with collecting_usage() as usage, runtime.serving() if self.held else nullcontext():
            if runtime.skip_failed:
                return score_what_works(self.part, self.instance, pairs.take(rows), reasons), usage, reasons
            return score_batch(self.part, self.instance, pairs.take(rows)), usage, reasons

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
