"""Calling a scorer or a decider on one batch, and checking what it returns."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from rteframe._base.arrays import Floats, Ints
from rteframe._base.errors import InputError, PluginError, RteframeError
from rteframe._base.messages import listing
from rteframe._data.pairs import Features, Pairs
from rteframe._parts.part import Part
from rteframe._systems.failures import stopping_on_outage

# Some rows, their scores, and the usage that the scorer reported for them.
Batch: TypeAlias = tuple[Any, Features, Mapping[str, float]]
# Float noise would otherwise split ties, and so move average precision.
DECIMALS = 12
# Rounding multiplies first, which would overflow far beyond this; and such numbers have no decimals.
_LARGEST_ROUNDED = 1e15
# Noise around zero has fewer distinct values than this.
_TELLING_VALUES = 12


def rounded(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.where(np.abs(values) < _LARGEST_ROUNDED, np.round(values, DECIMALS), values) + 0.0


def _refuse_vanishing(values: Floats, part: Part) -> None:
    tiny = values[(values > 0) & (values < 10.0**-DECIMALS)]
    if 2 * tiny.size > len(values) and len(set(tiny.tolist())) >= _TELLING_VALUES:
        # Not a PluginError, which a job that skips failed pairs would take for the fault of some pair.
        raise RteframeError(
            f"{part} gives scores that round to 0, as {DECIMALS} decimals are kept. Return their logarithm."
        )


def as_numbers(result: Any, part: Part) -> Floats:
    try:
        values = np.asarray(result)
        if values.dtype.kind in "USc":
            raise TypeError(f"it gave {values.dtype.type.__name__.rstrip('_')}")
        return values.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise PluginError(f"{part} must return numbers, as many for each pair: {error}") from error


def _not_finite(values: Floats, part: Part, pairs: Pairs) -> Iterator[str]:
    """A message for each pair that has such a number."""
    rows = values.reshape(len(pairs), -1)
    for row in np.flatnonzero(~np.isfinite(rows).all(axis=1)).tolist():
        value = rows[row][~np.isfinite(rows[row])][0]
        shown = "NaN (or None)" if np.isnan(value) else value
        yield f"{part} returned {shown} for pair {pairs.ids[row]!r}. Numbers must be finite."


def check_finite(values: Floats, part: Part, pairs: Pairs) -> None:
    for message in _not_finite(values, part, pairs):
        raise PluginError(message)


def call_scorer(part: Part, instance: Any, pairs: Pairs) -> Any:
    """What the scorer returns, unchecked: an array, or a mapping of column names to arrays."""
    function = part.main(instance)
    if function is not instance:
        with part.guard(f"on pair {pairs.ids[0]!r}" if len(pairs) == 1 else ""):
            return function(pairs)
    results = []
    with part.guard():
        try:
            for text, hypothesis in pairs:
                results.append(function(text, hypothesis))
        except RteframeError:
            raise
        except Exception as error:
            raise part.failure(error, f"on pair {pairs.ids[len(results)]!r}") from error
    if (named := next((result for result in results if isinstance(result, Mapping)), None)) is None:
        return results
    results = [dict.fromkeys(named) if result is None else result for result in results]
    if any(not isinstance(result, Mapping) or result.keys() != named.keys() for result in results):
        raise PluginError(f"{part} must return the same column names for every pair.")
    return {name: [result[name] for result in results] for name in named}


def shape_batch(result: Any, part: Part, instance: Any, pairs: Pairs) -> Features:
    """A scorer's only column is named by the empty string."""
    # A DataFrame names its own columns.
    named = getattr(result, "columns", getattr(instance, "columns", None))
    columns = () if named is None else tuple(map(str, named))
    if isinstance(result, Mapping):
        columns, values = tuple(map(str, result)), as_numbers(list(result.values()), part).T
    else:
        values = as_numbers(result, part)
    if values.ndim not in (1, 2) or len(values) != len(pairs) or not values.size:
        raise PluginError(
            f"{part} returned the wrong length or shape, {values.shape}, for {len(pairs)} pairs. "
            "It must give one row a pair."
        )
    values = values.reshape(len(pairs), -1)
    width = values.shape[1]
    if columns and len(set(columns)) != width:
        raise PluginError(f"{part} returned {width} columns, and names them {listing(columns)}.")
    return Features(values, ("",) if width == 1 else columns or tuple(map(str, range(width))))


