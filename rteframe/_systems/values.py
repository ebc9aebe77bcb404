"""Checking and rounding the numbers that a scorer or a decider returns."""

from typing import Any

import numpy as np

from rteframe._base.arrays import Floats
from rteframe._base.errors import PluginError, RteframeError
from rteframe._data.pairs import Pairs
from rteframe._parts.part import Part

# Float noise would otherwise split ties, and so move average precision.
DECIMALS = 12
# Rounding multiplies first, which would overflow far beyond this; and such numbers have no decimals.
_LARGEST_ROUNDED = 1e15
# Noise around zero has fewer distinct values than this, so so many tiny values are real scores.
_DISTINCT_TINY_VALUES = 12


def as_numbers(result: Any, part: Part) -> Floats:
    try:
        values = np.asarray(result)
        if values.dtype.kind in "USc":
            raise TypeError(f"it gave {values.dtype.type.__name__.rstrip('_')}")
        return values.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise PluginError(f"{part} must return numbers, as many for each pair: {error}") from error


def rounded(values: Floats) -> Floats:
    with np.errstate(over="ignore"):
        # Adding zero turns -0.0 into 0.0.
        return np.where(np.abs(values) < _LARGEST_ROUNDED, np.round(values, DECIMALS), values) + 0.0


def check_survives_rounding(values: Floats, part: Part) -> None:
    """Refuse scores of which most differ from 0 only beyond the decimals that are kept."""
    tiny = values[(values > 0) & (values < 10.0**-DECIMALS)]
    if 2 * tiny.size > len(values) and len(set(tiny.tolist())) >= _DISTINCT_TINY_VALUES:
        # Not a PluginError, which a job that skips failed pairs would take for the fault of some pair.
        raise RteframeError(
            f"{part} gives scores that round to 0, as {DECIMALS} decimals are kept. Return their logarithm."
        )


def non_finite_messages(values: Floats, part: Part, pairs: Pairs) -> list[str]:
    """A message for each pair that has a NaN or an infinity."""
    rows = values.reshape(len(pairs), -1)
    messages = []
    for row in np.flatnonzero(~np.isfinite(rows).all(axis=1)).tolist():
        value = rows[row][~np.isfinite(rows[row])][0]
        shown = "NaN (or None)" if np.isnan(value) else value
        messages.append(f"{part} returned {shown} for pair {pairs.ids[row]!r}. Numbers must be finite.")
    return messages


def check_finite(values: Floats, part: Part, pairs: Pairs) -> None:
    if not np.isfinite(values).all():
        raise PluginError(non_finite_messages(values, part, pairs)[0])
