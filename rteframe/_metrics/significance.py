"""Paired tests of two systems on the same clusters, and Holm's correction for making several."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rteframe._base.arrays import Floats, Ints
from rteframe._metrics import resampling
from rteframe._metrics.resampling import TOLERANCE, Statistic

LEVEL = 0.05
# With up to this many clusters on which the systems differ, the permutation test tries every swap.
_ENUMERATED_CLUSTERS = 13


def exact_sign_flip(gains: Ints) -> float:
    """The chance of so large a sum where each gain has a random sign. For gains of 1 this is McNemar's exact test."""
    from scipy.special import bdtr

    sizes = np.abs(gains)
    chances = _chances_of_totals(sizes[sizes > 1])
    observed = min(gains[gains > 0].sum(), -gains[gains < 0].sum())
    # Given each total of the larger gains, how many gains of 1 may come out positive.
    room = observed - np.arange(len(chances))
    fits = room >= 0
    ones = (sizes == 1).sum()
    one_tail = float(chances[fits] @ bdtr(np.minimum(room[fits], ones), ones, 0.5))
    return min(1.0, 2 * one_tail)


def _chances_of_totals(sizes: Ints) -> Floats:
    """The chance of each total from 0 up, where a fair coin decides for each size whether it is added."""
    from scipy.special import gammaln

    chances = np.ones(1)
    for size, count in zip(*np.unique(sizes, return_counts=True), strict=True):
        added = np.arange(count + 1)
        log_binomial = gammaln(count + 1) - gammaln(added + 1) - gammaln(count - added + 1) - count * np.log(2)
        own_chances = np.zeros(size * count + 1)
        own_chances[::size] = np.exp(log_binomial)
        chances = np.convolve(chances, own_chances)
    return chances


def permutation_p_value(first: Any, second: Any, statistic: Statistic) -> float:
    """Two-sided: how often swapping the systems' answers, cluster by cluster, gives a difference this large."""
    gaps = (second - first)[(first != second).any(axis=1)]
    if len(gaps) == 0:
        return 1.0
    first_total = first.sum(axis=0)
    second_total = second.sum(axis=0)

    def differences(moved: Any) -> Any:
        return np.abs(statistic(first_total + moved) - statistic(second_total - moved))

    observed = differences(np.zeros_like(gaps[:1]))[0] - TOLERANCE

    def count_as_large(drawn: Floats) -> int:
        # An undefined difference counts against significance.
        return int((~(drawn < observed)).sum())

    if len(gaps) <= _ENUMERATED_CLUSTERS:
        swaps = (np.arange(2 ** len(gaps))[:, None] >> np.arange(len(gaps))) & 1
        return count_as_large(differences(swaps @ gaps)) / len(swaps)
    drawn = np.concatenate([differences(moved) for moved in resampling.random_half_sums(gaps)])
    as_large = count_as_large(drawn)
    if as_large > 0:
        return (1 + as_large) / (1 + len(drawn))
    # A large board's correction needs smaller p-values than the draws can give. This is Hoeffding's bound.
    tail = 2 * np.exp(-(observed**2) / (2 * max(np.mean(drawn**2), TOLERANCE**2)))
    return float(min(1 / (1 + len(drawn)), max(tail, 2 * 0.5 ** len(gaps))))


def bootstrap_p_value(difference: float, draws: Floats, clusters: int) -> float:
    """Student's t for a difference, with the standard error of its paired draws.

    Two systems' confidences have different scales, so they cannot be swapped as decisions can.
    """
    from scipy.special import stdtr

    draws = draws[~np.isnan(draws)]
    if abs(difference) <= TOLERANCE or clusters < 2 or len(draws) < 2:
        return 1.0
    error = max(draws.std(ddof=1) * (clusters / (clusters - 1)) ** 0.5, TOLERANCE)
    # Clusters cannot say more than by all agreeing.
    return max(2 * float(stdtr(clusters - 1, -abs(difference) / error)), 2 * 0.5**clusters)


def holm(p_values: Sequence[float], family_size: int | None = None) -> list[float]:
    """The p-values, corrected for being tested together.

    `family_size` counts tests that were not computed too. Those are taken to have the largest p-values, so the
    result is never smaller than it would be if all were given.
    """
    family_size = len(p_values) if family_size is None else family_size
    if family_size < len(p_values):
        raise ValueError(f"a family of {family_size} tests cannot have {len(p_values)} p-values")
    order = np.argsort(p_values)
    tests_left = family_size - np.arange(len(order))
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * tests_left)
    return [min(1.0, value) for value in corrected.tolist()]
