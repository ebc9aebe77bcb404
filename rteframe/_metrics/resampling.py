"""Seeded draws from sums that have a row for each independent cluster: a cluster of related pairs.

Clusters with equal sums are of one kind, and are drawn together. So the cost does not grow with the number of pairs.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from rteframe._base.arrays import Floats, Ints, ranges

# A metric's value for each row of sums; NaN where it is undefined.
Statistic: TypeAlias = Callable[[Any], Floats]

DRAWS = 10_000
SEED = 0
# Two values that are closer than this differ only by rounding.
TOLERANCE = 1e-12

_CELLS_AT_ONCE = 2_000_000
_POOLS = 500
# The draws of up to this many clusters are kept for the next run, a byte each.
_FEW_CLUSTERS = 200
# Kept draws are cut into this many pieces, so that each fits the processor's cache.
_PIECES = 50
# NumPy draws a binomial of up to this many coins from one uniform number.
_COINS_FROM_ONE_UNIFORM = 60


def bootstrap(sums: Any, statistic: Statistic) -> Floats:
    """The statistic in each draw of the clusters, with replacement."""
    kinds, sizes = _kinds(sums)
    if sizes.sum() <= _FEW_CLUSTERS:
        pieces = _kept_resamplings(tuple(sizes.tolist()), DRAWS)
        return statistic(np.concatenate([piece @ kinds for piece in pieces]))
    return np.concatenate([statistic(block @ kinds) for block in _resamplings(sizes.tolist())])


def jackknife_variance(sums: Any, statistic: Statistic) -> float:
    """The statistic's variance, from its values with each cluster left out. On many clusters it is the bootstrap's."""
    kinds, sizes = _kinds(sums)
    values = statistic(sizes @ kinds - kinds)
    defined = ~np.isnan(values)
    if not defined.any() or np.ptp(values[defined]) <= TOLERANCE:
        return 0.0
    return float(np.cov(values[defined], fweights=sizes[defined], ddof=0) * (sizes.sum() - 1))


def random_half_sums(sums: Any) -> Iterator[Floats]:
    """In each draw, the sum of the clusters that a fair coin chooses. The draws come in blocks."""
    kinds, sizes = _kinds(sums)
    if sizes.max() <= _COINS_FROM_ONE_UNIFORM and sizes.sum() <= _FEW_CLUSTERS:
        yield _half_sums_from_kept_uniforms(kinds, sizes)
        return
    random = np.random.default_rng(SEED)
    for draws in _block_sizes(len(kinds)):
        yield random.binomial(sizes, 0.5, (draws, len(kinds))) @ kinds


def _kinds(sums: Any) -> tuple[Floats, Ints]:
    """The distinct rows, and how many of each. Sums that are no counts rarely repeat, so many are pooled at random."""
    if sums.dtype.kind == "f" and len(sums) > _POOLS:
        pools = np.random.default_rng(SEED).permutation(len(sums)) % _POOLS
        sums = np.column_stack([np.bincount(pools, column) for column in sums.T])
    kinds, sizes = np.unique(sums, axis=0, return_counts=True)
    return kinds.astype(float), sizes


def _block_sizes(kinds: int) -> Iterator[int]:
    """How many draws to make at a time, so that memory stays bounded."""
    size = max(1, _CELLS_AT_ONCE // kinds)
    return (min(size, DRAWS - start) for start in range(0, DRAWS, size))


def _resamplings(sizes: Sequence[int]) -> Iterator[Ints]:
    """How often each kind of cluster is drawn, with a row for each draw."""
    random = np.random.default_rng(SEED)
    clusters = sum(sizes)
    return (random.multinomial(clusters, np.divide(sizes, clusters), draws) for draws in _block_sizes(len(sizes)))


@functools.lru_cache(32)
def _kept_resamplings(sizes: tuple[int, ...], draws: int) -> Any:
    """Topics seldom have equal counts, so many runs of a table have the same sizes, and so the same draws."""
    return np.concatenate(list(_resamplings(sizes))).astype(np.uint8).reshape(_PIECES, draws // _PIECES, -1)


@functools.lru_cache(1)
def _kept_uniforms(draws: int) -> Floats:
    return np.random.default_rng(SEED).random(_FEW_CLUSTERS * draws)


def _half_sums_from_kept_uniforms(kinds: Floats, sizes: Ints) -> Floats:
    """The same draws as NumPy's binomial gives, made from uniform numbers that all of a board's tests share.

    A kind's nth cluster is chosen where the uniform number lies above the nth step of the binomial's distribution.
    """
    from scipy.special import bdtr

    kind_of_cluster = np.repeat(np.arange(len(kinds)), sizes)
    steps = bdtr(ranges(np.zeros_like(sizes), sizes), sizes[kind_of_cluster], 0.5)
    uniforms = _kept_uniforms(DRAWS)[: DRAWS * len(kinds)].reshape(_PIECES, -1, len(kinds))
    clusters = kinds[kind_of_cluster]
    return np.concatenate([(piece.take(kind_of_cluster, axis=1) > steps) @ clusters for piece in uniforms])
