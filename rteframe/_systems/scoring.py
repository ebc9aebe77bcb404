"""Scoring a whole side: in batches, on workers, and through the cache."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._base.errors import PluginError
from rteframe._data.layout import Layout
from rteframe._data.pairs import Features, Pairs
from rteframe._data.selection import Selection
from rteframe._parts import first_release
from rteframe._parts.part import Part
from rteframe._runtime.cache import CachedRow, ScoreCache, cache_key
from rteframe._runtime.runtime import Runtime, Value
from rteframe._systems.batches import score_batch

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
    # The key of the pairs that it learned from; None for a scorer that does not learn.
    learned: str | None = None

    @property
    def tallies(self) -> Mapping[str, str]:
        """Columns that are counted and reported, with the words for each, and are no features."""
        return dict(getattr(self.instance, "tallies", {}))

    def scores(self, selection: Selection, runtime: Runtime) -> Features:
        if self.learned is None and selection.whole is not None:
            whole = self.scores(selection.whole, runtime)  # Scored once, for all folds.
            return Features(whole[selection.rows], whole.columns)
        score = self._through_cache if self.part.trait("cache") else self._directly
        return remember(selection, runtime, ("scores", self.part.identity.key, self.learned), score)

    def _directly(self, selection: Selection, runtime: Runtime) -> Features:
        values: Floats | None = None
        order, size = _tiled_order(selection), min(_LARGEST_BATCH, runtime.batch_size(len(selection)))
        positions = selection.positions if order is None else selection.positions[order]
        for rows, batch in self._batches(selection, positions, size, runtime):
            if values is None:
                values = np.empty((len(selection), len(batch.columns)))
            values[rows if order is None else order[rows]] = batch
        assert values is not None
        return Features(values, batch.columns)

    def _through_cache(self, selection: Selection, runtime: Runtime) -> Features:
        """Each distinct pair of strings is scored once, unless the cache has it already."""
        texts, hypotheses = selection.side.layout.strings(selection.positions)
        keys = list(map(partial(cache_key, f"{self.part.identity.key} {self.learned}"), texts, hypotheses))
        known = self._cached(runtime.cache, dict(zip(keys, zip(texts, hypotheses, strict=True), strict=True)))
        for held in known.values():
            runtime.owed.update({"cached": 1, **(held.cost or {"untimed": 1})})
        missing = list({key: row for row, key in enumerate(keys) if key not in known}.values())
        # Pairs of like length go together, which spares a neural model most of its padding.
        missing.sort(key=lambda row: len(texts[row]) + len(hypotheses[row]))
        size, started = _COSTLY_BATCH if hasattr(self.instance, "score") else 1, time.perf_counter()
        for rows, batch in self._batches(selection, selection.positions[missing], size, runtime):
            cost = {"seconds": (time.perf_counter() - started) / len(batch)}
            named = (CachedRow(dict(zip(batch.columns, row, strict=True)), cost) for row in batch.tolist())
            fresh = dict(zip((keys[row] for row in missing[rows]), named, strict=True))
            if runtime.cache:
                runtime.cache.put(fresh)
            known |= fresh
            started = time.perf_counter()
        columns = tuple(known[keys[0]].columns)
        if any(tuple(held.columns) != columns for held in known.values()):
            raise self._unsteady_columns()
        return Features(np.array([list(known[key].columns.values()) for key in keys]), columns)

    def _cached(self, cache: ScoreCache | None, pairs: Mapping[bytes, tuple[str, str]]) -> dict[bytes, CachedRow]:
        """What the cache holds of some pairs. Rows under the first release's keys are moved to today's."""
        if cache is None:
            return {}
        known = cache.get(list(pairs))
        if self.learned is None and (earlier := first_release.scorer_key(self.part)):
            new_key = {cache_key(earlier, *pair): key for key, pair in pairs.items() if key not in known}
            if found := cache.get(list(new_key)):
                cache.put(moved := {new_key[key]: held for key, held in found.items()}, replacing=found)
                known |= moved
        return known

    def _batches(
        self, selection: Selection, positions: Ints, size: int, runtime: Runtime
    ) -> Iterator[tuple[slice, Features]]:
        size = max(1, int(getattr(self.instance, "pairs_per_call", size)))
        cuts = [slice(start, start + size) for start in range(0, len(positions), size)]
        work = partial(self._score_positions, selection.side.layout, selection.corpus)
        columns = set()
        with runtime.progress(f"scoring with {self.part.name}", len(positions)) as advance:
            for place, batch in runtime.map(work, [positions[cut] for cut in cuts]):
                columns.add(batch.columns)
                if len(columns) > 1:
                    raise self._unsteady_columns()
                advance(len(batch))
                yield cuts[place], batch

    def _score_positions(self, layout: Layout, corpus: Ints, positions: Ints) -> Features:
        return score_batch(self.part, self.instance, Pairs(layout, positions, corpus, self.part.view))

    def _unsteady_columns(self) -> PluginError:
        return PluginError(f"{self.part} must return the same columns for every batch.")


def remember(
    selection: Selection, runtime: Runtime, key: object, compute: Callable[[Selection, Runtime], Value]
) -> Value:
    # What is learned in a fold is not kept: there may be hundreds of folds.
    work = partial(compute, selection, runtime)
    return work() if selection.is_fold else runtime.remember((selection.key, key), work)
