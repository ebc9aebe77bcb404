"""The six measures on tokens."""

import numpy as np

from rteframe_builtin.arrays import Floats, ratio
from rteframe_builtin.scorers.measures.measure import Measure
from rteframe_builtin.scorers.measures.windows import Windows


class Manhattan(Measure):
    """1 - the L1 distance of the counts / (len x + len y)."""

    def of(self, windows: Windows) -> Floats:
        return 1 - ratio(windows.l1, windows.size + windows.other_size)


class Euclidean(Measure):
    """1 - the L2 distance of the counts / sqrt(len x^2 + len y^2)."""

    def of(self, windows: Windows) -> Floats:
        return 1 - np.sqrt(ratio(windows.l2_squared, windows.size**2 + windows.other_size**2))


class BinaryCosine(Measure):
    """Common terms / sqrt(size X * size Y)."""

    def of(self, windows: Windows) -> Floats:
        return ratio(windows.common, np.sqrt(windows.distinct * windows.other_distinct))


class Matching(Measure):
    """Common terms / max(len x, len y)."""

    def of(self, windows: Windows) -> Floats:
        return ratio(windows.common, np.maximum(windows.size, windows.other_size))


class Dice(Measure):
    """2 * common terms / (size X + size Y)."""

    def of(self, windows: Windows) -> Floats:
        return 2 * windows.common / (windows.distinct + windows.other_distinct)


class Jaccard(Measure):
    """Common terms / the size of the union of X and Y."""

    def of(self, windows: Windows) -> Floats:
        return windows.common / (windows.distinct + windows.other_distinct - windows.common)
