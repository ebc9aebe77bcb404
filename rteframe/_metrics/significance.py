"""Intervals and paired tests, from sums with a row for each independent unit: a cluster of related pairs.

Units with equal counts are drawn together, so the cost does not grow with the number of pairs.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from rteframe._base.arrays import Floats, Ints, ranges

Interval: TypeAlias = tuple[float, float]
# A metric's value for each row of sums; NaN where it is undefined.
Statistic: TypeAlias = Callable[[Any], Floats]

LEVEL = 0.05
DRAWS = 10_000
SEED = 0
TOLERANCE = 1e-12
_CELLS_AT_ONCE = 2_000_000
_ENUMERATED_UNITS = 13
_POOLS = 500
# The draws of so few units are kept for the next run, a byte each, in pieces that fit the processor's cache.
_FEW_UNITS, _PIECES = 200, 50
# NumPy draws a binomial of up to this many coins from one uniform number.
_INVERTED = 60


def _blocks(kinds: int) -> Iterator[int]:
    size = max(1, _CELLS_AT_ONCE // kinds)
    return (min(size, DRAWS - start) for start in range(0, DRAWS, size))


def _kinds(sums: Any) -> tuple[Floats, Ints]:
    """The distinct rows, and how many of each. Sums that are no counts rarely repeat, so many are pooled at random."""
    if sums.dtype.kind == "f" and len(sums) > _POOLS:
        pools = np.random.default_rng(SEED).permutation(len(sums)) % _POOLS
        sums = np.column_stack([np.bincount(pools, column) for column in sums.T])
    kinds, sizes = np.unique(sums, axis=0, return_counts=True)
    return kinds.astype(float), sizes


def _resamplings(sizes: Sequence[int]) -> Iterator[Ints]:
    """How often each kind of unit is drawn, a row a draw."""
    random, units = np.random.default_rng(SEED), sum(sizes)
    return (random.multinomial(units, np.divide(sizes, units), block) for block in _blocks(len(sizes)))


@functools.lru_cache(32)
def _kept_resamplings(sizes: tuple[int, ...], draws: int) -> Any:
    """Topics seldom have equal counts, so many runs of a table have the same sizes, and so the same draws."""
    return np.concatenate(list(_resamplings(sizes))).astype(np.uint8).reshape(_PIECES, draws // _PIECES, -1)


def bootstrap(sums: Any, statistic: Statistic) -> Floats:
    """The statistic in each draw of the units, with replacement."""
    kinds, sizes = _kinds(sums)
    if sizes.sum() <= _FEW_UNITS:
        return statistic(np.concatenate([piece @ kinds for piece in _kept_resamplings(tuple(sizes.tolist()), DRAWS)]))
    return np.concatenate([statistic(block @ kinds) for block in _resamplings(sizes.tolist())])


def jackknife_variance(sums: Any, statistic: Statistic) -> float:
    """The statistic's variance, from its values with each unit left out. On many units it is the bootstrap's."""
    kinds, sizes = _kinds(sums)
    values = statistic(sizes @ kinds - kinds)
    defined = ~np.isnan(values)
    if not defined.any() or np.ptp(values[defined]) <= TOLERANCE:
        return 0.0
    return float(np.cov(values[defined], fweights=sizes[defined], ddof=0) * (sizes.sum() - 1))


def percentile_interval(draws: Floats, units: int) -> Interval | None:
    """The middle 95% of the draws that are defined; None where it has no width."""
    from scipy.special import ndtr, stdtrit

    if not len(draws := draws[~np.isnan(draws)]):
        return None
    # Plain percentiles are too narrow on few units; this widens them as Student's t would.
    tail = ndtr(stdtrit(units - 1, LEVEL / 2) * (units / (units - 1)) ** 0.5)
    low, high = np.quantile(draws, [tail, 1 - tail])
    return (float(low), float(high)) if high - low > TOLERANCE else None


def exact_interval(successes: float, trials: float) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval for a proportion."""
    from scipy.special import betaincinv

    low = betaincinv(successes, trials - successes + 1, LEVEL / 2) if successes else 0.0
    high = betaincinv(successes + 1, trials - successes, 1 - LEVEL / 2) if successes < trials else 1.0
    return float(low), float(high)


def unanimous_interval(value: float, bounds: Interval, units: int) -> Interval:
    """Where all units give one value, as large a share as the exact interval allows could lie at either bound."""
    unseen = exact_interval(0, units)[1]
    return value + unseen * (bounds[0] - value), value + unseen * (bounds[1] - value)


