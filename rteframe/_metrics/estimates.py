"""A metric's value on some pairs, with what is needed for its interval and for a test against another."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from rteframe._base.arrays import Floats, Ints
from rteframe._metrics import intervals, resampling, significance
from rteframe._metrics.intervals import Interval
from rteframe._metrics.resampling import TOLERANCE, Statistic

# Beyond this many, the jackknife gives a variance as well as the bootstrap does, and far sooner.
_MANY_CLUSTERS = 200


@frozen(slots=False, eq=False, kw_only=True)
class Estimate:
    """Two estimates that are compared must come from one metric, on the same pairs."""

    # None where the metric is undefined. It then has no interval, and differs significantly from nothing.
    value: float | None
    clusters: int
    pairs: int
    # How many clusters an exact interval can rest on.
    trials: int
    bounds: Interval | None
    # What stands in for bounds that are not declared, as long as the draws keep within it.
    extremes: Interval | None = None
    # Whether the value is the share of successes among the trials, with no cluster holding more than one.
    is_binomial: bool = False

    def p_value(self, other: Any) -> float:
        """The two-sided p-value of the difference between this estimate and another."""
        raise NotImplementedError

    def _draws(self) -> Floats:
        """The value in each bootstrap draw of the clusters."""
        raise NotImplementedError

    def _paired_draws(self, other: Any) -> Floats:
        """This value less the other, in each bootstrap draw."""
        raise NotImplementedError

    def _differing_clusters(self, other: Any) -> int:
        return self.clusters

    def settled(self) -> Estimate:
        """The same, holding nothing of the pairs, so that many runs' estimates fit in memory."""
        return self

    @property
    def varies(self) -> bool:
        """Whether other draws of the clusters give other values."""
        return self._variance > 0

    @cached_property
    def interval(self) -> Interval | None:
        """At 95%. None where there is only one cluster, or the clusters all agree and the metric has no bounds."""
        if self.value is None or self.clusters < 2:
            return None
        if self.is_binomial:
            return intervals.exact_interval(round(self.value * self.trials), self.trials)
        if self._range is None:
            return intervals.percentile_interval(self.value, self._draws(), self.clusters)
        sample = intervals.Sample(self.clusters, self.pairs, self.trials)
        return intervals.bounded_interval(self.value, self._variance, self._range, sample)

    def difference_interval(self, other: Estimate) -> Interval | None:
        """For this value less the other. It leaves out 0 exactly where `p_value` is significant."""
        if self.value is None or other.value is None or self.clusters < 2:
            return None
        difference = self.value - other.value
        interval = self._difference_interval(other, difference)
        if interval is None:
            return None
        return intervals.agreeing_with_test(interval, difference, self.p_value(other))

    def _difference_interval(self, other: Estimate, difference: float) -> Interval | None:
        draws = self._paired_draws(other)
        if self._range is None:
            return intervals.percentile_interval(difference, draws, self.clusters)
        width = self._range[1] - self._range[0]
        variance = _variance_of(draws)
        sample = intervals.Sample(self.clusters, self.pairs, min(self.trials, other.trials))
        if variance == 0:
            return intervals.unanimous_interval(difference, (-width, width), sample.trials)
        return intervals.difference_interval(difference, variance, width, sample, self._differing_clusters(other))

    @cached_property
    def _variance(self) -> float:
        return _variance_of(self._draws())

    @cached_property
    def _range(self) -> Interval | None:
        """The values that the metric can take, where they are known."""
        if self.bounds or self.extremes is None:
            return self.bounds
        low, high = self.extremes
        draws = self._draws()
        is_outside = (draws < low - TOLERANCE) | (draws > high + TOLERANCE)
        return None if is_outside.any() else self.extremes


@frozen(slots=False, eq=False, kw_only=True)
class FromSums(Estimate):
    """An estimate of a function of sums, which is resampled without going back to the pairs."""

    # A row for each cluster.
    sums: Any
    statistic: Statistic
    # For accuracy, each cluster's number of right answers, which allows an exact test.
    right_answers: Ints | None = None

    def p_value(self, other: FromSums) -> float:
        if self.right_answers is not None and other.right_answers is not None:
            return significance.exact_sign_flip(other.right_answers - self.right_answers)
        return significance.permutation_p_value(self.sums, other.sums, self.statistic)

    def _draws(self) -> Floats:
        return resampling.bootstrap(self.sums, self.statistic)

    def _paired_draws(self, other: FromSums) -> Floats:
        def difference(drawn: Any) -> Floats:
            own, others = np.hsplit(drawn, 2)
            return self.statistic(own) - self.statistic(others)

        return resampling.bootstrap(np.hstack([self.sums, other.sums]), difference)

    def _differing_clusters(self, other: FromSums) -> int:
        return int((self.sums != other.sums).any(axis=1).sum())

    @cached_property
    def _variance(self) -> float:
        if self.clusters > _MANY_CLUSTERS:
            return resampling.jackknife_variance(self.sums, self.statistic)
        return _variance_of(self._draws())


@frozen(slots=False, eq=False, kw_only=True)
class FromDraws(Estimate):
    """An estimate of a plain function, which is called on each draw when an interval or a test first needs that."""

    # Gives the value in each of some seeded draws of the clusters, which are the same for every system.
    resample: Callable[[], Floats]

    @cached_property
    def draws(self) -> Floats:
        return self.resample()

    def p_value(self, other: FromDraws) -> float:
        if self.value is None or other.value is None:
            return 1.0
        return significance.bootstrap_p_value(self.value - other.value, self._paired_draws(other), self.clusters)

    def settled(self) -> FromDraws:
        draws = self.draws
        return evolve(self, resample=lambda: draws)

    def _draws(self) -> Floats:
        return self.draws

    def _paired_draws(self, other: FromDraws) -> Floats:
        return self.draws - other.draws


def _variance_of(draws: Floats) -> float:
    """The variance of the draws that are defined; 0 where they all agree."""
    defined = draws[~np.isnan(draws)]
    if len(defined) == 0 or np.ptp(defined) <= TOLERANCE:
        return 0.0
    return float(defined.var())
