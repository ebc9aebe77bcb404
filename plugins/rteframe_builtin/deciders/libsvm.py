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


def solve(values: Floats, labels: Bools, c: float, **kernel: Any) -> Solution:
    """`kernel` has the options `kernel` and `gamma` of `SVC`."""
    from sklearn.svm import _libsvm

    _libsvm.set_verbosity_wrap(0)
    fitted = _libsvm.fit(np.ascontiguousarray(values), labels.astype(float), C=c, **kernel)
    support_rows, _, _, multipliers, intercept, *_ = fitted
    # LIBSVM's positive side is that of the first class, which is False.
    return Solution(support_rows, -multipliers[0], -float(intercept[0]))
