"""The difference between two logs' rates, B's less A's, with its interval and test.

The interval is Newcombe's: it combines the two rates' own intervals, and allows for their correlation, which comes
from the units that both logs share. Where every unit has as many answers in one log as in the other, flagged rates get
the exact paired test instead, as two runs do in `compare`.
"""

from __future__ import annotations

import math
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from attrs import evolve

from rteframe._analysis.audit.rates import Observations, Rate, flagged_rate, unsupported_rate
from rteframe._base.arrays import Ints
from rteframe._metrics.intervals import Interval, Sample, agreeing_with_test, difference_interval
from rteframe._metrics.resampling import TOLERANCE
from rteframe._metrics.significance import LEVEL, exact_sign_flip

RateName: TypeAlias = Literal["flagged_rate", "unsupported_rate"]


class Difference(NamedTuple):
    of: RateName
    value: float
    interval: Interval
    p_value: float
    paired: bool

    @property
    def is_significant(self) -> bool:
        return self.p_value < LEVEL

    @property
    def is_rise(self) -> bool:
        """Whether B's rate is significantly higher."""
        return self.is_significant and self.value > 0


class Matched(NamedTuple):
    """The answers of two logs that are compared."""

    first: Observations
    second: Observations
    paired: bool

    def difference(self, of: RateName) -> Difference | None:
        """None where one of the logs has no such rate."""
        rate_of = flagged_rate if of == "flagged_rate" else unsupported_rate
        before, after = rate_of(self.first), rate_of(self.second)
        if before is None or after is None:
            return None
        value = after.value - before.value
        if of == "flagged_rate" and self.paired and _is_balanced(self.first, self.second):
            interval, p_value = _exact_paired(self.first, self.second)
        else:
            interval = _combined_interval(before, after, _correlation(self, before, after))
            p_value = _p_value(value, interval)
        return Difference(of, value, interval, p_value, self.paired)


def match(first: Observations, second: Observations, questions_a: Ints, questions_b: Ints) -> Matched:
    """Pair two logs if at least half of the questions of one are in the other, and then keep only those questions.

    Each question gets one weight in both logs, so that a change in how often it was asked is no change in the rate.
    """
    size = int(max(questions_a.max(), questions_b.max())) + 1
    counts_a = np.bincount(questions_a, minlength=size)
    counts_b = np.bincount(questions_b, minlength=size)
    is_shared = (counts_a > 0) & (counts_b > 0)
    if 2 * is_shared.sum() < min(np.count_nonzero(counts_a), np.count_nonzero(counts_b)):
        return Matched(first, second, paired=False)
    weights = (counts_a + counts_b) / 2
    first = evolve(first, weights=weights[questions_a] / counts_a[questions_a])
    second = evolve(second, weights=weights[questions_b] / counts_b[questions_b])
    return Matched(first[is_shared[questions_a]], second[is_shared[questions_b]], paired=True)


def _is_balanced(first: Observations, second: Observations) -> bool:
    """Whether each question has as many answers in both logs. The weights are then all 1."""
    return bool((first.weights == 1).all() and (second.weights == 1).all())


def _exact_paired(first: Observations, second: Observations) -> tuple[Interval, float]:
    units = np.unique(first.units)
    gains = np.bincount(second.units, second.flagged)[units] - np.bincount(first.units, first.flagged)[units]
    if len(units) == 1:
        return (-1.0, 1.0), 1.0
    value = float(gains.sum()) / len(first)
    residuals = gains - value * np.bincount(first.units)[units]
    variance = float(np.square(residuals).sum()) / len(first) ** 2 * len(units) / (len(units) - 1)
    sample = Sample(len(units), len(first), len(units))
    interval = difference_interval(value, variance, 1.0, sample, int(np.count_nonzero(gains)))
    p_value = exact_sign_flip(gains.astype(np.int64))
    return agreeing_with_test(interval, value, p_value), p_value


def _correlation(matched: Matched, before: Rate, after: Rate) -> float:
    """That of the two estimates. It is 0 for logs that share no unit."""
    size = int(max(matched.first.units.max(), matched.second.units.max())) + 1
    errors_a = np.bincount(matched.first.units, before.influence, minlength=size)
    errors_b = np.bincount(matched.second.units, after.influence, minlength=size)
    # As if one more unit had erred in each log alone, so that agreement on a few units is not taken for certainty.
    variance_a = np.square(errors_a).sum() + np.square(errors_a).max()
    variance_b = np.square(errors_b).sum() + np.square(errors_b).max()
    return float(errors_a @ errors_b / max(math.sqrt(variance_a * variance_b), TOLERANCE**2))


def _combined_interval(before: Rate, after: Rate, correlation: float) -> Interval:
    # Without it, the few labels behind two corrected rates would set equal logs apart a little too often.
    continuity_correction = max(before.step, after.step) / 2

    def margin(of_first: float, of_second: float) -> float:
        return math.sqrt(of_first**2 + of_second**2 - 2 * correlation * of_first * of_second) + continuity_correction

    value = after.value - before.value
    low = value - margin(before.interval[1] - before.value, after.value - after.interval[0])
    high = value + margin(before.value - before.interval[0], after.interval[1] - after.value)
    return max(low, -1.0), min(high, 1.0)


def _p_value(value: float, interval: Interval) -> float:
    """From the end of the interval that faces 0, so that the two always agree."""
    from scipy.special import ndtr, ndtri

    margin = value - interval[0] if value > 0 else interval[1] - value
    score = abs(value) / max(margin, TOLERANCE) * ndtri(1 - LEVEL / 2)
    return 2 * float(ndtr(-score))
