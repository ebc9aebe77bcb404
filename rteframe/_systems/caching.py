"""Costly scorers: each distinct pair is paid for once, and every run that uses it is charged."""

import math
import time
from collections.abc import Mapping, Sequence

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._base.errors import PluginError
from rteframe._data.pairs import Features, Pairs
from rteframe._parts import first_release
from rteframe._parts.part import Part
from rteframe._runtime.cache import CachedRow, ScoreCache, cache_key
from rteframe._runtime.runtime import Runtime
from rteframe._systems.batches import Batch
from rteframe._systems.cache_keys import score_keys


def charge(part: Part, usage: Mapping[str, float], runtime: Runtime) -> None:
    """Add to the run's usage. A scorer's `price(usage)` gives the cost, so that cached scores have today's prices."""
    if usage and callable(price := getattr(part.instance, "price", None)):
        with part.guard("in price"):
            usage = usage if (cost := price(dict(usage))) is None else {**usage, "cost": float(cost)}
    runtime.account.usage.update(usage)


def usage_of(runtime: Runtime) -> dict[str, float]:
    return runtime.account.usage_totals()


def _look_up(cache: ScoreCache, part: Part, pairs: Mapping[bytes, tuple[str, str]]) -> dict[bytes, CachedRow]:
    """What the cache holds of some pairs. Rows under the first release's keys are moved to today's."""
    known = cache.get(list(pairs))
    # That release's keys hold only the two strings.
    if part.learns or part.identity.context_read:
        return known
    if earlier := first_release.scorer_key(part):
        old_keys = {key: cache_key(earlier, *pair) for key, pair in pairs.items() if key not in known}
        if found := cache.get(list(old_keys.values())):
            moved = {key: found[old_key] for key, old_key in old_keys.items() if old_key in found}
            cache.put(moved, replacing=found)
            known |= moved
    return known


class CachedScores:
    """Some pairs' scores: those that were paid for already, and each new one, kept as it comes."""

    def __init__(self, part: Part, learned: str | None, pairs: Pairs, runtime: Runtime) -> None:
        self._part, self._runtime = part, runtime
        self._strings = list(zip(pairs.texts.raw, pairs.hypotheses.raw, strict=True))
        self._keys = score_keys(part, learned, pairs)
        if runtime.cache:
            self.known = _look_up(runtime.cache, part, dict(zip(self._keys, self._strings, strict=True)))
        else:
            self.known = {key: runtime.scores[key] for key in self._keys if key in runtime.scores}
        for key in self.known.keys() - runtime.charges.score_keys:
            usage = dict(self.known[key].cost)
            if runtime.cache:
                runtime.account.cached_scores += 1
            if not usage:
                runtime.account.untimed_scores += 1
            runtime.account.reused_seconds += usage.pop("seconds", 0)
            charge(part, usage, runtime)
        runtime.charges.score_keys.update(self._keys)
        self._since = time.perf_counter()

    def missing(self) -> Ints:
        """A row for each pair to be scored. Those of like length go together, which spares a model much padding."""
        rows = {key: row for row, key in enumerate(self._keys) if key not in self.known}.values()
        return np.array(sorted(rows, key=lambda row: sum(map(len, self._strings[row]))), dtype=np.int64)

    def keep(self, batches: Sequence[Batch]) -> None:
        if not (size := sum(len(batch) for _, batch, _ in batches)):
            return
        earlier, self._since, fresh = self._since, time.perf_counter(), {}
        for rows, batch, usage in batches:
            cost = {name: total / len(batch) for name, total in usage.items()}
            cost["seconds"] = (self._since - earlier) / size
            for row, values in zip(rows, batch.tolist(), strict=True):
                if values and not math.isnan(values[0]):
                    fresh[self._keys[row]] = CachedRow(dict(zip(batch.columns, values, strict=True)), cost)
        (self._runtime.cache.put if self._runtime.cache else self._runtime.scores.update)(fresh)
        self.known |= fresh

    def scores(self) -> Features:
        if len(names := {tuple(held.columns) for held in self.known.values()}) > 1:
            raise PluginError(f"{self._part} must return the same columns for every batch.")
        columns, known = next(iter(names), ()), self.known
        values = [list(known[key].columns.values()) if key in known else [np.nan] * len(columns) for key in self._keys]
        return Features(np.array(values).reshape(len(values), len(columns)), columns)
