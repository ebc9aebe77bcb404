"""A metric's value on some pairs, with what is needed for its interval and for a test against another."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._metrics import significance
from rteframe._metrics.significance import Interval, Statistic


@frozen(slots=False, eq=False, kw_only=True)
class Estimate:
    """Two estimates that are compared must come from one metric, on the same pairs."""

    # None where the metric is undefined.
    value: float | None
    units: int
    bounds: Interval | None
    # How many units an exact interval can rest on.
    trials: Callable[[], int]

    def _draws(self) -> Floats:
        raise NotImplementedError

    def _paired_draws(self, other: Any) -> Floats:
        raise NotImplementedError

    def p_value(self, other: Any) -> float:
        raise NotImplementedError

    def settled(self) -> Estimate:
        """The same, holding nothing of the pairs, so that many runs' estimates fit in memory."""
        return self

    @cached_property
    def interval(self) -> Interval | None:
        """At 95%. None where there is only one unit, or the units all agree and the metric has no bounds."""
        return self._interval(self.value or 0.0, self._draws, self.bounds, self.trials)

    def difference_interval(self, other: Estimate) -> Interval | None:
        """For this value less the other."""
        span = self.bounds and (self.bounds[0] - self.bounds[1], self.bounds[1] - self.bounds[0])
        difference = (self.value or 0.0) - (other.value or 0.0)
        return self._interval(
            difference, lambda: self._paired_draws(other), span, lambda: min(self.trials(), other.trials())
        )

    def _interval(
        self, value: float, draws: Callable[[], Floats], bounds: Interval | None, trials: Callable[[], int]
    ) -> Interval | None:
        if self.units < 2:
            return None
        if found := significance.percentile_interval(draws(), self.units):
            # The draws of a biased metric, such as a calibration error, can all lie to one side.
            return min(found[0], value), max(found[1], value)
        return bounds and significance.unanimous_interval(value, bounds, trials())


@frozen(slots=False, eq=False, kw_only=True)
class FromSums(Estimate):
    # A row for each unit.
    sums: Any
    statistic: Statistic
    # For accuracy, each unit's number of right answers, which allows an exact test.
    right: Ints | None = None

    def _draws(self) -> Floats:
        return significance.bootstrap(self.sums, self.statistic)

    def _paired_draws(self, other: FromSums) -> Floats:
        both = np.hstack([self.sums, other.sums])
        return significance.bootstrap(both, lambda drawn: np.subtract(*map(self.statistic, np.hsplit(drawn, 2))))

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
