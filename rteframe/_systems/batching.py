"""Cutting a scorer's work into batches, and running them here, in threads or on workers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
from attrs import frozen

from rteframe._base.arrays import Ints
from rteframe._base.errors import ResourceError
from rteframe._data.pairs import Pairs
from rteframe._data.selection import Selection
from rteframe._parts.part import Part
from rteframe._parts.tags import Tags
from rteframe._runtime.runtime import Runtime
from rteframe._runtime.usage import collecting_usage
from rteframe._systems.caching import charge
from rteframe._systems.failures import SAMPLE_SIZE, CircuitBreaker, offering_skip_failed, split_off_sample
from rteframe._systems.score_matrix import Batch, Rows
from rteframe._systems.scorer_calls import Scored, score_batch, score_skipping_failures

_LARGEST_BATCH = 65_536
# An interruption loses the call in progress, so a costly scorer gets few pairs at a time.
_COSTLY_BATCH = 16
# A pair with its claims takes far more memory than its scores do.
CLAIMS_BATCH = 1024
_TEXTS_PER_TILE = 1024


@frozen(eq=False)
class Batcher:
    """Runs one scorer over some pairs, batch by batch."""

    part: Part
    instance: Any
    tags: Tags
    runtime: Runtime
    # Whether the scores come from the scorer's claims, which each batch then holds too.
    with_claims: bool = False

    def run(self, pairs: Pairs, rows: Ints | None, store: Callable[[Sequence[Batch]], None], try_sample: bool) -> None:
        """Score `rows` in their order, or every row, and pass the batches to `store` as they finish.

        With `try_sample`, a job that skips failed pairs starts on a sample, and stops if all of that fails.
        """
        total = len(pairs) if rows is None else len(rows)
        if total and not self.runtime.may_ask and self.tags.calls_service:
            raise ResourceError(f"{self.part} would have to ask its service, and the cache lacks the answer.")
        sample, rest = self._plan(rows, total, try_sample)
        breaker = CircuitBreaker(self.part, self.runtime, sample_batches=len(sample))

        with self.runtime.progress(f"scoring with {self.part.name}", total) as advance:

            def receive(finished: Mapping[int, Batch]) -> None:
                # Scores are stored first, so that what was paid for outlives a failure in the same batch.
                store(list(finished.values()))
                for number, batch in finished.items():
                    charge(self.part, batch.usage, self.runtime)
                    breaker.record(number, batch)
                    advance(len(batch.scores))

            with offering_skip_failed(self.runtime):
                self._execute(pairs, sample + rest, receive)

    def _plan(self, rows: Ints | None, total: int, try_sample: bool) -> tuple[list[Rows], list[Rows]]:
        """The rows of each batch: those of the sample, if there is one, and the others."""
        size = self._batch_size(total)
        if try_sample and self.runtime.skip_failed and total > SAMPLE_SIZE:
            sample, rest = split_off_sample(np.arange(total) if rows is None else rows)
            return _cut(sample, size), _cut(rest, size)
        if rows is None:
            return [], [slice(start, start + size) for start in range(0, total, size)]
        return [], _cut(rows, size)

    def _batch_size(self, total: int) -> int:
        if self.tags.pairs_per_call is not None:
            return self.tags.pairs_per_call
        is_costly = self.part.tags.cache or self._threads > 1
        if not self.tags.scores_batches and (is_costly or self.runtime.skip_failed):
            # A function is called pair by pair anyway, and so no pair is lost or scored again with another.
            return 1
        if is_costly:
            return _COSTLY_BATCH
        return min(CLAIMS_BATCH if self.with_claims else _LARGEST_BATCH, self.runtime.batch_size(total))

    @property
    def _threads(self) -> int:
        """A scorer with inner scorers stays in this thread, and their batches are spread instead."""
        return 1 if self.part.inner_scorers else self.tags.concurrent_calls

    def _execute(self, pairs: Pairs, batches: list[Rows], receive: Callable[[Mapping[int, Batch]], None]) -> None:
        # Only inner scorers need the runtime, and it would be large to send to a worker.
        runtime = self.runtime if self.part.inner_scorers else None
        score = score_skipping_failures if self.runtime.skip_failed else score_batch
        score_pairs = partial(score, self.part, self.instance, with_claims=self.with_claims)
        work = partial(_score_rows, score_pairs, pairs, runtime)
        if self._threads > 1:
            from rteframe._runtime.threads import in_threads

            in_threads(work, batches, self._threads, receive)
            return
        for number, batch in self.runtime.map(work, batches, needs_cache=runtime is not None):
            receive({number: batch})


def _cut(rows: Ints, size: int) -> list[Rows]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _score_rows(score: Callable[[Pairs], Scored], pairs: Pairs, runtime: Runtime | None, rows: Rows) -> Batch:
    with collecting_usage() as usage, runtime.as_current() if runtime else nullcontext():
        scored = score(pairs.take(rows))
    return Batch(rows, scored.scores, usage, scored.failures, scored.claims)


def tiled_order(selection: Selection) -> Ints | None:
    """An order of a large topic's pairs in which a batch has few distinct sentences; None where theirs will do.

    In their own order, a batch would be one hypothesis against as many texts as it has pairs, each prepared anew.
    """
    layout = selection.side.layout
    if len(selection) <= _LARGEST_BATCH or layout.sizes.max() <= _TEXTS_PER_TILE:
        return None
    # Small blocks and a small integer type save memory, and let NumPy use a radix sort.
    blocks = np.array_split(selection.positions, len(selection) // _LARGEST_BATCH)
    tile_type = np.min_scalar_type(len(layout.texts) // _TEXTS_PER_TILE)
    tiles = [(layout.locate(block)[0] // _TEXTS_PER_TILE).astype(tile_type) for block in blocks]
    return np.argsort(np.concatenate(tiles), kind="stable")
