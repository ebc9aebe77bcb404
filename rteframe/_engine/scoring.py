"""Scoring a whole side: in batches, on workers, and through the cache."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._base.errors import PluginError
from rteframe._data.layout import Layout
from rteframe._data.pairs import Pairs
from rteframe._engine.batches import Batch, score_batch
from rteframe._engine.cache import CachedRow, cache_key, current_cache
from rteframe._engine.pipeline import Step
from rteframe._engine.progress import progress_bar, progress_is_shown
from rteframe._engine.side import Side
from rteframe._engine.workers import is_spreading, spread, worker_count

_LARGEST_BATCH = 65_536
_BATCHES_PER_WORKER = 16
# An interruption loses the call in progress, so a costly scorer gets few pairs at a time.
_COSTLY_BATCH = 16
_TILE_TEXTS = 1024


def _tiled_order(side: Side) -> Ints | None:
    """An order of a large topic's pairs in which a batch has few distinct sentences; None where theirs will do.

    As they lie, a batch would be one hypothesis against as many texts as it has pairs, each to be prepared anew.
    """
    layout = side.dataset._layout
    if len(side) <= _LARGEST_BATCH or layout.sizes.max() <= _TILE_TEXTS:
        return None
    blocks = np.array_split(side.positions, len(side) // _LARGEST_BATCH)
    small = np.min_scalar_type(len(layout.texts) // _TILE_TEXTS)
    tiles = np.concatenate([(layout.locate(block)[0] // _TILE_TEXTS).astype(small) for block in blocks])
    return np.argsort(tiles, kind="stable")


@frozen(eq=False)
class Scores:
    values: Floats
    columns: tuple[str, ...]
    from_cache: int = 0

    def take(self, rows: Ints | None) -> Scores:
        return self if rows is None else evolve(self, values=self.values[rows])


@frozen(eq=False)
class FittedScorer:
    step: Step
    instance: Any
    # The key of the side that it learned from; None for a scorer that does not learn.
    learned: str | None

    def scores(self, side: Side) -> Scores:
        if self.learned is None and side.whole is not None:
            # Scored once, for all folds.
            return self.scores(side.whole).take(side.rows)
        return side.remember((self.step.identity, self.learned), lambda: self._score(side))

    def _score(self, side: Side) -> Scores:
        if self.step.cached:
            return self._score_costly(side)
        size = _LARGEST_BATCH
        if is_spreading() or progress_is_shown():
            size = min(size, -(-len(side) // (_BATCHES_PER_WORKER * worker_count())))
        values: Floats | None = None
        order = _tiled_order(side)
        for rows, batch in self._batches(side, side.positions if order is None else side.positions[order], size):
            if values is None:
                values = np.empty((len(side), len(batch.columns)))
            values[rows if order is None else order[rows]] = batch.values
        assert values is not None
        return Scores(values, batch.columns)

    def _score_costly(self, side: Side) -> Scores:
        """Each distinct pair of strings is scored once, unless the cache has it already."""
        texts, hypotheses = side.dataset._layout.strings(side.positions)
        keys = list(map(partial(cache_key, f"{self.step.identity} {self.learned}"), texts, hypotheses))
        cache = current_cache.get()
        known: dict[bytes, CachedRow] = cache.get(keys) if cache else {}
        from_cache = sum(key in known for key in keys)
        missing = list({key: row for row, key in enumerate(keys) if key not in known}.values())
        # Pairs of like length go together, which spares a neural model most of its padding.
        missing.sort(key=lambda row: len(texts[row]) + len(hypotheses[row]))
        for rows, batch in self._batches(
            side, side.positions[missing], _COSTLY_BATCH if hasattr(self.instance, "score") else 1
        ):
            named = (dict(zip(batch.columns, values, strict=True)) for values in batch.values.tolist())
            fresh = dict(zip((keys[row] for row in missing[rows]), named, strict=True))
            if cache:
                cache.put(fresh)
            known |= fresh
        columns = tuple(known[keys[0]])
        if any(tuple(row) != columns for row in known.values()):
            raise self._unsteady_columns()
        return Scores(np.array([list(known[key].values()) for key in keys]), columns, from_cache)

    def _batches(self, side: Side, positions: Ints, size: int) -> Iterator[tuple[slice, Batch]]:
        size = max(1, int(getattr(self.instance, "pairs_per_call", size)))
        cuts = [slice(start, start + size) for start in range(0, len(positions), size)]
        work = partial(self._score_positions, side.dataset._layout, side.corpus)
        columns = set()
        with progress_bar(f"scoring with {self.step.part.name}", len(positions)) as advance:
            for place, batch in spread(work, [positions[cut] for cut in cuts]):
                columns.add(batch.columns)
                if len(columns) > 1:
                    raise self._unsteady_columns()
                advance(len(batch.values))
                yield cuts[place], batch

    def _score_positions(self, layout: Layout, corpus: Ints, positions: Ints) -> Batch:
        return score_batch(self.step.part, self.instance, Pairs(layout, positions, corpus, self.step.view))

    def _unsteady_columns(self) -> PluginError:
        return PluginError(f"{self.step.part} must return the same columns for every batch.")

    @property
    def tallies(self) -> Mapping[str, str]:
        """Columns that are counted and reported, with the words for each, and are no features."""
        return dict(getattr(self.instance, "tallies", {}))
