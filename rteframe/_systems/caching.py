"""Costly scorers: each distinct pair is paid for once, and every run that uses it is charged."""

import math
import time
from collections.abc import Mapping, Sequence

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._data.pairs import Features, Pairs
from rteframe._migrations import earlier_scorer_key, judged_a_cut_prompt
from rteframe._parts.part import Part
from rteframe._runtime.cache import CachedRow, ScoreCache, cache_key
from rteframe._runtime.runtime import Runtime
from rteframe._systems.cache_keys import score_keys
from rteframe._systems.score_matrix import Batch, differing_columns


def charge(part: Part, usage: Mapping[str, float], runtime: Runtime) -> None:
    """Add to the run's usage. A scorer's `price(usage)` gives the cost, so that cached scores have today's prices."""
    if not usage:
        return
    if part.tags.price:
        with part.guard("in price"):
            cost = part.tags.price(dict(usage))
            if cost is not None:
                usage = {**usage, "cost": float(cost)}
    runtime.account.usage.update(usage)


def _look_up(cache: ScoreCache, part: Part, pairs: Mapping[bytes, tuple[str, str]]) -> dict[bytes, CachedRow]:
    """What the cache holds of some pairs, given by their keys. Rows under the scorer's earlier key are moved."""
    stored = cache.get(list(pairs))
    known = {key: row for key, row in stored.items() if not judged_a_cut_prompt(part, row.cost, pairs[key][0])}
    earlier = earlier_scorer_key(part)
    if earlier is None:
        return known
    old_keys = {key: cache_key(earlier, *strings) for key, strings in pairs.items() if key not in known}
    found = cache.get(list(old_keys.values()))
    moved = {key: found[old_key] for key, old_key in old_keys.items() if old_key in found}
    if moved:
        cache.put(moved, replacing=found)
    return known | moved


class CachedScores:
    """One scorer's scores for some pairs: those that were paid for already, and each new one, stored as it comes."""

    def __init__(self, part: Part, training_key: str | None, pairs: Pairs, runtime: Runtime) -> None:
        self._part = part
        self._runtime = runtime
        self._strings = list(zip(pairs.texts.raw, pairs.hypotheses.raw, strict=True))
        self._keys = score_keys(part, training_key, pairs)
        self._known = self._read()
        self._charge_for_known()
        self._last_stored = time.perf_counter()

    @property
    def is_empty(self) -> bool:
        return not self._known

    def missing_rows(self) -> Ints:
        """A row for each distinct pair to be scored. Those of like length go together, to spare a model padding."""
        row_by_key = {key: row for row, key in enumerate(self._keys) if key not in self._known}
        return np.array(sorted(row_by_key.values(), key=self._length), dtype=np.int64)

    def add(self, batches: Sequence[Batch]) -> None:
        """Store new scores. Each gets an equal share of its batch's usage, and of the time since the last were."""
        now = time.perf_counter()
        seconds = (now - self._last_stored) / sum(len(batch.scores) for batch in batches)
        self._last_stored = now
        new = {}
        for batch in batches:
            cost = {name: total / len(batch.scores) for name, total in batch.usage.items()}
            cost["seconds"] = seconds
            assert not isinstance(batch.rows, slice)
            for row, values in zip(batch.rows, batch.scores.tolist(), strict=True):
                has_failed = not values or math.isnan(values[0])
                if not has_failed:
                    new[self._keys[row]] = CachedRow(dict(zip(batch.scores.columns, values, strict=True)), cost)
        self._write(new)
        self._known |= new

    def scores(self) -> Features:
        """A row for each pair, with NaN where it has no score."""
        column_sets = {tuple(row.columns) for row in self._known.values()}
        if len(column_sets) > 1:
            raise differing_columns(self._part)
        columns = next(iter(column_sets), ())
        missing = [np.nan] * len(columns)
        values = [list(self._known[key].columns.values()) if key in self._known else missing for key in self._keys]
        return Features(np.array(values).reshape(len(values), len(columns)), columns)

    def _length(self, row: int) -> int:
        text, hypothesis = self._strings[row]
        return len(text) + len(hypothesis)

    def _read(self) -> dict[bytes, CachedRow]:
        if self._runtime.cache:
            return _look_up(self._runtime.cache, self._part, dict(zip(self._keys, self._strings, strict=True)))
        in_memory = self._runtime.scores
        return {key: in_memory[key] for key in self._keys if key in in_memory}

    def _write(self, rows: Mapping[bytes, CachedRow]) -> None:
        if self._runtime.cache:
            self._runtime.cache.put(rows)
        else:
            self._runtime.scores.update(rows)

    def _charge_for_known(self) -> None:
        """Charge the run what the known scores cost when they were made, unless it has had them before."""
        account = self._runtime.account
        charged = self._runtime.charges.score_keys
        for key in self._known.keys() - charged:
            usage = dict(self._known[key].cost)
            if self._runtime.cache:
                account.cached_scores += 1
            if "seconds" in usage:
                account.reused_seconds += usage.pop("seconds")
            else:
                account.untimed_scores += 1
            charge(self._part, usage, self._runtime)
        charged.update(self._keys)
