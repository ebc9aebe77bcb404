"""Costly scorers: each distinct pair of strings is paid for once, and every run that uses it is charged."""

import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from rteframe._base.arrays import Ints
from rteframe._base.errors import PluginError
from rteframe._data.pairs import Features, Pairs
from rteframe._parts import first_release
from rteframe._parts.part import Part
from rteframe._runtime.cache import CachedRow, ScoreCache, cache_key
from rteframe._runtime.runtime import Runtime

# Some rows, their scores, and the usage that the scorer reported for them.
Batch: TypeAlias = tuple[Any, Features, Mapping[str, float]]
_USAGE = "usage: "


def charge(part: Part, usage: Mapping[str, float], runtime: Runtime) -> None:
    """Add to the run's usage. A scorer's `price(usage)` gives the cost, so that cached scores have today's prices."""
    if usage and callable(price := getattr(part.instance, "price", None)):
        with part.guard("in price"):
            usage = usage if (cost := price(dict(usage))) is None else {**usage, "cost": cost}
    runtime.owed.update({_USAGE + name: amount for name, amount in usage.items()})


def usage_of(runtime: Runtime) -> dict[str, float]:
    sums = {
        name.removeprefix(_USAGE): round(total, 9) for name, total in runtime.owed.items() if name.startswith(_USAGE)
    }
    return {name: int(total) if total == int(total) and name != "cost" else total for name, total in sums.items()}


def _look_up(cache: ScoreCache, part: Part, pairs: Mapping[bytes, tuple[str, str]]) -> dict[bytes, CachedRow]:
    """What the cache holds of some pairs. Rows under the first release's keys are moved to today's."""
    known = cache.get(list(pairs))
    if not part.learns and (earlier := first_release.scorer_key(part)):
        new_key = {cache_key(earlier, *pair): key for key, pair in pairs.items() if key not in known}
        if found := cache.get(list(new_key)):
            cache.put(moved := {new_key[key]: held for key, held in found.items()}, replacing=found)
            known |= moved
    return known


def through_cache(
    part: Part, learned: str | None, pairs: Pairs, runtime: Runtime, score: Callable[[Ints], Iterator[Batch]]
) -> Features:
    texts, hypotheses = pairs.texts.raw, pairs.hypotheses.raw
    keys = list(map(partial(cache_key, f"{part.identity.key} {learned}"), texts, hypotheses))
    if runtime.cache:
        known = _look_up(runtime.cache, part, dict(zip(keys, zip(texts, hypotheses, strict=True), strict=True)))
    else:
        known = {key: runtime.scores[key] for key in keys if key in runtime.scores}
    for key in known.keys() - runtime.charged:
        usage = dict(known[key].cost)
        runtime.owed.update(
            {"cached": bool(runtime.cache), "seconds": usage.pop("seconds", 0), "untimed": not known[key].cost}
        )
        charge(part, usage, runtime)
    runtime.charged.update(keys)
    missing = list({key: row for row, key in enumerate(keys) if key not in known}.values())
    # Pairs of like length go together, which spares a neural model most of its padding.
    missing.sort(key=lambda row: len(texts[row]) + len(hypotheses[row]))
    started = time.perf_counter()
    for rows, batch, used in score(np.array(missing, dtype=np.int64)):
        cost = {name: total / len(batch) for name, total in {**used, "seconds": time.perf_counter() - started}.items()}
        started = time.perf_counter()
        answered = [
            (keys[row], values)
            for row, values in zip(rows, batch.tolist(), strict=True)
            if values and not np.isnan(values[0])
        ]
        fresh = {key: CachedRow(dict(zip(batch.columns, values, strict=True)), cost) for key, values in answered}
        (runtime.cache.put if runtime.cache else runtime.scores.update)(fresh)
        known |= fresh
    if len(names := {tuple(held.columns) for held in known.values()}) > 1:
        raise PluginError(f"{part} must return the same columns for every batch.")
    columns = next(iter(names), ())
    values = [list(known[key].columns.values()) if key in known else [np.nan] * len(columns) for key in keys]
    return Features(np.array(values).reshape(len(keys), len(columns)), columns)