def exact_sign_flip(gains: Ints) -> float:
    """The chance of so large a sum where each gain has a random sign. For gains of 1 this is McNemar's exact test."""
    from scipy.special import bdtr, gammaln

    # The chance of each total of the larger gains that come out positive.
    chances, sizes = np.ones(1), np.abs(gains)
    for size, count in zip(*np.unique(sizes[sizes > 1], return_counts=True), strict=True):
        ways, up = np.zeros(size * count + 1), np.arange(count + 1)
        ways[::size] = np.exp(gammaln(count + 1) - gammaln(up + 1) - gammaln(count - up + 1) - count * np.log(2))
        chances = np.convolve(chances, ways)
    room, ones = min(gains[gains > 0].sum(), -gains[gains < 0].sum()) - np.arange(len(chances)), (sizes == 1).sum()
    return min(1.0, 2 * float(chances[room >= 0] @ bdtr(np.minimum(room[room >= 0], ones), ones, 0.5)))


def permutation_p_value(first: Any, second: Any, statistic: Statistic) -> float:
    """Two-sided: how often swapping the systems' answers, unit by unit, gives a difference this large."""
    gaps = (second - first)[(first != second).any(axis=1)]
    if not len(gaps):
        return 1.0
    totals = first.sum(axis=0), second.sum(axis=0)

    def differences(moved: Any) -> Any:
        return np.abs(statistic(totals[0] + moved) - statistic(totals[1] - moved))

    observed = differences(np.zeros_like(gaps[:1]))[0] - TOLERANCE

    def as_large(drawn: Floats) -> int:
        # An undefined difference counts against significance.
        return int((~(drawn < observed)).sum())

    if len(gaps) <= _ENUMERATED_UNITS:
        swaps = (np.arange(2 ** len(gaps))[:, None] >> np.arange(len(gaps))) & 1
        return as_large(differences(swaps @ gaps)) / len(swaps)
    drawn = np.concatenate([differences(moved) for moved in _swapped_sums(*_kinds(gaps))])
    if as_large(drawn) > 0:
        return (1 + as_large(drawn)) / (1 + DRAWS)
    # A large board's correction needs smaller p-values than the draws can give. This is Hoeffding's bound.
    tail = 2 * np.exp(-(observed**2) / (2 * max(np.mean(drawn**2), TOLERANCE**2)))
    return float(min(1 / (1 + DRAWS), max(tail, 2 * 0.5 ** len(gaps))))


@functools.lru_cache(1)
def _uniforms(draws: int) -> Floats:
    return np.random.default_rng(SEED).random(_FEW_UNITS * draws)


def _swapped_sums(kinds: Floats, sizes: Ints) -> Iterator[Floats]:
    """In each draw, the sum of the units that a coin chooses."""
    if sizes.max() > _INVERTED or sizes.sum() > _FEW_UNITS:
        random = np.random.default_rng(SEED)
        return (random.binomial(sizes, 0.5, (block, len(kinds))) @ kinds for block in _blocks(len(kinds)))
    from scipy.special import bdtr

    # The same draws from uniforms that all tests share: a kind's nth unit is chosen above the nth step of its CDF.
    kind = np.repeat(np.arange(len(kinds)), sizes)
    steps = bdtr(ranges(np.zeros_like(sizes), sizes), sizes[kind], 0.5)
    uniforms = _uniforms(DRAWS)[: DRAWS * len(kinds)].reshape(_PIECES, -1, len(kinds))
    units = kinds[kind]
    return iter([np.concatenate([(piece.take(kind, axis=1) > steps) @ units for piece in uniforms])])


def bootstrap_p_value(difference: float, draws: Floats, units: int) -> float:
    """Student's t for a difference, with the standard error of its paired draws.

    Two systems' confidences have different scales, so they cannot be swapped as decisions can.
    """
    from scipy.special import stdtr

    draws = draws[~np.isnan(draws)]
    if abs(difference) <= TOLERANCE or units < 2 or len(draws) < 2:
        return 1.0
    error = max(draws.std(ddof=1) * (units / (units - 1)) ** 0.5, TOLERANCE)
    # Units cannot say more than by all agreeing.
    return max(2 * float(stdtr(units - 1, -abs(difference) / error)), 2 * 0.5**units)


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
