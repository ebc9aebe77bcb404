"""Array types, and the index arithmetic that several modules need."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def offsets(sizes: Ints) -> Ints:
    """Where each of some consecutive blocks starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """`range(start, start + size)` for each start and size, end to end."""
    bounds = offsets(sizes)
    joined: Ints = np.repeat(starts - bounds[:-1], sizes)
    joined += np.arange(bounds[-1])
    return joined


def compact(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values among some small non-negative ones, and each value's place among them."""
    highest = values.max(initial=-1)
    if len(values) * 20 < highest:  # A table of every value up to the highest would be mostly empty.
        return np.unique(values, return_inverse=True)
    present = np.zeros(highest + 1, dtype=bool)
    present[values] = True
    return present.nonzero()[0], (present.cumsum(dtype=np.int32) - 1)[values]


def find_sorted(haystack: Ints, needles: Ints) -> tuple[Ints, Bools]:
    """The places in a sorted array of the needles that it holds, and which needles those are."""
    places = np.searchsorted(haystack, needles)
    found = places < len(haystack)
    found[found] = haystack[places[found]] == needles[found]
    return places[found], found


def members(codes: Ints, count: int) -> list[Ints]:
    """For each code below `count`, the places that hold it."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.cumsum(np.bincount(codes, minlength=count))[:-1])


def sum_by(codes: Ints, counts: Ints) -> Ints:
    """For each code, the sum of the rows that have it."""
    return np.column_stack([np.bincount(codes, column) for column in counts.T]).astype(np.int64)


def ratio(counted: Any, count: Any) -> Any:
    """The quotient, and 0 where nothing was counted."""
    return counted / np.maximum(count, 1)
