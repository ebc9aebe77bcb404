"""Training one support vector machine, through scikit-learn's private binding of LIBSVM.

A grid search trains thousands of small machines. `SVC` gives the same results, but its checks on each input make the
search over 30% slower, even with validation switched off. A test compares the two.
"""

from typing import Any, NamedTuple

import numpy as np

from rteframe_builtin.arrays import Bools, Floats, Ints


class Solution(NamedTuple):
    """The decision value of x is the sum of multiplier * kernel(x, support vector), plus the intercept."""

    support_rows: Ints
    multipliers: Floats
    intercept: float

    def margins(self, kernel: Floats) -> Floats:
        """The decision values of some rows, given their kernel with each training row."""
        margins: Floats = (kernel[:, self.support_rows] * self.multipliers).sum(axis=1) + self.intercept
        return margins


class NotConvergedError(Exception):
    """A solver stopped before it had the solution."""


def solve(values: Floats, labels: Bools, c: float, **options: Any) -> Solution:
    """`options` are `kernel`, `gamma` and `max_iter`, as `SVC` has them."""
    from sklearn.svm import _libsvm

    _libsvm.set_verbosity_wrap(0)
    fitted = _libsvm.fit(np.ascontiguousarray(values), labels.astype(float), C=c, **options)
    support_rows, _, _, multipliers, intercept, _, _, was_stopped, *_ = fitted
    if was_stopped:
        raise NotConvergedError
    # LIBSVM's positive side is that of the first class, which is False.
    return Solution(support_rows, -multipliers[0], -float(intercept[0]))
