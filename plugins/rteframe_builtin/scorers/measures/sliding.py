"""Counts over many windows of one sequence, without counting any window.

An element belongs to a run of consecutive windows, so it adds 1 where that run starts and takes it away
where the run ends; a cumulative sum then gives every window's total.
"""

from functools import cached_property

import numpy as np

from rteframe_builtin.arrays import Ints


def _stable_order(keys: Ints) -> Ints:
    bits = len(keys).bit_length()
    if int(keys.max()).bit_length() + bits > 62:
        return np.argsort(keys, kind="stable")
    # A plain sort of keys with their places packed in is several times as fast.
    order: Ints = np.sort(keys << bits | np.arange(len(keys))) & ((1 << bits) - 1)
    return order


def _counts_in(others: Ints, distinct: Ints) -> Ints:
    """How often each of some sorted, distinct keys is in `others`."""
    other_keys, times = np.unique(others, return_counts=True)
    places = np.minimum(distinct.searchsorted(other_keys), len(distinct) - 1)
    shared = distinct[places] == other_keys
    counts = np.zeros(len(distinct), dtype=np.int64)
    counts[places[shared]] = times[shared]
    return counts


class Sliding:
    """Windows `keys[start:end]`, whose starts and ends never decrease, against the multiset `others`."""

    def __init__(self, keys: Ints, others: Ints, starts: Ints, ends: Ints) -> None:
        self._starts = starts
        self._ends = ends
        # From here on the elements are sorted by key, and by place within a key.
        self._places = _stable_order(keys)
        ordered = keys[self._places]
        is_first = np.ones(len(keys), dtype=bool)
        is_first[1:] = ordered[1:] != ordered[:-1]
        # For each element: the rank of its key, how many equal ones come before it, and how many `others` has.
        self._key_rank = np.cumsum(is_first) - 1
        self._repeats_before = np.arange(len(keys)) - np.flatnonzero(is_first)[self._key_rank]
        self.in_others: Ints = _counts_in(others, ordered[is_first])[self._key_rank]

    @cached_property
    def _reached(self) -> tuple[Ints, Ints]:
        """For each place, how many windows have started by it, and how many have ended by it."""
        size = len(self._places) + 1
        return np.cumsum(np.bincount(self._starts, minlength=size)), np.cumsum(np.bincount(self._ends, minlength=size))

    def clipped(self, caps: Ints) -> Ints:
        """Each window's size, where an element's key counts at most its cap's number of times."""
        started, ended = self._reached
        counted = np.flatnonzero(caps)
        places, caps = self._places[counted], caps[counted]
        # An element counts in a window unless the one that is `cap` repeats before it is there too.
        earlier = self._places[np.maximum(counted - caps, 0)]
        crowded_until = np.where(self._repeats_before[counted] >= caps, started[earlier], 0)
        end = started[places]
        first = np.minimum(np.maximum(ended[places], crowded_until), end)
        size = len(self._starts) + 1
        return np.cumsum(np.bincount(first, minlength=size) - np.bincount(end, minlength=size))[:-1]

    def _before(self, values: Ints) -> Ints:
        """For each place, the sum of the values of the elements before it."""
        sums = np.zeros(len(values) + 1, dtype=np.int64)
        sums[self._places + 1] = values
        return np.cumsum(sums)

    def dot(self) -> Ints:
        """The dot product of each window's counts with those of the others."""
        before = self._before(self.in_others)
        return before[self._ends] - before[self._starts]

    def square(self, widths: Ints) -> Ints:
        """The sum of each window's squared counts. `widths` has, for each place, the width of its windows."""
        rank = np.arange(len(self._places))
        width = widths[self._places]
        # On this line, different keys are too far apart to share a window.
        line = self._key_rank * (2 * len(rank) + 1) + self._places
        # How many equal elements are within a window's width of each element, on either side.
        behind = rank - np.searchsorted(line, line - width, "right")
        ahead = np.searchsorted(line, line + width) - rank - 1
        # A pair of equal elements comes in with its later one, and goes out with its earlier one.
        equal_pairs = self._before(behind)[self._ends] - self._before(ahead)[self._starts]
        squares: Ints = self._ends - self._starts + 2 * equal_pairs
        return squares
