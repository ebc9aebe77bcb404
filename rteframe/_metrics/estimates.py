"""A metric's value on some pairs, with what is needed for its interval and for a test against another."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._metrics import intervals, significance
from rteframe._metrics.significance import TOLERANCE, Interval, Statistic

# Beyond this many, the jackknife gives a variance as well as the bootstrap does, and far sooner.
_MANY_UNITS = 200


def _variance(draws: Floats) -> float:
    """That of the draws that are defined; 0 where they all agree."""
    draws = draws[~np.isnan(draws)]
    return float(draws.var()) if len(draws) and np.ptp(draws) > TOLERANCE else 0.0


def _percentile_interval(value: float, draws: Floats, units: int) -> Interval | None:
    found = significance.percentile_interval(draws, units)
    # The draws of a biased metric can all lie to one side.
    return found and (min(found[0], value), max(found[1], value))


@frozen(slots=False, eq=False, kw_only=True)
class Estimate:
    """Two estimates that are compared must come from one metric, on the same pairs."""

    # None where the metric is undefined.
    value: float | None
    units: int
    pairs: int
    bounds: Interval | None
    # What stands in for bounds that are not declared, as long as the draws keep within it.
    extremes: Interval | None = None
    # How many units an exact interval can rest on.
    trials: Callable[[], int]
    # Whether the value is the share of successes among those trials, with no unit holding more than one.
    is_binomial: bool = False

    def _draws(self) -> Floats:
        raise NotImplementedError

    def _paired_draws(self, other: Any) -> Floats:
        raise NotImplementedError

    def _differing_units(self, other: Any) -> int:
        return self.units

    def p_value(self, other: Any) -> float:
        raise NotImplementedError

    def settled(self) -> Estimate:
        """The same, holding nothing of the pairs, so that many runs' estimates fit in memory."""
        return self

    @cached_property
    def _variance(self) -> float:
        return _variance(self._draws())

    @property
    def varies(self) -> bool:
        """Whether other draws of the units give other values."""
        return self._variance > 0

    @cached_property
    def _range(self) -> Interval | None:
        if self.bounds or self.extremes is None:
            return self.bounds
        draws, (low, high) = self._draws(), self.extremes
        return None if ((draws < low - TOLERANCE) | (draws > high + TOLERANCE)).any() else self.extremes

    @cached_property
    def interval(self) -> Interval | None:
        """At 95%. None where there is only one unit, or the units all agree and the metric has no bounds."""
        value = self.value or 0.0
        if self.units < 2:
            return None
        if self.is_binomial:
            return significance.exact_interval(round(value * self.trials()), self.trials())
        if self._range is None:
            return _percentile_interval(value, self._draws(), self.units)
        sample = intervals.Sample(self.units, self.pairs, self.trials())
        return intervals.bounded_interval(value, self._variance, self._range, sample)

    def difference_interval(self, other: Estimate) -> Interval | None:
        """For this value less the other. It leaves out 0 exactly where `p_value` is significant."""
        difference = (self.value or 0.0) - (other.value or 0.0)
        found = self._difference_interval(other, difference) if self.units > 1 else None
        return found and intervals.agreeing_with_test(found, difference, self.p_value(other))

    def _difference_interval(self, other: Estimate, difference: float) -> Interval | None:
        draws = self._paired_draws(other)
        if self._range is None:
            return _percentile_interval(difference, draws, self.units)
        width, variance = self._range[1] - self._range[0], _variance(draws)
        sample = intervals.Sample(self.units, self.pairs, min(self.trials(), other.trials()))
        if variance == 0:
            return significance.unanimous_interval(difference, (-width, width), sample.trials)
        return intervals.difference_interval(difference, variance, width, sample, self._differing_units(other))


@frozen(slots=False, eq=False, kw_only=True)
class FromSums(Estimate):
    # A row for each unit.
    sums: Any
    statistic: Statistic
    # For accuracy, each unit's number of right answers, which allows an exact test.
    right: Ints | None = None

    def _draws(self) -> Floats:
        return significance.bootstrap(self.sums, self.statistic)

    @cached_property
    def _variance(self) -> float:
        if self.units > _MANY_UNITS:
            return significance.jackknife_variance(self.sums, self.statistic)
        return _variance(self._draws())

    def _paired_draws(self, other: FromSums) -> Floats:
        both = np.hstack([self.sums, other.sums])
        return significance.bootstrap(both, lambda drawn: np.subtract(*map(self.statistic, np.hsplit(drawn, 2))))

    def _differing_units(self, other: FromSums) -> int:
        return int((self.sums != other.sums).any(axis=1).sum())

    def p_value(self, other: FromSums) -> float:
        if self.right is not None and other.right is not None:
            return significance.exact_sign_flip(other.right - self.right)
        return significance.permutation_p_value(self.sums, other.sums, self.statistic)


@frozen(slots=False, eq=False, kw_only=True)
class FromDraws(Estimate):
    # The value in each of some seeded draws of the units, which are the same for every system.
    resample: Callable[[], Floats]

    @cached_property
    def draws(self) -> Floats:
        return self.resample()

    def settled(self) -> FromDraws:
        return evolve(self, resample=self.draws.view)

    def _draws(self) -> Floats:
        return self.draws

    def _paired_draws(self, other: FromDraws) -> Floats:
        return self.draws - other.draws

    def p_value(self, other: FromDraws) -> float:
        difference = (self.value or 0.0) - (other.value or 0.0)
        return significance.bootstrap_p_value(difference, self._paired_draws(other), self.units)