def score_batch(part: Part, instance: Any, pairs: Pairs, reasons: list[str]) -> Features:
    """A pair whose numbers are not all finite has NaN, and adds to `reasons`. With no other, there are no columns."""
    with stopping_on_outage():
        result = call_scorer(part, instance, pairs)
    batch = shape_batch(result, part, instance, pairs)
    _refuse_vanishing(batch[:], part)
    if (finite := np.isfinite(batch[:]).all(axis=1, keepdims=True)).all():
        return Features(rounded(batch[:]), batch.columns)
    reasons += _not_finite(batch[:], part, pairs)
    return Features(np.where(finite, rounded(batch[:]), np.nan), batch.columns) if finite.any() else _blank(len(pairs))


def score_what_works(part: Part, instance: Any, pairs: Pairs, reasons: list[str]) -> Features:
    """The same, also for a pair that raises. A batch that raises is tried in halves."""
    try:
        return score_batch(part, instance, pairs, reasons)
    except (PluginError, InputError) as error:
        if len(pairs) == 1:
            reasons.append(str(error))
            return _blank(1)
    halves = np.array_split(np.arange(len(pairs)), 2)
    return gather(
        part, len(pairs), [(rows, score_what_works(part, instance, pairs.take(rows), reasons)) for rows in halves]
    )


def _blank(size: int) -> Features:
    return Features(np.empty((size, 0)), ())


class Gathering:
    """Batches, each put at its rows. Rows that none has, or of a batch with no columns, are NaN."""

    def __init__(self, part: Part, size: int) -> None:
        self.part, self.whole = part, _blank(size)

    def keep(self, batches: Iterable[Batch]) -> None:
        for rows, batch, _ in batches:
            if batch.columns and not self.whole.columns:
                self.whole = Features(np.full((len(self.whole), len(batch.columns)), np.nan), batch.columns)
            if batch.columns and batch.columns != self.whole.columns:
                raise PluginError(f"{self.part} must return the same columns for every batch.")
            if batch.columns:
                self.whole[rows] = batch


def gather(part: Part, size: int, batches: Iterable[tuple[Any, Features]]) -> Features:
    gathering = Gathering(part, size)
    gathering.keep((rows, batch, {}) for rows, batch in batches)
    return gathering.whole


def decide_checked(part: Part, decider: Any, features: Features, pairs: Pairs) -> tuple[Floats, Ints]:
    """The confidences, and 1 or 0 for each decision; or, with three classes, its place in `CLASSES`."""
    with part.guard("in decide"):
        result = decider.decide(features, pairs)
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise PluginError(f"{part} must return two arrays from decide: confidences and decisions.")
    confidences, decisions = (as_numbers(array, part) for array in result)
    if any(array.shape not in ((len(pairs),), (len(pairs), 1)) for array in (confidences, decisions)):
        raise PluginError(
            f"{part} returned the wrong length or shape, {confidences.shape} and {decisions.shape}, "
            f"for {len(pairs)} pairs."
        )
    check_finite(confidences, part, pairs)
    # True would be read as 1, which is neutral.
    two_way = part.classes == 3 and np.asarray(result[1]).dtype == bool
    if two_way or not np.isin(decisions, range(part.classes)).all():
        allowed = "True or False" if part.classes == 2 else "0 for entailment, 1 for neutral and 2 for contradiction"
        raise PluginError(f"{part} must return confidences first, and then decisions that are {allowed}.")
    return rounded(confidences.ravel()), decisions.ravel().astype(np.int8)
